package diff

import (
	"slices"
	"sort"
)

const (
	// maxDistance is how many edits one search for a midpoint looks across
	// before it settles for a split that may not be the shortest.
	maxDistance = 1024
	// stepBudget bounds a whole comparison. What is left when it runs out is
	// reported as replaced, which is still a correct diff.
	stepBudget = 60_000_000
)

// pair says that line a of one sequence is line b of the other.
type pair struct{ a, b int32 }

// commonPairs returns a longest common subsequence of a and b, in order.
func commonPairs(a, b []string) []pair {
	if len(a) == 0 || len(b) == 0 {
		return nil
	}
	// A line that only one side has can never be paired. Leaving those out
	// makes a file with every third line rewritten as cheap as an unchanged one.
	ids := make(map[string]int32, len(a))
	idsA := make([]int32, len(a))
	for i, line := range a {
		id, seen := ids[line]
		if !seen {
			id = int32(len(ids))
			ids[line] = id
		}
		idsA[i] = id
	}
	s := search{budget: stepBudget}
	inB := make([]bool, len(ids))
	var placeA, placeB []int32
	for i, line := range b {
		if id, shared := ids[line]; shared {
			inB[id] = true
			s.b, placeB = append(s.b, id), append(placeB, int32(i))
		}
	}
	for i, id := range idsA {
		if inB[id] {
			s.a, placeA = append(s.a, id), append(placeA, int32(i))
		}
	}

	s.compare(box{0, len(s.a), 0, len(s.b)}, true)
	for i, p := range s.pairs {
		s.pairs[i] = pair{placeA[p.a], placeB[p.b]}
	}
	return s.pairs
}

// box is the part a[a0:a1], b[b0:b1] of a comparison.
type box struct{ a0, a1, b0, b1 int }

// search is Myers' linear-space comparison, with patience anchors where that gets dear.
type search struct {
	a, b              []int32
	pairs             []pair
	forward, backward []int
	budget            int
}

func (s *search) compare(x box, mayAnchor bool) {
	for x.a0 < x.a1 && x.b0 < x.b1 && s.a[x.a0] == s.b[x.b0] {
		s.pairs = append(s.pairs, pair{int32(x.a0), int32(x.b0)})
		x.a0, x.b0 = x.a0+1, x.b0+1
	}
	tail := 0
	for x.a0 < x.a1 && x.b0 < x.b1 && s.a[x.a1-1] == s.b[x.b1-1] {
		x.a1, x.b1, tail = x.a1-1, x.b1-1, tail+1
	}
	if x.a0 < x.a1 && x.b0 < x.b1 && s.budget > 0 {
		s.divide(x, mayAnchor)
	}
	for i := range tail {
		s.pairs = append(s.pairs, pair{int32(x.a1 + i), int32(x.b1 + i)})
	}
}

func (s *search) divide(x box, mayAnchor bool) {
	atA, atB, shortest := s.midpoint(x)
	if !shortest && mayAnchor {
		if anchors := s.uniqueAnchors(x); len(anchors) > 0 {
			for _, p := range anchors {
				s.compare(box{x.a0, int(p.a), x.b0, int(p.b)}, false)
				s.pairs = append(s.pairs, p)
				x.a0, x.b0 = int(p.a)+1, int(p.b)+1
			}
			s.compare(x, false)
			return
		}
	}
	s.compare(box{x.a0, atA, x.b0, atB}, mayAnchor && shortest)
	s.compare(box{atA, x.a1, atB, x.b1}, mayAnchor && shortest)
}

// midpoint finds a point on a shortest path through a box whose first and last
// lines differ. Past maxDistance it returns the furthest point reached instead.
func (s *search) midpoint(x box) (atA, atB int, shortest bool) {
	n, m := x.a1-x.a0, x.b1-x.b0
	limit := min((n+m+1)/2, maxDistance)
	mid := limit + 1
	s.forward, s.backward = unreached(s.forward, 2*mid+1), unreached(s.backward, 2*mid+1)
	skew := n - m
	bestA, bestB := 1, 0
	for d := 0; d <= limit; d++ {
		for k := -d; k <= d; k += 2 {
			i := advance(s.forward, mid, d, k, n, m)
			for ; i >= 0 && i < n && i-k < m && s.a[x.a0+i] == s.b[x.b0+i-k]; i++ {
				s.budget--
			}
			s.forward[mid+k] = i
			if i >= 0 && meets(s.backward, mid+skew-k, n-i) {
				return x.a0 + i, x.b0 + i - k, true
			}
			if i >= 0 && 2*i-k > bestA+bestB {
				bestA, bestB = i, i-k
			}
		}
		for k := -d; k <= d; k += 2 {
			i := advance(s.backward, mid, d, k, n, m)
			for ; i >= 0 && i < n && i-k < m && s.a[x.a1-1-i] == s.b[x.b1-1-i+k]; i++ {
				s.budget--
			}
			s.backward[mid+k] = i
			if i >= 0 && meets(s.forward, mid+skew-k, n-i) {
				return x.a1 - i, x.b1 - i + k, true
			}
		}
		s.budget -= 2 * (d + 1)
	}
	return x.a0 + bestA, x.b0 + bestB, false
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

// uniqueAnchors returns the longest ordered run of lines that occur once on each side of a box.
func (s *search) uniqueAnchors(x box) []pair {
	type sighting struct{ inA, inB, placeB int32 }
	seen := make(map[int32]sighting, x.a1-x.a0)
	for _, id := range s.a[x.a0:x.a1] {
		seen[id] = sighting{inA: seen[id].inA + 1}
	}
	for j := x.b0; j < x.b1; j++ {
		v := seen[s.b[j]]
		seen[s.b[j]] = sighting{v.inA, v.inB + 1, int32(j)}
	}
	var unique []pair
	var previous, ends []int
	for i := x.a0; i < x.a1; i++ {
		v := seen[s.a[i]]
		if v.inA != 1 || v.inB != 1 {
			continue
		}
		length := sort.Search(len(ends), func(l int) bool { return unique[ends[l]].b > v.placeB })
		before := -1
		if length > 0 {
			before = ends[length-1]
		}
		if length == len(ends) {
			ends = append(ends, 0)
		}
		ends[length] = len(unique)
		unique, previous = append(unique, pair{int32(i), v.placeB}), append(previous, before)
	}
	anchors := make([]pair, len(ends))
	if len(ends) > 0 {
		for l, at := len(ends)-1, ends[len(ends)-1]; l >= 0; l, at = l-1, previous[at] {
			anchors[l] = unique[at]
		}
	}
	return anchors
}
