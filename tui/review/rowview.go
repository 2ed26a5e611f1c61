package review

import (
	"fmt"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/lipgloss"

	"code-timeline/store"
	"code-timeline/tui/act"
	"code-timeline/tui/pane"
	"code-timeline/tui/text"
	"code-timeline/tui/theme"
)

func (l *entryList) draw(r row, selected, focused bool) string {
	th, width := l.env.Theme, l.width-2
	switch r.kind {
	case headingRow:
		return " " + th.Heading.Render(r.label)
	case topicRow:
		return l.env.Row(th.Jump.Render(pane.TopicSign+clip(act.TopicName(l.filter.topics, r.first), width)), "", width, false, false)
	case placeRow:
		return l.env.Row(th.Muted.Render("  "+r.label), "", width, false, false)
	case rejectionRow:
		return l.env.Row(th.Muted.Render("  └ "+clip(r.label, width)), "", width, false, false)
	case dayRow:
		return " " + th.Heading.Render(dayLabel(l.env.Now(), r.first.Date))
	case commitRow:
		return l.env.Row(l.commitLabel(r.label, width), "", width, false, false)
	case unreadRow:
		news := l.unread.news
		size := th.Muted.Render(text.Count(news.Files, "file")) + " " + sizeLabel(th, news.Added, news.Removed)
		return l.env.Row(th.Accent.Render("→ ")+th.Strong.Render(unreadTitle), size, width, selected, focused)
	}
	s := r.subject
	title, style, badges := s.Label(), th.Text, l.badges(s, width)
	// Columns are dropped, one by one, before the title is cut to less than titleRoom.
	var right string
	for _, room := range [...]int{width, min(width, sizedRow), min(width, roomyRow)} {
		right = strings.TrimPrefix(badges+l.columns(s, room), " ")
		if width-text.Width(right)-rowMargins >= min(text.Width(title), titleRoom) {
			break
		}
	}
	if labelIsPath(s) {
		title = text.TruncateLeft(title, max(width-text.Width(right)-rowMargins, 1))
	}
	switch e, isEntry := s.(act.Entry); {
	case selected:
		style = th.Strong
	case isEntry && !e.IsChange() && l.tab == Pending:
		style = th.Proposal
	}
	mark := sign(l.env, s)
	if l.tab == Rejected {
		mark = th.Bad.Render("⊘") // An entry that was reverted after its commit has another sign in History.
	}
	line := l.env.Row(mark+" "+style.Render(title), right, width, selected, focused)
	if l.selection.chosen[r.key] && !selected {
		return th.Select(th.Accent.Render("┃")+strings.TrimPrefix(line, " "), focused)
	}
	return line
}

// labelIsPath reports whether a subject is named by a path, whose end matters more than its start.
func labelIsPath(s act.Subject) bool {
	switch s := s.(type) {
	case act.Entry:
		return false
	case act.Unexplained:
		return s.Commit == nil
	}
	return true
}

// clip makes the start of a long text one inert line, without working through the rest.
func clip(s string, width int) string {
	const bytesPerCell = 8
	if limit := max(width, 0) * bytesPerCell; len(s) > limit {
		for limit > 0 && !utf8.RuneStart(s[limit]) {
			limit--
		}
		s = s[:limit]
	}
	return text.Line(s)
}

func sign(env *pane.Env, s act.Subject) string {
	switch s := s.(type) {
	case act.Entry:
		return env.Mark(s.Summary)
	case act.Unexplained:
		return env.Theme.Warn.Render("?")
	}
	return env.Theme.Accent.Render("✎")
}

// These are the widths from which a row also shows its age, its size and its files.
const roomyRow, sizedRow, wideRow = 44, 54, 66

const (
	titleRoom = 32
	// rowMargins is what the cursor, the sign and the spaces around them take of a row.
	rowMargins = 5
)

// columns draws what a wide row has room for. The size and the age line up from row to row.
func (l *entryList) columns(s act.Subject, width int) string {
	const filesWidth, sizeWidth = 16, 8
	th := l.env.Theme
	var files, size, age string
	switch s := s.(type) {
	case act.Entry:
		added, removed := 0, 0
		for _, f := range s.Files {
			added, removed = added+f.Added, removed+f.Removed
		}
		files, size, age = filesLabel(s.Paths(), filesWidth), sizeLabel(th, added, removed), pane.Age(l.env.Now(), s.Date)
	case act.Unexplained:
		if s.Commit != nil {
			files = filesLabel(s.Commit.Files, filesWidth)
		} else {
			size = sizeLabel(th, s.Added, s.Removed)
		}
	}
	var columns string
	if width >= wideRow && files != "" {
		columns += " " + th.Muted.Render(files)
	}
	if width >= sizedRow {
		columns += " " + text.Spaces(max(sizeWidth-text.Width(size), 0)) + size
	}
	if width >= sizedRow || width >= roomyRow && age != "" {
		columns += " " + th.Muted.Render(fmt.Sprintf("%3s", age))
	}
	return columns
}

// filesLabel returns the name of a single file, or a count such as "3 files".
func filesLabel(paths []string, width int) string {
	switch len(paths) {
	case 0:
		return ""
	case 1:
		return text.TruncateLeft(text.Line(path.Base(paths[0])), width)
	}
	return text.Count(len(paths), "file")
}

func sizeLabel(th *theme.Theme, added, removed int) string {
	var parts []string
	if added > 0 {
		parts = append(parts, th.Added.Render(fmt.Sprintf("+%d", added)))
	}
	if removed > 0 {
		parts = append(parts, th.Removed.Render(fmt.Sprintf("−%d", removed)))
	}
	return strings.Join(parts, " ")
}

func (l *entryList) badges(s act.Subject, width int) string {
	th := l.env.Theme
	var parts []string
	add := func(show bool, style lipgloss.Style, label string) {
		if show {
			parts = append(parts, style.Render(label))
		}
	}
	actor := actorBadge(s, width)
	switch s := s.(type) {
	case act.Unexplained:
		if s.Commit != nil {
			add(actor != "", th.Muted, actor)
			add(true, th.Muted, s.Commit.ID[:7])
			break
		}
		add(s.Entry != nil, th.Warn, "≠ drift")
		add(s.Staged, th.Muted, "staged")
		add(s.Kind != store.FileModified, th.Muted, string(s.Kind))
		add(actor != "", th.Muted, actor)
	case act.Thread:
		add(s.Thread.Answered(), th.Accent, "↩ reply")
		add(s.Outdated, th.Muted, "since changed")
	case act.Entry:
		add(s.Reverted() || l.data.Reverts[s.ID] != nil, th.Bad, "reverted")
		add(s.AnsweredThreads > 0, th.Accent, "↩ reply")
		add(s.AnsweredThreads == 0 && s.OpenThreads > 0, th.Muted, fmt.Sprintf("✎%d", s.OpenThreads))
		add(driftOf(l.data, s.ID) != nil, th.Warn, "≠ drift")
		add(s.Test.Status == store.TestFailing, th.Bad, "✗ fails")
		add(fromElsewhere(s.Origin, s.Author), th.Muted, "@"+text.Truncate(firstName(s.Author), 10))
		add(actor != "" && !fromElsewhere(s.Origin, s.Author), th.Muted, actor)
	}
	return strings.Join(parts, " ")
}

// fromElsewhere reports whether an entry was recorded on another machine, and names who did.
func fromElsewhere(origin store.Origin, author string) bool {
	return origin.Worktree == "" && author != ""
}

func firstName(author string) string {
	name, _, _ := strings.Cut(text.Line(author), " ")
	return name
}
