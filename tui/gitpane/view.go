package gitpane

import (
	"fmt"
	"maps"
	"slices"

	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
	"code-timeline/tui/text"
	"code-timeline/tui/theme"
)

const (
	sideBySideAt = 100
	// maxProseWidth keeps sentences readable on a wide screen.
	maxProseWidth = 100
)

type box struct{ width, height int }

// boxes is the layout: the list beside the detail, or on a narrow screen above it.
type boxes struct {
	wide                bool
	whole, list, detail box
}

// Layout implements pane.Pane.
func (p *Pane) Layout(width, height int) {
	b := &p.boxes
	if wide := width >= sideBySideAt; wide != b.wide {
		b.wide = wide
		p.rebuild()
	}
	if b.whole = (box{width, height}); b.wide {
		b.list = box{min(max(width*42/100, 44), 64), height}
		b.detail = box{width - b.list.width, height}
	} else {
		b.list = box{width, min(len(p.rows.Rows())+2, max(height*3/5, 3), height)}
		b.detail = box{width, height - b.list.height}
	}
	p.rows.SetHeight(b.list.height - 2)
}

// View implements pane.Pane.
func (p *Pane) View() []string {
	th, b := p.env.Theme, p.boxes
	if len(p.rows.Rows()) == 0 {
		heading, advice := p.emptyState()
		frame := theme.Frame{Title: th.Strong.Render("Git"), Width: b.whole.width, Height: b.whole.height, Focused: true}
		return th.Frame(frame, p.env.Empty(b.whole.width-2, b.whole.height-2, heading, advice))
	}
	list := th.Frame(theme.Frame{Title: th.Strong.Render("Advice"), Width: b.list.width, Height: b.list.height, Focused: !p.inDetail}, p.rows.View(p.draw))
	frame := theme.Frame{Width: b.detail.width, Height: b.detail.height, Focused: p.inDetail}
	rows := p.detail()
	rows = rows[min(p.detailTop, max(len(rows)-(b.detail.height-2), 0), len(rows)):]
	if below := len(rows) - (b.detail.height - 2); below > 0 {
		frame.Status = th.Muted.Render(fmt.Sprintf("↓ %d more · %s scrolls", below, p.env.Keys.Press(keys.NextPane)))
	}
	detail := th.Frame(frame, pane.Indent(" ", rows))
	if !b.wide {
		return append(list, detail...)
	}
	return pane.Beside(list, detail)
}

func (p *Pane) emptyState() (heading, advice string) {
	press := p.env.Keys.Press
	switch {
	case p.data.Workspace.Repo == nil:
		return "The repository is not found", press(keys.Link) + " relinks it."
	case p.err != nil:
		return "There is no advice", p.err.Error()
	case p.data.Surveys > 0 && p.data.Pending.Survey == nil:
		return "The repository cannot be read", press(keys.Messages) + " shows why, and " + press(keys.Refresh) + " tries again."
	case p.advised == nil:
		return "Looking at the repository…", ""
	}
	return "✓ Nothing to commit, stamp or push", "Advice appears here as entries are recorded. " + press(keys.CopyPR) + " copies this branch's pull request body."
}

func (p *Pane) detail() []string {
	th, width := p.env.Theme, min(max(p.boxes.detail.width-4, 1), maxProseWidth)
	current, ok := p.rows.Current()
	switch {
	case !ok:
		return nil
	case current.kind == topicRow:
		return p.topicDetail(current, width)
	}
	i := current.advice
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

// topicDetail lists what a topic's commit would hold.
func (p *Pane) topicDetail(r row, width int) []string {
	th, press := p.env.Theme, p.env.Keys.Press
	about := fmt.Sprintf("Commit %s of %d. %s shows its message and its diff before anything is committed.", r.label, len(p.advice.Topics), press(keys.Commit))
	if !r.topic.Named {
		about += " It has no name yet, so its first entry's title is used. " + press(keys.RenameTopic) + " names it."
	}
	rows := slices.Concat(pane.Paragraph(th.Strong, r.topic.Name, width), pane.Paragraph(th.Muted, about, width), []string{"", th.Heading.Render("Entries")})
	paths := map[string]bool{}
	for _, entry := range r.topic.Entries {
		rows = append(rows, text.Truncate(p.env.Mark(entry)+" "+th.Text.Render(text.Line(entry.Title)), width))
		for _, file := range entry.Files {
			paths[file.Path] = true
		}
	}
	rows = append(rows, "", th.Heading.Render("Files"))
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		rows = append(rows, th.Text.Render(text.TruncateLeft(text.Line(path), width)))
	}
	return rows
}
