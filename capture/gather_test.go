package capture_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"code-timeline/capture"
	"code-timeline/capture/repo/repotest"
)

// scatter edits every fifth line of a text at random. Some of the new lines are alike, and it leaves the lines of entries alone.
func scatter(random *rand.Rand, text string) string {
	lines := strings.SplitAfter(text, "\n")
	for i := 2; i < len(lines)-1; i += 5 {
		if strings.HasPrefix(lines[i], "line") {
			lines[i] = []string{"", lines[i] + "same\n", fmt.Sprintf("new %d\nand more\n", i), "same\n"}[random.IntN(4)]
		}
	}
	return strings.Join(lines, "")
}

func TestAGatheredChangeIsShownDismissedAndRecordedExactly(t *testing.T) {
	t.Parallel()
	for seed := range uint64(6) {
		r := repotest.New(t)
		r.Write("a.txt", numbered(60))
		r.Commit("Start")
		s := link(t, r)
		// An edit to an entry's line lies among the hunks, and is no part of them.
		s.Replace("a.txt", "line 30\n", "thirty\n")
		s.Record("a.txt")
		s.Write("a.txt", scatter(rand.New(rand.NewPCG(seed, 1)), s.Read("a.txt")))
		s.Replace("a.txt", "thirty\n", "by\nhand\n")
		listed := func() []capture.Unexplained { return capture.Gather(must(s.W.Survey(t.Context())).Unexplained) }
		rows := listed()
		equal(t, "the rows", len(rows), 2)
		equal(t, "the hunks in the first", len(rows[0].Parts), 12)

		disk, shown := strings.SplitAfter(s.Read("a.txt"), "\n"), must(s.W.UnexplainedFiles(t.Context(), rows[0]))[0]
		for _, hunk := range shown.Hunks {
			number := hunk.NewStart
			for _, line := range hunk.Lines {
				if line[0] != '-' && disk[number-1] != string(line[1:]) {
					t.Fatalf("with seed %d, %q is shown as line %d, which is %q", seed, line, number, disk[number-1])
				}
				if line[0] != '-' {
					number++
				}
			}
		}

		undo := must(s.W.Dismiss(t.Context(), rows[0]))
		equal(t, "the rows after the dismissal", len(listed()), 1)
		check(undo())
		recorded := s.Explain(listed()[0]).Files[0]
		equal(t, "the size recorded", [2]int{recorded.Added, recorded.Removed}, [2]int{shown.Added, shown.Removed})
		if left := listed(); len(left) != 1 || left[0].Entry == nil {
			t.Fatalf("with seed %d, this is left unexplained: %+v", seed, left)
		}
	}
}

func TestGatheredHunksAreKeptWithTheirEntryOrDismissedFromTheIndex(t *testing.T) {
	s := newShop(t)
	listed := func() []capture.Unexplained { return capture.Gather(must(s.W.Survey(t.Context())).Unexplained) }
	s.Write("a.txt", scatter(rand.New(rand.NewPCG(1, 1)), numbered(30)))
	s.Git("add", "a.txt")
	s.Write("a.txt", numbered(30))
	staged := listed()[0]
	equal(t, "staged and gathered", staged.Staged && len(staged.Parts) == 6, true)
	must(s.W.Dismiss(t.Context(), staged))
	equal(t, "the rows after the dismissal", len(listed()), 0)

	s.Write("b.txt", numbered(30))
	entry := s.Record("b.txt")
	s.Write("b.txt", strings.NewReplacer("line 3\n", "a\n", "line 9\n", "b\n", "line 15\n", "c\n", "line 21\n", "d\n").Replace(numbered(30)))
	kept := must(s.W.Keep(t.Context(), listed()[0])).After
	equal(t, "the lines kept with "+entry.Title, kept.Files[1].Added, 4)
	equal(t, "anything left in b.txt", slices.ContainsFunc(listed(), func(u capture.Unexplained) bool { return u.Path == "b.txt" }), false)
}
