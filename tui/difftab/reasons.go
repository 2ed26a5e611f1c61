package difftab

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"code-timeline/advisor/netdiff"
	"code-timeline/capture"
	"code-timeline/capture/diff"
	"code-timeline/store"
	"code-timeline/tui/act"
	"code-timeline/tui/code"
	"code-timeline/tui/dialog"
	"code-timeline/tui/pane"
	"code-timeline/tui/theme"
)

// reasonFormatter converts a net diff's reasons into those that the viewer draws. It may be used in the background.
type reasonFormatter struct {
	now    time.Time
	person string
}

// reasons lists a file's reasons with their lines: entries and commits from the oldest, and then what has neither.
func (w reasonFormatter) reasons(c *netdiff.Content, found *netdiff.Reasons) []code.Reason {
	if found == nil {
		return nil
	}
	type dated struct {
		code.Reason
		date time.Time
	}
	var all []*dated
	byID := map[string]*dated{}
	reasonOf := func(r netdiff.Reason) *dated {
		id, date := "", w.now.AddDate(1, 0, 0)
		switch {
		case r.Entry != nil:
			id, date = r.Entry.ID, r.Entry.Date
		case r.Commit != nil:
			id, date = r.Commit.ID, r.Commit.Date
		case r.TakenBack:
			id = "taken back"
		}
		if byID[id] == nil {
			byID[id] = &dated{w.reason(r), date}
			all = append(all, byID[id])
		}
		return byID[id]
	}
	for _, h := range c.Delta.Hunks {
		_, _, edits := diff.Split(h)
		for _, e := range edits {
			for line := max(h.OldStart, 1) + e.OldStart; line < max(h.OldStart, 1)+e.OldEnd; line++ {
				r := reasonOf(found.Line(store.SideBefore, line))
				r.Removed = extend(r.Removed, line)
			}
			for line := max(h.NewStart, 1) + e.NewStart; line < max(h.NewStart, 1)+e.NewEnd; line++ {
				r := reasonOf(found.Line(store.SideAfter, line))
				r.Added = extend(r.Added, line)
			}
		}
	}
	// A new name, a new mode or binary content has reasons too. They have no lines, and stand under the heading.
	for _, e := range found.File.Entries {
		reasonOf(netdiff.Reason{Entry: e})
	}
	for i := range found.File.Commits {
		reasonOf(netdiff.Reason{Commit: &found.File.Commits[i]})
	}
	if found.File.NoReason || found.File.TakenBack {
		reasonOf(netdiff.Reason{TakenBack: found.File.TakenBack})
	}
	slices.SortStableFunc(all, func(a, b *dated) int { return a.date.Compare(b.date) })
	reasons := make([]code.Reason, len(all))
	for i, r := range all {
		reasons[i] = r.Reason
	}
	return reasons
}

func extend(runs []code.Run, line int) []code.Run {
	if last := len(runs) - 1; last >= 0 && runs[last].Last == line-1 {
		runs[last].Last = line
		return runs
	}
	return append(runs, code.Run{First: line, Last: line})
}

func (w reasonFormatter) reason(r netdiff.Reason) code.Reason {
	switch e, c := r.Entry, r.Commit; {
	case e != nil:
		return code.Reason{
			Kind: code.FromEntry, ID: e.ID, Title: e.Title, Text: e.Explanation, Reviewed: e.HasMarkOf(w.person),
			Source: store.ShortID(e.ID) + " · " + pane.Ago(w.now, e.Date),
		}
	case c != nil:
		author, _, _ := strings.Cut(c.Author, " <")
		return code.Reason{
			Kind: code.FromCommit, ID: c.ID, Title: c.Subject, Text: c.Body,
			Source: "commit message · " + shortCommit(c.ID) + " · " + author,
		}
	case r.TakenBack:
		return code.Reason{Kind: code.Unexplained, Title: "Taken back since you read it"}
	default:
		return code.Reason{Kind: code.Unexplained, Title: "No reason is recorded"}
	}
}

func shortCommit(id string) string { return id[:min(len(id), 7)] }

// openReason leads to the entry behind the cursor's line, or shows the message of its commit.
func (p *Pane) openReason() pane.Effect {
	at := p.viewer.Target()
	r := at.Reason
	switch {
	case r == nil:
		return pane.Say("Move onto a changed line to see why it is there.")
	case r.Kind == code.Unexplained:
		return pane.Say("No entry and no commit explains this.")
	case r.Kind == code.FromEntry:
		return pane.Visit{EntryID: r.ID}
	}
	var choices []dialog.Choice
	if !strings.HasPrefix(r.ID, cmp.Or(p.listing.scope.Range, "-")) {
		choices = []dialog.Choice{{Key: "b", Label: "show this commit", Effect: pane.Call(func() pane.Effect { return p.showCommit(r.ID, at.Path) })}}
	}
	return dialog.Tell(p.env, dialog.Text{Title: "Commit message", Width: 80, Choices: choices, Rows: func(width int, th *theme.Theme) []string {
		rows := slices.Concat(pane.Paragraph(th.Strong, r.Title, width), pane.Paragraph(th.Muted, r.Source, width))
		if r.Text != "" {
			rows = slices.Concat(rows, []string{""}, pane.Paragraph(th.Text, strings.TrimSpace(r.Text), width))
		}
		return rows
	}})
}

// why gives the history of the cursor's line. Where there is none, it leads to the nearest reason.
func (p *Pane) why() pane.Effect {
	at := p.viewer.Target()
	if at.Kind != code.OnLine || at.Side != store.SideAfter || at.Selecting {
		return p.openReason()
	}
	w, otherwise := p.data.Workspace, pane.Call(p.openReason)
	return p.withLinesToday(capture.Span{Path: at.Path, LineStart: at.Line, LineEnd: at.Line}, otherwise, func(today capture.Span) pane.Effect {
		return act.LineHistory(p.env, w, today.Path, today.LineStart, func(e *store.Summary) pane.Effect { return pane.Visit{EntryID: e.ID} }, otherwise)
	})
}
