package trace

import (
	"slices"

	"code-timeline/capture/diff"
)

// region is a stretch of both sides and of the target, around one or more
// edits, between lines on which all three agree. Comparing whole regions makes
// the answer independent of how a diff happened to pair repeated lines.
type region struct {
	oldLo, oldHi int
	newLo, newHi int
	lo, hi       int
	edits        []diff.Edit
}

// alignment is a piece laid against a target.
type alignment struct {
	*piece
	target []string
	// fromBefore and fromAfter hold a target index, or -1, for each line of a side.
	fromBefore, fromAfter []int
	lo, hi                int
}

// place finds the piece's edits in target[lo:hi]. It also returns where each line of the after side is.
func (p *piece) place(target []string, lo, hi int) ([]Placement, []int) {
	all := region{0, len(p.before), 0, len(p.after), lo, hi, p.edits}
	if slices.Equal(p.after, target[lo:hi]) {
		return p.exact(all, Present), consecutive(lo, hi-lo)
	}
	a := alignment{piece: p, target: target, lo: lo, hi: hi}
	if slices.Equal(p.before, target[lo:hi]) {
		return p.exact(all, Reverted), nil
	}
	a.fromBefore, a.fromAfter = a.align(p.before), a.align(p.after)

	placements := make([]Placement, 0, len(p.edits))
	for _, r := range a.regions() {
		switch here := target[r.lo:r.hi]; {
		case slices.Equal(here, p.after[r.newLo:r.newHi]):
			placements = append(placements, p.exact(r, Present)...)
			copy(a.fromAfter[r.newLo:], consecutive(r.lo, r.hi-r.lo))
		case slices.Equal(here, p.before[r.oldLo:r.oldHi]):
			placements = append(placements, p.exact(r, Reverted)...)
		default:
			placements = append(placements, a.mixed(r)...)
		}
	}
	a.findMoves(placements)
	return placements, a.fromAfter
}

func (a *alignment) align(side []string) []int {
	match := align(side, a.target[a.lo:a.hi])
	for i := range match {
		if match[i] >= 0 {
			match[i] += a.lo
		}
	}
	return match
}

func (a *alignment) agree(oldLine, newLine int) bool {
	return a.fromAfter[newLine] >= 0 && a.fromAfter[newLine] == a.fromBefore[oldLine]
}

func (a *alignment) regions() []region {
	var regions []region
	for next := 0; next < len(a.edits); {
		first := next
		r := region{oldLo: a.edits[first].OldStart, newLo: a.edits[first].NewStart, lo: a.lo, hi: a.hi}
		for r.newLo > 0 && !a.agree(r.oldLo-1, r.newLo-1) {
			r.oldLo, r.newLo = r.oldLo-1, r.newLo-1
		}
		if r.newLo > 0 {
			r.lo = a.fromAfter[r.newLo-1] + 1
		}
		for r.oldHi, r.newHi = a.edits[first].OldStart, a.edits[first].NewStart; ; r.oldHi, r.newHi = r.oldHi+1, r.newHi+1 {
			for ; next < len(a.edits) && a.edits[next].OldStart == r.oldHi; next++ {
				r.oldHi, r.newHi = a.edits[next].OldEnd, a.edits[next].NewEnd
			}
			if r.newHi == len(a.after) {
				break
			}
			if a.agree(r.oldHi, r.newHi) {
				r.hi = a.fromAfter[r.newHi]
				break
			}
		}
		r.edits = a.edits[first:next]
		regions = append(regions, r)
	}
	return regions
}

func (p *piece) blank(e diff.Edit) Placement {
	return Placement{
		Added: p.after[e.NewStart:e.NewEnd], Removed: p.before[e.OldStart:e.OldEnd],
		OldStart: p.oldStart + e.OldStart, NewStart: p.newStart + e.NewStart,
		New: none(e.Added()), Old: none(e.Removed()),
	}
}

// exact places the edits of a region in which the target is one of the two sides.
func (p *piece) exact(r region, state State) []Placement {
	placements := make([]Placement, len(r.edits))
	for i, e := range r.edits {
		pl := p.blank(e)
		pl.State = state
		if state == Present {
			pl.At = r.lo + e.NewStart - r.newLo
			pl.New, pl.Hi = consecutive(pl.At, e.Added()), pl.At+e.Added()
		} else {
			pl.At = r.lo + e.OldStart - r.oldLo
			pl.Old, pl.Hi = consecutive(pl.At, e.Removed()), pl.At+e.Removed()
		}
		pl.Lo = pl.At
		placements[i] = pl
	}
	return placements
}

// findMoves looks for added lines that left their place among the target's lines that neither side accounts for.
func (a *alignment) findMoves(placements []Placement) {
	if !slices.ContainsFunc(placements, func(pl Placement) bool { return pl.State != Present && len(pl.Added) > 0 }) {
		return
	}
	accounted := make([]bool, len(a.target))
	for _, at := range slices.Concat(a.fromBefore, a.fromAfter) {
		if at >= 0 {
			accounted[at] = true
		}
	}
	var left, arrived []int
	for line, at := range a.fromAfter {
		if at < 0 {
			left = append(left, line)
		}
	}
	for at := a.lo; at < a.hi; at++ {
		if !accounted[at] {
			arrived = append(arrived, at)
		}
	}
	moved := none(len(a.after))
	for i, j := range matchMoves(pick(a.after, left), pick(a.target, arrived)) {
		if j >= 0 {
			moved[left[i]], a.fromAfter[left[i]] = arrived[j], arrived[j]
		}
	}
	for i, e := range a.edits {
		if pl := &placements[i]; pl.State != Present && slices.ContainsFunc(moved[e.NewStart:e.NewEnd], stands) {
			pl.State, pl.Moved = Partial, moved[e.NewStart:e.NewEnd]
		}
	}
}
