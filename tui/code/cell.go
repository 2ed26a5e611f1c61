package code

import (
	"strings"

	"code-timeline/tui/text"
)

// cell is a line of code, cut into rows.
type cell struct {
	line  int
	text  string // the line's own, and then any note from invisibleChanges
	marks []mark
	rows  []extent
	// lead is the number of cells left empty where sideways scrolling cut a wide character in half.
	lead int
}

func (v *Viewer) cell(f *file, i, width int) cell {
	if i == none {
		return cell{line: none}
	}
	l := &f.lines[i]
	c := cell{line: i, text: l.text}
	if counterpart := f.counterpart(i); counterpart != nil {
		var changed []extent
		if l.kind == removed {
			changed, _ = changedWords(l.text, counterpart.text)
		} else {
			_, changed = changedWords(counterpart.text, l.text)
		}
		for _, e := range changed {
			c.marks = append(c.marks, mark{e.start, e.end, v.changePens(f, l).Word})
		}
	}
	if fact := f.invisibleChanges(i); fact != "" {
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
