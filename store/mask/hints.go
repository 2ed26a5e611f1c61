package mask

import (
	"slices"
	"strings"
	"sync"
)

// hintIndex finds in one pass the forms whose hints a line holds.
type hintIndex struct {
	// starts rules out most positions before byStart is asked. Both are indexed by foldedStart.
	starts  [1 << 15]bool
	byStart map[int][]hint
}

type hint struct {
	text string
	// form is a position in forms.
	form int
}

var hints = sync.OnceValue(func() *hintIndex {
	index := &hintIndex{byStart: map[int][]hint{}}
	for i, f := range forms() {
		for _, text := range f.hints {
			start := foldedStart(text)
			index.starts[start], index.byStart[start] = true, append(index.byStart[start], hint{text, i})
		}
	}
	return index
})

// foldedStart numbers the first three bytes of s by five bits of each, which are the same in either case.
func foldedStart(s string) int { return int(s[0]&31)<<10 | int(s[1]&31)<<5 | int(s[2]&31) }

// formsIn returns the positions in forms of those that a line may hold, in order.
func (x *hintIndex) formsIn(line string) []int {
	var found []int
	for ; len(line) >= 3; line = line[1:] {
		start := foldedStart(line)
		if !x.starts[start] {
			continue
		}
		for _, h := range x.byStart[start] {
			if len(line) >= len(h.text) && strings.EqualFold(line[:len(h.text)], h.text) && !slices.Contains(found, h.form) {
				found = append(found, h.form)
			}
		}
	}
	slices.Sort(found)
	return found
}
