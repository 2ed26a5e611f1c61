package trace

import (
	"strings"
	"unicode"

	"code-timeline/capture/diff"
)

// Squeeze returns text without its white space: what a formatter leaves alone.
func Squeeze(lines ...string) string {
	var out strings.Builder
	for _, line := range lines {
		for i := range len(line) {
			if c := line[i]; c != ' ' && (c < '\t' || c > '\r') {
				out.WriteByte(c)
			}
		}
	}
	return out.String()
}

func squeezeEach(lines []string) []string {
	squeezed := make([]string, len(lines))
	for i, line := range lines {
		squeezed[i] = Squeeze(line)
	}
	return squeezed
}

// Substantive reports whether a line says enough to be evidence of anything; blank lines and lone brackets do not.
func Substantive(line string) bool {
	return strings.IndexFunc(line, func(c rune) bool { return c > unicode.MaxASCII || unicode.IsLetter(c) || unicode.IsDigit(c) }) >= 0
}

// align returns, for each line of side, its index in target or -1. Among
// changed lines, those that differ only in white space are paired too.
func align(side, target []string) []int {
	edits := diff.Edits(side, target)
	match := diff.Match(len(side), edits)
	for _, e := range edits {
		if e.Added() == 0 || e.Removed() == 0 {
			continue
		}
		loose := diff.Edits(squeezeEach(side[e.OldStart:e.OldEnd]), squeezeEach(target[e.NewStart:e.NewEnd]))
		for i, at := range diff.Match(e.Removed(), loose) {
			if at >= 0 {
				match[e.OldStart+i] = e.NewStart + at
			}
		}
	}
	return match
}

// matchMoves pairs lines that left one place with lines that appeared in
// another, in any order. A pair starts at a substantive line that each side has
// once, and grows while the neighbours agree. It returns an index in arrived, or -1, for each line of left.
func matchMoves(left, arrived []string) []int {
	match := none(len(left))
	if len(left) == 0 || len(arrived) == 0 {
		return match
	}
	left, arrived = squeezeEach(left), squeezeEach(arrived)
	inLeft, inArrived := indexLines(left), indexLines(arrived)
	taken := make([]bool, len(arrived))
	pair := func(i, j int) bool {
		ok := i >= 0 && j >= 0 && i < len(left) && j < len(arrived) && match[i] < 0 && !taken[j] && left[i] == arrived[j]
		if ok {
			match[i], taken[j] = j, true
		}
		return ok
	}
	for i, line := range left {
		if len(inLeft[line]) != 1 || len(inArrived[line]) != 1 || !Substantive(line) || !pair(i, inArrived[line][0]) {
			continue
		}
		for _, step := range []int{-1, 1} {
			for n := step; pair(i+n, match[i]+n); {
				n += step
			}
		}
	}
	return match
}

// lineIndex lists where each line stands, white space at its ends aside.
type lineIndex map[string][]int

func indexLines(lines []string) lineIndex {
	index := make(lineIndex, len(lines))
	for i, line := range lines {
		key := strings.TrimSpace(line)
		index[key] = append(index[key], i)
	}
	return index
}

func none(n int) []int {
	indexes := make([]int, n)
	for i := range indexes {
		indexes[i] = -1
	}
	return indexes
}

func consecutive(start, n int) []int {
	indexes := make([]int, n)
	for i := range indexes {
		indexes[i] = start + i
	}
	return indexes
}
