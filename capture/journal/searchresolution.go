package journal

import (
	"slices"

	"code-timeline/capture/diff"
	"code-timeline/capture/weave"
)

// asResolution returns the delta for a part that resolved conflicts, to be applied to a file that has no conflict
// markers. The delta replaces each conflict as a whole. The file may have a conflict's two sides in either order, so
// the order that fits better is used.
func asResolution(d weave.Delta, before, after, now []string) weave.Delta {
	edits := overWholeConflicts(before, diff.Edits(before, after))
	missing := func(lines []string) (count int) {
		for _, e := range diff.Edits(lines, now) {
			count += e.Removed()
		}
		return count
	}
	if swapped := withSidesSwapped(before, edits); missing(swapped) < missing(before) {
		before, d.Before = swapped, func() []string { return swapped }
	}
	d.Hunks = diff.Hunks(before, after, edits)
	return d
}

// withSidesSwapped puts their side above ours in each conflict that one of the edits replaces.
func withSidesSwapped(lines []string, edits []diff.Edit) []string {
	swapped := slices.Clone(lines)
	for _, e := range edits {
		ours, middle := -1, -1
		for i := e.OldStart; i < e.OldEnd; i++ {
			switch {
			case !isConflictMarker(lines[i]):
			case lines[i][0] == '<':
				ours, middle = i+1, -1
			case lines[i][0] == '=' && ours >= 0:
				middle = i
			case lines[i][0] == '>' && middle >= 0:
				copy(swapped[ours:i], slices.Concat(lines[middle+1:i], lines[middle:middle+1], lines[ours:middle]))
				ours, middle = -1, -1
			}
		}
	}
	return swapped
}
