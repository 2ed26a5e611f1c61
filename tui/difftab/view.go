package difftab

import (
	"fmt"
	"slices"
	"strings"

	"code-timeline/advisor/netdiff"
	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
	"code-timeline/tui/text"
	"code-timeline/tui/theme"
)

const (
	// sideBySideAt is the width from which the list stands beside the code. Below it only one of them is shown.
	sideBySideAt = 100
	// progressCells is the length of the bar that shows how much is read.
	progressCells = 10
)

// Layout implements pane.Pane.
func (p *Pane) Layout(width, height int) {
	l := &p.list
	p.width, p.height, l.width = width, height, 0
	switch {
	case len(p.listing.files) == 0 && p.listing.asOf != dataVersion{}:
	case width < sideBySideAt && l.focused:
		l.width = width
	case width >= sideBySideAt && (l.focused || !l.hidden):
		l.width = min(width*3/10, 32+width/25)
	}
	l.SetSize(l.width, height)
	p.viewer.SetTheme(p.env.Theme)
	p.viewer.SetFocus(!l.focused)
	if l.width < width {
		p.viewer.SetSize(max(width-l.width-2, 1), max(height-2, 1))
	}
}

// View implements pane.Pane.
func (p *Pane) View() []string {
	th, l := p.env.Theme, &p.list
	t := p.totals()
	if l.width == p.width {
		return l.ViewWithStatus(t.progress(th, true), true)
	}
	frame := theme.Frame{Width: p.width - l.width, Height: p.height, Focused: !l.focused}
	frame.Title = p.title(t, frame.Width-6)
	var rows []string
	if len(p.listing.files) == 0 {
		heading, advice := p.emptyState()
		rows = p.env.Empty(frame.Width-2, p.height-2, heading, advice)
	} else {
		frame.Status, rows = p.status(t), p.viewer.Rows()
	}
	if l.width == 0 {
		return th.Frame(frame, rows)
	}
	return pane.Beside(l.ViewWithStatus(t.progress(th, true), l.focused), th.Frame(frame, rows))
}

// totals sums up the files.
type totals struct {
	files, read int
	size        netdiff.Size
	// readLines is how many of the changed lines are in files that are read.
	readLines int
	// shrinks says that a file leaves the list once it is read.
	shrinks bool
}

func (p *Pane) totals() totals {
	t := totals{files: len(p.listing.files), shrinks: p.listing.scope.Unread}
	for _, f := range p.listing.files {
		t.size.Added, t.size.Removed = t.size.Added+f.size.Added, t.size.Removed+f.size.Removed
		if f.read() {
			t.read, t.readLines = t.read+1, t.readLines+f.size.Added+f.size.Removed
		}
	}
	return t
}

// progress says how many files are read. Its bar is weighted by their changed lines, and is full only when all files
// are read.
func (t totals) progress(th *theme.Theme, withBar bool) string {
	if t.files == 0 {
		return ""
	}
	if t.shrinks {
		return th.Muted.Render(text.Count(t.files-t.read, "file") + " left")
	}
	label := th.Muted.Render(fmt.Sprintf("%d/%d read", t.read, t.files))
	if t.read == t.files {
		label = th.Good.Render(fmt.Sprintf("✓ %d/%d read", t.read, t.files))
	}
	if !withBar {
		return label
	}
	filled := progressCells * (t.readLines + t.read) / (t.size.Added + t.size.Removed + t.files)
	filled = max(filled, min(t.read, 1))
	return th.Good.Render(strings.Repeat("█", filled)) + th.Border.Render(strings.Repeat("░", progressCells-filled)) + " " + label
}

// title names the scope and gives its size. The name is cut first.
func (p *Pane) title(t totals, width int) string {
	th, l := p.env.Theme, p.listing
	dot, lead, tail := th.Faint.Render(" · "), "", ""
	if s := &p.steps; s.at > 0 {
		lead = th.Accent.Render(fmt.Sprintf("Step %d/%d", s.at, len(s.all))) + dot
	}
	if l.scope.Unread {
		lead += th.Warn.Render("Unread") + dot
	}
	if l.diff == nil {
		return lead + th.Strong.Render("Diff")
	}
	if l.scope.Kind == netdiff.Topic {
		lead += th.Muted.Render("Topic") + dot
	}
	if t.files > 0 {
		tail = dot + th.Muted.Render(text.Count(t.files, "file"))
	}
	if size := drawSize(th, t.size); size != "" && l.measured > 0 {
		tail += " " + size
	}
	return lead + th.Strong.Render(text.Truncate(text.Line(l.diff.Title), max(width-text.Width(lead+tail), width/3))) + tail
}

func (p *Pane) status(t totals) string {
	th := p.env.Theme
	parts := []string{p.foldStatus(), p.viewer.Status()}
	if s := p.listing.files[p.viewer.File()].shown; s != nil && !s.explained && p.loads.cancel != nil {
		parts = slices.Insert(parts, 0, "finding the reasons…")
	}
	parts = slices.DeleteFunc(parts, func(s string) bool { return s == "" })
	for i := range parts {
		parts[i] = th.Muted.Render(parts[i])
	}
	if p.list.width == 0 {
		parts = slices.Insert(parts, 0, t.progress(th, false))
	}
	return strings.Join(parts, th.Muted.Render(" · "))
}

func (p *Pane) foldStatus() string {
	switch f := &p.folds; {
	case !p.env.FoldMoves:
		return ""
	case f.cancel != nil:
		return "finding moved code…"
	case f.total.Spacing+f.total.Moved == 0:
		return "nothing to fold"
	default:
		return text.Count(f.total.Spacing+f.total.Moved, "line") + " folded"
	}
}

func (p *Pane) emptyState() (heading, advice string) {
	press, l := p.env.Keys.Press, p.listing
	other := press(keys.NetDiff) + " chooses another diff: a commit, a range, a topic or the uncommitted work."
	switch {
	case l.err != nil:
		return "This diff cannot be shown", l.err.Error() + "\n\n" + other
	case l.diff == nil:
		return "Reading the diff…", ""
	case l.scope.Unread:
		return "✓ Nothing is unread", "Whatever changes from now on appears here. " + press(keys.Filter) + " shows what you have read."
	case l.isEmptyTopic():
		return "Nothing is left of this topic", "Its entries undo each other. " + press(keys.Mark) + " reviews them."
	default:
		return "Nothing has changed here", other
	}
}
