package code

import (
	"math/bits"
	"slices"
	"strconv"
)

// pair is a row of the split layout, as two indexes into file.lines. An unchanged line is on both sides.
type pair struct{ left, right int }

// maxAlignment bounds the table that aligns one run of changes. Larger runs pair up in order.
const maxAlignment = 200 * 200

// index pairs the lines and finds the runs of changes.
func (f *file) index() {
	f.pairs = make([]pair, 0, len(f.lines))
	var anyRemoved, anyAdded bool
	for i := 0; i < len(f.lines); {
		if !f.lines[i].changed() {
			f.addPair(i, i)
			i++
			continue
		}
		f.changes = append(f.changes, i)
		var left, right []int
		for ; i < len(f.lines) && f.lines[i].changed(); i++ {
			if f.startsPart(i) {
				f.align(left, right)
				left, right = nil, nil
			}
			if f.lines[i].kind == removed {
				left, anyRemoved = append(left, i), anyRemoved || !f.lines[i].lostInMove()
			} else {
				right, anyAdded = append(right, i), true
			}
		}
		f.align(left, right)
	}
	f.twoSided = anyRemoved && anyAdded
	var highest int32
	for i := range f.lines {
		highest = max(highest, f.lines[i].old, f.lines[i].new)
	}
	f.digits = max(len(strconv.Itoa(int(highest))), 2)
	f.colors = newColoring(f)
}

func (f *file) addPair(left, right int) {
	for _, i := range [...]int{left, right} {
		if i != none {
			f.lines[i].pair = int32(len(f.pairs))
		}
	}
	f.pairs = append(f.pairs, pair{left, right})
}

// counterpart returns the line that replaces line i or is replaced by it, or nil.
func (f *file) counterpart(i int) *line {
	p := f.pairs[f.lines[i].pair]
	if p.left == p.right || p.left == none || p.right == none {
		return nil
	}
	return &f.lines[p.left+p.right-i]
}

// align pairs removed with added lines, keeping their order, so that each sits
// beside the line most like it.
func (f *file) align(left, right []int) {
	var score [][]int32
	if n := len(left) * len(right); n > 1 && n <= maxAlignment {
		score = f.scores(left, right)
	}
	for l, r := 0, 0; l < len(left) || r < len(right); {
		switch {
		case r == len(right) || l < len(left) && score != nil && score[l+1][r] == score[l][r]:
			f.addPair(left[l], none)
			l++
		case l == len(left) || score != nil && score[l][r+1] == score[l][r]:
			f.addPair(none, right[r])
			r++
		default:
			f.addPair(left[l], right[r])
			l, r = l+1, r+1
		}
	}
}

// scores returns a table whose cell [l][r] is the best score for pairing left[l:] with right[r:]. Similar lines score
// most. Any pair scores a little, and more the higher up it is, so that dissimilar lines also share rows.
func (f *file) scores(left, right []int) [][]int32 {
	prints := make([]fingerprint, len(right))
	for r, i := range right {
		prints[r] = fingerprintOf(f.lines[i].text)
	}
	score := make([][]int32, len(left)+1)
	score[len(left)] = make([]int32, len(right)+1)
	for l, i := range slices.Backward(left) {
		score[l] = make([]int32, len(right)+1)
		own := fingerprintOf(f.lines[i].text)
		for r := range slices.Backward(right) {
			gain := int32(len(left) - l + len(right) - r)
			if like := own.likeness(prints[r]); like >= alikePercent {
				gain += int32(like * like * (len(left) + len(right)) / 100)
			}
			score[l][r] = max(score[l+1][r+1]+gain, score[l+1][r], score[l][r+1])
		}
	}
	return score
}

// alikePercent is the likeness from which two lines are taken for versions of each other.
const alikePercent = 40

// fingerprint is the set of a line's two-byte sequences, hashed.
type fingerprint [8]uint64

func fingerprintOf(s string) (p fingerprint) {
	for i := 1; i < min(len(s), 256); i++ {
		h := (uint32(s[i-1])<<8 | uint32(s[i])) * 2654435761 >> 23
		p[h/64] |= 1 << (h % 64)
	}
	return p
}

// likeness is the percentage of sequences that two lines share.
func (p fingerprint) likeness(q fingerprint) int {
	both, either := 0, 0
	for i := range p {
		both += bits.OnesCount64(p[i] & q[i])
		either += bits.OnesCount64(p[i] | q[i])
	}
	return 100 * both / max(either, 1)
}
