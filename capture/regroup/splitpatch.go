package regroup

import (
	"slices"
	"strings"

	"code-timeline/capture/diff"
	"code-timeline/capture/weave"
	"code-timeline/store"
)

// lineSelection is some of the changed lines of a piece, by their index on each side.
type lineSelection struct{ Removed, Added map[int]bool }

// newLineSelection returns an empty selection.
func newLineSelection() lineSelection { return lineSelection{map[int]bool{}, map[int]bool{}} }

// Empty reports whether no line is selected.
func (s lineSelection) Empty() bool { return len(s.Removed)+len(s.Added) == 0 }

// Shares reports whether both selections have a line.
func (s lineSelection) Shares(other lineSelection) bool { return s.countIn(other) > 0 }

// Within reports whether the other selection has every line of this one.
func (s lineSelection) Within(other lineSelection) bool {
	return s.countIn(other) == len(s.Removed)+len(s.Added)
}

func (s lineSelection) countIn(other lineSelection) (count int) {
	for _, pair := range [...][2]map[int]bool{{s.Removed, other.Removed}, {s.Added, other.Added}} {
		for line := range pair[0] {
			if pair[1][line] {
				count++
			}
		}
	}
	return count
}

// Add selects the changed lines from first to last on one side of a file, counted from 1, and reports whether there are any.
func (s lineSelection) Add(f *store.File, side store.Side, first, last int) (found bool) {
	for _, e := range editsOf(f) {
		lines, start, end := s.Added, e.NewStart, e.NewEnd
		if side == store.SideBefore {
			lines, start, end = s.Removed, e.OldStart, e.OldEnd
		}
		for i := max(start, first-1); i < min(end, last); i++ {
			lines[i], found = true, true
		}
	}
	return found
}

// maxCompared bounds the pairs of lines that are compared to find out which new line replaces an old one.
const maxCompared = 10_000

// WithReplaced also selects the lines that the selected new lines replace.
func (s lineSelection) WithReplaced(f *store.File) {
	for _, h := range f.Hunks {
		before, after, edits := diff.Split(h)
		for _, e := range edits {
			selected := func(i int) bool { return s.Added[h.NewStart-1+e.NewStart+i] }
			all := e.Added() > 0
			for i := range e.Added() {
				all = all && selected(i)
			}
			for i, successor := range successors(before[e.OldStart:e.OldEnd], after[e.NewStart:e.NewEnd]) {
				if all || successor >= 0 && selected(successor) {
					s.Removed[h.OldStart-1+e.OldStart+i] = true
				}
			}
		}
	}
}

// successors returns, for each line that an edit removes, the index of the added line that replaces it, or -1.
func successors(removed, added []string) []int {
	found := slices.Repeat([]int{-1}, len(removed))
	for i, line := range removed {
		if len(removed) == len(added) {
			found[i] = i
		} else if len(removed)*len(added) <= maxCompared {
			found[i] = mostAlike(line, added)
		}
	}
	return found
}

// mostAlike returns the candidate that shares the most of its start and end with a line, or -1 if none shares half.
func mostAlike(line string, candidates []string) int {
	line = strings.TrimSpace(line)
	best, most := -1, len(line)/2
	for i, other := range candidates {
		other = strings.TrimSpace(other)
		shortest, head, tail := min(len(line), len(other)), 0, 0
		for head < shortest && line[head] == other[head] {
			head++
		}
		for head+tail < shortest && line[len(line)-1-tail] == other[len(other)-1-tail] {
			tail++
		}
		if head+tail > most {
			best, most = i, head+tail
		}
	}
	return best
}

// Covers reports whether the selection leaves nothing of a file's delta. A rename or a change of mode is not in any line.
func (s lineSelection) Covers(f *store.File) bool {
	apart := f.Kind == store.FileRenamed || f.Kind == store.FileModified && f.OldMode != f.Mode
	return !apart && len(s.Added) == f.Added && len(s.Removed) == f.Removed
}

// splitPiece cuts a piece of text in two. kept applies first, and has whatever the piece does to the file as a whole. moved has the selected lines.
func splitPiece(p piece, lines lineSelection, texts textSource) (kept, moved newPiece, err error) {
	t := &fileWeave{}
	before, after, edits, err := t.sides(p, texts)
	if err != nil {
		return kept, moved, err
	}
	first, second := t.add(&p), t.add(&p)
	label := func(selected map[int]bool, facts int) func(int) *weave.Step {
		return func(i int) *weave.Step {
			if selected[i-facts] {
				return second
			}
			return first
		}
	}
	t.weave = weave.New(before)
	t.weave = t.weave.Change(t.weave.Read(weave.All), after, edits, weave.Labels{Added: label(lines.Added, weave.Facts(after)), Removed: label(lines.Removed, weave.Facts(before))})
	t.weave = inPairs(t.weave, before, after, edits)
	views := t.views(order{t.steps[:1], t.steps[1:]})
	t.steps[0].before, t.steps[0].after = views[0], views[2]
	isMoved := func(l weave.Line) bool { return l.Added == second || l.Removed == second }

	kept, _ = t.delta(*p.File(), views[0], views[1])
	kept.Explanations = t.explanations(t.steps[:1], views[0], views[1], func(l weave.Line) bool { return !isMoved(l) })
	moved, _ = t.delta(*p.File(), views[1], views[2])
	moved.Explanations = t.explanations(t.steps[:1], views[1], views[2], isMoved)
	return kept, moved, nil
}

// inPairs puts each old line of an edit just above the new one that replaces it.
// Replacing only some of them then leaves all in their order.
func inPairs(w weave.Weave, before, after []string, edits []diff.Edit) weave.Weave {
	base := w.Read(weave.None).At
	for _, e := range edits {
		if e.Removed() == 0 || e.Added() == 0 || weave.IsFact(before[e.OldStart]) {
			continue
		}
		run := w[base[e.OldStart]:][:e.Removed()+e.Added()]
		old, fresh := run[:e.Removed()], run[e.Removed():]
		var paired weave.Weave
		next := 0
		for i, successor := range successors(before[e.OldStart:e.OldEnd], after[e.NewStart:e.NewEnd]) {
			if successor > next {
				paired, next = append(paired, fresh[next:successor]...), successor
			}
			paired = append(paired, old[i])
		}
		copy(run, append(paired, fresh[next:]...))
	}
	return w
}
