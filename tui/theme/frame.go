package theme

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"code-timeline/tui/text"
)

// Select marks a styled, padded row as a list's selected one.
func (t *Theme) Select(row string, focused bool) string {
	pen := t.Pens.Cursor
	switch {
	case t.Depth == Plain:
		return row
	case t.Depth < Colors256 && focused:
		// Reversing coloured text would make a patchwork of backgrounds.
		row, pen = ansi.Strip(row), t.Pens.Selection
	case t.Depth < Colors256:
		pen = Pen{Attr: Bold}
	case focused:
		pen = t.Pens.Selection
	}
	const reset = "\x1b[0m"
	on := string(pen.Append(nil))
	row = strings.ReplaceAll(row, ansi.ResetStyle, reset)
	return on + strings.ReplaceAll(row, reset, on) + reset
}

// Frame describes a box around a pane or a dialog.
type Frame struct {
	// Title and Status are styled text for the top and the bottom border.
	Title, Status string
	// Width and Height include the border.
	Width, Height int
	Focused       bool
}

// Frame draws rows inside a box of exactly f's size, cutting or padding them to fit.
func (t *Theme) Frame(f Frame, rows []string) []string {
	out := make([]string, max(f.Height, 0))
	if f.Width < 2 || f.Height < 2 {
		for i := range out {
			out[i] = text.Spaces(f.Width)
		}
		return out
	}
	border := t.Border
	if f.Focused {
		border = t.FocusBorder
	}
	inner := f.Width - 2
	side := border.Render("│")
	for i := range f.Height - 2 {
		row := ""
		if i < len(rows) {
			row = rows[i]
		}
		out[i+1] = side + text.Fit(row, inner) + side
	}
	title, lead, rest := inset(f.Title, inner)
	out[0] = border.Render("╭"+lead) + title + border.Render(rest+"╮")
	status, lead, rest := inset(f.Status, inner)
	out[f.Height-1] = border.Render("╰"+rest) + status + border.Render(lead+"╯")
	return out
}

// inset fits a label into a border, and returns it with the short and the long rule beside it.
func inset(label string, width int) (fitted, short, long string) {
	if label = text.Truncate(label, width-4); label == "" {
		return "", "", strings.Repeat("─", width)
	}
	return " " + label + " ", "─", strings.Repeat("─", max(width-3-text.Width(label), 0))
}
