package code

import (
	"fmt"
	"strings"

	"code-timeline/store"
	"code-timeline/tui/text"
	"code-timeline/tui/theme"
)

const (
	// minCard is the width that notes and threads get by giving up their indentation.
	minCard = 30
	// maxQuote is how many lines a thread quotes when it is drawn away from them.
	maxQuote = 3
)

// noteItem lays out an explanation between two columns.
func (v *Viewer) noteItem(n *note, line, left, right int) item {
	left = max(min(left, right-minCard), 0)
	it := item{kind: itemNote, line: line, note: n, left: left, right: right}
	lead := "└ "
	for _, s := range text.Wrap(n.text, min(right-left-3, readingWidth)) {
		it.rows = append(it.rows, textRow{}.plus(lead+s, v.theme.Pens.Jump))
		lead = "  "
	}
	return it
}

// threadItems lays out threads as boxes, with an item for each message.
func (v *Viewer) threadItems(threads []*thread, line, left int) []item {
	left = max(min(left, v.width-2-minCard), 0)
	width := min(v.width-2-left, readingWidth)
	var items []item
	for _, t := range threads {
		card := card{viewer: v, pens: &v.theme.Pens, thread: t, width: width}
		for m := range t.Thread.Messages {
			it := item{kind: itemMessage, line: line, thread: t, message: m, left: left, right: left + width}
			if !t.shownWhole() {
				it.rows = []textRow{card.summary(v.options.ToggleKey)}
				items = append(items, it)
				break
			}
			it.rows = card.message(m)
			items = append(items, it)
		}
	}
	return items
}

// card draws one thread.
type card struct {
	viewer *Viewer
	pens   *theme.Pens
	thread *thread
	width  int
}

// state returns the word for the thread's state, and the pen of its box.
func (c card) state() (string, theme.Pen) {
	messages := c.thread.Thread.Messages
	switch {
	case c.thread.Thread.Resolved:
		return "resolved", c.pens.Faint
	case messages[len(messages)-1].Role == store.RoleAgent:
		return "answered", c.pens.Accent
	case c.thread.Delivered:
		return "delivered", c.pens.Proposal
	default:
		return "waiting", c.pens.Warn
	}
}

// summary is the one row of a resolved thread.
func (c card) summary(toggleKey string) textRow {
	messages := c.thread.Thread.Messages
	more := ""
	if toggleKey != "" {
		more = separator + toggleKey + " opens"
	}
	row := textRow{}.plus("✓ resolved", c.pens.Good).plus(separator, c.pens.Faint)
	said := text.Truncate(text.Line(messages[0].Text), c.width-text.Width(row.text+more))
	return row.plus(said, c.pens.Muted).plus(more, c.pens.Faint)
}

func (c card) message(index int) []textRow {
	t := c.thread
	m := t.Thread.Messages[index]
	state, border := c.state()
	title := textRow{}.plus(speaker(m), theme.Pen{Attr: theme.Bold})
	var rows []textRow
	if index == 0 {
		rows = append(rows, c.rule("╭", title.plus(separator+state, border).plus(t.where(), c.pens.Muted), "╮"))
		for _, quoted := range t.quote() {
			rows = append(rows, c.body(textRow{}.plus("> "+quoted, c.pens.Faint)))
		}
	} else {
		rows = append(rows, c.rule("├", title, "┤"))
	}
	for _, line := range t.messageLines[index] {
		for _, row := range c.viewer.proseRows(line, c.width-4) {
			rows = append(rows, c.body(row))
		}
	}
	if e := t.fixes[m.ID]; e != nil {
		rows = append(rows, c.fix(e)...)
	}
	if index == len(t.Thread.Messages)-1 {
		if t.undeliverable != "" {
			for _, part := range text.Wrap(text.Line(t.undeliverable), c.width-4) {
				rows = append(rows, c.body(textRow{}.plus(part, c.pens.Faint)))
			}
		}
		rows = append(rows, textRow{}.plus("╰"+strings.Repeat("─", max(c.width-2, 0))+"╯", border))
	}
	return rows
}

func (c card) rule(left string, title textRow, right string) textRow {
	_, border := c.state()
	title = title.truncated(c.width - 5)
	fill := strings.Repeat("─", max(c.width-5-text.Width(title.text), 0))
	return textRow{}.plus(left+"─ ", border).join(title).plus(" "+fill+right, border)
}

func (c card) body(row textRow) textRow {
	_, border := c.state()
	row = row.truncated(c.width - 4)
	return textRow{}.plus("│ ", border).join(row).plus(text.Spaces(c.width-3-text.Width(row.text))+"│", border)
}

func speaker(m store.Message) string {
	name, _, _ := strings.Cut(text.Line(m.Author), " <")
	switch {
	case m.Role == store.RoleAgent:
		return "Agent"
	case name == "":
		return "Reviewer"
	default:
		return text.Truncate(name, 24)
	}
}

func (t *thread) where() string {
	anchor := t.Thread.Anchor
	start, end, where := t.start, t.end, separator
	if start == 0 {
		start, end = anchor.LineStart, anchor.LineEnd
		if t.Now.LineStart > 0 {
			start, end = t.Now.LineStart, t.Now.LineEnd
		}
	}
	if t.fileMissing {
		where += text.Line(anchor.Path) + " "
	}
	if anchor.Side == store.SideBefore {
		where += "old "
	}
	switch {
	case anchor.Path == "":
		return separator + "on the entry"
	case start == 0:
		where += "on the file"
	case end > start:
		where += fmt.Sprintf("lines %d–%d", start, end)
	default:
		where += fmt.Sprintf("line %d", start)
	}
	if t.Outdated {
		where += separator + "since changed"
	}
	return where
}

// quote returns the commented lines if they are not just above the thread.
func (t *thread) quote() []string {
	if t.start > 0 {
		return nil
	}
	var lines []string
	for i, quoted := range t.quoted {
		if i == maxQuote {
			return append(lines, "…")
		}
		lines = append(lines, text.Code(quoted))
	}
	return lines
}
