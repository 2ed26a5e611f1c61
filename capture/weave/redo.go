package weave

import (
	"slices"

	"code-timeline/capture/diff"
)

// Redo makes the steps of another weave again, above the newest version of w. The base of undone is
// the file as it was when they were undone. It reports false if their place has since been changed.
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

// placeOf returns the index in w for lines that stood above the line next of an earlier version. match carries that version's lines to top.
func (w Weave) placeOf(lines Weave, top View, match []int, next int) (at int, found bool) {
	above, below := -1, len(top.Lines)
	if next > 0 {
		above = match[next-1]
	}
	if next < len(match) {
		below = match[next]
	}
	switch hasAbove := next == 0 || above >= 0; {
	case hasAbove && below >= 0 && lines.standAmong(top.Lines[above+1:below]), !hasAbove && below < 0:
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

// standAmong reports whether the standing lines that have words have all been written again among others.
func (w Weave) standAmong(others []string) bool {
	worded := slices.DeleteFunc(w.Read(All).Lines, func(line string) bool { return !HasWords(line) })
	return len(worded) > 0 && !slices.ContainsFunc(worded, func(line string) bool { return !slices.Contains(others, line) })
}
