package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/store/exchange"
	"code-timeline/tui/text"
)

type qaOptions struct {
	project string
	result  string
	run     store.Run
	list    bool
	limit   int
}

func newQACmd(app *App) *cobra.Command {
	var opts qaOptions
	cmd := &cobra.Command{
		Use:   "qa [P]",
		Short: "Record or list the runs of an outside QA harness",
		Long: `Record a run of an outside QA harness, or list the latest, oldest first. Runs
belong to no entry. Recording exits 0 whether the run passed or failed, and in a
repository that is not linked it does nothing, so a harness can always call it.`,
		Example: `  ct qa --result pass --command 'make smoke' --env staging
  ct qa --result fail --detail '2 of 14 checks failed'
  ct qa --list --limit 5`,
		Args:              projectAnd(),
		ValidArgsFunction: app.completeProject,
		RunE: func(_ *cobra.Command, args []string) error {
			opts.project, _ = splitProject(args, 0)
			opts.run.Result = exchange.ParseResult(opts.result)
			switch {
			case opts.list && opts.result != "":
				return usagef("give --result or --list, not both")
			case opts.limit < 0:
				return usagef("--limit cannot be negative; 0 lists every run")
			case !opts.list && opts.run.Result != store.RunPass && opts.run.Result != store.RunFail:
				return usagef("give --result pass or --result fail, or --list")
			}
			return runQA(app, opts)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.result, "result", "", "the run's outcome: `pass|fail`")
	flags.StringVar(&opts.run.Command, "command", "", "the `command` that was run")
	flags.StringVar(&opts.run.Environment, "env", "", "the `environment` it ran against")
	flags.StringVar(&opts.run.Detail, "detail", "", "any `text` worth keeping, such as what failed")
	flags.BoolVar(&opts.list, "list", false, "list the latest runs")
	flags.IntVar(&opts.limit, "limit", 10, "list the newest `N` runs; 0 lists them all")
	// Registering fails only for a flag that is missing or already has a completion.
	_ = cmd.RegisterFlagCompletionFunc("result", cobra.FixedCompletions([]string{"pass", "fail"}, cobra.ShellCompDirectiveNoFileComp))
	flagAliases(cmd, map[string]string{"resultado": "result", "comando": "command", "entorno": "env", "detalle": "detail", "listar": "list"})
	app.jsonFlag(cmd)
	return cmd
}

func runQA(app *App, opts qaOptions) error {
	w, err := app.Workspace(opts.project)
	if errors.Is(err, capture.ErrUnlinked) || errors.Is(err, capture.ErrNoRepository) {
		if app.Interactive() {
			app.Notef("Nothing done: %v", err)
		}
		if opts.list {
			return app.Report([]store.Run{}, func() {})
		}
		return app.Report(nil, func() {})
	}
	if err != nil {
		return err
	}
	if opts.list {
		return listRuns(app, w.Timeline, opts.limit)
	}
	run, err := w.Timeline.AddRun(opts.run)
	if err != nil {
		return err
	}
	return app.Report(run, func() { printRun(app, run) })
}

func listRuns(app *App, timeline *store.Timeline, limit int) error {
	runs, err := timeline.Runs()
	if err != nil {
		return err
	}
	if limit > 0 {
		runs = runs[max(0, len(runs)-limit):]
	}
	return app.Report(append([]store.Run{}, runs...), func() {
		if len(runs) == 0 {
			app.Notef("No QA runs yet; a harness records one with `ct qa --result pass`.")
		}
		for _, run := range runs {
			printRun(app, run)
		}
	})
}

func printRun(app *App, run store.Run) {
	colour := styleGreen
	if run.Result == store.RunFail {
		colour = styleRed
	}
	app.Printf("%s  %s", app.paint(styleFaint, run.At.Local().Format("2006-01-02 15:04")), app.paint(colour, string(run.Result)))
	for _, field := range []string{run.Environment, run.Command} {
		if field != "" {
			app.Printf("  %s", text.Line(field))
		}
	}
	app.Printf("\n")
	for line := range strings.Lines(run.Detail) {
		app.Printf("    %s\n", strings.TrimRight(line, "\r\n"))
	}
}
