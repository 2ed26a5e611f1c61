package journal

import (
	"slices"

	"code-timeline/capture/diff"
	"code-timeline/capture/weave"
)

// MadeBy picks the uncommitted edits that wait for a reason, white space included, and whose actor is one of those wanted.
func MadeBy(wanted func(weave.Actor) bool) weave.Selection {
	return func(s *weave.Step) bool {
		return s.Uncommitted() && (s.Status == weave.Open || s.Status == weave.Reformatted) && wanted(s.Actor)
	}
}

// Shared reports whether some of the change was made while the tool calls of several conversations overlapped.
func (c Change) Shared() bool {
	return c.state.files[c.file].Has(func(s *weave.Step) bool { return c.steps(s) && s.Actor.Shared() })
}

// AsWritten returns the change as its agent left it, if another actor has since rewritten
// some of its lines. Taking that change leaves the rewriting as a later step above it.
func (c Change) AsWritten() Change {
	if c.Empty() {
		return c
	}
	w, own := c.state.files[c.file], c.steps
	later := map[*weave.Step]bool{}
	for grown := true; grown; {
		grown = false
		for _, l := range w {
			byAgent := own.Picks(l.Added) && l.Added.Actor.Kind == weave.Agent
			if l.Removed.Uncommitted() && !own(l.Removed) && !later[l.Removed] && (byAgent || later[l.Added]) {
				later[l.Removed], grown = true, true
			}
		}
	}
	written := weave.Selection(func(s *weave.Step) bool { return !later[s] })
	// If the agent then rewrote those lines in turn, the file never held its edits alone.
	tangled := slices.ContainsFunc(w, func(l weave.Line) bool { return later[l.Added] && own.Picks(l.Removed) })
	if len(later) == 0 || tangled || c.After.Opaque() || w.Name(written) != c.Path {
		return c
	}
	whole := c.state.changeOf(c.file, func(s *weave.Step) bool { return own(s) || later[s] })
	whole.After, whole.afterAt = c.state.version(w, written), w.Read(written).At
	if whole.Empty() || whole.After.Opaque() || whole.Path != c.Path {
		return c
	}
	return whole
}

// byActor cuts an edit where one actor's lines meet another's. before and after hold the index in the weave of each line of text.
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
		// A line that no selected step touched is in the edit only by the choice of the diff, and stays with its neighbours.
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

// HasSteps reports whether any of the selected steps has a line in the state's files.
func (s *State) HasSteps(steps weave.Selection) bool { return s.files.has(steps) }
