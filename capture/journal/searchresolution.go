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

// byKeptSides is the last resort after a squash of a merge whose resolution kept both sides of a conflict. The lines
// that one side replaced are then still in the file, and the replacement can be above them, where no weave puts it.
// If the unexplained edits only add lines, and those are all the added lines of a resolution and some other parts, it
// gives each line to its part.
func (s *search) byKeptSides(x *searchResult, parts []loadedPart) {
	open := map[string][]*weave.Line{}
	for _, w := range x.files {
		for i, l := range w {
			if weave.Selection(ownerless).Picks(l.Removed) {
				return
			}
			if weave.Selection(ownerless).Picks(l.Added) {
				open[l.Text] = append(open[l.Text], &w[i])
			}
		}
	}
	steps, resolves, seq := map[*weave.Line]*weave.Step{}, false, x.files.nextSeq()
	for i, p := range parts {
		added, removed := p.changedLines()
		if s.recordedOnStart(p) || !slices.ContainsFunc(added, weave.HasWords) || !eachIsOpen(added, open) {
			continue
		}
		step := p.step(seq + i)
		for _, text := range added {
			steps[open[text][0]], open[text] = step, open[text][1:]
		}
		resolves = resolves || slices.ContainsFunc(removed, isConflictMarker)
	}
	if !resolves || len(steps) < x.unexplained {
		return
	}
	for line, step := range steps {
		line.Added = step
		x.holds = append(slices.DeleteFunc(x.holds, func(h Hold) bool { return h.Owner == step.Owner }), Hold{Owner: step.Owner, Whole: true})
	}
	x.unexplained = 0
}

// eachIsOpen reports whether open has a line of its own for each of the texts.
func eachIsOpen(texts []string, open map[string][]*weave.Line) bool {
	needed := map[string]int{}
	return !slices.ContainsFunc(texts, func(text string) bool {
		needed[text]++
		return needed[text] > len(open[text])
	})
}
