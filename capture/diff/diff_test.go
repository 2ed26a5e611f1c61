package diff

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"code-timeline/store"
)

func randomLines(rng *rand.Rand, most, alphabet int) []string {
	lines := make([]string, rng.IntN(most+1))
	for i := range lines {
		lines[i] = fmt.Sprintln(rng.IntN(alphabet))
	}
	return lines
}

// checkEdits fails unless the edits turn before into after, and returns how many lines they remove.
func checkEdits(t *testing.T, before, after []string) int {
	t.Helper()
	edits := Edits(before, after)
	got, renumbered := Select(before, after, edits)
	if !slices.Equal(got, after) || !slices.Equal(renumbered, edits) {
		t.Fatalf("edits %v turn %q into %q, want %q", edits, before, got, after)
	}
	removed := 0
	for i, e := range edits {
		if i > 0 && e.OldStart <= edits[i-1].OldEnd {
			t.Fatalf("edits touch: %v", edits)
		}
		removed += e.Removed()
	}
	if _, counted := Count(Hunks(before, after, edits)); counted != removed {
		t.Fatalf("the hunks remove %d lines, the edits %d", counted, removed)
	}
	return removed
}

func TestEditsAreCorrect(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		alphabet := 2 + rng.IntN(8)
		checkEdits(t, randomLines(rng, 25, alphabet), randomLines(rng, 25, alphabet))
	}
}

// TestEditsAreGits compares with git itself, on code-like files with many repeated lines.
func TestEditsAreGits(t *testing.T) {
	rng, dir := rand.New(rand.NewPCG(3, 3)), t.TempDir()
	code := func(n int) (lines []string) {
		for range n {
			text := []string{"", "}", "return nil", fmt.Sprint("call ", rng.IntN(6)), fmt.Sprint("once ", rng.Int())}[rng.IntN(5)]
			lines = append(lines, strings.Repeat("\t", rng.IntN(3)*min(len(text), 1))+text+"\n")
		}
		return lines
	}
	var want []string
	for i := range 600 {
		size := []int{8, 60, 60, 700}[i%4]
		before := code(size)
		after := slices.Clone(before)
		for range 1 + rng.IntN(size/4) {
			at := rng.IntN(len(after) + 1)
			after = slices.Replace(after, at, min(at+rng.IntN(6), len(after)), code(rng.IntN(9))...)
		}
		for side, lines := range map[string][]string{"a": before, "b": after} {
			name := filepath.Join(dir, side, fmt.Sprintf("%04d", i))
			if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(strings.Join(lines, "")), 0o600)); err != nil {
				t.Fatal(err)
			}
		}
		for _, h := range Hunks(before, after, Edits(before, after)) {
			for _, line := range h.Lines {
				want = append(want, string(line))
			}
		}
	}
	git := exec.Command("git", "diff", "--no-index", "--no-color", "--no-ext-diff", "--diff-algorithm=myers", "--indent-heuristic", "-U3", "a", "b")
	git.Dir = dir
	out, _ := git.Output() // git exits 1 because the files differ.
	got := slices.DeleteFunc(Lines(string(out)), func(line string) bool {
		return !strings.ContainsAny(line[:1], " +-") || strings.HasPrefix(line, "--- a/") || strings.HasPrefix(line, "+++ b/")
	})
	for i := range max(len(got), len(want)) {
		if i >= len(got) || i >= len(want) || got[i] != want[i] {
			t.Fatalf("line %d of %d differs:\n git %q\nours %q", i, len(got), got[min(i, len(got)):min(i+8, len(got))], want[min(i, len(want)):min(i+8, len(want))])
		}
	}
}

func everyNthChanged(lines, n int) (before, after []string) {
	for i := range lines {
		line := fmt.Sprintf("line %d\n", i)
		before = append(before, line)
		if i%n == 0 {
			line = "changed " + line
		}
		after = append(after, line)
	}
	return before, after
}

func TestLargeInputsStayExact(t *testing.T) {
	before, after := everyNthChanged(97_000, 3)
	if got := checkEdits(t, before, after); got != 32_334 {
		t.Errorf("every third line changed: %d removed, want 32334", got)
	}
	before = before[:20_000]
	if got := checkEdits(t, before, slices.Concat(before[3000:], before[:3000])); got != 3000 {
		t.Errorf("a moved block of 3000 lines: %d removed", got)
	}
	rng := rand.New(rand.NewPCG(2, 2))
	checkEdits(t, randomLines(rng, 30_000, 3), randomLines(rng, 30_000, 3))
}

func TestAnInsertedFunctionIsDrawnWhole(t *testing.T) {
	before := Lines("// Doc.\nfunc a() {\n}\n\n// Doc.\nfunc c() {\n}\n")
	after := Lines("// Doc.\nfunc a() {\n}\n\n// Doc.\nfunc b() {\n}\n\n// Doc.\nfunc c() {\n}\n")
	e := Edits(before, after)[0]
	if got := strings.Join(after[e.NewStart:e.NewEnd], ""); got != "// Doc.\nfunc b() {\n}\n\n" {
		t.Errorf("inserted %q", got)
	}
}

func TestTypedFragmentsSplitAtGaps(t *testing.T) {
	hunks := FileHunks(&store.File{LineStart: 4, Before: "a\nb\n…\ny", After: "a\nB\n…\ny\nz"})
	got := fmt.Sprintf("%#v", hunks)
	want := fmt.Sprintf("%#v", []store.Hunk{
		{OldStart: 4, NewStart: 4, Lines: []store.HunkLine{" a\n", "-b\n", "+B\n"}},
		{OldStart: 7, NewStart: 7, Lines: []store.HunkLine{" y\n", "+z\n"}},
	})
	if got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func FuzzHunksRoundTrip(f *testing.F) {
	f.Add("a\nb\nc", "a\n--- x\nc\n")
	f.Add("", "++i\r\n")
	f.Add("}\n}\n\n}\n", "}\n\n}\n\n}\n}\n")
	f.Fuzz(func(t *testing.T, a, b string) {
		before, after := Lines(a), Lines(b)
		checkEdits(t, before, after)
		for _, h := range Hunks(before, after, Edits(before, after)) {
			oldSide, newSide, _ := Split(h)
			if !slices.Equal(oldSide, before[h.OldStart-1:][:len(oldSide)]) || !slices.Equal(newSide, after[h.NewStart-1:][:len(newSide)]) {
				t.Fatalf("hunk %v does not quote %q and %q", h, a, b)
			}
		}
	})
}

func BenchmarkEveryThirdLineOf97000(b *testing.B) {
	before, after := everyNthChanged(97_000, 3)
	for b.Loop() {
		Edits(before, after)
	}
}
