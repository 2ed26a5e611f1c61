package gitpane

import (
	"fmt"
	"slices"

	"code-timeline/advisor"
	"code-timeline/store"
	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
	"code-timeline/tui/text"
	"code-timeline/tui/theme"
)

const (
	sideBySideAt = 100
	// maxProseWidth keeps sentences readable on a wide screen.
	maxProseWidth = 100
	// minBoxRows is the least height at which a second box is worth its borders.
	minBoxRows = 4
)

type box struct{ width, height int }

// boxes is the layout: the advice above the uncommitted entries and beside the
// detail, or on a narrow screen the advice above the detail.
type boxes struct {
	wide                        bool
	whole                       box
	advice, uncommitted, detail box
}

// Layout implements pane.Pane.
func (p *Pane) Layout(width, height int) {
	b := boxes{wide: width >= sideBySideAt, whole: box{width, height}}
	b.advice = box{width, min(len(p.items.Rows())+2, max(height/2, 3), height)}
	if b.wide {
		b.advice.width = min(max(width*42/100, 44), 64)
		b.uncommitted = box{b.advice.width, height - b.advice.height}
		if b.uncommitted.height < minBoxRows || len(p.live()) == 0 {
			b.advice.height, b.uncommitted.height = height, 0
		}
		b.detail = box{width - b.advice.width, height}
	} else {
		b.detail = box{width, height - b.advice.height}
	}
	p.boxes = b
	p.items.SetHeight(b.advice.height - 2)
}

func (p *Pane) live() []*store.Summary {
	if survey := p.data.Pending.Survey; survey != nil {
		return survey.Live
	}
	return nil
}

// View implements pane.Pane.
func (p *Pane) View() []string {
	th, b := p.env.Theme, p.boxes
	if len(p.items.Rows()) == 0 {
		heading, advice := p.emptyState()
		frame := theme.Frame{Title: th.Strong.Render("Git"), Width: b.whole.width, Height: b.whole.height, Focused: true}
		return th.Frame(frame, p.env.Empty(b.whole.width-2, b.whole.height-2, heading, advice))
	}
	advice := th.Frame(theme.Frame{Title: th.Strong.Render("Advice"), Width: b.advice.width, Height: b.advice.height, Focused: !p.inDetail},
		p.items.View(func(i item, selected bool) string {
			return p.env.Row(sign(th, i.Level)+" "+th.Text.Render(text.Line(i.Title)), "", b.advice.width-2, selected, !p.inDetail)
		}))
	frame := theme.Frame{Width: b.detail.width, Height: b.detail.height, Focused: p.inDetail}
	rows := p.detail()
	rows = rows[min(p.detailTop, max(len(rows)-(b.detail.height-2), 0), len(rows)):]
	if below := len(rows) - (b.detail.height - 2); below > 0 {
		frame.Status = th.Muted.Render(fmt.Sprintf("↓ %d more · %s scrolls", below, p.env.Keys.Press(keys.NextPane)))
	}
	detail := th.Frame(frame, pane.Indent(" ", rows))
	if !b.wide {
		return append(advice, detail...)
	}
	return pane.Beside(append(advice, p.uncommitted()...), detail)
}

func sign(th *theme.Theme, level advisor.Level) string {
	if level == advisor.LevelWarning {
		return th.Warn.Render("⚠")
	}
	return th.Accent.Render("→")
}

func (p *Pane) emptyState() (heading, advice string) {
	press := p.env.Keys.Press
	switch {
	case p.data.Workspace.Repo == nil:
		return "The repository is not found", press(keys.Link) + " relinks it."
	case p.err != nil:
		return "There is no advice", p.err.Error()
	case p.data.Looks > 0 && p.data.Pending.Survey == nil:
		return "The repository cannot be read", press(keys.Messages) + " shows why, and " + press(keys.Refresh) + " tries again."
	case p.advised == nil:
		return "Looking at the repository…", ""
	}
	return "✓ Nothing to commit, stamp or push", "Advice appears here as entries are recorded. " + press(keys.CopyPR) + " copies this branch's pull request body."
}

func (p *Pane) detail() []string {
	th, width := p.env.Theme, min(max(p.boxes.detail.width-4, 1), maxProseWidth)
	i, ok := p.items.Current()
	if !ok {
		return nil
	}
	rows := pane.Paragraph(th.Strong, i.Title, width)
	if i.Detail != "" {
		rows = slices.Concat(rows, []string{""}, pane.Paragraph(th.Text, i.Detail, width))
	}
	if i.Command != "" {
		rows = slices.Concat(rows, []string{""}, pane.Indent(th.Muted.Render("$ "), pane.Paragraph(th.Accent, i.Command, width-2)))
	}
	if i.Message != "" {
		rows = slices.Concat(rows, []string{"", th.Heading.Render("Message")}, messageRows(th, i.Message, width))
	}
	return rows
}

// uncommitted lists the entries that the next commits would hold, newest last.
func (p *Pane) uncommitted() []string {
	th, b, live := p.env.Theme, p.boxes.uncommitted, p.live()
	var rows []string
	for _, entry := range live[max(len(live)-b.height, 0):] {
		if entry.Relation.Type == store.RelationJump {
			rows = append(rows, p.env.Row(th.Jump.Render("↳ jump: "+text.Line(entry.Relation.Note)), "", b.width-2, false, false))
		}
		failing := ""
		if entry.Test.Status == store.TestFailing {
			failing = th.Bad.Render("✗ fails")
		}
		rows = append(rows, p.env.Row(p.env.Mark(entry)+" "+th.Text.Render(text.Line(entry.Title)), failing, b.width-2, false, false))
	}
	title := th.Strong.Render("Uncommitted") + th.Muted.Render(fmt.Sprintf(" %d", len(live)))
	return th.Frame(theme.Frame{Title: title, Width: b.width, Height: b.height}, rows[min(max(len(rows)-(b.height-2), 0), len(rows)):])
}
