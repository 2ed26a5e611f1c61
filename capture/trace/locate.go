package trace

import (
	"slices"
	"strings"

	"code-timeline/capture/diff"
)

// maxRepeats is how often a line may occur in the target and still help to place a hunk.
const maxRepeats = 200

// locate finds the stretch of target that a hunk is about.
func (p *piece) locate(target []string, places func() lineIndex) (lo, hi int, found bool) {
	// At the edge of a file one side can be a part of the other, so the longer is tried first.
	sides := [2][]string{p.after, p.before}
	if len(p.before) > len(p.after) {
		sides = [2][]string{p.before, p.after}
	}
	standsAt := func(side []string, at int) bool {
		return at >= 0 && at+len(side) <= len(target) && slices.Equal(side, target[at:at+len(side)])
	}
	if at := p.newStart - 1; len(p.before) <= len(p.after) && standsAt(p.after, at) {
		return at, at + len(p.after), true
	}
	var side []string
	start, strongest := 0, 0.0
	for _, s := range sides {
		at, votes := vote(s, places(), p.newStart-1)
		if votes > 0 && standsAt(s, at) {
			return at, at + len(s), true
		}
		if votes > strongest {
			side, start, strongest = s, at, votes
		}
	}
	if side == nil {
		return 0, 0, false
	}

	// Lines may have come and gone inside the hunk, so its ends are placed one by one.
	margin := len(sides[0]) + 10
	from, to := max(start-margin, 0), min(start+len(side)+margin, len(target))
	lo, hi = len(target), 0
	for _, s := range sides {
		first := true
		end := 0
		for i, at := range align(s, target[from:to]) {
			if at < 0 || !Substantive(s[i]) {
				continue
			}
			if first {
				lo, first = min(lo, from+at-i), false
			}
			end = from + at + len(s) - i
		}
		hi = max(hi, end)
	}
	lo, hi = max(lo, 0), min(hi, len(target))
	return lo, hi, lo < hi
}

// vote returns the start at which most of side's lines are found, preferring the one nearest to expected.
func vote(side []string, places lineIndex, expected int) (start int, votes float64) {
	anySubstantive := slices.ContainsFunc(side, Substantive)
	tally := map[int]float64{}
	for i, line := range side {
		at := places[strings.TrimSpace(line)]
		if len(at) > maxRepeats || anySubstantive && !Substantive(line) {
			continue
		}
		for _, place := range at {
			tally[place-i] += 1 / float64(len(at))
		}
	}
	for at, count := range tally {
		distance, best := max(at-expected, expected-at), max(start-expected, expected-start)
		if count > votes || count == votes && (distance < best || distance == best && at < start) {
			start, votes = at, count
		}
	}
	return start, votes
}

// lost places the edits of a hunk of which the target has no line at all.
func (p *piece) lost(targetLines int) []Placement {
	var placements []Placement
	for _, e := range p.edits {
		pl := p.blank(e)
		pl.At = max(min(p.newStart-1+e.NewStart, targetLines), 0)
		pl.Lo, pl.Hi = pl.At, pl.At
		pl.State, pl.adrift = Rewritten, targetLines > 0
		if len(p.before) == 0 {
			pl.State = Reverted
		}
		placements = append(placements, pl)
	}
	return placements
}

// Follow finds quoted lines again in target, helped by the lines that were
// around them and the number that the first had. If none of them is left, it
// returns the place where they were and false. Lines count from 1.
func Follow(above, quote, below []string, line int, target []string) (first, last int, found bool) {
	start := line - len(above)
	d := Delta{pieces: []piece{{
		before: slices.Concat(above, below), after: slices.Concat(above, quote, below),
		edits:    []diff.Edit{{OldStart: len(above), OldEnd: len(above), NewStart: len(above), NewEnd: len(above) + len(quote)}},
		oldStart: start, newStart: start,
	}}}
	pl := d.Find(target).Edits[0]
	if standing := pl.Standing(); len(standing) > 0 && (pl.State == Present || pl.State == Partial) {
		return standing[0] + 1, standing[len(standing)-1] + 1, true
	}
	if at := exactlyOnce(quote, target); at >= 0 {
		return at + 1, at + len(quote), true
	}
	first = max(min(pl.At+1, len(target)), 1)
	return first, max(first, min(pl.Hi, pl.At+len(quote))), false
}

// exactlyOnce returns where run stands in target if it is there once and is substantive, else -1.
func exactlyOnce(run, target []string) int {
	found := -1
	if !slices.ContainsFunc(run, Substantive) {
		return found
	}
	for at := 0; at+len(run) <= len(target); at++ {
		if slices.Equal(run, target[at:at+len(run)]) {
			if found >= 0 {
				return -1
			}
			found = at
		}
	}
	return found
}
