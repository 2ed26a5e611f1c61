package journal

import (
	"slices"

	"code-timeline/capture/diff"
	"code-timeline/capture/weave"
)

// Change is what some steps did to one file. Before is the file without those steps, and After the file with them.
type Change struct {
	// OldPath is set if those steps renamed the file.
	Path, OldPath string
	Before, After *Version
	// InBase is the key of HEAD's version of the file.
	InBase string

	state *State
	file  int
	steps weave.Selection
	// afterAt and later are set only if After is not the newest version. afterAt holds the index in the weave of each
	// of After's lines, and later picks the steps that came after it.
	afterAt []int
	later   weave.Selection
}

// Change returns what the selected steps did to the file that has a path, or had it before them.
func (s *State) Change(path string, steps weave.Selection) Change {
	at := s.files.named(path, weave.All)
	if at < 0 {
		at = s.files.named(path, steps.Not())
	}
	if at < 0 {
		return Change{Path: path, Before: &Version{}, After: &Version{}, state: s}
	}
	return s.changeOf(at, steps)
}

func (s *State) changeOf(file int, steps weave.Selection) Change {
	w := s.files[file]
	before, now := w.Name(steps.Not()), w.Name(weave.All)
	c := Change{Path: now, Before: s.version(w, steps.Not()), After: s.top.At(now), state: s, file: file, steps: steps}
	switch {
	case now == "":
		c.Path = before
	case before != "" && before != now:
		c.OldPath = before
	}
	if c.InBase = s.base.At(c.Path).Key(); c.OldPath != "" {
		c.InBase = s.base.At(c.OldPath).Key()
	}
	return c
}

// State returns the state that the change is in.
func (c Change) State() *State { return c.state }

// Empty reports whether the steps changed nothing.
func (c Change) Empty() bool { return c.OldPath == "" && c.Before.Key() == c.After.Key() }

// Edits returns the edits to the file's text.
func (c Change) Edits() []diff.Edit {
	switch {
	case c.Before.Opaque() || c.After.Opaque():
		return nil
	case diff.ChangesType(c.Before.Mode, c.After.Mode):
		return []diff.Edit{{OldEnd: len(c.Before.Lines), NewEnd: len(c.After.Lines)}}
	}
	return diff.Edits(c.Before.Lines, c.After.Lines)
}

// Overlaps reports whether any of the edits removes a line that was added by an uncommitted step with no entry.
func (c Change) Overlaps(edits []diff.Edit) bool {
	w := c.state.files[c.file]
	view := w.Read(c.steps.Not())
	at := view.At[weave.Facts(view.Lines):]
	return slices.ContainsFunc(edits, func(e diff.Edit) bool {
		return slices.ContainsFunc(at[e.OldStart:e.OldEnd], func(i int) bool { return w[i].Added.Unowned() && w[i].Added.Uncommitted() })
	})
}

// Take gives some or all of the change to a new part, which is how an entry comes to own steps. The part gets the given
// edits, which turn Before into after, and any change to the file's name or mode. The change's other edits keep their
// status and their actor.
func (c Change) Take(after *Version, edits []diff.Edit, p *Part) {
	s := c.state
	w := s.files[c.file]
	s.Parts = append(s.Parts, p)
	if c.later != nil && after == c.After {
		own := weave.Selection(func(step *weave.Step) bool { return c.steps(step) && !c.later(step) })
		s.files[c.file] = w.Join(own, p.step(slices.DeleteFunc(w.Steps(), own.Not())[0].Seq))
		return
	}
	step := p.step(s.files.nextSeq())
	before, top := w.Read(c.steps.Not()), w.Read(weave.All)
	lines := after.woven(c.Path)
	if c.Before.Opaque() || after.Opaque() {
		edits = diff.Edits(c.Before.Lines, after.Lines)
	}
	edits = weave.WithFacts(before.Lines, lines, edits)

	undone := w.Undo(c.steps)
	taken := undone.Change(undone.Read(weave.All), lines, edits, weave.By(step))
	// was holds the index in the old weave of each line that is taken, or -1.
	was, rest := placesOf(before.At, len(lines), edits), weave.Edits(lines, top.Lines)
	if c.afterAt != nil {
		was = placesOf(c.afterAt, len(lines), weave.Edits(c.After.woven(c.Path), lines))
		rest = weave.EditsByPlace(weave.View{Lines: lines, At: was}, top)
	}
	others := map[*weave.Step]*weave.Step{}
	label := func(earlier *weave.Step) *weave.Step {
		if !c.steps.Picks(earlier) {
			earlier = nil
		}
		if others[earlier] == nil {
			others[earlier] = &weave.Step{}
			if earlier != nil {
				*others[earlier] = *earlier
			}
			others[earlier].Seq = step.Seq + 1 + len(others)
		}
		return others[earlier]
	}
	s.files[c.file] = taken.Change(taken.Read(weave.All), top.Lines, rest, weave.Labels{
		Added: func(j int) *weave.Step { return label(w[top.At[j]].Added) },
		Removed: func(i int) *weave.Step {
			if was[i] < 0 {
				return label(nil)
			}
			return label(w[was[i]].Removed)
		},
	})
}

// placesOf takes the index in the weave of each line of a version, and returns the same for the version after some
// edits. A line that the edits add gets -1.
func placesOf(places []int, linesAfter int, edits []diff.Edit) []int {
	carried := slices.Repeat([]int{-1}, linesAfter)
	for i, at := range diff.Match(len(places), edits) {
		if at >= 0 {
			carried[at] = places[i]
		}
	}
	return carried
}

// Creates reports whether the selected steps created the file at path.
func (s *State) Creates(path string, steps weave.Selection) bool {
	at := s.files.named(path, weave.All)
	return at >= 0 && s.files[at].Name(steps.Not()) == ""
}

// Source is the file's name before the change.
func (c Change) Source() string {
	if c.OldPath != "" {
		return c.OldPath
	}
	return c.Path
}
