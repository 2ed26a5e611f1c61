package gitpane

import (
	"context"
	"fmt"
	"io"
	"strings"

	"code-timeline/advisor"
	"code-timeline/advisor/report"
	"code-timeline/capture"
	"code-timeline/tui/dialog"
	"code-timeline/tui/pane"
	"code-timeline/tui/text"
)

func push(env *pane.Env, w *capture.Workspace) pane.Effect {
	return pane.Prepare("Planning the push", func(ctx context.Context) (*advisor.Push, error) {
		return advisor.PlanPush(ctx, w, nil)
	}, func(plan *advisor.Push) pane.Effect {
		what := text.Count(plan.Commits, "commit") + " to " + plan.Target
		explanation := "This sends " + what + ", and never forces. Git gets the terminal, in case it asks for credentials."
		if plan.Behind > 0 {
			explanation += " The remote has " + text.Count(plan.Behind, "commit") + " that you do not, so it will refuse until you pull."
		}
		return dialog.Confirm(env, "Push?", explanation, plan.Line, "push", pane.Handover(func(ctx context.Context, terminal pane.Terminal) (pane.Saved, error) {
			// The reviewer's screen comes back as soon as git ends, so git's errors are kept in order to show them
			// there.
			var said strings.Builder
			cmd := plan.Command(ctx)
			cmd.Stdin, cmd.Stdout, cmd.Stderr = terminal.In, terminal.Out, io.MultiWriter(terminal.Out, &said)
			fmt.Fprintln(terminal.Out, "$", text.Line(plan.Line))
			if err := cmd.Run(); err != nil {
				return pane.Saved{}, fmt.Errorf("the push failed (%w)\n%s", err, strings.TrimSpace(said.String()))
			}
			return pane.Saved{Text: "Pushed " + what}, nil
		}))
	})
}

func stamp() pane.Effect {
	return pane.Job{Title: "Stamp", Do: func(ctx context.Context, w *capture.Workspace, output io.Writer) (pane.Saved, error) {
		stamped, err := advisor.Stamp(ctx, w, false)
		if err != nil {
			return pane.Saved{}, err
		}
		for _, s := range stamped.Stamped {
			fmt.Fprintf(output, "%.7s  %s\n", s.Commit, s.Title)
		}
		for _, s := range stamped.Unsure {
			fmt.Fprintf(output, "unsure   %s: %s\n", s.Title, s.Reason)
		}
		return pane.Saved{Text: stamped.Summary()}, nil
	}}
}

func copyPR(w *capture.Workspace) pane.Effect {
	return pane.Prepare("Writing the pull request body", func(ctx context.Context) (*report.PR, error) {
		return report.PullRequest(ctx, w, "")
	}, func(pr *report.PR) pane.Effect {
		what := "the pull request body"
		if notice := pr.Notice(); notice != "" {
			what += ". " + notice
		}
		return pane.Copy{Text: pr.Body, What: what}
	})
}
