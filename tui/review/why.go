package review

import (
	"context"
	"fmt"

	"code-timeline/store"
	"code-timeline/tui/act"
	"code-timeline/tui/dialog"
	"code-timeline/tui/pane"
	"code-timeline/tui/theme"
)

// why shows the reason behind the line under the cursor. If another entry wrote the line, the
// full-file view, which keeps a reason in sight, goes to that entry; a diff offers to.
func (r *reader) why(goTo func(entry *store.Summary, path string, line int) pane.Effect) pane.Effect {
	at := r.focus(true).At
	switch {
	case at.Reason != nil:
		return pane.Reveal{Key: at.Reason.ID}
	case at.LineStart == 0:
		return pane.Say("Move onto a line of code to see why it is there.")
	case at.Side == store.SideBefore && r.subject.Entry != nil:
		return r.tellWhy("Why this line goes", r.subject.Entry, nil)
	case !at.Recorded || r.subject.Entry == nil:
		return r.blamed(at.Blame, at.Path, at.Line, goTo)
	case r.path != "":
		return r.tellWhy("Why this line", r.subject.Entry, nil)
	}
	w, entry := r.data.Workspace, r.content.entry
	return pane.Wait{Label: "Tracing the line", Do: func(ctx context.Context) pane.Effect {
		view, err := w.View(ctx, entry, at.Path)
		if err != nil {
			return pane.Fail(err)
		}
		line, stands := view.Now[at.Line]
		if !stands {
			return pane.Say("That line is not in today's file.")
		}
		var author *store.Summary
		for _, b := range view.Blame {
			if b.LineStart <= line && line <= b.LineEnd {
				author = b.Entry
			}
		}
		return pane.Call(func() pane.Effect { return r.blamed(author, view.Path, line, goTo) })
	}}
}

func (r *reader) blamed(entry *store.Summary, path string, line int, goTo func(*store.Summary, string, int) pane.Effect) pane.Effect {
	if entry == nil {
		return pane.Say("No entry wrote line %d.", line)
	}
	var choices []dialog.Choice
	switch {
	case entry.ID == r.subject.Key():
	case r.path != "":
		return goTo(entry, path, line)
	default:
		choices = []dialog.Choice{{Key: "b", Label: "go to its entry", Effect: pane.Call(func() pane.Effect { return goTo(entry, path, line) })}}
	}
	return r.tellWhy(fmt.Sprintf("Why line %d", line), entry, choices)
}

func (r *reader) tellWhy(title string, entry *store.Summary, choices []dialog.Choice) pane.Effect {
	when := store.ShortID(entry.ID) + " · " + pane.Ago(r.env.Now(), entry.Date)
	return pane.Prepare("Reading the reason", func(context.Context) (string, error) {
		return plainReason(entry.Explanation), nil
	}, func(reason string) pane.Effect {
		return dialog.Tell(r.env, dialog.Sheet{Title: title, Choices: choices, Rows: func(width int, th *theme.Theme) []string {
			rows := pane.Paragraph(th.Strong, act.Subject{Entry: entry}.Title(), width)
			facts := []string{stateLabel(th, entry, r.env.Person), th.Muted.Render(when)}
			rows = append(append(rows, pane.Flow(facts, th.Faint.Render(" · "), width)...), "")
			return append(rows, pane.Paragraph(th.Text, reason, width)...)
		}})
	})
}
