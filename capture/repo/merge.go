package repo

import (
	"slices"
	"strings"

	"code-timeline/capture/diff"
	"code-timeline/store"
)

// mergeBlobs applies the commit's change, from base to made, to the staged file. It returns nil if that is to stay as
// it is. whole is false if some of the change was left out.
func mergeBlobs(base, staged, made, disk Blob, lineage Lineage) (merged *Blob, whole bool) {
	merged = &Blob{Mode: staged.Mode, Data: made.Data}
	if staged.Mode == base.Mode || base.Mode == "" || made.Mode == "" {
		merged.Mode = made.Mode
	}
	switch text := string(staged.Data); {
	case staged.Mode == "" || staged.LargeID != "" || made.LargeID != "":
		return nil, false
	case slices.Contains(lineage.Earlier, text) || slices.Contains(lineage.InHistory, store.Hash(staged.Data)):
		return merged, true
	case slices.Contains(lineage.Later, text):
		return nil, true
	case made.Mode == "" || !base.mergeable() || !staged.mergeable() || !made.mergeable():
		return nil, false
	}
	lines := func(b Blob) []string { return diff.Lines(string(b.Data)) }
	m := merge{base: lines(base), staged: lines(staged), made: lines(made), earlier: lineage.Earlier}
	m.later = append([]string{string(disk.Data)}, lineage.Later...)
	text, whole := m.run()
	merged.Data = []byte(text)
	return merged, whole
}

func (b Blob) mergeable() bool {
	return b.LargeID == "" && !b.Binary() && b.Mode != ModeSymlink && b.Mode != ModeSubmodule
}

// merge adds a commit's edits to a file in which the user had staged other edits. Unlike git's merge, it never
// conflicts. Edits that merely touch are both made, and where they overlap, the user's text stays.
type merge struct {
	base, staged, made []string
	// earlier holds versions that made has replaced. later holds versions that
	// build on it, the working tree's among them.
	earlier, later []string
}

// region is base[start:end] with the edits of each side in it.
type region struct {
	start, end   int
	staged, made []diff.Edit
}

// run returns the merged file. whole is false if an edit of the commit was left out.
func (m merge) run() (text string, whole bool) {
	var out []string
	done, whole := 0, true
	for _, s := range regions(diff.Edits(m.base, m.staged), diff.Edits(m.base, m.made)) {
		lines, ok := m.mergeRegion(s)
		out = append(append(out, m.base[done:s.start]...), lines...)
		done, whole = s.end, whole && ok
	}
	return strings.Join(append(out, m.base[done:]...), ""), whole
}

// regions gathers the edits that overlap or touch.
func regions(staged, made []diff.Edit) []region {
	var all []region
	for len(staged)+len(made) > 0 {
		isStaged := len(made) == 0 || len(staged) > 0 && staged[0].OldStart <= made[0].OldStart
		next := &made
		if isStaged {
			next = &staged
		}
		e := (*next)[0]
		*next = (*next)[1:]
		if len(all) == 0 || e.OldStart > all[len(all)-1].end {
			all = append(all, region{start: e.OldStart})
		}
		s := &all[len(all)-1]
		if s.end = max(s.end, e.OldEnd); isStaged {
			s.staged = append(s.staged, e)
		} else {
			s.made = append(s.made, e)
		}
	}
	return all
}

func (m merge) mergeRegion(s region) (lines []string, whole bool) {
	staged, made := m.side(s, m.staged, s.staged), m.side(s, m.made, s.made)
	switch {
	case len(s.staged) == 0:
		return made, true
	case slices.Equal(staged, made) || m.foundIn(m.later, s, staged):
		return staged, true
	case m.foundIn(m.earlier, s, staged):
		return made, true
	case allAdded(m.made, s.made, staged):
		return staged, true
	}
	lines, ok := m.both(s, true)
	if other, _ := m.both(s, false); ok && !m.foundIn(m.later, s, lines) && m.foundIn(m.later, s, other) {
		lines = other
	}
	if !ok {
		return staged, false
	}
	return lines, true
}

// side returns a region as one side has it.
func (m merge) side(s region, lines []string, edits []diff.Edit) []string {
	if len(edits) == 0 {
		return m.base[s.start:s.end]
	}
	first, last := edits[0], edits[len(edits)-1]
	return lines[first.NewStart-(first.OldStart-s.start) : last.NewEnd+(s.end-last.OldEnd)]
}

// foundIn reports whether one of the versions has these lines in the region's place.
func (m merge) foundIn(versions []string, s region, lines []string) bool {
	text := strings.Join(slices.Concat(m.base[max(s.start-1, 0):s.start], lines, m.base[s.end:min(s.end+1, len(m.base))]), "")
	return slices.ContainsFunc(versions, func(v string) bool {
		switch atStart, atEnd := s.start == 0, s.end == len(m.base); {
		case atStart && atEnd:
			return v == text
		case atStart:
			return strings.HasPrefix(v, text)
		case atEnd:
			return v == text || strings.HasSuffix(v, "\n"+text)
		}
		return strings.HasPrefix(v, text) || strings.Contains(v, "\n"+text)
	})
}

// allAdded reports whether every edit adds lines that are already among those given.
func allAdded(lines []string, edits []diff.Edit, among []string) bool {
	return !slices.ContainsFunc(edits, func(e diff.Edit) bool {
		added := lines[e.NewStart:e.NewEnd]
		return len(added) == 0 || !strings.Contains("\n"+strings.Join(among, ""), "\n"+strings.Join(added, ""))
	})
}

// both makes the edits of both sides in a region, and fails if they remove the same line. stagedFirst decides the order
// of two insertions at one place.
func (m merge) both(s region, stagedFirst bool) ([]string, bool) {
	type change struct {
		diff.Edit
		from []string
	}
	var changes []change
	for _, e := range s.staged {
		changes = append(changes, change{e, m.staged})
	}
	for _, e := range s.made {
		changes = append(changes, change{e, m.made})
	}
	if !stagedFirst {
		slices.Reverse(changes)
	}
	slices.SortStableFunc(changes, func(a, b change) int { return (a.OldStart + a.OldEnd) - (b.OldStart + b.OldEnd) })
	var lines []string
	done := s.start
	for _, c := range changes {
		if c.OldStart < done {
			return nil, false
		}
		lines = append(append(lines, m.base[done:c.OldStart]...), c.from[c.NewStart:c.NewEnd]...)
		done = c.OldEnd
	}
	lines = append(lines, m.base[done:s.end]...)
	// A line with no newline can only be the last.
	return lines, !slices.ContainsFunc(lines[:max(len(lines)-1, 0)], func(line string) bool { return !strings.HasSuffix(line, "\n") })
}
