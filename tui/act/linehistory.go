package act

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"code-timeline/capture"
	"code-timeline/capture/why"
	"code-timeline/store"
	"code-timeline/tui/code"
	"code-timeline/tui/code/prose"
	"code-timeline/tui/dialog"
	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
	"code-timeline/tui/text"
	"code-timeline/tui/theme"
)

// dateLayout is how a dialog gives a date in full.
const dateLayout = "2 Jan 2006 15:04"

// LineHistory lists the entries that shaped a line of today's file, newest first. Choosing one calls goTo. If no entry
// shaped the line, the effect otherwise is carried out instead.
func LineHistory(env *pane.Env, w *capture.Workspace, path string, line int, goTo func(*store.Summary) pane.Effect, otherwise pane.Effect) pane.Effect {
	if w.Repo == nil {
		return pane.Say("The repository was not found, and a line's history needs it.")
	}
	return pane.Wait{Label: "Tracing the line", Do: func(ctx context.Context) pane.Effect {
		events, err := why.LineHistory(ctx, w, w.Repo.Abs(path), line)
		switch {
		case err != nil:
			return pane.Fail(err)
		case len(events) == 0:
			return otherwise
		}
		history := dialog.CardList{Title: "History of " + SpanLabel(capture.Span{Path: path, LineStart: line}), Verb: "go to its entry", Action: keys.Why}
		for _, event := range events {
			event.Text = w.LinesToShow(ctx, event.Path, []string{event.Text})[0]
			history.Cards = append(history.Cards, dialog.Card{
				Rows:   describeEvent(env, event, PlainReason(event.Entry.Explanation)),
				Effect: pane.Call(func() pane.Effect { return goTo(event.Entry) }),
			})
		}
		return dialog.Browse(env, history)
	}}
}

// PlainReason returns a reason without its Markdown marks.
func PlainReason(markdown string) string {
	var lines []string
	for _, line := range prose.Render(markdown) {
		lines = append(lines, line.Text)
	}
	return strings.Join(lines, "\n")
}

func describeEvent(env *pane.Env, event why.LineEvent, reason string) code.Rows {
	return func(width int, th *theme.Theme) []string {
		commit, reviewed := "uncommitted", "not reviewed"
		if event.Commit != "" {
			commit = fmt.Sprintf("commit %.7s", event.Commit)
		}
		if len(event.Reviewers) > 0 {
			names := slices.Clone(event.Reviewers)
			for i := range names {
				names[i] = withoutMail(names[i])
			}
			reviewed = "reviewed by " + strings.Join(names, ", ")
		} else if event.Entry.Verified {
			reviewed = "reviewed"
		}
		facts := []string{event.Entry.Date.In(env.Now().Location()).Format(dateLayout), withoutMail(event.Actor), commit, reviewed}
		rows := slices.Concat(
			pane.Indent(env.Mark(event.Entry)+" ", pane.Paragraph(th.Strong, event.Entry.Title, width-2)),
			factRows(facts, width, th),
			[]string{text.Truncate(th.Muted.Render(string(event.Kind)+": ")+th.Added.Render(text.Line(strings.TrimSpace(event.Text))), width)},
			pane.Paragraph(th.Text, reason, width),
		)
		for _, thread := range event.Threads {
			rows = append(rows, threadRows(thread, width, th)...)
		}
		return rows
	}
}

// factRows joins some short texts with dots, in as many rows as they need. Empty ones are left out.
func factRows(facts []string, width int, th *theme.Theme) []string {
	var parts []string
	for _, fact := range facts {
		if fact != "" {
			parts = append(parts, th.Muted.Render(text.Line(fact)))
		}
	}
	return pane.Flow(parts, th.Faint.Render(" · "), width)
}

// threadRows gives each message of a thread one row.
func threadRows(thread store.Thread, width int, th *theme.Theme) []string {
	var rows []string
	for i, m := range thread.Messages {
		who := withoutMail(m.Author)
		if m.Role == store.RoleAgent || who == "" {
			who = string(m.Role)
		}
		lead := "↩ "
		if i == 0 {
			lead = "✎ "
		}
		if i == 0 && thread.Resolved {
			who += ", resolved"
		}
		rows = append(rows, text.Truncate(th.Accent.Render(lead+text.Line(who)+": ")+th.Muted.Render(text.Line(m.Text)), width))
	}
	return rows
}

func withoutMail(identity string) string {
	name, _, _ := strings.Cut(identity, " <")
	return name
}
