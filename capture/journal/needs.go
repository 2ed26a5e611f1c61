package journal

import (
	"cmp"

	"code-timeline/capture/weave"
)

// Need is a place where one uncommitted entry builds on another, so that it cannot be committed first.
type Need struct {
	Place
	EntryID, Needs string
}

func awaitsCommit(step *weave.Step) bool { return step.Uncommitted() && step.InEntry() }

// Needs lists the places where an entry builds on an entry in another set, such as another topic. setOf numbers the
// sets from 1, and returns 0 for an entry that is in none. The state must be settled.
//
// An entry builds on another if it rewrites the other's lines, writes between two of them, or puts back a line that the
// other removed. It also does if it edits a file that the other created, or uses a file name that the other freed.
func (s *State) Needs(setOf func(entryID string) int) []Need {
	f := needFinder{setOf: setOf, freed: map[string]*weave.Step{}}
	for _, w := range s.files {
		for _, l := range w {
			if weave.Fact([]string{l.Text}, weave.FactName) != "" && awaitsCommit(l.Removed) {
				f.freed[l.Text] = l.Removed
			}
		}
	}
	for _, w := range s.files {
		f.inFile(w)
	}
	return f.needs
}

type needFinder struct {
	setOf func(entryID string) int
	// freed holds, for each name fact, the step that renamed or deleted the file with that name.
	freed map[string]*weave.Step
	needs []Need
}

func (f *needFinder) set(step *weave.Step) int {
	if !awaitsCommit(step) {
		return 0
	}
	return f.setOf(step.Owner.ID)
}

// add notes that a step needs an earlier one at a line, and extends the last need if that ends just above.
func (f *needFinder) add(step, earlier *weave.Step, path string, line int) {
	if own, other := f.set(step), f.set(earlier); own == 0 || other == 0 || own == other || earlier.Status == weave.Reformatted {
		return
	}
	if n := len(f.needs); n > 0 {
		last := &f.needs[n-1]
		if last.Path == path && last.EntryID == step.Owner.ID && last.Needs == earlier.Owner.ID && line >= last.LineEnd && line <= last.LineEnd+1 {
			last.LineStart, last.LineEnd = cmp.Or(last.LineStart, line), line
			return
		}
	}
	f.needs = append(f.needs, Need{Place{path, line, line}, step.Owner.ID, earlier.Owner.ID})
}

func (f *needFinder) inFile(w weave.Weave) {
	if !w.Has(awaitsCommit) {
		return
	}
	names := w.Names()
	if len(names) == 0 {
		return
	}
	path, today := cmp.Or(w.Name(weave.All), names[0]), numbersToday(w)
	for start, end := range w.Runs((*weave.Step).Uncommitted) {
		removedBy := map[string]*weave.Step{}
		for _, l := range w[start:end] {
			if l.Removed != nil && weave.HasWords(l.Text) {
				removedBy[l.Text] = l.Removed
			}
		}
		for i := start; i < end; i++ {
			l, line := w[i], today[i]
			if weave.IsFact(l.Text) {
				line = 0
			}
			f.add(l.Removed, l.Added, path, line)
			if !awaitsCommit(l.Added) {
				continue
			}
			f.add(l.Added, w[0].Added, path, line)
			if remover := cmp.Or(removedBy[l.Text], f.freed[l.Text]); remover != nil && remover.Seq <= l.Added.Seq {
				f.add(l.Added, remover, path, line)
			}
			// Of consecutive lines that one step added, only the first needs to be checked.
			if line > 0 && (i == start || w[i-1].Added != l.Added) {
				if above, below := neighbour(w[start:end], i-start, -1), neighbour(w[start:end], i-start, 1); f.set(above) == f.set(below) {
					f.add(l.Added, above, path, line)
				}
			}
		}
	}
}

// neighbour returns the step that added the line which was directly above (direction -1) or below (1) run[at] when that
// was written. It returns nil if the run has no such line.
func neighbour(run weave.Weave, at, direction int) *weave.Step {
	step := run[at].Added
	earlier := weave.Selection(func(s *weave.Step) bool { return s.Committed() || s.Seq < step.Seq })
	for i := at + direction; i >= 0 && i < len(run); i += direction {
		if run[i].In(earlier) {
			return run[i].Added
		}
	}
	return nil
}
