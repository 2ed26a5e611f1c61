package weave

import (
	"iter"
	"slices"
	"strings"

	"code-timeline/capture/diff"
)

// Line is one line of a weave. Added is nil if the line comes from the base, and Removed is nil if the newest version
// still has it.
type Line struct {
	Text           string
	Added, Removed *Step
}

// In reports whether the file has the line when only the selected steps are made.
func (l Line) In(made Selection) bool {
	return (l.Added == nil || made(l.Added)) && !made.Picks(l.Removed)
}

// Touched reports whether one of the selected steps added or removed the line.
func (l Line) Touched(by Selection) bool { return by.Picks(l.Added) || by.Picks(l.Removed) }

// Weave is all the lines that a file has had, in order. Its methods never modify it: they return a new one.
type Weave []Line

// New starts a weave from a base version.
func New(base []string) Weave {
	w := make(Weave, len(base))
	for i, text := range base {
		w[i].Text = text
	}
	return w
}

// View is one version of the file, read out of a weave. At holds the index in the weave of each of its lines.
type View struct {
	Lines []string
	At    []int
}

// Read returns the version that results from making only the selected steps.
func (w Weave) Read(made Selection) View {
	v := View{make([]string, 0, len(w)), make([]int, 0, len(w))}
	for i, l := range w {
		if !l.In(made) {
			continue
		}
		// A last line with no newline needs one in a version where another line follows it.
		if last := len(v.Lines) - 1; last >= 0 && !strings.HasSuffix(v.Lines[last], "\n") && !IsFact(v.Lines[last]) {
			v.Lines[last] += "\n"
		}
		v.Lines, v.At = append(v.Lines, l.Text), append(v.At, i)
	}
	return v
}

// Name returns the file's name when only the selected steps are made, or "" if the file does not exist then.
func (w Weave) Name(made Selection) string {
	for _, l := range w {
		if name, ok := strings.CutPrefix(l.Text, FactName); ok && l.In(made) {
			return name
		}
		if l.Removed == nil && l.Added == nil && !IsFact(l.Text) {
			break
		}
	}
	return ""
}

// Names returns every name that the file has had.
func (w Weave) Names() []string {
	var names []string
	for _, l := range w {
		if name, ok := strings.CutPrefix(l.Text, FactName); ok && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// Steps returns the steps that added or removed any of the weave's lines, oldest first.
func (w Weave) Steps() []*Step {
	var steps []*Step
	seen := map[*Step]bool{nil: true}
	for _, l := range w {
		for _, step := range [...]*Step{l.Added, l.Removed} {
			if step != nil && !seen[step] {
				seen[step], steps = true, append(steps, step)
			}
		}
	}
	slices.SortStableFunc(steps, func(a, b *Step) int { return a.Seq - b.Seq })
	return steps
}

// Has reports whether any of the selected steps added or removed one of the weave's lines.
func (w Weave) Has(steps Selection) bool {
	return slices.ContainsFunc(w, func(l Line) bool { return l.Touched(steps) })
}

// Runs yields the start and the end of each unbroken run of lines that the selected steps added or removed.
func (w Weave) Runs(by Selection) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for start := 0; start < len(w); {
			end := start
			for end < len(w) && w[end].Touched(by) && IsFact(w[end].Text) == IsFact(w[start].Text) {
				end++
			}
			if end > start && !yield(start, end) {
				return
			}
			start = max(end, start+1)
		}
	}
}

// Same reports whether two selections of steps give the same lines.
func (w Weave) Same(a, b Selection) bool { return slices.Equal(w.Read(a).Lines, w.Read(b).Lines) }

// Undo returns the weave as if the selected steps had not been made. A line that
// one of them added and another step removed stays, as the record of that removal.
func (w Weave) Undo(steps Selection) Weave {
	undone := make(Weave, 0, len(w))
	for _, l := range w {
		if steps.Picks(l.Removed) {
			l.Removed = nil
		}
		if !steps.Picks(l.Added) || l.Removed != nil {
			undone = append(undone, l)
		}
	}
	return undone
}

// Flatten makes the selected steps part of the base: the lines that they added become base lines, and the lines that
// they removed are dropped.
func (w Weave) Flatten(steps Selection) Weave {
	fixed := make(Weave, 0, len(w))
	for _, l := range w {
		if steps.Picks(l.Added) {
			l.Added = nil
		}
		if !steps.Picks(l.Removed) {
			fixed = append(fixed, l)
		}
	}
	return fixed
}

// Join replaces the selected steps with a single step. A line that one of them added and another removed is dropped.
func (w Weave) Join(steps Selection, one *Step) Weave {
	joined := make(Weave, 0, len(w))
	for _, l := range w {
		if steps.Picks(l.Added) {
			l.Added = one
		}
		if steps.Picks(l.Removed) {
			l.Removed = one
		}
		if l.Added != one || l.Removed != one {
			joined = append(joined, l)
		}
	}
	return joined
}

// Labels gives the step for each line of a change. Added takes an index into the new version, and Removed an index into
// the old one.
type Labels struct{ Added, Removed func(index int) *Step }

// By returns the labels that give every line to one step.
func By(step *Step) Labels {
	label := func(int) *Step { return step }
	return Labels{label, label}
}

// Change adds the edits that turn before, which is a view of this weave, into after. labels says which step makes each.
func (w Weave) Change(before View, after []string, edits []diff.Edit, labels Labels) Weave {
	var s splice
	for _, e := range edits {
		for i := e.OldStart; i < e.OldEnd; i++ {
			s.remove(i, labels.Removed(i))
		}
		for j := e.NewStart; j < e.NewEnd; j++ {
			s.insert(e.OldEnd, after[j], labels.Added(j))
		}
	}
	return s.apply(w, before)
}

// Become adds a step that turns the newest version into after.
func (w Weave) Become(after []string, step *Step) Weave {
	top := w.Read(All)
	return w.Change(top, after, Edits(top.Lines, after), By(step))
}

// splice collects the lines to remove from a view and the lines to insert into it. Both are given by an index in the
// view, and a line is inserted above the line at its index.
type splice struct{ removals, insertions []spliced }

type spliced struct {
	at   int
	text string
	step *Step
}

func (s *splice) remove(at int, step *Step) { s.removals = append(s.removals, spliced{at, "", step}) }

func (s *splice) insert(at int, text string, step *Step) {
	s.insertions = append(s.insertions, spliced{at, text, step})
}

func (s *splice) apply(w Weave, v View) Weave {
	if len(s.removals)+len(s.insertions) == 0 {
		return w
	}
	w = slices.Clone(w)
	for _, r := range s.removals {
		w[v.At[r.at]].Removed = r.step
	}
	// A new line goes straight after the view's line above it, ahead of any lines of the weave that this view lacks. It
	// then keeps its place in a version that has those lines.
	text := 0
	for text < len(w) && IsFact(w[text].Text) {
		text++
	}
	for i, in := range s.insertions {
		if s.insertions[i].at = 0; in.at > 0 {
			s.insertions[i].at = v.At[in.at-1] + 1
		}
		if !IsFact(in.text) {
			s.insertions[i].at = max(s.insertions[i].at, text)
		}
	}
	slices.SortStableFunc(s.insertions, func(a, b spliced) int { return a.at - b.at })
	woven, done := make(Weave, 0, len(w)+len(s.insertions)), 0
	for _, in := range s.insertions {
		woven, done = append(append(woven, w[done:in.at]...), Line{Text: in.text, Added: in.step}), in.at
	}
	return append(woven, w[done:]...)
}
