package weave

import (
	"slices"

	"code-timeline/capture/diff"
)

// Redo puts back steps that were undone, on top of the newest version of w. undone holds those steps, and its base is
// the file as it was just after they were undone. Redo reports false if the lines where they belong have changed since.
func (w Weave) Redo(undone Weave) (Weave, bool) {
	base, top := undone.Read(None), w.Read(All)
	match := diff.Match(len(base.Lines), Edits(base.Lines, top.Lines))
	redone, inserted := slices.Clone(w), make([]Weave, len(w)+1)
	// next counts the lines of the base that lie above the place that has been reached.
	for start, next := 0, 0; start < len(undone); {
		if l := undone[start]; l.Added == nil {
			if l.Removed != nil && match[next] < 0 {
				return nil, false
			} else if l.Removed != nil {
				redone[top.At[match[next]]].Removed = l.Removed
			}
			start, next = start+1, next+1
			continue
		}
		end := start + 1
		for end < len(undone) && undone[end].Added != nil && IsFact(undone[end].Text) == IsFact(undone[start].Text) {
			end++
		}
		at, found := w.placeOf(undone[start:end], top, match, next)
		if !found {
			return nil, false
		}
		inserted[at], start = append(inserted[at], undone[start:end]...), end
	}
	var woven Weave
	for i, l := range redone {
		woven = append(append(woven, inserted[i]...), l)
	}
	woven = append(woven, inserted[len(w)]...)
	return woven, woven.WellFormed(All)
}

// placeOf returns the index in w at which to insert lines that used to be just above line next of an earlier version.
// match gives the index in top of each line of that version. found is false if the lines on both sides are gone, or if
// the same lines have been written there again.
func (w Weave) placeOf(lines Weave, top View, match []int, next int) (at int, found bool) {
	above, below := -1, len(top.Lines)
	if next > 0 {
		above = match[next-1]
	}
	if next < len(match) {
		below = match[next]
	}
	switch hasAbove := next == 0 || above >= 0; {
	case hasAbove && below >= 0 && lines.allAmong(top.Lines[above+1:below]), !hasAbove && below < 0:
		return 0, false
	case !hasAbove:
		above = below - 1
	}
	if above >= 0 {
		at = top.At[above] + 1
	}
	for !IsFact(lines[0].Text) && at < len(w) && IsFact(w[at].Text) {
		at++
	}
	return at, true
}

// allAmong reports whether the newest version of w has lines with words, and others includes every one of them.
func (w Weave) allAmong(others []string) bool {
	worded := slices.DeleteFunc(w.Read(All).Lines, func(line string) bool { return !HasWords(line) })
	return len(worded) > 0 && !slices.ContainsFunc(worded, func(line string) bool { return !slices.Contains(others, line) })
}
