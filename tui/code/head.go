package code

import (
	"strings"

	"code-timeline/tui/code/prose"
	"code-timeline/tui/code/syntax"
	"code-timeline/tui/text"
	"code-timeline/tui/theme"
)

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
	return item{kind: itemText, rows: v.proseRows(line, width)}
}

// proseRows wraps a line, into one row at least.
func (v *Viewer) proseRows(line prose.Line, width int) (rows []textRow) {
	hang, marks := "", line.Marks
	for start := 0; start < len(line.Text) || rows == nil; {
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
		rows = append(rows, row)
		if start == 0 && text.Width(line.Hang()) < width/2 {
			hang = line.Hang()
		}
		start += next
	}
	return rows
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
