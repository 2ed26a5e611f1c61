package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"code-timeline/advisor/report"
)

// exportOptions serve both ct export and ct render.
type exportOptions struct {
	project          string
	format           report.Format
	out              string
	branch, from, to string
}

func newExportCmd(app *App) *cobra.Command {
	var opts exportOptions
	cmd := &cobra.Command{
		Use:   "export [P]",
		Short: "Write the history as a JSON backup, Markdown, HTML or PDF",
		Long: `Write a project's history to a file and print the file's path.

JSON is the exact backup, which ct import reads. The other formats are for
people, and have their secrets masked. A PDF is printed by the Chrome or
Chromium on PATH, or by the one that ` + report.BrowserVariable + ` names.

An earlier export of the project is replaced; any other file only if you agree.`,
		Example: `  ct export --out backup.json
  ct export --format md --out - | less
  ct export --out march.pdf --from 2026-03-01 --to 2026-03-31`,
	}
	choiceFlag(cmd, &opts.format, "format", "what to write (default: by the extension of --out, else json)",
		report.FormatJSON, report.FormatMarkdown, report.FormatHTML, report.FormatPDF)
	return opts.addTo(app, cmd)
}

// addTo gives cmd the arguments, the flags and the action that ct export and ct render share.
func (opts *exportOptions) addTo(app *App, cmd *cobra.Command) *cobra.Command {
	cmd.Args, cmd.ValidArgsFunction = projectAnd(), app.completeProject
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		opts.project, _ = splitProject(args, 0)
		return runExport(cmd.Context(), app, *opts)
	}
	flags := cmd.Flags()
	flags.StringVarP(&opts.out, "out", "o", "", "the `file` to write, or - for standard output (default: in the data folder)")
	flags.StringVar(&opts.branch, "branch", "", "keep only the entries recorded on this `branch`")
	flags.StringVar(&opts.from, "from", "", "keep only the entries from this day on, as `YYYY-MM-DD`")
	flags.StringVar(&opts.to, "to", "", "keep only the entries up to and including this day, as `YYYY-MM-DD`")
	app.yesFlag(cmd)
	app.jsonFlag(cmd)
	flagAliases(cmd, map[string]string{"force": "yes"})
	return cmd
}

func runExport(ctx context.Context, app *App, opts exportOptions) error {
	req, err := opts.request(app)
	if err != nil {
		return err
	}
	w, err := app.Workspace(opts.project)
	if err != nil {
		return err
	}
	var result report.Exported
	err = app.overwriting(ctx, func(overwrite bool) (err error) {
		req.Overwrite = overwrite
		result, err = report.Export(ctx, w, req)
		return err
	})
	if errors.Is(err, report.ErrNarrowedBackup) {
		return usagef("%w", err)
	}
	if err != nil {
		return err
	}
	if notice := result.Notice(); notice != "" {
		app.Notef("%s", notice)
	}
	if req.Out != nil {
		return nil
	}
	return app.Report(result, func() { app.Printf("%s\n", result.Path) })
}

// overwriting runs write, and if an unrelated file is in its way, asks and runs it again.
func (a *App) overwriting(ctx context.Context, write func(overwrite bool) error) error {
	err := write(a.yes)
	if !errors.Is(err, report.ErrExists) {
		return err
	}
	if !a.Interactive() {
		return fmt.Errorf("%w; choose another --out, or pass --yes to overwrite it", err)
	}
	if err := a.Confirm(ctx, err.Error()+". Overwrite it?"); err != nil {
		return err
	}
	return write(true)
}

func (opts *exportOptions) request(app *App) (report.ExportRequest, error) {
	filter, err := report.ParseFilter(opts.branch, opts.from, opts.to)
	if err != nil {
		return report.ExportRequest{}, usagef("%w", err)
	}
	req := report.ExportRequest{Format: opts.format, Path: opts.out, Filter: filter, Progress: exportProgress(app)}
	req.Printing = func(browser string) { app.Notef("Printing through %s", browser) }
	if opts.out == "-" {
		if opts.format == report.FormatPDF && isTerminal(app.Out) {
			return req, usagef("a PDF cannot be shown in a terminal; name a file with --out")
		}
		req.Path, req.Out = "", app.Out
	}
	return req, nil
}

// exportProgress prints the progress at most once a second, so a short export prints none.
func exportProgress(app *App) func(done, total int) {
	last := time.Now()
	return func(done, total int) {
		if time.Since(last) >= time.Second {
			last = time.Now()
			app.Notef("Exported %d of %d entries", done, total)
		}
	}
}
