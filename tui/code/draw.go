package code

import (
	"strconv"

	"code-timeline/store"
	"code-timeline/tui/text"
	"code-timeline/tui/theme"
)

// stickyFrom is the height from which a file's heading stays on screen.
const stickyFrom = 8

// emphasis is how a row stands out. Each kind has its own mark in the first column.
type emphasis uint8

const (
	ordinary emphasis = iota
	linked            // a line and its explanation, while the cursor is on the other
	selected
	current
)

// frame draws one screen.
type frame struct {
	*Viewer
	pens   *theme.Pens
	cursor position
	// cursorY is the cursor's row on screen.
	cursorY int
	on      *item
	canvas  canvas
	marks   []mark
}

// Rows draws the viewer: exactly its height in rows, each exactly its width in cells.
func (v *Viewer) Rows() []string {
	rows := make([]string, 0, v.height)
	if v.page != nil {
		fr := frame{Viewer: v, pens: &v.theme.Pens, cursor: v.at()}
		fr.on = v.item(fr.cursor)
		_, fr.cursorY = v.top()
		screen := v.screenWithHeading()
		for _, p := range screen {
			rows = append(rows, fr.row(p))
		}
		if v.aside > 0 {
			rows = fr.drawAside(screen, rows)
		}
	}
	for len(rows) < v.height {
		rows = append(rows, text.Spaces(v.width+v.aside))
	}
	return rows
}

// screenWithHeading is screen with the first row given to the heading of the file it is in.
func (v *Viewer) screenWithHeading() []position {
	rows := v.screen()
	if _, y := v.top(); v.height >= stickyFrom && y > 0 && rows[0].file != head && v.item(rows[0]).kind != itemBlank {
		rows[0] = position{spot: spot{rows[0].file, heading}}
	}
	return rows
}

func (fr *frame) row(p position) string {
	fr.canvas.begin(fr.width, fr.theme.Depth == theme.Plain)
	switch it := fr.item(p); it.kind {
	case itemBlank:
	case itemCode:
		fr.code(p, it)
	default:
		fr.textRow(p, it)
	}
	return fr.canvas.end()
}

func (fr *frame) textRow(p position, it *item) {
	c, row := &fr.canvas, it.rows[p.row]
	em := ordinary
	switch {
	case !fr.focused:
	case fr.sameItem(p, fr.cursor) && (p.row == fr.cursor.row || !fr.stepsByRow(it)):
		em = current
	case it.kind == itemNote && fr.on.kind == itemCode && p.file == fr.cursor.file && it.line == fr.cursor.line:
		em = linked
	}
	var back theme.Pen
	switch {
	case it.kind == itemNote && em != ordinary:
		back = fr.pens.Linked
	case em == current && it.kind != itemText:
		back = fr.pens.Cursor
	case it.kind == itemHeading || it.kind == itemReason:
		back = fr.pens.Surface
	}
	c.fill(it.bar, theme.Pen{})
	if it.left == 0 && it.right == fr.width {
		fr.bar(em, back)
	} else {
		fr.bar(em, theme.Pen{})
	}
	if row.styled {
		c.putStyled(row.text)
		return
	}
	c.fill(1+it.left, theme.Pen{})
	c.putMarked(row.text, extent{0, len(row.text)}, back, row.marks)
	c.fill(1+it.right, back)
}

func (fr *frame) bar(em emphasis, back theme.Pen) {
	fr.canvas.put([...]string{ordinary: " ", linked: "╎", selected: "┃", current: "▌"}[em], fr.pens.Accent.Over(back))
}

func (fr *frame) code(p position, it *item) {
	f := fr.page.files[p.file]
	g := fr.geometry(f)
	if g.second == 0 {
		fr.cell(p, f, g, &it.cells[0], "")
		return
	}
	fr.canvas.limit = g.second - 1
	fr.cell(p, f, g, &it.cells[0], store.SideBefore)
	fr.canvas.limit = fr.width
	fr.canvas.put("│", fr.pens.Border)
	fr.cell(p, f, g, &it.cells[1], store.SideAfter)
}

// emphasis finds how a line stands out, in one half of a split or, with no side, across the row.
func (fr *frame) emphasis(p position, f *file, c *cell, side store.Side) emphasis {
	if !fr.focused || p.file != fr.cursor.file {
		return ordinary
	}
	inHalf := side == "" || f.lines[c.line].changed() || side == fr.side
	switch {
	case fr.on.kind == itemCode && c.line == fr.cursor.line && inHalf && (p.row == fr.cursor.row || !fr.stepsByRow(fr.on)):
		return current
	case inHalf && fr.isSelected(f, c.line):
		return selected
	case fr.on.kind == itemNote && fr.on.line == c.line:
		return linked
	default:
		return ordinary
	}
}

// cell draws one row of a line, up to the canvas's limit.
func (fr *frame) cell(p position, f *file, g geometry, c *cell, side store.Side) {
	cv := &fr.canvas
	if c.line == none {
		cv.fill(cv.limit, fr.pens.Surface)
		return
	}
	em := fr.emphasis(p, f, c, side)
	body := fr.bodyPen(f, c.line, em)
	back := theme.Pen{BG: body.BG}
	start := cv.column
	fr.bar(em, back)
	if p.row < len(c.rows) {
		fr.gutter(f, g, c, p.row, side, em, back)
		if fr.options.NoWrap && c.rows[0].start > 0 {
			cv.put("‹", fr.pens.Accent.Over(back))
		}
		cv.fill(start+g.gutter+c.lead, back)
		part := c.rows[p.row]
		cv.putMarked(c.text, part, body, fr.syntaxMarks(f, c.line, em, body), c.marks, fr.matchMarks(p.file, c.line, part))
		if fr.options.NoWrap && part.end < len(c.text) {
			cv.fill(cv.limit-1, body)
			cv.put("›", fr.pens.Accent.Over(back))
		} else if em == current && part.end == len(c.text) {
			fr.authorship(f, c.line, back)
		}
	}
	cv.fill(cv.limit, theme.Pen{BG: body.BG, Attr: body.Attr & theme.Reverse})
}

func (v *Viewer) changePens(f *file, l *line) theme.Change {
	switch pens := &v.theme.Pens; {
	case l.kind == removed:
		return pens.Removed
	case l.kind == added && f.proposed():
		return pens.Proposed
	case l.kind == added:
		return pens.Added
	default:
		return theme.Change{Cursor: pens.Cursor}
	}
}

func (fr *frame) bodyPen(f *file, i int, em emphasis) theme.Pen {
	change := fr.changePens(f, &f.lines[i])
	switch {
	case em == selected || em == current && fr.isSelected(f, i):
		return fr.pens.Selection.Over(change.Line)
	case em == linked && !f.lines[i].changed():
		return fr.pens.Linked
	case em == linked:
		return theme.Pen{Attr: theme.Bold}.Over(change.Cursor).Over(change.Line)
	case em == current:
		return change.Cursor.Over(change.Line)
	case !fr.dimmed(f, i, em):
		return change.Line
	case change.Line.BG != (theme.Color{}):
		// The faintest text would not be legible on a tint.
		return fr.pens.Muted.Over(change.Line)
	default:
		return change.Line.Over(fr.pens.Faint)
	}
}

// dimmed reports whether a line is drawn faintly, because explanations are shown and it has none.
func (fr *frame) dimmed(f *file, i int, em emphasis) bool {
	explained := len(f.notes) > min(len(f.notes[heading]), 1)
	return fr.notes && em == ordinary && explained && len(f.notes[i]) == 0
}

func (fr *frame) syntaxMarks(f *file, i int, em emphasis, body theme.Pen) []mark {
	fr.marks = fr.marks[:0]
	if body.FG == (theme.Color{}) && body.Attr&theme.Reverse == 0 && !fr.dimmed(f, i, em) {
		for _, span := range f.colors.spans[i] {
			fr.marks = append(fr.marks, mark{int(span.Start), int(span.End), fr.classPen(span.Class)})
		}
	}
	return fr.marks
}

// gutter draws what lies between the cursor's column and the space before the code.
func (fr *frame) gutter(f *file, g geometry, c *cell, row int, side store.Side, em emphasis, back theme.Pen) {
	cv, l := &fr.canvas, &f.lines[c.line]
	signColumn := cv.column + g.gutter - 3
	if f.mode != modeDiff {
		other := " "
		if f.author(l) != nil && l.kind != added {
			other = "▎"
		}
		cv.put(other, fr.pens.Jump.Over(back))
	}
	if row > 0 {
		cv.fill(signColumn, back)
		cv.put("↪", fr.pens.Faint.Over(back))
		return
	}
	sign := fr.changePens(f, l).Sign.Over(back)
	pen := fr.pens.Faint.Over(back)
	if em == current {
		pen = theme.Pen{Attr: theme.Bold}.Over(back)
	} else if l.changed() {
		pen = theme.Pen{FG: sign.FG}.Over(back)
	}
	for n, number := range shownNumbers(f, l, g.numbers, side) {
		end := cv.column + min(n, 1) + f.digits
		if digits := strconv.Itoa(number); number > 0 {
			cv.fill(end-len(digits), back)
			cv.put(digits, pen)
		}
		cv.fill(end, back)
	}
	switch r := f.reasonAt(c.line); {
	case r != nil && (r.Kind == Unexplained || r.Kind == Rewritten):
		cv.put(f.footnoteAt(c.line), r.pen(fr.pens).Over(back))
	case f.commented[c.line]:
		cv.put("┆", fr.pens.Warn.Over(back))
	case len(f.notes[c.line]) > 0:
		cv.put("•", fr.pens.Jump.Over(back))
	case r != nil:
		cv.put(f.footnoteAt(c.line), r.pen(fr.pens).Over(back))
	}
	cv.fill(signColumn, back)
	cv.put([...]string{context: " ", added: "+", removed: "-"}[l.kind], sign)
}

// shownNumbers returns a line's numbers for the gutter, with 0 for a blank.
func shownNumbers(f *file, l *line, columns int, side store.Side) []int {
	switch {
	case columns == 0:
		return nil
	case columns == 2:
		return []int{int(l.old), int(l.new)}
	case side == "" && f.mode != modeDiff:
		return []int{l.number(f.todaySide())}
	case l.new == 0 || side == store.SideBefore && l.old > 0:
		return []int{int(l.old)}
	default:
		return []int{int(l.new)}
	}
}

// authorship draws a title after the cursor's line. It is that of the other entry that wrote the line, or else of the
// line's reason if that may have scrolled off the screen.
func (fr *frame) authorship(f *file, i int, back theme.Pen) {
	const minRoom = 16
	cv, l, title := &fr.canvas, &f.lines[i], ""
	if entry := f.author(l); entry != nil && l.kind != added {
		title = text.Line(entry.Title)
	} else if r := f.reasonAt(i); r != nil && fr.aside == 0 && i-f.hunks[f.hunkAt(i)].first >= fr.cursorY {
		title = r.title
	}
	if room := cv.limit - cv.column - 1; title != "" && room >= minRoom {
		cv.put(text.Truncate("   ◂ "+title, room), fr.pens.Faint.Over(back))
	}
}
