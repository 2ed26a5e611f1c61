package gitpane

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"code-timeline/advisor"
	"code-timeline/capture"
	"code-timeline/capture/repo"
	"code-timeline/store"
	"code-timeline/tui/act"
	"code-timeline/tui/code"
	"code-timeline/tui/dialog"
	"code-timeline/tui/pane"
	"code-timeline/tui/session"
	"code-timeline/tui/text"
	"code-timeline/tui/theme"
)

// committer walks through a plan's commits, a preview each. Nothing is committed until the last is agreed to.
type committer struct {
	env       *pane.Env
	workspace *capture.Workspace
	plan      *advisor.CommitPlan
}

// commit plans the chosen commits and previews them. If some topics cannot be committed separately, it offers to join
// them, and then carries out the effect again.
func commit(env *pane.Env, w *capture.Workspace, choice advisor.CommitChoice, again pane.Effect) pane.Effect {
	return pane.Wait{Label: "Planning the commit", Do: func(ctx context.Context) pane.Effect {
		plan, err := advisor.PlanCommits(ctx, w, nil, choice)
		return pane.Call(func() pane.Effect {
			c := committer{env, w, plan}
			switch refused, outOfOrder := errors.AsType[*advisor.OrderError](err); {
			case outOfOrder:
				return offerJoin(env, "This cannot be committed first", refused.Inseparable, again)
			case err != nil:
				return pane.Fail(err)
			case len(plan.Inseparable) > 0:
				return offerJoin(env, "These topics cannot be separated", plan.Inseparable[0], again)
			case len(plan.Commits) == 0:
				return dialog.Confirm(env, "Finish the interrupted commit?", "A commit was cut off before its entries were stamped.", "", "finish", c.run())
			}
			return c.preview(0)
		})
	}}
}

// draft identifies a message by the entries in its commit.
func (c committer) draft(n int) session.Target {
	var ids []string
	for _, entry := range c.plan.Commits[n].Entries {
		ids = append(ids, store.ShortID(entry.ID))
	}
	return session.Target{Purpose: session.ForCommit, Label: strings.Join(ids, " ")}
}

func (c committer) preview(n int) pane.Effect {
	planned := c.plan.Commits[n]
	header := c.heading(n)
	title := "Commit this?"
	if len(c.plan.Commits) > 1 {
		title = fmt.Sprintf("Commit %d of %d", n+1, len(c.plan.Commits))
	}
	return pane.Prepare("Drawing the commit", func(ctx context.Context) (*code.Page, error) {
		return act.PreparePreview(ctx, c.workspace, header, planned.Files), nil
	}, func(page *code.Page) pane.Effect {
		return dialog.Review(c.env, title, page, c.choices(n)...)
	})
}

func (c committer) choices(n int) []dialog.Choice {
	var choices []dialog.Choice
	switch ready := c.plan.Ready(); {
	case n+1 < len(c.plan.Commits):
		choices = append(choices, dialog.Choice{Key: "y", Label: "next", Effect: pane.Call(func() pane.Effect { return c.preview(n + 1) })})
	case len(c.plan.Commits) > 1 && ready > 0:
		choices = append(choices, dialog.Choice{Key: "y", Label: "make " + text.Count(ready, "commit"), Effect: c.run()})
	case ready > 0:
		choices = append(choices, dialog.Choice{Key: "y", Label: "commit", Effect: c.run()})
	}
	if len(choices) > 0 && len(c.plan.Commits[n].Obstacles) == 0 {
		choices = append(choices, dialog.Choice{Key: "e", Label: "edit message", Effect: pane.Call(func() pane.Effect { return c.edit(n) })},
			dialog.Choice{Key: "E", Label: "in your editor", Effect: pane.Call(func() pane.Effect { return c.editOutside(n) })})
	}
	return append(choices, dialog.Choice{Key: "n", Label: "cancel"})
}

func (c committer) heading(n int) code.Rows {
	planned, message := c.plan.Commits[n], c.plan.Commits[n].Message
	var notices []pane.Notice
	for _, obstacle := range planned.Obstacles {
		notices = append(notices, pane.Notice{Level: pane.Failure, Text: "Cannot be committed: " + obstacle})
	}
	for _, warning := range planned.Warnings {
		notices = append(notices, pane.Notice{Level: pane.Warning, Text: warning})
	}
	if draft := c.env.Session.Draft(c.draft(n)); draft != "" && strings.TrimSpace(draft) != strings.TrimSpace(message) {
		notices = append(notices, pane.Notice{Level: pane.Warning, Text: "You began another message for this commit: e brings it back."})
	}
	if planned.Records > 0 {
		notices = append(notices, pane.Say("It also commits %s of the shared history.", text.Count(planned.Records, "file")))
	}
	if c.plan.Later > 0 {
		notices = append(notices, pane.Say("Left for later: %s.", text.Count(c.plan.Later, "other topic")))
	}
	return func(width int, th *theme.Theme) []string {
		var rows []string
		for _, notice := range notices {
			rows = append(rows, notice.Rows(th, width)...)
		}
		if len(rows) > 0 {
			rows = append(rows, "")
		}
		return append(rows, messageRows(th, message, width)...)
	}
}

func messageRows(th *theme.Theme, message string, width int) []string {
	subject, body, _ := strings.Cut(strings.TrimSpace(message), "\n")
	rows := pane.Paragraph(th.Strong, subject, width-2)
	if body != "" {
		rows = append(rows, pane.Paragraph(th.Text, body, width-2)...)
	}
	for i, row := range rows {
		rows[i] = th.Faint.Render("│ ") + row
	}
	return rows
}

func (c committer) edit(n int) pane.Effect {
	planned := c.plan.Commits[n]
	back := pane.Call(func() pane.Effect { return c.preview(n) })
	return dialog.Ask(c.env, dialog.Question{
		Title: "Commit message", Verb: "use it", Initial: strings.TrimSpace(planned.Message), Draft: c.draft(n), Required: true, Closed: back,
		Submit: func(message string, _ pane.Effect) pane.Effect {
			planned.SetMessage(message)
			return back
		},
	})
}

// editOutside gives the message to the user's editor. What comes back is also a draft, in case the commit is refused.
func (c committer) editOutside(n int) pane.Effect {
	planned := c.plan.Commits[n]
	return pane.EditProse("COMMIT_MESSAGE", cmp.Or(c.env.Session.Draft(c.draft(n)), planned.Message), func(message string) pane.Effect {
		if message == "" {
			return pane.All{c.preview(n), pane.Say("The message was empty, so it stays as it was.")}
		}
		planned.SetMessage(message)
		c.env.Session.SetDraft(c.draft(n), message)
		return c.preview(n)
	})
}

// run makes the commits as a job, or with the terminal handed over if git may ask for a passphrase.
func (c committer) run() pane.Effect {
	if !c.plan.Signed {
		return pane.Job{Title: "Commit", Watch: true, Next: adviceKeys[advisor.ActionPush], Do: func(ctx context.Context, _ *capture.Workspace, output io.Writer) (pane.Saved, error) {
			return c.commit(ctx, output)
		}}
	}
	return pane.Handover(func(ctx context.Context, terminal pane.Terminal) (pane.Saved, error) {
		saved, err := c.commit(ctx, terminal.Out)
		if refused, ok := errors.AsType[*repo.RefusedError](err); ok {
			err = fmt.Errorf("%w\n%s", err, refused.Output)
		}
		return saved, err
	})
}

func (c committer) commit(ctx context.Context, output io.Writer) (pane.Saved, error) {
	committed, err := advisor.Commit(ctx, c.workspace, c.plan, act.Lines(output))
	var lines []string
	for _, made := range committed.Commits {
		lines = append(lines, fmt.Sprintf("Committed %.7s %s", made.Commit, made.Subject))
	}
	lines = append(lines, committed.Notices...)
	saved := pane.Saved{Text: strings.Join(lines, "\n")}
	if len(committed.Commits) > 0 {
		saved.Undo = act.Irreversible("a commit was made", "take that back with git")
	}
	switch {
	case err == nil:
		saved.After = pane.Call(c.dropDrafts)
	case len(lines) > 0:
		err = fmt.Errorf("%w\n%s", err, saved.Text)
	}
	return saved, err
}

func (c committer) dropDrafts() pane.Effect {
	for n := range c.plan.Commits {
		c.env.Session.SetDraft(c.draft(n), "")
	}
	return nil
}
