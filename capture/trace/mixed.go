package trace

import (
	"slices"

	"code-timeline/capture/diff"
)

// claims says which line of each side a region's target lines were paired with, or -1.
type claims struct {
	*alignment
	r                 region
	byBefore, byAfter []int
	// spare counts, by squeezed text, how many more such lines the target has than the after side.
	spare map[string]int
}

// mixed places the edits of a region in which the target is neither side.
func (a *alignment) mixed(r region) []Placement {
	c := claims{alignment: a, r: r, byBefore: none(r.hi - r.lo), byAfter: none(r.hi - r.lo), spare: map[string]int{}}
	for line := r.oldLo; line < r.oldHi; line++ {
		if at := a.fromBefore[line]; at >= 0 {
			c.byBefore[at-r.lo] = line
		}
	}
	for line := r.newLo; line < r.newHi; line++ {
		c.spare[Squeeze(a.after[line])]--
		if at := a.fromAfter[line]; at >= 0 {
			c.byAfter[at-r.lo] = line
		}
	}
	var foreign []int
	for i, line := range a.target[r.lo:r.hi] {
		c.spare[Squeeze(line)]++
		if c.byBefore[i] < 0 && c.byAfter[i] < 0 {
			foreign = append(foreign, r.lo+i)
		}
	}

	placements := make([]Placement, len(r.edits))
	for i, e := range r.edits {
		placements[i] = c.place(e, len(foreign) > 0)
	}
	before, after := a.before[r.oldLo:r.oldHi], a.after[r.newLo:r.newHi]
	squeezed := Squeeze(after...)
	allPresent := !slices.ContainsFunc(placements, func(pl Placement) bool { return pl.State != Present })
	if !allPresent && Squeeze(a.target[r.lo:r.hi]...) == squeezed && Squeeze(before...) != squeezed {
		for i := range placements {
			pl := &placements[i]
			pl.State, pl.Rewrapped, pl.Foreign, pl.adrift = Present, true, false, false
		}
		placements[0].leads, placements[0].wrapped, placements[0].unwrapped = true, foreign, before
	}
	return placements
}

func (c *claims) place(e diff.Edit, foreign bool) Placement {
	pl := c.blank(e)
	pl.Lo, pl.Hi, pl.Foreign = c.r.lo, c.r.hi, foreign
	substantive := false
	for i := range pl.New {
		if at := c.fromAfter[e.NewStart+i]; at >= 0 && c.isAfter(at) {
			pl.New[i], substantive = at, substantive || Substantive(pl.Added[i])
		}
	}
	for i := range pl.Old {
		if at := c.fromBefore[e.OldStart+i]; at >= 0 && c.isBefore(at) {
			pl.Old[i] = at
		}
	}
	var anchored bool
	pl.At, anchored = c.between(e)
	anyOld, allOld := slices.ContainsFunc(pl.Old, stands), !slices.Contains(pl.Old, -1)
	pl.adrift = foreign && !anchored && len(pl.Removed) == 0 && !slices.ContainsFunc(pl.New, stands)

	switch {
	case !slices.Contains(pl.New, -1) && !anyOld:
		pl.State = Present
	case substantive || len(pl.Added) == 0 && !allOld:
		pl.State = Partial
	case len(pl.Removed) > 0 && allOld:
		pl.State = Reverted
	default:
		pl.State = Rewritten
	}
	return pl
}

// isAfter settles whose a target line is when both sides could claim it: the
// side that has it to the letter, or else the after side if enough such lines stand.
func (c *claims) isAfter(at int) bool {
	oldLine, newLine := c.byBefore[at-c.r.lo], c.byAfter[at-c.r.lo]
	if oldLine < 0 || newLine < 0 {
		return newLine >= 0
	}
	if asBefore, asAfter := c.before[oldLine] == c.target[at], c.after[newLine] == c.target[at]; asBefore != asAfter {
		return asAfter
	}
	return c.spare[Squeeze(c.target[at])] >= 0
}

func (c *claims) isBefore(at int) bool {
	if !c.isAfter(at) {
		return true
	}
	// The after side claims the line too; it is a removed one only if the target has one to spare.
	return c.spare[Squeeze(c.target[at])] > 0 && !c.added(c.byAfter[at-c.r.lo])
}

func (c *claims) added(newLine int) bool {
	_, found := slices.BinarySearchFunc(c.r.edits, newLine, func(e diff.Edit, line int) int {
		switch {
		case e.NewEnd <= line:
			return -1
		case e.NewStart > line:
			return 1
		}
		return 0
	})
	return found
}

// between returns the place of an edit by the unchanged lines next to it, and whether either of them stands.
func (c *claims) between(e diff.Edit) (at int, anchored bool) {
	switch {
	case e.OldStart == c.r.oldLo:
		return c.r.lo, true
	case c.fromBefore[e.OldStart-1] >= 0:
		return c.fromBefore[e.OldStart-1] + 1, true
	case e.OldEnd == c.r.oldHi:
		return c.r.hi, true
	case c.fromBefore[e.OldEnd] >= 0:
		return c.fromBefore[e.OldEnd], true
	}
	for line := e.OldStart - 1; line >= c.r.oldLo; line-- {
		if c.fromBefore[line] >= 0 {
			return c.fromBefore[line] + 1, false
		}
	}
	return c.r.lo, false
}
