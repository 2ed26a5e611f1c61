package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"code-timeline/advisor"
	"code-timeline/advisor/netdiff"
	"code-timeline/capture"
	"code-timeline/mcp/jsonout"
	"code-timeline/store"
	"code-timeline/tui/text"
)

type testOptions struct {
	status        store.TestStatus
	command, note string
	run, topic    bool
}

func newTestCmd(app *App) *cobra.Command {
	var opts testOptions
	cmd := &cobra.Command{
		Use:   "test [P] ID",
		Short: "Show, set or run an entry's test",
		Long: `Show an entry's test state, set it, or run its command. The state auto means that
the command passed. --run shows the command and asks first, streams its output to
standard error, records the result, and exits 1 if the command failed. With
--topic the result counts for every entry of this one's topic. A result applies to
the entry's files as they are then, and is shown as stale once they have changed.`,
		Example:           "  ct test 3f1a --status auto --command \"go test ./cart\"\n  ct test 3f1a --run\n  ct test 3f1a --topic --run --command \"go test ./...\"",
		Args:              projectAnd("ID"),
		ValidArgsFunction: app.completeEntry,
		RunE: func(cmd *cobra.Command, args []string) error {
			w, e, err := app.entry(cmd.Context(), args)
			if opts.topic && errors.Is(err, store.ErrNotFound) && w != nil {
				e, err = firstOfTopic(cmd.Context(), w, args[len(args)-1])
			}
			if err != nil {
				return err
			}
			update := store.TestUpdate{Status: opts.status, Command: given(cmd, "command", opts.command), Note: given(cmd, "note", opts.note)}
			covered := []*store.Summary{e.Summary()}
			if opts.topic {
				if covered, err = advisor.TopicOf(cmd.Context(), w, e.ID); err != nil {
					return err
				}
			}
			if opts.run {
				return runTest(cmd.Context(), app, w, e, covered, update)
			}
			return setTest(cmd.Context(), app, w, e, covered, update)
		},
	}
	choiceFlag(cmd, &opts.status, "status", "the state to set", store.TestUntested, store.TestAuto, store.TestManual, store.TestFailing)
	cmd.Flags().StringVar(&opts.command, "command", "", "the `command` that tests it, run at the repository's root")
	cmd.Flags().StringVar(&opts.note, "note", "", "a `note` on what was checked")
	cmd.Flags().BoolVar(&opts.run, "run", false, "run the command and record the result")
	cmd.Flags().BoolVar(&opts.topic, "topic", false, "cover every entry of the topic, which ID may also name")
	cmd.MarkFlagsMutuallyExclusive("status", "run")
	app.yesFlag(cmd)
	app.jsonFlag(cmd)
	return cmd
}

// firstOfTopic lets a topic's name stand for an entry's id.
func firstOfTopic(ctx context.Context, w *capture.Workspace, name string) (*store.Entry, error) {
	topic, err := netdiff.Open(ctx, w, netdiff.Scope{Kind: netdiff.Topic, Topic: name})
	if err != nil {
		return nil, err
	}
	return w.Timeline.Get(topic.Entries[0].ID)
}

func setTest(ctx context.Context, app *App, w *capture.Workspace, e *store.Entry, covered []*store.Summary, update store.TestUpdate) error {
	if update == (store.TestUpdate{}) {
		return app.reportTest(ctx, w, e.ID, covered)
	}
	if update.Status == store.TestAuto && update.Command == nil {
		update.Command = &e.Test.Command
	}
	for _, s := range covered {
		if _, err := w.SetTest(ctx, s.ID, update); err != nil {
			return err
		}
	}
	return app.reportTest(ctx, w, e.ID, covered)
}

func runTest(ctx context.Context, app *App, w *capture.Workspace, e *store.Entry, covered []*store.Summary, update store.TestUpdate) error {
	command := e.Test.Command
	if update.Command != nil {
		command = *update.Command
	}
	if command == "" {
		return errors.New("the entry has no test command; give one with --command")
	}
	run, err := advisor.PlanTestWith(w, e, command)
	if err != nil {
		return err
	}
	run.Covered, run.Note = covered, update.Note
	app.Notef("In %s\n$ %s", text.Line(run.Dir), command)
	if len(covered) > 1 {
		app.Notef("The result will count for the %d entries of this topic.", len(covered))
	}
	if err := app.Confirm(ctx, "Run this command?"); err != nil {
		return err
	}
	revision, err := run.Run(ctx, app.Err)
	if err != nil {
		return err
	}
	if err := app.reportTest(ctx, w, e.ID, covered); err != nil || revision.After.Test.Status != store.TestFailing {
		return err
	}
	return errReported
}

// testResult is the entry that was named. Covered holds all the entries that the result counts for, if there are several.
type testResult struct {
	jsonout.Entry
	Covered []jsonout.Entry `json:"covered,omitempty"`
}

func (a *App) reportTest(ctx context.Context, w *capture.Workspace, id string, covered []*store.Summary) error {
	entries, err := advisor.WholeEntries(w, covered)
	if err != nil {
		return err
	}
	changed, err := w.ChangedSinceTest(ctx, entries...)
	if err != nil {
		return err
	}
	shown := make([]jsonout.Entry, len(entries))
	for i, e := range entries {
		shown[i] = jsonout.NewSummary(e.Summary(), jsonout.FullID)
		shown[i].Topic = jsonout.TopicName(w.Timeline, e.ID)
		shown[i].Test.SetChanged(changed[e.ID])
	}
	result := testResult{Entry: shown[slices.IndexFunc(shown, func(e jsonout.Entry) bool { return e.ID == id })]}
	if len(shown) > 1 {
		result.Covered = shown
	}
	return a.Report(result, func() {
		for _, e := range shown {
			a.Printf("%s  %s\n", a.shortID(e.ID), a.paint(styleNone, e.Title))
			a.printField("Test", testLine(e.Test))
		}
	})
}
