package code

import (
	"slices"
	"strings"

	"code-timeline/tui/text"
	"code-timeline/tui/theme"
)

// mark draws a run of bytes with a pen, over whatever lies under it.
type mark struct {
	start, end int
	pen        theme.Pen
}

// textRow is one row of clean text with its marks.
type textRow struct {
	text  string
	marks []mark
	// styled says that the text is the caller's, with colour codes of its own.
	styled bool
}

func (r textRow) plus(s string, pen theme.Pen) textRow {
	return r.join(textRow{text: s, marks: []mark{{0, len(s), pen}}})
}

func (r textRow) join(next textRow) textRow {
	r.marks = slices.Clip(r.marks)
	for _, m := range next.marks {
		r.marks = append(r.marks, mark{m.start + len(r.text), min(m.end, len(next.text)) + len(r.text), m.pen})
	}
	r.text += next.text
	return r
}

func (r textRow) truncated(width int) textRow {
	r.text = text.Truncate(r.text, width)
	return r
}

// canvas builds one row. Everything goes through it, and it drops what would
// pass its limit, so no layout can make a row too wide.
type canvas struct {
	out           []byte
	column, limit int
	pen           theme.Pen
	plain         bool
	pens          []theme.Pen // of each byte of the text being marked
}

func (c *canvas) begin(limit int, plain bool) {
	c.out, c.column, c.limit, c.pen, c.plain = c.out[:0], 0, limit, theme.Pen{}, plain
}

// end pads the row and returns it.
func (c *canvas) end() string {
	c.fill(c.limit, theme.Pen{})
	c.use(theme.Pen{})
	return string(c.out)
}

func (c *canvas) use(pen theme.Pen) {
	if pen != c.pen && !c.plain {
		c.out, c.pen = pen.Append(c.out), pen
	}
}

// fill pads with spaces up to a column.
func (c *canvas) fill(column int, pen theme.Pen) {
	if n := min(column, c.limit) - c.column; n > 0 {
		c.use(pen)
		c.out, c.column = append(c.out, text.Spaces(n)...), c.column+n
	}
}

func (c *canvas) put(s string, pen theme.Pen) {
	for s != "" {
		size, ok := c.putCharacter(s, pen)
		if !ok {
			return
		}
		s = s[size:]
	}
}

func (c *canvas) putCharacter(s string, pen theme.Pen) (size int, ok bool) {
	size, cells := text.Next(s)
	if c.column+cells > c.limit {
		c.fill(c.limit, pen)
		return size, false
	}
	c.use(pen)
	c.out, c.column = append(c.out, s[:size]...), c.column+cells
	return size, true
}

// putStyled fills the rest of the row with text that has its own colour codes.
func (c *canvas) putStyled(s string) {
	c.use(theme.Pen{})
	s, _, _ = strings.Cut(s, "\n")
	c.out, c.column = append(c.out, text.Fit(s, c.limit-c.column)...), c.limit
}

// putMarked draws part of s with base, and each layer of marks over the one before.
func (c *canvas) putMarked(s string, part extent, base theme.Pen, layers ...[]mark) {
	c.pens = c.pens[:0]
	for range part.end - part.start {
		c.pens = append(c.pens, base)
	}
	for _, layer := range layers {
		for _, m := range layer {
			for i := max(m.start, part.start); i < min(m.end, part.end); i++ {
				c.pens[i-part.start] = m.pen.Over(c.pens[i-part.start])
			}
		}
	}
	for i := part.start; i < part.end; {
		size, ok := c.putCharacter(s[i:part.end], c.pens[i-part.start])
		if !ok {
			return
		}
		i += size
	}
}
