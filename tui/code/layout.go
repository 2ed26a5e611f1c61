package code

import "code-timeline/store"

const (
	// Auto splits a diff from the width splitFrom, and a proposal in the full-file view from proposalSplitFrom. Below
	// splitMinimum nothing is split.
	splitFrom, proposalSplitFrom, splitMinimum = 120, 100, 40
	// Narrower viewers drop the old line numbers, and then all of them.
	twoNumbersFrom, numbersFrom = 50, 24
	// readingWidth is the most that prose is allowed, however wide the viewer.
	readingWidth = 100
	// maxLaidOut bounds the layout cache.
	maxLaidOut = 2048
)

type itemKind uint8

const (
	itemBlank itemKind = iota
	itemText
	itemHeading
	itemGap
	itemCode
	itemNote
	itemMessage
	itemReason
)

// item is what the cursor can be on: a line of code, or some rows of text.
type item struct {
	kind itemKind
	// cells holds the code: one cell, or the left and the right of a split.
	cells []cell
	rows  []textRow
	// left and right bound the background of rows, in cells after the cursor's column.
	left, right int
	// bar is the cursor's column.
	bar int

	line    int // the line that a note or a message belongs to
	note    *note
	reason  *reason
	thread  *thread
	message int
}

func (it *item) height() int {
	height := max(len(it.rows), 1)
	for _, c := range it.cells {
		height = max(height, len(c.rows))
	}
	return height
}

// relayout drops the cached layout. It must be called when anything that the layout depends on has changed.
func (v *Viewer) relayout() {
	clear(v.laidOut)
	clear(v.asides)
}

// items returns what is drawn for a spot. There is always at least one item.
func (v *Viewer) items(s spot) []item {
	s = v.home(s)
	items, ok := v.laidOut[s]
	if !ok {
		if len(v.laidOut) >= maxLaidOut {
			v.relayout()
		}
		items = v.layOut(s)
		v.laidOut[s] = items
	}
	return items
}

func (v *Viewer) layOut(s spot) []item {
	if s.file == head {
		return v.layOutHead()
	}
	f := v.page.files[s.file]
	var items []item
	next := s.line + 1
	switch g, hidden := f.gapAt(s.line); {
	case s.line == heading:
		items = v.layOutHeading(f)
	case s.line == len(f.lines):
		items = []item{{kind: itemBlank}}
	case hidden && f.isFold(g):
		items, next = []item{v.foldItem(f, f.partAt(g.start))}, g.end
	case hidden:
		items, next = []item{v.gapItem(f, g.end-g.start, f.enclosing(g), true)}, g.end
	case f.lines[s.line].kind == unknown:
		items = []item{v.gapItem(f, f.unknownLines(s.line), "", false)}
	default:
		items = v.layOutLine(f, s.line)
	}
	return append(items, v.reasonItems(f, next)...)
}

func (v *Viewer) isSplit(f *file) bool {
	worthIt := f.twoSided || f.mode == modeProposal && len(f.changes) > 0 && f.delta.Kind != store.FileAdded
	switch {
	case v.options.Layout == Split:
		// A new or deleted file, or one without changes, has nothing to put beside it.
		bothExist := f.delta != nil && f.delta.Kind != store.FileAdded && f.delta.Kind != store.FileDeleted
		return v.width >= splitMinimum && (worthIt || bothExist && len(f.changes) > 0)
	case v.options.Layout == Unified || f.mode == modeToday:
		return false
	case f.mode == modeProposal:
		return worthIt && v.width >= proposalSplitFrom
	default:
		return worthIt && v.width >= splitFrom
	}
}

// geometry is how a file's rows are divided.
type geometry struct {
	numbers int // columns of line numbers
	// gutter is the cells before the code: the cursor, the numbers, two marks and a space.
	gutter int
	// second is the column where the right half of a split starts, or 0.
	second int
	code   int
}

func (v *Viewer) geometry(f *file) geometry {
	g := geometry{numbers: 1}
	width := v.width
	if v.isSplit(f) {
		width = (v.width - 1) / 2
		g.second = width + 1
	} else if f.mode == modeDiff && width >= twoNumbersFrom && f.delta.Kind != store.FileAdded && f.delta.Kind != store.FileDeleted {
		g.numbers = 2
	}
	if width < numbersFrom {
		g.numbers = 0
	}
	g.gutter = 4 + max(g.numbers*(f.digits+1)-1, 0)
	if f.mode != modeDiff {
		g.gutter++ // for the mark of other entries' lines
	}
	g.code = max(width-g.gutter-1, 2)
	return g
}

func (v *Viewer) layOutLine(f *file, i int) []item {
	g := v.geometry(f)
	lines := []int{i}
	if g.second > 0 {
		p := f.pairs[f.lines[i].pair]
		lines = []int{p.left, p.right}
	}
	code := item{kind: itemCode}
	for _, i := range lines {
		code.cells = append(code.cells, v.cell(f, i, g.code))
	}
	items := []item{code}
	for half, i := range lines {
		if i == none || !v.notes {
			continue
		}
		for n := range f.notes[i] {
			// In a split, an unchanged line has each side's note under that side.
			if note := &f.notes[i][n]; g.second == 0 || (note.side == store.SideAfter) == (half == 1) || lines[0] != lines[1] {
				left := half*g.second + g.gutter - 1
				it := v.noteItem(note, i, left, left+g.code+1)
				it.bar = min(half*g.second, it.left)
				items = append(items, it)
			}
		}
	}
	for half, i := range lines {
		if i != none && (half == 0 || i != lines[0]) {
			items = append(items, v.threadItems(f.threads[i], i, g.gutter-1)...)
		}
	}
	return items
}
