// Package diff compares sequences of lines and writes the result as hunks and
// patches. Where several diffs are correct it picks the one that git would, so that
// an entry and git blame agree on who wrote a line. Its time is bounded whatever the input.
//
// Start with Edits in diff.go. It finds the changed lines with Myers' algorithm (myers.go), and then moves each run of
// them to where git would draw it (slide.go, boundary.go). hunks.go and patch.go write the result.
package diff

import "strings"

// Edit replaces old[OldStart:OldEnd] with new[NewStart:NewEnd].
type Edit struct {
	OldStart, OldEnd int
	NewStart, NewEnd int
}

// Removed is the number of old lines that the edit takes away.
func (e Edit) Removed() int { return e.OldEnd - e.OldStart }

// Added is the number of new lines that the edit brings.
func (e Edit) Added() int { return e.NewEnd - e.NewStart }

// Span returns the edit's first and last line, from 1, in a new side of the
// given length. A removal has the line that follows it, or else the last.
func (e Edit) Span(lines int) (first, last int) {
	first = min(e.NewStart+1, lines)
	return first, max(first, e.NewEnd)
}

// Lines splits content into lines that keep their endings, so that joining them gives it back.
func Lines(content string) []string {
	lines := make([]string, 0, strings.Count(content, "\n")+1)
	for line := range strings.Lines(content) {
		lines = append(lines, line)
	}
	return lines
}

// Edits returns the edits that turn before into after, in order and never touching one another.
func Edits(before, after []string) []Edit {
	head := 0
	for head < len(before) && head < len(after) && before[head] == after[head] {
		head++
	}
	tail := 0
	for tail < len(before)-head && tail < len(after)-head && before[len(before)-1-tail] == after[len(after)-1-tail] {
		tail++
	}
	if head == len(before) && head == len(after) {
		return nil
	}
	a, b := &side{lines: before, changed: make([]bool, len(before)+1)}, &side{lines: after, changed: make([]bool, len(after)+1)}
	markChanges(a, b, head, tail)
	placeRuns(a, b)
	placeRuns(b, a)
	var edits []Edit
	for old, now := a.runFrom(0), b.runFrom(0); ; old, now = old.next(), now.next() {
		if !old.empty() || !now.empty() {
			edits = append(edits, Edit{old.start, old.end, now.start, now.end})
		}
		if old.end == len(before) {
			return edits
		}
	}
}

// Match returns, for each line of before, its index in after, or -1 where an edit removes it.
func Match(beforeLines int, edits []Edit) []int {
	match := make([]int, beforeLines)
	at, shift := 0, 0
	for _, e := range edits {
		for ; at < e.OldStart; at++ {
			match[at] = at + shift
		}
		for ; at < e.OldEnd; at++ {
			match[at] = -1
		}
		shift = e.NewEnd - e.OldEnd
	}
	for ; at < beforeLines; at++ {
		match[at] = at + shift
	}
	return match
}

// Select applies only some of the edits between before and after. It returns
// the resulting lines and the same edits, renumbered to count in them.
func Select(before, after []string, edits []Edit) ([]string, []Edit) {
	lines := make([]string, 0, len(after))
	renumbered := make([]Edit, 0, len(edits))
	at := 0
	for _, e := range edits {
		lines = append(lines, before[at:e.OldStart]...)
		renumbered = append(renumbered, Edit{e.OldStart, e.OldEnd, len(lines), len(lines) + e.Added()})
		lines = append(lines, after[e.NewStart:e.NewEnd]...)
		at = e.OldEnd
	}
	return append(lines, before[at:]...), renumbered
}

// Similarity is the share of the larger text's bytes, from 0 to 1, that lie in lines the two have in common.
func Similarity(a, b []string) float64 {
	unused := make(map[string]int, len(a))
	sizeA, sizeB, shared := 0, 0, 0
	for _, line := range a {
		unused[line]++
		sizeA += len(line)
	}
	for _, line := range b {
		sizeB += len(line)
		if unused[line] > 0 {
			unused[line]--
			shared += len(line)
		}
	}
	if sizeA+sizeB == 0 {
		return 1
	}
	return float64(shared) / float64(max(sizeA, sizeB))
}
