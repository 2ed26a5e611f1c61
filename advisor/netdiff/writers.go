package netdiff

import (
	"cmp"
	"slices"
	"strings"

	"code-timeline/capture/diff"
	"code-timeline/capture/journal"
	"code-timeline/capture/weave"
)

// takenBack is a placeholder for the step of an unread line that no step in the scope changed. Such a line only undoes
// what was read.
var takenBack = &weave.Step{}

// writers holds the step behind each line that a diff changes, or nil where there is none.
// Lines are counted as in a weave, with the file's facts first.
type writers struct {
	before, after  []string
	edits          []diff.Edit
	removed, added []*weave.Step
}

// steps returns the step of each line that some of the edits change.
func (w *writers) steps(edits ...diff.Edit) (steps []*weave.Step) {
	for _, e := range edits {
		steps = append(append(steps, w.removed[e.OldStart:e.OldEnd]...), w.added[e.NewStart:e.NewEnd]...)
	}
	return steps
}

// writers finds the step behind each line of the diff between two versions. partial says that before is the file as
// read, instead of the scope's older side.
func (s fileHistory) writers(before, after journal.Named, partial bool) *writers {
	w := &writers{before: before.Woven(), after: after.Woven()}
	w.edits = weave.WithFacts(w.before, w.after, textEdits(before.Version, after.Version))
	w.removed, w.added = make([]*weave.Step, len(w.before)), make([]*weave.Step, len(w.after))
	inOld, inNew := s.old.places(w.before, s.old.before), s.new.places(w.after, s.new.after)
	removers, adders := s.old.finder(func(l weave.Line) *weave.Step { return l.Removed }), s.new.finder(func(l weave.Line) *weave.Step { return l.Added })
	for _, e := range w.edits {
		for i := e.OldStart; i < e.OldEnd; i++ {
			w.removed[i] = removers.take(inOld[i])
		}
		for i := e.NewStart; i < e.NewEnd; i++ {
			w.added[i] = adders.take(inNew[i])
		}
	}
	// Among repeated or moved lines, the net diff can mark different lines from those that the steps changed, such as
	// the other of two closing brackets. Such a line goes to a step whose own line the diff did not mark.
	for _, e := range w.edits {
		above, below := gapAround(inNew, e, len(s.new.Weave))
		for i := e.OldStart; i < e.OldEnd; i++ {
			switch {
			case w.removed[i] != nil:
			case inOld[i] >= 0 && !partial:
				w.removed[i] = cmp.Or(removers.sameText(w.before[i], inOld[i]), s.old.renamer(after), removers.nearest(inOld[i]), adders.nearest(above))
			case weave.HasWords(w.before[i]):
				w.removed[i] = removers.sameText(w.before[i], above)
			default:
				w.removed[i] = removers.between(w.before[i], above, below)
			}
			if partial && w.removed[i] == nil {
				w.removed[i] = takenBack
			}
		}
		for i := e.NewStart; i < e.NewEnd; i++ {
			switch {
			case w.added[i] != nil || inNew[i] < 0:
			case partial:
				w.added[i] = cmp.Or(adders.between(w.after[i], above, below), takenBack)
			default:
				w.added[i] = cmp.Or(adders.sameText(w.after[i], inNew[i]), s.new.renamer(before), adders.nearest(inNew[i]), removers.nearest(inNew[i]))
			}
		}
	}
	return w
}

// places returns the index in the weave of each of a version's lines, or -1 for a line that the weave lacks when only
// the selected steps are made.
func (s *scopedWeave) places(lines []string, made weave.Selection) []int {
	view := s.Read(made)
	places := diff.Match(len(lines), weave.Edits(lines, view.Lines))
	for i, at := range places {
		if at >= 0 {
			places[i] = view.At[at]
		}
	}
	return places
}

// renamer returns the step that renamed the file, for a rename that the net diff shows as a deletion and a creation.
// other is the opposite side, which is then absent.
func (s *scopedWeave) renamer(other journal.Named) *weave.Step {
	for _, l := range s.Weave {
		if !other.Version.Exists() && strings.HasPrefix(l.Text, weave.FactName) && s.inScope(l.Removed) {
			return l.Removed
		}
	}
	return nil
}

// gapAround returns the places in the weave of the two lines around an edit's newer side.
func gapAround(places []int, e diff.Edit, size int) (above, below int) {
	if below = size; e.NewStart > 0 {
		above = max(places[e.NewStart-1], 0)
	}
	if e.NewEnd < len(places) && places[e.NewEnd] >= 0 {
		below = places[e.NewEnd]
	}
	return above, below
}

// stepFinder looks up the lines that the scope's steps added, or else those that they removed. stepOf says which.
type stepFinder struct {
	*scopedWeave
	stepOf func(weave.Line) *weave.Step
	taken  map[int]bool
	// byText lists, by their text, the lines that take has not used. spare lists those of them that only one side of
	// the scope has. Both are filled in when first needed.
	byText map[string][]int
	spare  []int
}

func (s *scopedWeave) finder(stepOf func(weave.Line) *weave.Step) *stepFinder {
	return &stepFinder{scopedWeave: s, stepOf: stepOf, taken: map[int]bool{}}
}

// take returns the step of the line at an index of the weave, and keeps that line from being used for another line of
// the diff.
func (f *stepFinder) take(at int) *weave.Step {
	if at < 0 || !f.inScope(f.stepOf(f.Weave[at])) {
		return nil
	}
	f.taken[at] = true
	return f.stepOf(f.Weave[at])
}

func (f *stepFinder) index() {
	if f.byText != nil {
		return
	}
	f.byText = map[string][]int{}
	for at, l := range f.Weave {
		if f.inScope(f.stepOf(l)) && !f.taken[at] {
			if f.byText[l.Text] = append(f.byText[l.Text], at); l.In(f.before) != l.In(f.after) {
				f.spare = append(f.spare, at)
			}
		}
	}
}

// sameText returns the step of the unused line with this text that is closest to the index near, or nil.
func (f *stepFinder) sameText(text string, near int) *weave.Step {
	f.index()
	return f.closest(f.byText[text], near)
}

// between returns the step of an unused line with this text between two indexes of the weave, or nil.
func (f *stepFinder) between(text string, above, below int) *weave.Step {
	f.index()
	places := f.byText[text]
	if i, _ := slices.BinarySearch(places, above); i < len(places) && places[i] <= below {
		return f.stepOf(f.Weave[places[i]])
	}
	return nil
}

// nearest returns the step of the spare line that is closest to the index near, whatever its text, or nil.
func (f *stepFinder) nearest(near int) *weave.Step {
	f.index()
	return f.closest(f.spare, near)
}

func (f *stepFinder) closest(places []int, near int) *weave.Step {
	if len(places) == 0 {
		return nil
	}
	i, _ := slices.BinarySearch(places, near)
	if i == len(places) || i > 0 && near-places[i-1] < places[i]-near {
		i--
	}
	return f.stepOf(f.Weave[places[i]])
}
