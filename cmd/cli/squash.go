package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"code-timeline/capture/regroup"
	"code-timeline/store"
	"code-timeline/tui/text"
)

func newSquashCmd(app *App) *cobra.Command {
	var title, why string
	var undo bool
	cmd := &cobra.Command{
		Use:   "squash ID ID...",
		Short: "Fold entries into the first",
		Long: `Fold changes into the first one named, as one exact patch. It takes their
comments and explanations, and their ids still find it. It stays reviewed only
by those who had reviewed them all. No file and no commit is touched.

Without --why, the reasons are joined. 'ct squash --undo ID' takes the entry's
latest squash or split back.`,
		Example: `  ct squash 3f1a 9c02
  ct squash 3f1a 9c02 77b0 --title "Round once" --why "Each line was rounded on its own."
  ct squash --undo 3f1a`,
		Args:              atLeastOne("ID"),
		ValidArgsFunction: app.completeEntries,
		RunE: func(cmd *cobra.Command, args []string) error {
			if undo {
				return runUngroup(cmd.Context(), app, args)
			}
			if len(args) < 2 {
				return usagef("missing a second ID; the entries after the first are folded into it")
			}
			if err := refuseBlank(cmd, "title", "why"); err != nil {
				return err
			}
			return runSquash(cmd.Context(), app, args, title, why)
		},
	}
	wordingFlags(cmd, &title, &why)
	undoFlag(cmd, &undo)
	app.jsonFlag(cmd)
	return cmd
}

func undoFlag(cmd *cobra.Command, undo *bool) {
	cmd.Flags().BoolVar(undo, "undo", false, "take back the latest squash or split of the entry")
	cmd.MarkFlagsMutuallyExclusive("undo", "title")
	cmd.MarkFlagsMutuallyExclusive("undo", "why")
}

// completeEntries completes each of several ids.
func (a *App) completeEntries(cmd *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return a.completeEntry(cmd, nil, typed)
}

func runSquash(ctx context.Context, app *App, ids []string, title, why string) error {
	w, err := app.Workspace("")
	if err != nil {
		return err
	}
	result, err := regroup.Squash(ctx, w, ids, title, why)
	if err != nil {
		return err
	}
	return app.Report(summaryWithTopic(w, result.Entry), func() {
		var others []string
		for _, e := range result.Others {
			others = append(others, store.ShortID(e.ID))
		}
		app.Printf("Squashed %s into %s  %s\n", text.Line(strings.Join(others, ", ")), app.shortID(result.Entry.ID), text.Line(result.Entry.Title))
		app.printFileCounts(result.Entry)
	})
}

func runUngroup(ctx context.Context, app *App, args []string) error {
	if len(args) > 1 {
		return usagef("unexpected argument %q; --undo takes one ID", args[1])
	}
	w, e, err := app.entry(ctx, args)
	if err != nil {
		return err
	}
	result, err := regroup.Undo(ctx, w, e.ID)
	if err != nil {
		return err
	}
	return app.Report(summaryWithTopic(w, result.Entry), func() {
		for _, e := range append([]*store.Entry{result.Entry}, result.Others...) {
			if e.Regrouped.Into == "" {
				app.Printf("Restored %s  %s\n", app.shortID(e.ID), text.Line(e.Title))
				app.printFileCounts(e)
			}
		}
	})
}

func (a *App) printFileCounts(e *store.Entry) {
	for i := range e.Files {
		a.Printf("  %s  %s\n", text.Line(e.Files[i].Path), text.Line(fileFacts(&e.Files[i])))
	}
}
