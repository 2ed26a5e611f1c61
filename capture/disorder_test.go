package capture_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"code-timeline/capture/diff"
	"code-timeline/capture/repo/repotest"
)

var seeds = flag.Int("seeds", 8, "how many random working trees TestAnyTreeCanBeAccountedFor tries")

// history does random things to a repository.
type history struct {
	*shop
	rng    *rand.Rand
	files  []string
	serial int
}

// lines returns new code: a line that occurs nowhere else, then some that may.
func (h *history) lines(n int) []string {
	var lines []string
	for i := range n {
		h.serial++
		if common := []string{"}\n", "\n", "\treturn nil\n", "-- x\r\n"}; i > 0 && h.rng.IntN(3) == 0 {
			lines = append(lines, common[h.rng.IntN(len(common))])
		} else {
			lines = append(lines, fmt.Sprintf("code %d\n", h.serial))
		}
	}
	return lines
}

// TestAnyTreeCanBeAccountedFor does things to a working tree, records few of
// them, and checks that every question about it still has an answer, and that
// explaining or dismissing each unexplained change leaves none.
func TestAnyTreeCanBeAccountedFor(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			t.Parallel()
			h := &history{rng: rand.New(rand.NewPCG(uint64(seed), 1)), files: []string{"a", "b", "c"}}
			r := repotest.New(t)
			r.Write("a", strings.Join(h.lines(15), ""))
			r.Commit("Start")
			h.shop = link(t, r)
			for range 8 {
				h.disturb()
				h.disturb()
				if h.rng.IntN(3) > 0 {
					h.settle()
				}
			}
			h.askEverything()
		})
	}
}

func (h *history) disturb() {
	file, other := h.files[h.rng.IntN(3)], h.files[h.rng.IntN(3)]
	content, _ := os.ReadFile(h.Path(file))
	action := h.rng.IntN(16)
	h.T.Log("action", action, file, other)
	// An action on a file that is not there does nothing.
	switch action {
	case 0:
		_ = os.Remove(h.Path(file))
	case 1:
		_ = os.Rename(h.Path(file), h.Path(other))
	case 2:
		_ = os.Chmod(h.Path(file), 0o755)
	case 3:
		h.Write(file, "\x00"+h.lines(1)[0])
	case 4:
		h.Commit("By hand")
	case 5:
		_, _ = h.Try("", "checkout", "-q", "--", file)
	case 6:
		check(h.W.NotePreexisting(h.T.Context()))
	default:
		lines := diff.Lines(strings.TrimPrefix(string(content), "\x00"))
		at := h.rng.IntN(len(lines) + 1)
		h.Write(file, strings.Join(slices.Replace(lines, at, min(at+h.rng.IntN(3), len(lines)), h.lines(h.rng.IntN(5))...), ""))
	}
}

func (h *history) settle() {
	for range 20 {
		survey := h.Survey()
		list := slices.Concat(survey.Unexplained, survey.UnexplainedCommits)
		if len(list) == 0 {
			return
		}
		u := list[h.rng.IntN(len(list))]
		files := must(h.W.UnexplainedFiles(h.T.Context(), u))
		dismiss, keep := h.rng.IntN(4) == 0, u.Keepable && h.rng.IntN(2) == 0
		h.T.Log("settle", u, u.Kind, u.OldPath, u.Preexisting, u.Commit, dismiss, keep, changedLines(files...))
		if keep {
			must(h.W.Keep(h.T.Context(), u))
			continue
		}
		if dismiss {
			must(h.W.Dismiss(h.T.Context(), u))
			continue
		}
		h.Explain(u)
	}
	h.T.Fatalf("still unexplained: %v", h.Survey().Unexplained)
}

func (h *history) askEverything() {
	ctx := h.T.Context()
	for range 2 {
		survey := h.Survey()
		must(survey.Series().Add(ctx, survey.Live))
		_, _, err := h.W.FindStamps(ctx)
		check(err)
		for _, s := range survey.Index.All() {
			e := must(h.W.Timeline.Get(s.ID))
			must(h.W.DriftOf(ctx, e))
			view := must(h.W.View(ctx, e, e.Files[0].Path))
			if slices.ContainsFunc(view.Own, func(line int) bool { return line < 1 || line > len(view.Lines) }) {
				h.T.Fatalf("%s has lines %v in a file of %d", e.Title, view.Own, len(view.Lines))
			}
		}
		check(os.RemoveAll(filepath.Join(h.W.Timeline.Dir(), "snapshots")))
		h.LoseJournal()
	}
}
