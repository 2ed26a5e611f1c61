package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"code-timeline/advisor"
	"code-timeline/store"
	"code-timeline/tui/text"
)

type stampOptions struct {
	project string
	dryRun  bool
}

func newStampCmd(app *App) *cobra.Command {
	var opts stampOptions
	cmd := &cobra.Command{
		Use:     "stamp [P]",
		Aliases: []string{"sellar"},
		Short:   "Find the commit that holds each entry",
		Long: `Find the commit that holds each entry, by its content, and note it in the entry as
its stamp. This covers commits made by hand, and repairs stamps after an amend, a
rebase, a cherry-pick or a squash merge. When unsure it leaves the stamp empty and
says so.`,
		Example:           "  ct stamp --dry-run\n  ct stamp",
		Args:              projectAnd(),
		ValidArgsFunction: app.completeProject,
		RunE: func(cmd *cobra.Command, args []string) error {
			ref, _ := splitProject(args, 0)
			opts.project = cmp.Or(opts.project, ref)
			return runStamp(cmd.Context(), app, opts)
		},
	}
	flags := cmd.Flags()
	flags.BoolVarP(&opts.dryRun, "dry-run", "n", false, "show the stamps and save none")
	flags.StringVar(&opts.project, "proyecto", "", "the Node tool's spelling of P")
	flags.Lookup("proyecto").Hidden = true
	flagAliases(cmd, map[string]string{"simular": "dry-run"})
	app.jsonFlag(cmd)
	return cmd
}

func runStamp(ctx context.Context, app *App, opts stampOptions) error {
	w, err := app.Workspace(opts.project)
	if err != nil {
		return err
	}
	result, err := advisor.Stamp(ctx, w, opts.dryRun)
	if err != nil {
		return err
	}
	return app.Report(result, func() {
		for _, s := range result.Stamped {
			app.Printf("%s  in %s  %s", app.shortID(s.ID), store.ShortID(s.Commit), text.Line(s.Title))
			if s.Previous != "" {
				app.Printf("  %s", app.paint(styleFaint, "(was "+store.ShortID(s.Previous)+")"))
			}
			app.Printf("\n")
		}
		for _, s := range result.Unsure {
			app.Printf("%s  %s       %s: %s\n", app.shortID(s.ID), app.paint(styleYellow, "unsure"), text.Line(s.Title), s.Reason)
		}
		app.Printf("%s\n", result.Summary())
	})
}
