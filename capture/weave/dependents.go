package weave

import (
	"slices"
	"strings"
)

// Dependent is a step that builds on other steps. At is the index in the weave of a line where it does so.
type Dependent struct {
	Step *Step
	At   int
}

// Dependents lists the other steps that keep the selected ones from being undone. Such a step has removed one of their
// lines, has written between two of their lines, has put back a line that they removed, or needs the file to have the
// name, the mode or the kind of content that it has now.
func (w Weave) Dependents(steps Selection) []Dependent {
	if !w.Has(steps) {
		return nil
	}
	var found []Dependent
	var last *Step
	for i, l := range w {
		if steps.Picks(l.Added) && steps.Not().Picks(l.Removed) {
			found = append(found, Dependent{l.Removed, i})
		}
		if l.Removed != nil {
			continue
		}
		if l.Added != last && steps.Not().Picks(l.Added) && !IsFact(l.Text) && w.writtenInside(i, steps) {
			found = append(found, Dependent{l.Added, i})
		}
		last = l.Added
	}
	return slices.Concat(found, w.putBackBy(steps), w.clashesWithout(steps))
}

// writtenInside reports whether the line at an index was inserted between two lines that the selected steps had added.
func (w Weave) writtenInside(at int, steps Selection) bool {
	own := func(direction int) bool {
		for i := at + direction; i >= 0 && i < len(w); i += direction {
			if w[i].presentAt(w[at].Added.Seq) {
				return steps.Picks(w[i].Added) && !IsFact(w[i].Text)
			}
		}
		return false
	}
	return own(-1) && own(1)
}

// putBackBy lists the steps that have added a line again in the place where the selected steps removed it.
func (w Weave) putBackBy(steps Selection) (found []Dependent) {
	first := slices.DeleteFunc(w.Steps(), steps.Not())[0].Seq
	for start, end := range w.Runs(func(s *Step) bool { return s.Seq >= first }) {
		removers := map[string]*Step{}
		for _, l := range w[start:end] {
			if steps.Picks(l.Removed) && !steps.Picks(l.Added) && HasWords(l.Text) {
				removers[l.Text] = l.Removed
			}
		}
		for i, l := range w[start:end] {
			if by := removers[l.Text]; by != nil && l.Removed == nil && steps.Not().Picks(l.Added) && l.Added.Seq > by.Seq {
				found = append(found, Dependent{l.Added, start + i})
			}
		}
	}
	return found
}

// clashesWithout lists the later steps that would leave the file malformed if the selected steps were undone, such as
// one that added lines to a file which the selected steps created.
func (w Weave) clashesWithout(steps Selection) (found []Dependent) {
	view := w.Read(steps.Not())
	if wellFormed(view.Lines) {
		return nil
	}
	first := slices.DeleteFunc(w.Steps(), steps.Not())[0].Seq
	named := w.Name(steps.Not()) != ""
	for i, l := range w {
		switch {
		case l.Removed == nil && steps.Not().Picks(l.Added) && l.Added.Seq > first:
			found = append(found, Dependent{l.Added, i})
		case !named && strings.HasPrefix(l.Text, FactName) && steps.Not().Picks(l.Removed) && l.Removed.Seq > first:
			found = append(found, Dependent{l.Removed, i})
		}
	}
	return found
}

// wellFormed reports whether lines are a possible version of a file. That is either no lines at all, or a name and a
// mode followed by text or by one content fact.
func wellFormed(lines []string) bool {
	facts := Facts(lines)
	switch {
	case len(lines) == 0:
		return true
	case facts < 2 || !strings.HasPrefix(lines[0], FactName) || !strings.HasPrefix(lines[1], FactMode):
		return false
	case facts > 2:
		return len(lines) == 3 && strings.HasPrefix(lines[2], FactContent)
	}
	return !slices.ContainsFunc(lines[facts:], IsFact)
}

// WellFormed reports whether making only the selected steps gives a possible version of the file, which includes there
// being no file. Text with no name, or a file with two names, is not one.
func (w Weave) WellFormed(made Selection) bool { return wellFormed(w.Read(made).Lines) }
