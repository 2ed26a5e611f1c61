package diff

import (
	"cmp"
	"strings"
)

// These are the weights of git's indent heuristic, which were fitted to diffs that people had rated.
const (
	costAtStart, costAtEnd                = 1, 21
	costOfBlank, costOfBlankBelow         = -30, 6
	costOfIndent, costOfIndentAfterBlank  = -4, 10
	costOfOpening, costOfClosing          = 24, 23
	costOfOutdentAfterBlank               = 17
	costOfDepth                           = 60
	deepestIndent, mostBlanks, tabColumns = 200, 20, 8
)

// boundary is the score of a place where a run of changed lines starts or ends. The best places are next to blank
// lines, and above a line with little indentation.
type boundary struct{ depth, cost int }

func (c boundary) betterThan(other boundary) bool {
	return costOfDepth*cmp.Compare(c.depth, other.depth)+c.cost-other.cost < 0
}

// noIndent is the indent of a blank line, and of the edge of the file.
const noIndent = -1

func indentOf(line string) int {
	columns := 0
	for _, c := range []byte(line) {
		switch {
		case c == ' ':
			columns++
		case c == '\t':
			columns += tabColumns - columns%tabColumns
		case !strings.ContainsRune("\r\n", rune(c)):
			return columns
		}
		if columns >= deepestIndent {
			return deepestIndent
		}
	}
	return noIndent
}

// nextIndent walks over blank lines from an index. It returns how many there were, and the indent of the line after
// them.
func nextIndent(lines []string, from, step int) (blanks, indent int) {
	for i := from; i >= 0 && i < len(lines); i += step {
		if indent := indentOf(lines[i]); indent != noIndent {
			return blanks, indent
		}
		if blanks++; blanks == mostBlanks {
			return blanks, 0
		}
	}
	return blanks, noIndent
}

// boundaryAt scores a boundary just above lines[at].
func boundaryAt(lines []string, at int) boundary {
	blanksAbove, above := nextIndent(lines, at-1, -1)
	blanksBelow, below := nextIndent(lines, at+1, 1)
	c := boundary{depth: noIndent}
	if at < len(lines) {
		c.depth = indentOf(lines[at])
	} else {
		c.cost += costAtEnd
	}
	if at == 0 {
		c.cost += costAtStart
	}
	if c.depth == noIndent {
		blanksBelow, c.depth = blanksBelow+1, below
	} else {
		blanksBelow = 0
	}
	c.cost += costOfBlank*(blanksAbove+blanksBelow) + costOfBlankBelow*blanksBelow
	switch spaced := blanksAbove+blanksBelow > 0; {
	case c.depth == noIndent || above == noIndent || c.depth == above:
	case c.depth > above && spaced:
		c.cost += costOfIndentAfterBlank
	case c.depth > above:
		c.cost += costOfIndent
	case spaced:
		c.cost += costOfOutdentAfterBlank
	case below > c.depth:
		c.cost += costOfOpening
	default:
		c.cost += costOfClosing
	}
	return c
}
