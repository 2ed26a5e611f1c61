package code

import (
	"slices"

	"code-timeline/capture/diff"
	"code-timeline/store"
)

// Edits is some changed lines of one file, or the file's whole change.
type Edits struct {
	Path  string
	Delta *store.File
	// Whole says that the cursor is on the file and not on any of its lines. The runs are then zero.
	Whole bool
	// Removed and Added are line numbers in the delta's before and after sides. A run is zero if there is no such line.
	Removed, Added Run
	// Shown is the line numbers of the after side as it is drawn, which in a whole file are today's. Removed lines take
	// the number of the line that follows them.
	Shown Run
	// Reasons are those of the lines, where the file has any. On a reason's own row there is only that one.
	Reasons []*Reason
}

// Edits returns the selected changed lines, or else the hunk that the cursor is on or near, or else the
// file that it is on. It is nil above the first file, and where no changed line is selected or near.
func (v *Viewer) Edits() *Edits {
	if v.page == nil || v.file() == nil || v.file().delta == nil {
		return nil
	}
	f, it := v.file(), v.item(v.at())
	e := &Edits{Path: f.path, Delta: f.delta}
	var lines []int
	switch at := v.cursorLine(); {
	case v.anchor != none:
		lines = v.selection()
	case at == heading:
		e.Whole = true
		for _, r := range f.reasons {
			if it.reason == nil || r == it.reason {
				e.Reasons = append(e.Reasons, r.Reason)
			}
		}
		return e
	case it.kind == itemReason:
		h := f.hunks[max(f.hunkAt(at), 0)]
		for i := h.first; i <= h.last; i++ {
			if f.reasonAt(i) == it.reason {
				lines = append(lines, i)
			}
		}
	case it.kind != itemGap:
		lines = f.runNear(at)
	}
	if lines = slices.DeleteFunc(lines, func(i int) bool { return !f.lines[i].changed() }); len(lines) == 0 {
		return nil
	}
	for _, i := range lines {
		e.add(f, i)
	}
	return e
}

func (e *Edits) add(f *file, i int) {
	if l := &f.lines[i]; l.kind == removed {
		e.Removed.cover(f.recordedNumber(store.SideBefore, int(l.old)))
	} else {
		e.Added.cover(f.recordedNumber(store.SideAfter, int(l.new)))
	}
	e.Shown.cover(f.nearestNumber(i))
	if r := f.reasonAt(i); r != nil && !slices.Contains(e.Reasons, r.Reason) {
		e.Reasons = append(e.Reasons, r.Reason)
	}
}

// cover widens a run to hold a line. Line 0 is no line.
func (r *Run) cover(line int) {
	switch {
	case line == 0:
	case r.First == 0:
		*r = Run{line, line}
	default:
		*r = Run{min(r.First, line), max(r.Last, line)}
	}
}

// runNear returns the run of changed lines that holds line i, or else the nearest run within diff.Context lines of it.
func (f *file) runNear(i int) []int {
	changed := func(i int) bool { return i >= 0 && i < len(f.lines) && f.lines[i].changed() }
	for distance := range diff.Context + 1 {
		for _, first := range [...]int{i + distance, i - distance} {
			if !changed(first) {
				continue
			}
			for changed(first - 1) {
				first--
			}
			var run []int
			for k := first; changed(k); k++ {
				run = append(run, k)
			}
			return run
		}
	}
	return nil
}
