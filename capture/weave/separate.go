package weave

import "slices"

// Wanted reports whether the caller asked for the line at an index of a weave. replaced is true if that line was
// removed and the same edit added lines in its place.
type Wanted func(at int, replaced bool) bool

// Separate splits the selected steps in two, so that the wanted lines can be undone without the others. It moves those
// lines into copies of their steps, and returns the new weave and the copies.
//
// An edit that replaces lines is split only if it replaces them one for one, and otherwise moves as a whole. If whole
// is set, everything moves, including changes to the file's facts. So it does if the steps created the file and all
// their lines are wanted, or if the file has been deleted and any line is wanted.
func (w Weave) Separate(steps Selection, wanted Wanted, whole bool) (Weave, map[*Step]bool) {
	taken, edits := make([]bool, len(w)), w.editsBy(steps)
	var reordered []placeEdit
	some, all := false, true
	for _, e := range edits {
		lines, paired := e.wanted(w, wanted)
		for _, at := range lines {
			taken[at] = true
		}
		complete := len(lines) == len(e.removed)+len(e.added)
		if some, all = some || len(lines) > 0, all && complete; paired && len(lines) > 0 && !complete {
			reordered = append(reordered, e)
		}
	}
	whole = whole || some && (all && w.Name(steps.Not()) == "" || w.Name(All) == "")
	separated, copies, made := slices.Clone(w), map[*Step]*Step{}, map[*Step]bool{}
	for i := range separated {
		for _, step := range [...]**Step{&separated[i].Added, &separated[i].Removed} {
			if (whole || taken[i]) && steps.Picks(*step) {
				if copies[*step] == nil {
					twin := **step
					copies[*step], made[&twin] = &twin, true
				}
				*step = copies[*step]
			}
		}
	}
	for _, e := range reordered {
		e.interleave(separated)
	}
	return separated, made
}

// placeEdit holds the indexes in a weave of the lines that some steps removed and added in one place.
type placeEdit struct{ removed, added []int }

// editsBy returns the edits that the selected steps made to the text, even where later steps have removed the lines
// again.
func (w Weave) editsBy(steps Selection) []placeEdit {
	var edits []placeEdit
	var open *Step
	for i, l := range w {
		adds, removes := steps.Picks(l.Added), steps.Picks(l.Removed)
		switch {
		case IsFact(l.Text) || adds && removes:
		case adds || removes:
			if open == nil {
				edits = append(edits, placeEdit{})
			}
			if e := &edits[len(edits)-1]; adds {
				open, e.added = l.Added, append(e.added, i)
			} else {
				open, e.removed = l.Removed, append(e.removed, i)
			}
		case open != nil && l.presentAt(open.Seq):
			open = nil
		}
	}
	return edits
}

// presentAt reports whether the line was in the file both before and after the step with a sequence number.
func (l Line) presentAt(seq int) bool {
	return (l.Added == nil || l.Added.Seq < seq) && (l.Removed == nil || l.Removed.Seq > seq)
}

// wanted returns the indexes of the edit's lines that are to move. paired says that the removed and the added lines
// were matched one for one, so that a pair moves if either of its lines is wanted.
func (e placeEdit) wanted(w Weave, wanted Wanted) (lines []int, paired bool) {
	wantsAdded := func(at int) bool { return wanted(at, false) }
	wantsRemoved := func(at int) bool { return wanted(at, len(e.added) > 0) }
	switch {
	case len(e.added) == 0 || len(e.removed) == 0:
		return slices.DeleteFunc(slices.Concat(e.removed, e.added), func(at int) bool { return !wanted(at, false) }), false
	case e.lineForLine(w):
		for i := range e.added {
			if wantsRemoved(e.removed[i]) || wantsAdded(e.added[i]) {
				lines = append(lines, e.removed[i], e.added[i])
			}
		}
		return lines, true
	case slices.ContainsFunc(e.removed, wantsRemoved) || slices.ContainsFunc(e.added, wantsAdded):
		return slices.Concat(e.removed, e.added), false
	}
	return nil, false
}

// lineForLine reports whether a single step replaced some lines with the same number of lines, and any other line that
// lies among them in the weave was added later.
func (e placeEdit) lineForLine(w Weave) bool {
	if len(e.removed) != len(e.added) || e.added[0] < e.removed[0] || e.added[len(e.added)-1] < e.removed[len(e.removed)-1] {
		return false
	}
	step := w[e.removed[0]].Removed
	return !slices.ContainsFunc(w[e.removed[0]:e.added[len(e.added)-1]+1], func(l Line) bool {
		return l.Removed != step && (l.Added == nil || l.Added != step && l.Added.Seq <= step.Seq)
	})
}

// interleave puts each removed line straight above the line that replaced it, so that any pair can be undone in its
// place.
func (e placeEdit) interleave(w Weave) {
	var lines Weave
	for at := e.removed[0]; at <= e.added[len(e.added)-1]; at++ {
		if i, own := slices.BinarySearch(e.added, at); own {
			lines = append(lines, w[e.removed[i]])
		}
		if _, moved := slices.BinarySearch(e.removed, at); !moved {
			lines = append(lines, w[at])
		}
	}
	copy(w[e.removed[0]:], lines)
}
