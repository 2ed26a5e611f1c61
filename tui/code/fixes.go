package code

import (
	"fmt"

	"code-timeline/capture/diff"
	"code-timeline/store"
	"code-timeline/tui/text"
	"code-timeline/tui/theme"
)

// A thread shows at most maxFixLines lines of the entry that answers it, and wraps each into about maxFixRows rows at
// most.
const (
	maxFixLines = 40
	maxFixRows  = 4
)

// fixLine is a line of a fix: a heading, or code with its sign.
type fixLine struct {
	sign, text string
	pen        theme.Pen
}

// fix draws the entry that answers a thread, with its diff.
func (c card) fix(e *store.Entry) []textRow {
	lines := []fixLine{{text: text.Line(e.Title), pen: theme.Pen{Attr: theme.Bold}}}
	for i := range e.Files {
		lines = append(lines, c.fixLines(&e.Files[i])...)
	}
	if hidden := len(lines) - maxFixLines; hidden > 1 {
		lines = append(lines[:maxFixLines], fixLine{text: "… " + text.Count(hidden, "more line") + " in that entry", pen: c.pens.Muted})
	}
	var rows []textRow
	for _, line := range lines {
		lead, width := line.sign, max(c.width-4-len(line.sign), 1)
		for _, part := range text.Wrap(text.Truncate(text.Code(line.text), maxFixRows*width), width) {
			rows, lead = append(rows, c.body(textRow{}.plus(lead+part, line.pen))), text.Spaces(len(lead))
		}
	}
	return rows
}

func (c card) fixLines(f *store.File) (lines []fixLine) {
	add := func(sign string, pen theme.Pen, texts ...string) {
		for _, s := range texts {
			lines = append(lines, fixLine{sign, s, pen})
		}
	}
	hunks := diff.FileHunks(f)
	if len(hunks) == 0 {
		add("", c.pens.Muted, fmt.Sprintf("%s (%s)", f.Path, f.Kind))
	}
	for _, h := range hunks {
		before, after, edits := diff.Split(h)
		at := 0
		for i, edit := range edits {
			if i == 0 {
				add("", c.pens.Muted, fmt.Sprintf("%s:%d", f.Path, max(h.NewStart+edit.NewStart, 1)))
			}
			add("  ", c.pens.Faint, after[at:edit.NewStart]...)
			add("- ", c.pens.Removed.Sign, before[edit.OldStart:edit.OldEnd]...)
			add("+ ", c.pens.Added.Sign, after[edit.NewStart:edit.NewEnd]...)
			at = edit.NewEnd
		}
		add("  ", c.pens.Faint, after[at:]...)
	}
	return lines
}
