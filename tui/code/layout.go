package code

import (
	"strings"

	"code-timeline/store"
	"code-timeline/tui/code/prose"
	"code-timeline/tui/code/syntax"
	"code-timeline/tui/text"
	"code-timeline/tui/theme"
)

const (
	// splitFrom is the width from which Auto splits a diff, proposalSplitFrom a
	// proposal in its file, and splitMinimum the width that any split needs.
	splitFrom, proposalSplitFrom, splitMinimum = 130, 100, 40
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

// cell is a line of code, cut into rows.
type cell struct {
	line  int
	text  string // the line's own, and then what unseen says of it
	marks []mark
	rows  []extent
	// lead is the cells left empty where sideways scrolling cut a wide character.
	lead int
}

// relayout forgets the layout, after anything that it depends on has changed.
func (v *Viewer) relayout() { clear(v.laidOut) }

// items returns what is drawn for a spot, which is never nothing.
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
	switch g, hidden := f.gapAt(s.line); {
	case s.line == heading:
		return v.layOutHeading(f)
	case s.line == len(f.lines):
		return []item{{kind: itemBlank}}
	case hidden:
		return []item{v.gapItem(f, g.end-g.start, f.enclosing(g), true)}
	case f.lines[s.line].kind == unknown:
		return []item{v.gapItem(f, f.unknownLines(s.line), "", false)}
	default:
		return v.layOutLine(f, s.line)
	}
}

func (v *Viewer) layOutHead() []item {
	var items []item
	width := max(v.width-2, 1)
	section := func(more []item) {
		if len(items) > 0 && len(more) > 0 && items[len(items)-1].kind != itemBlank {
			items = append(items, item{kind: itemBlank})
		}
		items = append(items, more...)
	}
	section(v.callerItems(v.page.header, width))
	var reason []item
	for _, line := range v.page.reason {
		reason = append(reason, v.proseItem(line, min(width, readingWidth)))
	}
	section(reason)
	section(v.callerItems(v.page.remarks, width))
	section(v.threadItems(v.page.threads, heading, 0))
	if len(items) == 0 || len(v.page.files) > 0 && items[len(items)-1].kind != itemBlank {
		items = append(items, item{kind: itemBlank})
	}
	return items
}

func (v *Viewer) callerItems(draw Rows, width int) []item {
	if draw == nil {
		return nil
	}
	var items []item
	for _, row := range draw(width, v.theme) {
		if row == "" {
			items = append(items, item{kind: itemBlank})
		} else {
			items = append(items, item{kind: itemText, rows: []textRow{{text: row, styled: true}}})
		}
	}
	return items
}

func (v *Viewer) proseItem(line prose.Line, width int) item {
	if strings.TrimSpace(line.Text) == "" {
		return item{kind: itemBlank}
	}
	it := item{kind: itemText}
	hang, marks := "", line.Marks
	for start := 0; start < len(line.Text); {
		end, next := text.Break(line.Text[start:], width-text.Width(hang))
		row := textRow{text: hang + line.Text[start:start+end]}
		for len(marks) > 0 && marks[0].End <= start {
			marks = marks[1:]
		}
		for _, m := range marks {
			if m.Start >= start+end {
				break
			}
			shift := len(hang) - start
			row.marks = append(row.marks, mark{max(m.Start, start) + shift, m.End + shift, theme.Pen{Attr: m.Attr}.Over(v.classPen(m.Class))})
		}
		it.rows = append(it.rows, row)
		if start == 0 && text.Width(line.Hang()) < width/2 {
			hang = line.Hang()
		}
		start += next
	}
	return it
}

func (v *Viewer) classPen(c syntax.Class) theme.Pen {
	pens := &v.theme.Pens
	switch c {
	case syntax.Keyword:
		return pens.Keyword
	case syntax.Type:
		return pens.Type
	case syntax.Function:
		return pens.Function
	case syntax.String:
		return pens.String
	case syntax.Number:
		return pens.Number
	case syntax.Comment:
		return pens.Comment
	default:
		return theme.Pen{}
	}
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

func (v *Viewer) cell(f *file, i, width int) cell {
	if i == none {
		return cell{line: none}
	}
	l := &f.lines[i]
	c := cell{line: i, text: l.text}
	if mate := f.mate(i); mate != nil {
		var changed []extent
		if l.kind == removed {
			changed, _ = changedWords(l.text, mate.text)
		} else {
			_, changed = changedWords(mate.text, l.text)
		}
		for _, e := range changed {
			c.marks = append(c.marks, mark{e.start, e.end, v.changePens(f, l).Word})
		}
	}
	if fact := f.unseen(i); fact != "" {
		c.text += "  [" + fact + "]"
		c.marks = append(c.marks, mark{len(l.text), len(c.text), v.theme.Pens.Warn})
	}
	if v.options.NoWrap {
		c.scroll(v.column, width)
	} else {
		c.wrap(width)
	}
	return c
}

// wrap cuts the text into rows. No byte is left out.
func (c *cell) wrap(width int) {
	for start := 0; start < len(c.text) || len(c.rows) == 0; {
		rest := c.text[start:]
		size := prefix(rest, width)
		if size < len(rest) {
			size = niceBreak(rest, size)
		}
		c.rows = append(c.rows, extent{start, start + size})
		start += size
	}
}

// niceBreak moves a break back to just after a space, or else punctuation, if there is one near.
func niceBreak(s string, limit int) int {
	for _, after := range [...]string{" ", "([{,;."} {
		if i := strings.LastIndexAny(s[:limit], after); i >= limit*2/3 {
			if size, _ := text.Next(s[i:]); size == 1 {
				return i + 1
			}
		}
	}
	return limit
}

// scroll keeps the one row that starts at a column.
func (c *cell) scroll(column, width int) {
	start := 0
	for column > 0 && start < len(c.text) {
		size, cells := text.Next(c.text[start:])
		start, column = start+size, column-cells
	}
	c.lead = max(-column, 0)
	c.rows = []extent{{start, start + prefix(c.text[start:], width-c.lead)}}
}

// prefix returns the bytes of s that fit in width cells, and at least one character.
func prefix(s string, width int) (end int) {
	for end < len(s) {
		size, cells := text.Next(s[end:])
		if width -= cells; width < 0 && end > 0 {
			break
		}
		end += size
	}
	return end
}
