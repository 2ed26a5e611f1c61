package journal

import (
	"context"
	"slices"

	"code-timeline/capture/diff"
	"code-timeline/capture/weave"
)

// OpenEdit is a change that no entry owns. It is one edit to a file's text or, if Whole is set, everything that
// happened to a file which was created, deleted or renamed or has no edits to its text.
type OpenEdit struct {
	Change
	// Edit is zero if Whole is set.
	Edit  diff.Edit
	Whole bool
	// Actor is unknown unless one actor made all of it.
	Actor weave.Actor
	// Actors lists everyone who made some of it.
	Actors []weave.Actor
	// Rewrites is the newest entry's step whose lines this edit removes, or nil if it removes no entry's lines.
	Rewrites *weave.Step

	before, after weave.View
}

// undoneLines marks the weave's lines in each place that is back to HEAD's version because an edit with no entry has
// undone an entry's edit.
func undoneLines(w weave.Weave) []bool {
	undone := make([]bool, len(w))
	unowned := func(s *weave.Step) bool { return s.Uncommitted() && s.Unowned() }
	if !w.Has(unowned) {
		return undone
	}
	everywhere := w.Same(weave.All, (*weave.Step).Committed)
	for start, end := range w.Runs((*weave.Step).Uncommitted) {
		if run := w[start:end]; everywhere || run.Has(unowned) && run.Same(weave.All, (*weave.Step).Committed) {
			for i := start; i < end; i++ {
				undone[i] = true
			}
		}
	}
	return undone
}

// OpenEdits lists the uncommitted edits that still need a reason. Those that only restore HEAD's version of a place are
// returned separately, in undoings. The state must be settled.
func (s *State) OpenEdits() (edits, undoings []OpenEdit) {
	for i, w := range s.files {
		if !w.Has(Unexplained) {
			continue
		}
		undone := undoneLines(w)
		for _, e := range s.changeOf(i, Unexplained).split() {
			if lines := e.lines(); slices.ContainsFunc(lines, func(at int) bool { return !undone[at] }) {
				edits = append(edits, e)
			} else {
				undoings = append(undoings, e)
			}
		}
	}
	return edits, undoings
}

// split cuts a change into its edits, and says who made each and whose lines it rewrites.
func (c Change) split() []OpenEdit {
	if c.Empty() {
		return nil
	}
	w := c.state.files[c.file]
	before, after := w.Read(c.steps.Not()), w.Read(weave.All)
	list := []OpenEdit{{Change: c, Whole: true}}
	if edits := c.Edits(); len(edits) > 0 && c.OldPath == "" && c.Before.Exists() && c.After.Exists() {
		list = nil
		for _, e := range edits {
			for _, piece := range c.byActor(e, before.At[weave.Facts(before.Lines):], after.At[weave.Facts(after.Lines):]) {
				list = append(list, OpenEdit{Change: c, Edit: piece})
			}
		}
	}
	for i := range list {
		e := &list[i]
		e.before, e.after = before, after
		for _, at := range e.lines() {
			l := w[at]
			for _, step := range [...]*weave.Step{l.Added, l.Removed} {
				if c.steps.Picks(step) && !slices.Contains(e.Actors, step.Actor) {
					e.Actors = append(e.Actors, step.Actor)
				}
			}
			if l.Added.InEntry() && c.steps.Picks(l.Removed) && (e.Rewrites == nil || l.Added.Seq > e.Rewrites.Seq) {
				e.Rewrites = l.Added
			}
		}
		if len(e.Actors) == 1 {
			e.Actor = e.Actors[0]
		}
	}
	return list
}

// lines returns the index in the weave of each line that the edit removes or adds.
func (e OpenEdit) lines() []int {
	if e.Whole {
		w := e.state.files[e.file]
		return slices.DeleteFunc(slices.Concat(e.before.At, e.after.At), func(at int) bool { return !w[at].Touched(e.steps) })
	}
	before, after := e.before.At[weave.Facts(e.before.Lines):], e.after.At[weave.Facts(e.after.Lines):]
	return slices.Concat(before[e.Edit.OldStart:e.Edit.OldEnd], after[e.Edit.NewStart:e.Edit.NewEnd])
}

// Undoings returns the open edits that restore HEAD's version of a place which the given uncommitted entry changed.
func (s *State) Undoings(entryID string) []OpenEdit {
	_, undoings := s.OpenEdits()
	return slices.DeleteFunc(undoings, func(e OpenEdit) bool {
		w, lines := s.files[e.file], e.lines()
		for start, end := range w.Runs((*weave.Step).Uncommitted) {
			here := slices.ContainsFunc(lines, func(at int) bool { return start <= at && at < end })
			if here && w[start:end].Has(func(step *weave.Step) bool { return step.Uncommitted() && step.Owner.ID == entryID }) {
				return false
			}
		}
		return true
	})
}

// OpenInCommits lists the places where today's files differ from those in the commit base because of committed edits
// that no entry explains. Only the selected steps count. The state must be settled.
func (s *State) OpenInCommits(ctx context.Context, base string, steps weave.Selection) ([]Place, error) {
	open := weave.Selection(func(step *weave.Step) bool { return step.Committed() && step.Status == weave.Open && steps(step) })
	if !s.files.has(open) {
		return nil, nil
	}
	then, err := s.inCommit(ctx, base, s.Paths)
	if err != nil {
		return nil, err
	}
	added, removed := netLines(then, s.top)
	var places []Place
	for _, w := range s.files {
		path, today := w.Name(weave.All), numbersToday(w)
		if names := w.Names(); path == "" && len(names) > 0 {
			path = names[0]
		}
		// An edit that later ones have taken back is no part of what the branch changes.
		counts := func(l weave.Line) bool {
			return open.Picks(l.Added) && l.Removed == nil && added[l.Text] || open.Picks(l.Removed) && !open.Picks(l.Added) && removed[l.Text]
		}
		for start, end := range w.Runs(open) {
			if !slices.ContainsFunc(w[start:end], counts) {
				continue
			}
			place := Place{Path: path}
			for i := start; i < end && !weave.IsFact(w[start].Text); i++ {
				if place.LineStart = today[start]; w[i].Removed == nil || i == start {
					place.LineEnd = today[i]
				}
			}
			if last := len(places) - 1; last >= 0 && places[last].Path == path && (places[last].LineStart == 0 || place.LineStart == 0) {
				place.LineStart, place.LineEnd = max(place.LineStart, places[last].LineStart), max(place.LineEnd, places[last].LineEnd)
				places = places[:last]
			}
			places = append(places, place)
		}
	}
	return places, nil
}

// netLines returns the lines that the difference between two trees adds and removes.
func netLines(from, to Tree) (added, removed map[string]bool) {
	added, removed = map[string]bool{}, map[string]bool{}
	for _, path := range union(from, to).paths() {
		before, after := from.At(path).woven(path), to.At(path).woven(path)
		for _, e := range weave.Edits(before, after) {
			for _, line := range before[e.OldStart:e.OldEnd] {
				removed[line] = true
			}
			for _, line := range after[e.NewStart:e.NewEnd] {
				added[line] = true
			}
		}
	}
	return added, removed
}
