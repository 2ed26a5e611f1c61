package gitpane

import (
	"fmt"
	"slices"

	"code-timeline/advisor"
	"code-timeline/store"
	"code-timeline/tui/pane"
	"code-timeline/tui/text"
	"code-timeline/tui/theme"
)

// maxListedEntries is how many of a topic's entries are listed under it. Its detail has them all.
const maxListedEntries = 5

type rowKind uint8

const (
	headingRow rowKind = iota
	adviceRow
	topicRow
	entryRow
	moreRow
)

// row is a line of the list. The cursor rests on advice and on topics.
type row struct {
	kind   rowKind
	label  string
	advice advisor.Item
	topic  *store.Topic
	entry  *store.Summary
}

func (r row) Key() string {
	switch {
	case r.kind == topicRow:
		return topicKey(r.topic)
	case r.advice.Drift != nil:
		return string(r.advice.ID) + r.advice.Drift.Entry.ID
	}
	return string(r.advice.ID)
}

func topicKey(topic *store.Topic) string { return "topic:" + topic.ID }

// rebuild lists the advice, and under it the topics in the order of their commits.
func (p *Pane) rebuild() {
	var rows []row
	if p.advice != nil {
		for _, item := range p.advice.Items {
			rows = append(rows, row{kind: adviceRow, advice: item})
		}
	}
	for i, topic := range p.topics() {
		if i == 0 {
			rows = append(rows, row{}, row{label: "To commit, one commit per topic"})
		}
		rows = append(rows, row{kind: topicRow, topic: topic, label: fmt.Sprint(i + 1)})
		if !p.boxes.wide {
			continue
		}
		listed := topic.Entries
		if len(listed) > maxListedEntries {
			listed = listed[:maxListedEntries-1]
		}
		for _, entry := range listed {
			rows = append(rows, row{kind: entryRow, entry: entry})
		}
		if more := len(topic.Entries) - len(listed); more > 0 {
			rows = append(rows, row{kind: moreRow, label: fmt.Sprintf("and %d more", more)})
		}
	}
	p.rows.SetRows(rows)
}

func (p *Pane) draw(r row, selected bool) string {
	th, left, right := p.env.Theme, "", ""
	switch r.kind {
	case headingRow:
		left = th.Heading.Render(r.label)
	case adviceRow:
		left = sign(th, r.advice.Level) + " " + th.Text.Render(text.Line(r.advice.Title))
	case topicRow:
		left, right = th.Muted.Render(r.label)+" "+th.Jump.Render(pane.TopicSign+text.Line(r.topic.Name)), th.Muted.Render(text.Entries(len(r.topic.Entries)))
		if p.boxes.wide {
			right = ""
		} else if slices.ContainsFunc(r.topic.Entries, fails) {
			right = th.Bad.Render("✗ fails") + " " + right
		}
	case entryRow:
		left = "  " + p.env.Mark(r.entry) + " " + th.Text.Render(text.Line(r.entry.Title))
		if fails(r.entry) {
			right = th.Bad.Render("✗ fails")
		}
	case moreRow:
		left = th.Muted.Render("    " + r.label)
	}
	return p.env.Row(left, right, p.boxes.list.width-2, selected, !p.inDetail)
}

func fails(entry *store.Summary) bool { return entry.Test.Status == store.TestFailing }

func sign(th *theme.Theme, level advisor.Level) string {
	if level == advisor.LevelWarning {
		return th.Warn.Render("⚠")
	}
	return th.Accent.Render("→")
}
