package cli

import (
	"context"

	"github.com/spf13/cobra"

	"code-timeline/capture/regroup"
	"code-timeline/tui/text"
)

func newSplitCmd(app *App) *cobra.Command {
	var title, why string
	var undo bool
	cmd := &cobra.Command{
		Use:   "split ID FILE[:A-B]...",
		Short: "Move some of an entry's edits into a new entry",
		Long: `Move a change's edits to some files, or to some lines, into a new entry that
follows it in its topic. Lines count as the file has them today. Comments,
explanations and review marks go with their lines. No file and no commit is
touched, and --json prints the new entry.

'ct split --undo ID' takes the entry's latest squash or split back.`,
		Example: `  ct split 3f1a --title "Document the rounding" --why "It surprised us." README.md
  ct split 3f1a --title "Name the limit" --why "It is used twice." cart/total.go:8-11
  ct split --undo 3f1a`,
		Args: atLeastOne("ID"),
		ValidArgsFunction: func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveDefault
			}
			return app.completeEntry(cmd, args, typed)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case undo:
				return runUngroup(cmd.Context(), app, args)
			case len(args) < 2:
				return usagef("missing FILE; name the files or the lines to move")
			case title == "" || why == "":
				return usagef("the new entry needs --title and --why")
			}
			return runSplit(cmd.Context(), app, args, title, why)
		},
	}
	wordingFlags(cmd, &title, &why)
	undoFlag(cmd, &undo)
	app.jsonFlag(cmd)
	return cmd
}

func runSplit(ctx context.Context, app *App, args []string, title, why string) error {
	w, e, err := app.entry(ctx, args[:1])
	if err != nil {
		return err
	}
	req := regroup.SplitRequest{ID: e.ID}
	for _, arg := range args[1:] {
		span, err := locate(w, arg)
		if err != nil {
			return err
		}
		req.At = append(req.At, span)
	}
	plan, err := regroup.PrepareSplit(ctx, w, req)
	if err != nil {
		return err
	}
	result, err := regroup.Split(ctx, w, plan, title, why)
	if err != nil {
		return err
	}
	return app.Report(summaryWithTopic(w, result.Entry), func() {
		app.Printf("Split off %s  %s\n", app.shortID(result.Entry.ID), text.Line(result.Entry.Title))
		app.printFileCounts(result.Entry)
		app.Printf("Left in %s  %s\n", app.shortID(e.ID), text.Line(e.Title))
		app.printFileCounts(result.Others[0])
	})
}
