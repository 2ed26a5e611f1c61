package diff

import "slices"

const (
	// minSearchDepth is the lowest limit on the edits that the search for a midpoint looks through. At its limit, the
	// search settles for a split that may not give the shortest diff.
	minSearchDepth = 256
	// stepBudget bounds a whole comparison. What is left when it runs out is
	// reported as replaced, which is still a correct diff.
	stepBudget = 60_000_000
	// neighbourhood is how far from a common line to look for the changed lines around it.
	neighbourhood = 100
)

// side is one of the two sequences of a comparison.
type side struct {
	lines []string
	// changed has a flag for each line, and one more that is never set.
	changed []bool
	// ids and places describe the lines that the search compares. ids holds a number for each line's text, and places
	// the line's index in lines.
	ids, places []int32
}

// markChanges sets the changed flags of the lines that two sides do not share. The first head and the last tail lines
// are the same in both.
func markChanges(a, b *side, head, tail int) {
	if len(a.lines) == head+tail || len(b.lines) == head+tail {
		for _, s := range []*side{a, b} {
			for i := head; i < len(s.lines)-tail; i++ {
				s.changed[i] = true
			}
		}
		return
	}
	numbers := make(map[string]int32, len(a.lines)-head-tail)
	for _, s := range []*side{a, b} {
		for _, line := range s.lines[head : len(s.lines)-tail] {
			id, known := numbers[line]
			if !known {
				id = int32(len(numbers))
				numbers[line] = id
			}
			s.ids = append(s.ids, id)
		}
	}
	inA, inB := make([]int, len(numbers)), make([]int, len(numbers))
	for _, line := range slices.Concat(a.lines[:head], a.lines[len(a.lines)-tail:]) {
		if id, known := numbers[line]; known {
			inA[id], inB[id] = inA[id]+1, inB[id]+1
		}
	}
	for _, id := range a.ids {
		inA[id]++
	}
	for _, id := range b.ids {
		inB[id]++
	}
	a.setAside(head, inB)
	b.setAside(head, inA)
	s := search{a: a, b: b, budget: stepBudget, maxDepth: max(minSearchDepth, roughRoot(len(a.ids)+len(b.ids)+3))}
	s.compare(box{0, len(a.ids), 0, len(b.ids)})
}

// roughRoot is a power of two near the square root of n.
func roughRoot(n int) int {
	root := 1
	for ; n > 0; n >>= 2 {
		root <<= 1
	}
	return root
}

// setAside marks as changed, without a search, each line that the other side lacks. It does the same to a line that the
// other side has many of, such as a blank one, if most of the lines around it are ones that the other side lacks. That
// makes a file with every third line rewritten cheap to compare, and keeps a rewritten block in one piece.
func (s *side) setAside(first int, inOther []int) {
	many, all := min(roughRoot(len(s.lines)), 1024), s.ids
	count := func(from, step int) (lacking, common int) {
		for i := from + step; i >= max(from-neighbourhood, 0) && i <= min(from+neighbourhood, len(all)-1); i += step {
			switch n := inOther[all[i]]; {
			case n == 0:
				lacking++
			case n >= many:
				common++
			default:
				return lacking, common
			}
		}
		return lacking, common
	}
	s.ids = make([]int32, 0, len(all))
	for i, id := range all {
		aside := inOther[id] == 0
		if inOther[id] >= many {
			if lackingAbove, commonAbove := count(i, -1); lackingAbove > 0 {
				lackingBelow, commonBelow := count(i, 1)
				aside = lackingBelow > 0 && 3*(commonAbove+commonBelow+2) < lackingAbove+lackingBelow
			}
		}
		if s.changed[first+i] = aside; !aside {
			s.ids, s.places = append(s.ids, id), append(s.places, int32(first+i))
		}
	}
}

// box is the part a[a0:a1], b[b0:b1] of a comparison.
type box struct{ a0, a1, b0, b1 int }

// search is Myers' linear-space comparison.
type search struct {
	a, b              *side
	forward, backward []int
	budget, maxDepth  int
}

func (s *search) compare(x box) {
	a, b := s.a.ids, s.b.ids
	for x.a0 < x.a1 && x.b0 < x.b1 && a[x.a0] == b[x.b0] {
		x.a0, x.b0 = x.a0+1, x.b0+1
	}
	for x.a0 < x.a1 && x.b0 < x.b1 && a[x.a1-1] == b[x.b1-1] {
		x.a1, x.b1 = x.a1-1, x.b1-1
	}
	if x.a0 < x.a1 && x.b0 < x.b1 && s.budget > 0 {
		atA, atB := s.midpoint(x)
		s.compare(box{x.a0, atA, x.b0, atB})
		s.compare(box{atA, x.a1, atB, x.b1})
		return
	}
	for _, place := range s.a.places[x.a0:x.a1] {
		s.a.changed[place] = true
	}
	for _, place := range s.b.places[x.b0:x.b1] {
		s.b.changed[place] = true
	}
}

// midpoint finds a point on a shortest path through a box whose first and last lines differ. If that takes more than
// maxDepth edits, it returns the furthest point reached from either end instead.
func (s *search) midpoint(x box) (atA, atB int) {
	a, b := s.a.ids[x.a0:x.a1], s.b.ids[x.b0:x.b1]
	n, m := len(a), len(b)
	limit := min((n+m+1)/2, s.maxDepth)
	mid, skew := limit+1, n-m
	s.forward, s.backward = unreached(s.forward, 2*mid+1), unreached(s.backward, 2*mid+1)
	for d := 0; d <= limit; d++ {
		for k := d; k >= -d; k -= 2 {
			i := advance(s.forward, mid, d, k, n, m)
			for ; i >= 0 && i < n && i-k < m && a[i] == b[i-k]; i++ {
				s.budget--
			}
			if s.forward[mid+k] = i; i >= 0 && skew%2 != 0 && meets(s.backward, mid+skew-k, n-i) {
				return x.a0 + i, x.b0 + i - k
			}
		}
		for k := -d; k <= d; k += 2 {
			i := advance(s.backward, mid, d, k, n, m)
			for ; i >= 0 && i < n && i-k < m && a[n-1-i] == b[m-1-i+k]; i++ {
				s.budget--
			}
			if s.backward[mid+k] = i; i >= 0 && skew%2 == 0 && meets(s.forward, mid+skew-k, n-i) {
				return x.a1 - i, x.b1 - i + k
			}
		}
		s.budget -= 2 * (d + 1)
	}
	aheadA, aheadB := furthest(s.forward, mid, limit, -2)
	behindA, behindB := furthest(s.backward, mid, -limit, 2)
	if aheadA+aheadB > behindA+behindB {
		return x.a0 + aheadA, x.b0 + aheadB
	}
	return x.a1 - behindA, x.b1 - behindB
}

// furthest returns how far along a and b the longest of the last paths has come. It tries the diagonals from first on.
func furthest(reach []int, mid, first, step int) (alongA, alongB int) {
	alongA = 1
	for k := first; k > -mid && k < mid; k += step {
		if i := reach[mid+k]; i >= 0 && 2*i-k > alongA+alongB {
			alongA, alongB = i, i-k
		}
	}
	return alongA, alongB
}

func unreached(reach []int, size int) []int {
	reach = slices.Grow(reach[:0], size)[:size]
	for i := range reach {
		reach[i] = -1
	}
	return reach
}

// advance returns how far along a the d-th edit gets on diagonal k, or -1 if that leaves the n by m box.
func advance(reach []int, mid, d, k, n, m int) int {
	if d == 0 {
		return 0
	}
	best := -1
	if i := reach[mid+k+1]; i >= 0 && i-k <= m {
		best = i
	}
	if i := reach[mid+k-1]; i >= 0 && i < n {
		best = max(best, i+1)
	}
	return best
}

func meets(other []int, diagonal, remaining int) bool {
	return diagonal >= 0 && diagonal < len(other) && other[diagonal] >= 0 && other[diagonal] >= remaining
}
