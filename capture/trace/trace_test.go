package trace

import (
	"slices"
	"strings"
	"testing"

	"code-timeline/capture/diff"
)

// words makes a line of each word.
func words(s string) []string { return diff.Lines(strings.ReplaceAll(s, " ", "\n") + "\n") }

func deltas(before, after []string) (whole, sparse *Delta) {
	hunks := diff.Hunks(before, after, diff.Edits(before, after))
	return Whole(after, hunks), Sparse(hunks)
}

func TestWhatBecameOfAnEdit(t *testing.T) {
	whole, sparse := deltas(words("a b c d old e f g h"), words("a b c d x y e f g h"))
	for target, want := range map[string]State{
		"a b c d x y e f g h":       Present,
		"0 0 a b c d x y e f g":     Present,
		"a b c D x y new e f g h":   Present,
		"a b c d \tx y\t e f g h":   Present,
		"a b c d xy e f g h":        Present,
		"a b c d x e f g h":         Partial,
		"a b c d old e f g h":       Reverted,
		"a b c d old new e f g h x": Partial,
		"a b c d other e f g h":     Rewritten,
		"nothing alike":             Rewritten,
	} {
		if got := whole.Find(words(target)).Edits[0].State; got != want {
			t.Errorf("in %q the state is %d, want %d", target, got, want)
		}
		// Hunks alone cannot see a line that moved out of them.
		if got := sparse.Find(words(target)).Edits[0].State; got != want && !strings.HasSuffix(target, "x") {
			t.Errorf("in %q, by hunks alone, the state is %d, want %d", target, got, want)
		}
	}
}

func TestAWeaveGivesAnySelectionOfStrokes(t *testing.T) {
	versions := [][]string{words("a b c"), words("a B c"), words("a new B c")}
	w := NewWeave(versions[0])
	for owner := range 2 {
		d, _ := deltas(versions[owner], versions[owner+1])
		w.Make(owner, []*Placement{&d.Find(versions[owner]).Edits[0]})
	}
	if got, _ := w.Read(func(s *Stroke) bool { return s.Owner == 1 }); !slices.Equal(got, words("a new b c")) {
		t.Errorf("the second stroke alone gives %q", got)
	}
}

// FuzzFind checks the exact cases, and that no target can make a search, an undo or a weave lose its footing.
func FuzzFind(f *testing.F) {
	f.Add("a b c", "a x c", "a x y c")
	f.Add("} } a", "} a } }", "a } \t}")
	f.Add("a b c d e f g h i j", "x b c d e f g h i", "c d e x")
	f.Add("", "a,b", "a, b")
	f.Fuzz(func(t *testing.T, b, a, other string) {
		before, after, target := words(b), words(a), words(other)
		whole, sparse := deltas(before, after)
		if undone, _ := whole.Find(after).Undo(after); !slices.Equal(undone, before) {
			t.Fatalf("undoing gives %q, want %q", undone, before)
		}
		if got := woven(whole, before); !slices.Equal(got, after) {
			t.Fatalf("weaving gives %q, want %q", got, after)
		}
		for _, d := range []*Delta{whole, sparse} {
			undone, from := d.Find(target).Undo(target)
			for i, index := range from {
				if index >= 0 && Squeeze(undone[i]) != Squeeze(target[index]) {
					t.Fatalf("%q is said to be line %d of %q", undone[i], index, target)
				}
			}
			woven(d, target)
		}
		if first, last, _ := Follow(before, after, before, 3, target); first < 1 || last < first || last > len(target) {
			t.Fatalf("lines %d-%d are not in %q", first, last, target)
		}
	})
}

func woven(d *Delta, base []string) []string {
	w := NewWeave(base)
	var edits []*Placement
	for _, edit := range d.Find(base).Edits {
		edits = append(edits, &edit)
	}
	w.Make(0, edits)
	lines, _ := w.Read(Everything)
	w.Reformat(base, false)
	return lines
}
