package journal

import (
	"slices"

	"code-timeline/capture/diff"
	"code-timeline/capture/weave"
)

// MadeBy picks the uncommitted steps that no entry has recorded and whose actor is wanted. That includes changes of
// white space alone.
func MadeBy(wanted func(weave.Actor) bool) weave.Selection {
	return func(s *weave.Step) bool {
		return s.Uncommitted() && (s.Status == weave.Open || s.Status == weave.Reformatted) && wanted(s.Actor)
	}
}

// Shared reports whether some of the change was made while the tool calls of several conversations overlapped.
func (c Change) Shared() bool {
	return c.state.files[c.file].Has(func(s *weave.Step) bool { return c.steps(s) && s.Actor.Shared() })
}

// AsWritten returns the change as the agent left it, for the case that someone else has rewritten some of its lines
// before it was recorded. Take then leaves that rewriting as a separate, later step.
func (c Change) AsWritten() Change {
	if created := c.AsCreated(); created.afterAt != nil || c.Empty() {
		return created
	}
	w := c.state.files[c.file]
	later := c.withRewriters(map[*weave.Step]bool{}, func(s *weave.Step) bool { return c.steps(s) && s.Actor.Kind == weave.Agent })
	// If the agent then rewrote those lines in turn, the file never held its edits alone.
	tangled := slices.ContainsFunc(w, func(l weave.Line) bool { return later[l.Added] && c.steps.Picks(l.Removed) })
	if len(later) == 0 || tangled || c.After.Opaque() {
		return c
	}
	if written, ok := c.without(later); ok && !written.After.Opaque() {
		return written
	}
	return c
}

// AsCreated returns a change that creates a file, without the lines that other steps have since put into that file.
// Take then leaves those as separate, later steps. A change that does not create its file is returned as it is.
func (c Change) AsCreated() Change {
	if c.Before.Exists() || !c.After.Exists() {
		return c
	}
	later := map[*weave.Step]bool{}
	for _, l := range c.state.files[c.file] {
		if l.Added.Uncommitted() && l.In(c.steps.Not()) {
			later[l.Added] = true
		}
	}
	if len(later) == 0 {
		return c
	}
	if created, ok := c.without(c.withRewriters(later, c.steps)); ok {
		return created
	}
	return c
}

// withRewriters adds to later each step outside the change that removed a line added by a step which of picks. It goes
// on to add the steps that removed those steps' lines in turn, and returns later.
func (c Change) withRewriters(later map[*weave.Step]bool, of weave.Selection) map[*weave.Step]bool {
	for grown := true; grown; {
		grown = false
		for _, l := range c.state.files[c.file] {
			if l.Removed.Uncommitted() && !c.steps(l.Removed) && !later[l.Removed] && (of.Picks(l.Added) || later[l.Added]) {
				later[l.Removed], grown = true, true
			}
		}
	}
	return later
}

// without returns the change as it was before the later steps were made. It reports false if the file had another name
// then, or if nothing is left of the change.
func (c Change) without(later map[*weave.Step]bool) (Change, bool) {
	w, written := c.state.files[c.file], weave.Selection(func(s *weave.Step) bool { return !later[s] })
	whole := c.state.changeOf(c.file, func(s *weave.Step) bool { return c.steps(s) || later[s] })
	whole.After, whole.afterAt, whole.later = c.state.version(w, written), w.Read(written).At, written.Not()
	return whole, w.Name(written) == c.Path && whole.Path == c.Path && !whole.Empty()
}

// RangeInAfter converts a range of lines in the file's newest version into the same lines of After. If After has none
// of them, last is less than first.
func (c Change) RangeInAfter(start, end int) (first, last int) {
	if c.afterAt == nil {
		return start, end
	}
	top := c.state.files[c.file].Read(weave.All)
	text, facts := top.At[weave.Facts(top.Lines):], len(c.afterAt)-len(c.After.Lines)
	above := func(line int) int {
		if line > len(text) {
			return len(c.After.Lines)
		}
		n, _ := slices.BinarySearch(c.afterAt[facts:], text[max(line, 1)-1])
		return n
	}
	return above(start) + 1, above(end + 1)
}

// byActor cuts an edit wherever one actor's lines meet another's. before and after hold the index in the weave of each
// line of the old and of the new text.
func (c Change) byActor(e diff.Edit, before, after []int) []diff.Edit {
	w := c.state.files[c.file]
	remover := func(i int) *weave.Step { return w[before[i]].Removed }
	adder := func(j int) *weave.Step { return w[after[j]].Added }
	var edits []diff.Edit
	for i, j := e.OldStart, e.NewStart; i < e.OldEnd || j < e.NewEnd; {
		// The line that comes first in the weave says whose piece is next.
		first := (*weave.Step)(nil)
		if j < e.NewEnd && (i == e.OldEnd || after[j] < before[i]) {
			first = adder(j)
		} else {
			first = remover(i)
		}
		// A line that no selected step touched is in the edit only by the choice of the diff, and stays with its
		// neighbours.
		same := func(s *weave.Step) bool { return !c.steps.Picks(s) || !c.steps.Picks(first) || s.Actor == first.Actor }
		piece := diff.Edit{OldStart: i, NewStart: j}
		for i < e.OldEnd && same(remover(i)) {
			i++
		}
		for j < e.NewEnd && same(adder(j)) {
			j++
		}
		piece.OldEnd, piece.NewEnd = i, j
		edits = append(edits, piece)
	}
	return edits
}
