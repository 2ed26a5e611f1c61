package repo

import (
	"slices"
	"strings"

	"code-timeline/capture/diff"
)

// merge puts a commit's edits to a file under the edits that the user had
// staged. Unlike git's merge it never conflicts: edits that merely touch are
// both made, and where they overlap the user's text stays.
type merge struct {
	base, staged, made []string
	// disk is the file in the working tree, after a newline. It usually holds both sides, and so shows their order.
	disk string
	// drafted holds the lines that were written on the way to made.
	drafted map[string]bool
}

// stretch is base[start:end] with the edits of each side in it.
type stretch struct {
	start, end   int
	staged, made []diff.Edit
}

// run returns the merged file. whole is false if an edit of the commit gave way.
func (m merge) run() (text string, whole bool) {
	var out []string
	done, whole := 0, true
	for _, s := range stretches(diff.Edits(m.base, m.staged), diff.Edits(m.base, m.made)) {
		lines, ok := m.settle(s)
		out = append(append(out, m.base[done:s.start]...), lines...)
		done, whole = s.end, whole && ok
	}
	return strings.Join(append(out, m.base[done:]...), ""), whole
}

// stretches gathers the edits that overlap or touch.
func stretches(staged, made []diff.Edit) []stretch {
	var all []stretch
	for len(staged)+len(made) > 0 {
		isStaged := len(made) == 0 || len(staged) > 0 && staged[0].OldStart <= made[0].OldStart
		next := &made
		if isStaged {
			next = &staged
		}
		e := (*next)[0]
		*next = (*next)[1:]
		if len(all) == 0 || e.OldStart > all[len(all)-1].end {
			all = append(all, stretch{start: e.OldStart})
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

func (m merge) settle(s stretch) (lines []string, whole bool) {
	staged, made := m.side(s, m.staged, s.staged), m.side(s, m.made, s.made)
	switch {
	case len(s.staged) == 0:
		return made, true
	case len(s.made) == 0 || slices.Equal(staged, made) || m.onDisk(s, staged):
		return staged, true
	case m.isDraft(s):
		return made, true
	case allAdded(m.made, s.made, setOf(staged)):
		return staged, true
	}
	lines, ok := m.both(s, true)
	if other, _ := m.both(s, false); ok && !m.onDisk(s, lines) && m.onDisk(s, other) {
		lines = other
	}
	if !ok {
		return staged, false
	}
	return lines, true
}

// side returns a stretch as one side has it.
func (m merge) side(s stretch, lines []string, edits []diff.Edit) []string {
	if len(edits) == 0 {
		return m.base[s.start:s.end]
	}
	first, last := edits[0], edits[len(edits)-1]
	return lines[first.NewStart-(first.OldStart-s.start) : last.NewEnd+(s.end-last.OldEnd)]
}

// onDisk reports whether the working tree has these lines in the stretch's place.
func (m merge) onDisk(s stretch, lines []string) bool {
	around := slices.Concat(m.base[max(s.start-1, 0):s.start], lines, m.base[s.end:min(s.end+1, len(m.base))])
	text := "\n" + strings.Join(around, "")
	return strings.Contains(m.disk, text) &&
		(s.start > 0 || strings.HasPrefix(m.disk, text)) && (s.end < len(m.base) || strings.HasSuffix(m.disk, text))
}

// isDraft reports whether the staged edits are only an earlier state of the committed ones.
func (m merge) isDraft(s stretch) bool {
	for _, e := range s.staged {
		if e.Removed() > 0 && !slices.ContainsFunc(s.made, func(c diff.Edit) bool { return c.OldStart <= e.OldStart && e.OldEnd <= c.OldEnd }) {
			return false
		}
	}
	return allAdded(m.staged, s.staged, m.drafted)
}

// allAdded reports whether every edit adds lines, and only ones that are in the set.
func allAdded(lines []string, edits []diff.Edit, set map[string]bool) bool {
	return !slices.ContainsFunc(edits, func(e diff.Edit) bool {
		return e.Added() == 0 || slices.ContainsFunc(lines[e.NewStart:e.NewEnd], func(line string) bool { return !set[line] })
	})
}

func setOf(lines []string) map[string]bool {
	set := make(map[string]bool, len(lines))
	for _, line := range lines {
		set[line] = true
	}
	return set
}

// both makes the edits of both sides, unless they take away the same line.
// stagedFirst orders two insertions at one place.
func (m merge) both(s stretch, stagedFirst bool) ([]string, bool) {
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
