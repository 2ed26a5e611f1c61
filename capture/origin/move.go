package origin

import (
	"slices"
	"unicode"

	"code-timeline/capture/weave"
)

const (
	// certainLetters is how many letters and digits make a run of lines too long to recur by chance. git blame -M takes
	// the same.
	certainLetters = 20
	// maxChanged is how far a changed line may be from lines that were certainly moved, and still count as moved with
	// them.
	maxChanged = 3
	// maxTries bounds the places that are tried for a line that was removed many times.
	maxTries = 64
)

// move is a run of added lines that the change also removed.
type move struct {
	// from is where the line in question was.
	from    Place
	letters int
	// whole says that the run has every line with words that one edit added or removed. Even a short run then counts as
	// a move.
	whole bool
}

// moveOf returns the longest run around an added line that the change also removed somewhere. If there is none, the
// result's letters is 0.
func (c *Change) moveOf(at Place) (best move) {
	added := c.edits[at.Edit].New
	places := c.removed[added[at.Line]]
	for _, from := range places[:min(len(places), maxTries)] {
		old := c.edits[from.Edit].Old
		above, below := 0, 1
		for above < min(at.Line, from.Line) && added[at.Line-above-1] == old[from.Line-above-1] {
			above++
		}
		for at.Line+below < len(added) && from.Line+below < len(old) && added[at.Line+below] == old[from.Line+below] {
			below++
		}
		isAll := func(lines []string, line int) bool {
			return !slices.ContainsFunc(lines[:line-above], weave.HasWords) && !slices.ContainsFunc(lines[line+below:], weave.HasWords)
		}
		if count := letters(added[at.Line-above : at.Line+below]); count > best.letters {
			best = move{from, count, isAll(added, at.Line) || isAll(old, from.Line)}
		}
	}
	return best
}

// changedInMove finds the old version of a line whose neighbours were moved.
func (c *Change) changedInMove(at Place) (from Place, found bool) {
	added := c.edits[at.Edit].New
	for near := max(at.Line-maxChanged, 0); near < min(at.Line+maxChanged+1, len(added)); near++ {
		m := c.moveOf(Place{at.Edit, near})
		if m.letters < certainLetters {
			continue
		}
		old := c.edits[m.from.Edit].Old
		around := span{max(m.from.Line-maxChanged-1, 0), m.from.Line}
		if near < at.Line {
			around = span{m.from.Line + 1, min(m.from.Line+maxChanged+2, len(old))}
		}
		was, _, alike := mostAlike(Edit{old, added}, around, span{at.Line, at.Line + 1}, m.from.Line-near)
		// An old line that arrived as it was is not this one's earlier version.
		if alike && !slices.Contains(added, old[was]) {
			return Place{m.from.Edit, was}, true
		}
	}
	return Place{}, false
}

func letters(lines []string) (count int) {
	for _, line := range lines {
		for _, r := range line {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				count++
			}
		}
	}
	return count
}
