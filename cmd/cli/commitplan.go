package cli

import (
	"context"
	"errors"
	"fmt"

	"code-timeline/advisor"
	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/tui/editor"
)

// planOrOfferToJoin plans the chosen commits. If their order is impossible, it names the lines and asks whether to join
// the topics. --yes does not answer that question, since joining would commit topics that the script did not name.
func planOrOfferToJoin(ctx context.Context, app *App, w *capture.Workspace, opts commitOptions) (*advisor.CommitPlan, error) {
	plan, err := advisor.PlanCommits(ctx, w, nil, opts.choice)
	impossible, ok := errors.AsType[*advisor.OrderError](err)
	if !ok {
		return plan, err
	}
	if app.yes || opts.dryRun || !isTerminal(app.In) || !isTerminal(app.Err) {
		next := "Pass --join to make one commit of them"
		if !impossible.Mutual {
			next += ", or put `--topic " + store.ShortID(impossible.EntryIDs()[1]) + "` first"
		}
		return nil, fmt.Errorf("%w\n%s", err, next)
	}
	app.Notef("%v", err)
	if err := app.Confirm(ctx, "Join them in one commit?"); err != nil {
		return nil, err
	}
	opts.choice.Join = true
	return advisor.PlanCommits(ctx, w, nil, opts.choice)
}

// editMessages opens the editor on the message of each commit that can be made. It returns the commits
// whose message was changed, even if there is an error.
func editMessages(app *App, plan *advisor.CommitPlan) (edited []*advisor.PlannedCommit, err error) {
	screen := app.Out
	if app.json || !isTerminal(screen) {
		screen = app.Err
	}
	for _, c := range plan.Commits {
		if len(c.Obstacles) > 0 {
			continue
		}
		message, err := editor.Prose("COMMIT_EDITMSG", c.Message, app.In, screen)
		if err != nil {
			return edited, fmt.Errorf("nothing was committed, because %w", err)
		}
		if message == "" {
			return edited, fmt.Errorf("nothing was committed, because the message for %q was emptied", c.Subject())
		}
		if message += "\n"; message != c.Message {
			warned := len(c.Warnings)
			c.SetMessage(message)
			for _, warning := range c.Warnings[warned:] {
				app.Notef("%s.", warning)
			}
			edited = append(edited, c)
		}
	}
	return edited, nil
}

// printUnusedMessages keeps what the user typed from being lost when its commit was not made.
func printUnusedMessages(app *App, edited []*advisor.PlannedCommit, done advisor.Committed) {
	made := map[string]bool{}
	for _, c := range done.Commits {
		made[c.Subject] = true
	}
	for _, c := range edited {
		if !made[c.Subject()] {
			app.Notef("Your message was not used:\n\n%s", c.Message)
		}
	}
}
