package pane

import (
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/lipgloss"

	"code-timeline/tui/text"
	"code-timeline/tui/theme"
)

// TopicSign stands before a topic's name.
const TopicSign = "» "

// Row lays out one line of a list, with the cursor's mark in its first cell.
func (e *Env) Row(left, right string, width int, selected, focused bool) string {
	if right != "" {
		right = " " + right
	}
	row := text.Spread(left, right+" ", max(width-1, 0))
	if !selected {
		return " " + row
	}
	mark := e.Theme.Muted
	if focused {
		mark = e.Theme.Accent
	}
	return e.Theme.Select(mark.Render("▌")+row, focused)
}

// Empty centres a heading and what to do next in an empty pane.
func (e *Env) Empty(width, height int, heading, advice string) []string {
	inner := max(min(width-2, 60), 1)
	rows := append(Paragraph(e.Theme.Strong, heading, inner), "")
	rows = append(rows, Paragraph(e.Theme.Muted, advice, inner)...)
	for i, row := range rows {
		rows[i] = strings.Repeat(" ", max(width-text.Width(row), 0)/2) + row
	}
	return append(make([]string, max(height-len(rows), 0)/3), rows...)
}

// Paragraph makes untrusted text inert, wraps it and styles it.
func Paragraph(style lipgloss.Style, s string, width int) []string {
	rows := text.Wrap(text.Block(s), max(width, 1))
	for i, row := range rows {
		rows[i] = style.Render(row)
	}
	return rows
}

// Indent puts first before the first row, and as much space before the others.
func Indent(first string, rows []string) []string {
	pad := strings.Repeat(" ", text.Width(first))
	for i := range rows {
		rows[i], first = first+rows[i], pad
	}
	return rows
}

// Flow joins styled parts with a separator, starting a new row where the next does not fit.
func Flow(parts []string, separator string, width int) []string {
	var rows []string
	for _, part := range parts {
		if last := len(rows) - 1; last >= 0 && text.Width(rows[last]+separator+part) <= width {
			rows[last] += separator + part
		} else {
			rows = append(rows, text.Truncate(part, width))
		}
	}
	return rows
}

// Beside joins two columns of the same height.
func Beside(left, right []string) []string {
	for i := range min(len(left), len(right)) {
		left[i] += right[i]
	}
	return left
}

// Age says how long ago something happened, in at most four cells.
func Age(now, then time.Time) string {
	const day = 24 * time.Hour
	switch d := now.Sub(then); {
	case d < time.Minute:
		return "now"
	case d < time.Hour:
		return fmt.Sprintf("%dm", d/time.Minute)
	case d < day:
		return fmt.Sprintf("%dh", d/time.Hour)
	case d < 60*day:
		return fmt.Sprintf("%dd", d/day)
	case d < 730*day:
		return fmt.Sprintf("%dmo", d/(30*day))
	default:
		return fmt.Sprintf("%dy", d/(365*day))
	}
}

// Ago is Age as a phrase.
func Ago(now, then time.Time) string {
	if age := Age(now, then); age != "now" {
		return age + " ago"
	}
	return "just now"
}

// Rows draws the notice, starting with the sign for its level.
func (n Notice) Rows(th *theme.Theme, width int) []string {
	sign, style := "", th.Text
	switch n.Level {
	case Success:
		sign, style = "✓ ", th.Good
	case Warning:
		sign, style = "⚠ ", th.Warn
	case Failure:
		sign, style = "✗ ", th.Bad
	}
	return Indent(style.Render(sign), Paragraph(style, n.Text, width-text.Width(sign)))
}
