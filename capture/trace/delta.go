// Package trace finds a recorded change in another version of its file, by
// content alone, and can take it out of that version or weave it in. It does
// no input or output.
package trace

import (
	"slices"
	"sync"

	"code-timeline/capture/diff"
	"code-timeline/store"
)

// Delta is a change to one file, in a form that can be looked for.
type Delta struct {
	pieces []piece
	whole  bool
}

// piece is a stretch of both sides of a delta: the whole file, or one hunk.
type piece struct {
	before, after []string
	edits         []diff.Edit
	// oldStart and newStart number before[0] and after[0] in the recorded file.
	oldStart, newStart int
}

// Whole builds a delta from its hunks and the whole file after it. It returns
// nil if the hunks do not describe that file.
func Whole(after []string, hunks []store.Hunk) *Delta {
	p := piece{before: make([]string, 0, len(after)), after: after, oldStart: 1, newStart: 1}
	at := 0
	for _, h := range hunks {
		oldSide, newSide, edits := diff.Split(h)
		start := h.NewStart - 1
		if start < at || start > len(after)-len(newSide) || !slices.Equal(newSide, after[start:start+len(newSide)]) {
			return nil
		}
		p.before = append(p.before, after[at:start]...)
		for _, e := range edits {
			p.edits = append(p.edits, diff.Edit{
				OldStart: len(p.before) + e.OldStart, OldEnd: len(p.before) + e.OldEnd,
				NewStart: start + e.NewStart, NewEnd: start + e.NewEnd,
			})
		}
		p.before = append(p.before, oldSide...)
		at = start + len(newSide)
	}
	p.before = append(p.before, after[at:]...)
	return &Delta{pieces: []piece{p}, whole: true}
}

// Sparse builds a delta from hunks alone. It is found by their context, which
// is less certain in a file that repeats itself.
func Sparse(hunks []store.Hunk) *Delta {
	d := &Delta{}
	for _, h := range hunks {
		before, after, edits := diff.Split(h)
		d.pieces = append(d.pieces, piece{before, after, edits, h.OldStart, h.NewStart})
	}
	return d
}

// Sides returns the whole file before and after the change, if the delta holds it.
func (d *Delta) Sides() (before, after []string, ok bool) {
	if !d.whole {
		return nil, nil, false
	}
	return d.pieces[0].before, d.pieces[0].after, true
}

// Trace is a delta as found in a target: one Placement per edit, in the delta's order.
type Trace struct {
	Edits []Placement
	lines []pieceMatch
}

type pieceMatch struct {
	firstLine int
	// target holds an index for each line of the piece's after side, or -1.
	target []int
}

// Find looks for the delta in target.
func (d *Delta) Find(target []string) Trace {
	var t Trace
	places := sync.OnceValue(func() lineIndex { return indexLines(target) })
	for i := range d.pieces {
		p := &d.pieces[i]
		lo, hi, found := 0, len(target), true
		if !d.whole {
			lo, hi, found = p.locate(target, places)
		}
		if !found {
			t.Edits = append(t.Edits, p.lost(len(target))...)
			continue
		}
		edits, match := p.place(target, lo, hi)
		t.Edits = append(t.Edits, edits...)
		t.lines = append(t.lines, pieceMatch{p.newStart, match})
	}
	return t
}

// Lines yields each line number of the after side that stands in the target, with its index there.
func (t Trace) Lines(yield func(line, target int) bool) {
	for _, m := range t.lines {
		for i, target := range m.target {
			if target >= 0 && !yield(m.firstLine+i, target) {
				return
			}
		}
	}
}
