package review

import (
	"context"

	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/tui/act"
	"code-timeline/tui/code"
	"code-timeline/tui/dialog"
	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
	"code-timeline/tui/theme"
)

// why shows the history of what the cursor is on: of an entry's wording, or of a line.
func (p *Pane) why() pane.Effect {
	r := p.reader()
	f := r.focus(p.inFile || p.browser.inDetail)
	switch e, isEntry := f.Subject.(act.Entry); {
	case !p.inFile && isEntry && f.At.Kind == code.OnText:
		return act.EarlierWording(p.env, f, e)
	case f.At.LineStart == 0 && f.At.Reason == nil:
		return pane.Say("Move onto a line of code to see its history.")
	}
	return r.lineHistory(func(entry *store.Summary, path string, line int) pane.Effect {
		switch {
		case !p.inFile:
			return pane.Reveal{Key: entry.ID}
		case entry.ID == r.subject.Key():
			return nil
		}
		p.files.visit(find(p.data, entry.ID), path, line)
		return pane.Say("That entry's lines are now highlighted. %s goes back.", p.env.Keys.Press(keys.Back))
	})
}

// lineHistory lists the entries that shaped the cursor's line. A line that is not in today's file has only its entry's reason.
func (r *reader) lineHistory(goTo func(entry *store.Summary, path string, line int) pane.Effect) pane.Effect {
	at, w := r.focus(true).At, r.data.Workspace
	history := func(path string, line int) pane.Effect {
		return act.LineHistory(r.env, w, path, line, func(e *store.Summary) pane.Effect { return goTo(e, path, line) }, pane.Say("No entry wrote line %d.", line))
	}
	switch e, isEntry := r.subject.(act.Entry); {
	case at.Reason != nil:
		return pane.Reveal{Key: at.Reason.ID}
	case at.Side == store.SideBefore && isEntry:
		return r.tellWhy(e, "Why this line is removed")
	case !at.Recorded || !isEntry:
		return history(at.Path, at.Line)
	case r.path != "":
		return r.tellWhy(e, "Why this line")
	}
	entry := r.content.entry
	return pane.Prepare("Tracing the line", func(ctx context.Context) (*capture.FileView, error) {
		return w.View(ctx, entry, at.Path)
	}, func(view *capture.FileView) pane.Effect {
		if line, stands := view.Now[at.Line]; stands {
			return history(view.Path, line)
		}
		return pane.Say("That line is not in today's file.")
	})
}

// tellWhy shows the whole reason of an entry.
func (r *reader) tellWhy(entry act.Entry, title string) pane.Effect {
	when := store.ShortID(entry.ID) + " · " + pane.Ago(r.env.Now(), entry.Date)
	return pane.Prepare("Reading the reason", func(context.Context) (string, error) {
		return act.PlainReason(entry.Explanation), nil
	}, func(reason string) pane.Effect {
		return dialog.Tell(r.env, dialog.Text{Title: title, Rows: func(width int, th *theme.Theme) []string {
			rows := pane.Paragraph(th.Strong, entry.Label(), width)
			facts := []string{stateLabel(th, entry.Summary, r.env.Person), th.Muted.Render(when)}
			rows = append(append(rows, pane.Flow(facts, th.Faint.Render(" · "), width)...), "")
			return append(rows, pane.Paragraph(th.Text, reason, width)...)
		}})
	})
}
