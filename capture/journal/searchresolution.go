package journal

import (
	"slices"
	"strings"

	"code-timeline/capture/diff"
	"code-timeline/capture/repo"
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

// overWholeConflicts joins all the edits that resolve one conflict into a single edit. The lines that the resolution
// kept from either side then count as lines that it added. That is needed where no merge commit brings those lines in,
// as after a squash.
func overWholeConflicts(conflicted []string, edits []diff.Edit) []diff.Edit {
	var joined []diff.Edit
	inside := false
	for _, e := range edits {
		if last := len(joined) - 1; inside {
			joined[last].OldEnd, joined[last].NewEnd = e.OldEnd, e.NewEnd
		} else {
			joined = append(joined, e)
		}
		for _, line := range conflicted[e.OldStart:e.OldEnd] {
			marker := strings.TrimRight(line, "\r\n")
			inside = marker == repo.ConflictStart || inside && marker != repo.ConflictEnd
		}
	}
	return joined
}
