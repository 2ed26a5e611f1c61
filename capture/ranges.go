package capture

import (
	"fmt"
	"slices"

	"code-timeline/capture/delta"
	"code-timeline/capture/diff"
	"code-timeline/capture/journal"
)

// nearby is how many lines away an edit may be, if a request gives lineStart without lineEnd.
const nearby = 3

// selectEdits returns those of a change's edits that the ranges, which count lines on disk, ask for.
// A pure insertion is cut to a range; a replacement is taken whole.
func selectEdits(c journal.Change, edits []diff.Edit, asked []Span) ([]diff.Edit, error) {
	if len(asked) == 0 {
		return edits, nil
	}
	before, after, disk := c.Before.Lines, c.After.Lines, c.State().DiskLines(c.Path)
	ranges := slices.Clone(asked)
	for i, r := range ranges {
		ranges[i].LineStart, ranges[i].LineEnd = c.RangeInAfter(disk.RangeAsStored(r.LineStart, r.LineEnd))
	}
	edits = slices.Clone(edits)
	for i := range edits {
		edits[i] = slideInto(before, after, edits, i, ranges)
	}
	// wanted marks the lines of after that a range covers, and taken the edits that go whole.
	wanted, taken := make([]bool, len(after)), make([]bool, len(edits))
	for n, r := range ranges {
		if asked[n].LineEnd == 0 {
			i := nearestEdit(edits, r.LineStart, len(after))
			if i < 0 {
				return edits, nil
			}
			taken[i] = true
			continue
		}
		touched := delta.TouchedEdits(edits, r.LineStart, r.LineEnd, len(after))
		if len(touched) == 0 {
			return nil, fmt.Errorf("%s touches no unrecorded edit; those are at lines %s", asked[n], ListLines(spansOnDisk(c.State(), c.Path, edits)))
		}
		for _, i := range touched {
			taken[i] = taken[i] || edits[i].Removed() > 0
		}
		for line := r.LineStart; line <= min(r.LineEnd, len(after)); line++ {
			wanted[line-1] = true
		}
	}
	var selected []diff.Edit
	for i, e := range edits {
		if taken[i] {
			selected = append(selected, e)
		} else {
			selected = append(selected, wantedRuns(e, wanted)...)
		}
	}
	return selected, nil
}

// slideInto moves an insertion among repeated lines to where a range names it, if it can go there.
func slideInto(before, after []string, edits []diff.Edit, i int, ranges []Span) diff.Edit {
	covered := func(e diff.Edit) int {
		most := 0
		for _, r := range ranges {
			most = max(most, min(e.NewEnd, r.LineEnd)-max(e.NewStart, r.LineStart-1))
		}
		return most
	}
	best := edits[i]
	up, down := diff.Slack(before, after, edits, i)
	for shift := -up; shift <= down; shift++ {
		if moved := edits[i].Shifted(shift); covered(moved) > covered(best) {
			best = moved
		}
	}
	return best
}

func wantedRuns(e diff.Edit, wanted []bool) []diff.Edit {
	var runs []diff.Edit
	for line := e.NewStart; line < e.NewEnd; line++ {
		switch {
		case !wanted[line]:
		case line > e.NewStart && wanted[line-1]:
			runs[len(runs)-1].NewEnd++
		default:
			runs = append(runs, diff.Edit{OldStart: e.OldStart, OldEnd: e.OldStart, NewStart: line, NewEnd: line + 1})
		}
	}
	return runs
}

func nearestEdit(edits []diff.Edit, line, lines int) int {
	nearest, least := -1, nearby+1
	for i, e := range edits {
		first, last := e.Span(lines)
		if distance := max(first-line, line-last, 0); distance < least {
			nearest, least = i, distance
		}
	}
	return nearest
}

// cutByRanges makes the delta of the edits that the ranges select.
func cutByRanges(c journal.Change, ranges []Span) (*delta.Delta, error) {
	edits := c.Edits()
	if len(edits) == 0 || !c.After.Exists() {
		return delta.Cut(c, edits), nil
	}
	edits, err := selectEdits(c, edits, ranges)
	if err != nil {
		return nil, err
	}
	return delta.Cut(c, edits), nil
}

// remaining returns the lines on disk that are still unexplained in a delta's file once the delta is recorded.
func remaining(d *delta.Delta) []Span {
	if d.Result == nil || d.Result.Hash == d.Change.After.Hash {
		return nil
	}
	return spansOnDisk(d.Change.State(), d.Path, diff.Edits(d.Result.Lines, d.Change.After.Lines))
}
