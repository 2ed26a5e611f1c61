package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"code-timeline/advisor"
	"code-timeline/advisor/wire"
	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/tui/text"
)

type testOptions struct {
	status        store.TestStatus
	command, note string
	run           bool
}

func newTestCmd(app *App) *cobra.Command {
	var opts testOptions
	cmd := &cobra.Command{
		Use:   "test [P] ID",
		Short: "Show, set or run an entry's test",
		Long: `Show an entry's test state, set it, or run its command. The state auto means that
the command passed. --run shows the command and asks first, streams its output to
standard error, records the result, and exits 1 if the command failed.`,
		Example:           "  ct test 3f1a --status auto --command \"go test ./cart\"\n  ct test 3f1a --run",
		Args:              projectAnd("ID"),
		ValidArgsFunction: app.completeEntry,
		RunE: func(cmd *cobra.Command, args []string) error {
			w, e, err := app.entry(cmd.Context(), args)
			if err != nil {
				return err
			}
			update := store.TestUpdate{Status: opts.status, Command: given(cmd, "command", opts.command), Note: given(cmd, "note", opts.note)}
			if opts.run {
				return runTest(cmd.Context(), app, w, e, update)
			}
			if e, err = setTest(w, e, update); err != nil {
				return err
			}
			return app.reportTest(e)
		},
	}
	choiceFlag(cmd, &opts.status, "status", "the state to set", store.TestUntested, store.TestAuto, store.TestManual, store.TestFailing)
	cmd.Flags().StringVar(&opts.command, "command", "", "the `command` that tests it, run at the repository's root")
	cmd.Flags().StringVar(&opts.note, "note", "", "a `note` on what was checked")
	cmd.Flags().BoolVar(&opts.run, "run", false, "run the command and record the result")
	cmd.MarkFlagsMutuallyExclusive("status", "run")
	app.yesFlag(cmd)
	app.jsonFlag(cmd)
	return cmd
}

func setTest(w *capture.Workspace, e *store.Entry, update store.TestUpdate) (*store.Entry, error) {
	if update == (store.TestUpdate{}) {
		return e, nil
	}
	revision, err := w.Timeline.SetTest(e.ID, update)
	return revision.After, err
}

func runTest(ctx context.Context, app *App, w *capture.Workspace, e *store.Entry, update store.TestUpdate) error {
	command := e.Test.Command
	if update.Command != nil {
		command = *update.Command
	}
	if command == "" {
		return errors.New("the entry has no test command; give one with --command")
	}
	dir, err := w.WorktreeOf(e)
	if err != nil {
		return err
	}
	app.Notef("In %s\n$ %s", text.Line(dir), command)
	if err := app.Confirm(ctx, "Run this command?"); err != nil {
		return err
	}
	if _, err := setTest(w, e, update); err != nil {
		return err
	}
	run, err := advisor.PlanTest(w, e.ID)
	if err != nil {
		return err
	}
	// An agent may have set another command while the question was open.
	run.Command, run.Dir = command, dir
	revision, err := run.Run(ctx, app.Err)
	if err != nil {
		return err
	}
	if err := app.reportTest(revision.After); err != nil || revision.After.Test.Status != store.TestFailing {
		return err
	}
	return errReported
}

func (a *App) reportTest(e *store.Entry) error {
	return a.Report(wire.NewSummary(e.Summary(), wire.FullID), func() {
		a.Printf("%s  %s\n", a.shortID(e.ID), a.paint(inkNone, e.Title))
		a.printField("Test", testLine(e.Test))
	})
}
