package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"code-timeline/advisor/markup"
	"code-timeline/advisor/report"
)

type prOptions struct {
	project, base, out string
}

func newPRCmd(app *App) *cobra.Command {
	var opts prOptions
	cmd := &cobra.Command{
		Use:   "pr [P]",
		Short: "Write a pull request's text from this branch's entries",
		Long: `Write what this branch changes and why, topic by topic, and how it was tested, as
Markdown. Entries of which nothing survives are left out. It warns of failing
tests, unreviewed entries, open threads and unexplained lines.
Secrets are masked. It publishes nothing.`,
		Example:           "  ct pr\n  ct pr --base release --out pr.md\n  ct pr | gh pr create --title 'Round once' --body-file -",
		Args:              projectAnd(),
		ValidArgsFunction: app.completeProject,
		RunE: func(cmd *cobra.Command, args []string) error {
			opts.project, _ = splitProject(args, 0)
			return runPR(cmd.Context(), app, opts)
		},
	}
	cmd.Flags().StringVar(&opts.base, "base", "", "the `branch` or commit to compare with (default: $GITHUB_BASE_REF, else the main branch)")
	cmd.Flags().StringVarP(&opts.out, "out", "o", "", "write the text to this `file`")
	app.yesFlag(cmd)
	app.jsonFlag(cmd)
	return cmd
}

func runPR(ctx context.Context, app *App, opts prOptions) error {
	w, err := app.Workspace(opts.project)
	if err != nil {
		return err
	}
	pr, err := report.PullRequest(ctx, w, opts.base)
	if err != nil {
		return err
	}
	if notice := pr.Notice(); notice != "" {
		app.Notef("%s", notice)
	}
	if pr.OpenThreads > 0 {
		app.Notef("warning: %s still open; `ct comments` lists them", markup.Count(pr.OpenThreads, "comment thread is", "comment threads are"))
	}
	if pr.Entries == 0 && pr.Base != "" {
		app.Notef("No entry is newer than %s; --base names another starting point.", pr.Base)
	}
	if opts.out == "" || opts.out == "-" {
		return app.Report(pr, func() { _, app.outErr = io.WriteString(app.Out, pr.Body) })
	}
	if err := app.overwriting(ctx, func(overwrite bool) error { return pr.Save(opts.out, overwrite) }); err != nil {
		return err
	}
	return app.Report(pr, func() { app.Printf("%s\n", opts.out) })
}
