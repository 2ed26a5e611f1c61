// Package origin says what each line that a change added was before that change: nothing, a line that it rewrote, the
// same line with other white space, or a line that it moved. Package fold asks a similar question, but it hides lines
// from the reader and so must be sure. This package gives its best answer for any line, however short. It does no I/O.
//
// Start with Change.Of in origin.go. inplace.go looks within the line's own edit, and move.go in the whole change.
package origin

import (
	"code-timeline/capture/weave"
)

// Kind is what a change did to a line.
type Kind string

// A line that was moved and changed at once counts as changed.
const (
	Added       Kind = "added"
	Changed     Kind = "changed"
	Reformatted Kind = "reformatted"
	Moved       Kind = "moved"
)

// Cosmetic reports whether the line says what it said before, so that its reason is an earlier one.
func (k Kind) Cosmetic() bool { return k == Reformatted || k == Moved }

// Edit is a run of removed lines, and the run that was added in their place. Either may be empty.
type Edit struct{ Old, New []string }

// Place is a line on one side of one of a change's edits. Both count from 0.
type Place struct{ Edit, Line int }

// Change is edits that were made together, in any number of files.
type Change struct {
	// edits holds the lines without their white space.
	edits []Edit
	// removed lists the places of each removed line.
	removed map[string][]Place
	// added does the same for each added line. It is filled on first use.
	added map[string][]Place
	// compared caches the comparison of each edit that was asked about, by its index.
	compared map[int]*comparison
}

// New prepares to answer questions about a change.
func New(edits []Edit) *Change {
	c := &Change{removed: map[string][]Place{}, compared: map[int]*comparison{}}
	for i, e := range edits {
		c.edits = append(c.edits, Edit{weave.SqueezeEach(e.Old), weave.SqueezeEach(e.New)})
		for line, text := range c.edits[i].Old {
			c.removed[text] = append(c.removed[text], Place{i, line})
		}
	}
	return c
}

// Of returns what the change did to one of the lines that it added, and the removed lines that this one came from.
// A line that is like none of those that it replaced comes from all of them.
func (c *Change) Of(at Place) (Kind, []Place) {
	if from := c.respaced(at); from.size() > 0 {
		return Reformatted, from.places(at.Edit)
	}
	move := c.moveOf(at)
	if move.letters >= certainLetters {
		return Moved, []Place{move.from}
	}
	old, added := c.gapAround(at)
	replaced, alike := counterpart(c.edits[at.Edit], old, added, at.Line)
	if move.whole && (!alike || move.from.Edit == at.Edit) {
		return Moved, []Place{move.from}
	}
	if from, found := c.changedInMove(at); found && !alike {
		return Changed, []Place{from}
	}
	if replaced.size() == 0 {
		return Added, nil
	}
	return Changed, replaced.places(at.Edit)
}

// Cosmetic reports whether the change only reformatted or moved a line that it added. It is quicker than Of.
func (c *Change) Cosmetic(at Place) bool {
	if c.respaced(at).size() > 0 {
		return true
	}
	if c.moveOf(at).letters == 0 {
		return false
	}
	kind, _ := c.Of(at)
	return kind.Cosmetic()
}

// span is the lines from start up to end.
type span struct{ start, end int }

func (s span) size() int { return s.end - s.start }

func (s span) places(edit int) (all []Place) {
	for line := s.start; line < s.end; line++ {
		all = append(all, Place{edit, line})
	}
	return all
}

// Added returns the places of the added lines that differ from text in white space at most.
func (c *Change) Added(text string) []Place {
	if c.added == nil {
		count := 0
		for _, e := range c.edits {
			count += len(e.New)
		}
		c.added = make(map[string][]Place, count)
		for i, e := range c.edits {
			for line, text := range e.New {
				c.added[text] = append(c.added[text], Place{i, line})
			}
		}
	}
	return c.added[weave.Squeeze(text)]
}
