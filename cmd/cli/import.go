package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"code-timeline/capture"
	"code-timeline/store/exchange"
	"code-timeline/tui/text"
)

func newImportCmd(app *App) *cobra.Command {
	var req capture.ImportRequest
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Restore a backup, or merge one into a project",
		Long: `Import a JSON export or a .code-timeline folder, written by ct or by the Node tool
(the earlier Code Timeline, which ct replaces). FILE may be - for standard input.

The history goes to the project of the repository that it names, or of --repo;
a new project is private. Entries are merged by id: importing twice adds
nothing, and no local note or comment is lost. The whole file is checked first,
and either all of it is imported or none.`,
		Example: `  ct import backup.json
  ct import backup.json --repo ~/src/shop
  ct import laptop.json --merge shop`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return usagef("give one FILE to import")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if req.Path = args[0]; req.Path == "-" {
				req.In = app.In
			}
			return runImport(cmd.Context(), app, req)
		},
	}
	cmd.Flags().StringVar(&req.Merge, "merge", "", "merge into this `project`, by id or path")
	// Registering fails only for a flag that is missing or already has a completion.
	_ = cmd.RegisterFlagCompletionFunc("merge", func(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		return app.completeProject(cmd, nil, typed)
	})
	app.jsonFlag(cmd)
	return cmd
}

func runImport(ctx context.Context, app *App, req capture.ImportRequest) error {
	st, err := app.Store()
	if err != nil {
		return err
	}
	if req.Cwd, err = workingDir(); err != nil {
		return err
	}
	req.Repo, req.Progress = app.repo, stageProgress(app)
	result, err := capture.Import(ctx, st, req)
	if err != nil {
		return err
	}
	for _, notice := range result.Notices {
		app.Notef("note: %s", text.Line(notice))
	}
	return app.Report(result, func() {
		app.Printf("Imported into %s: %s\n", app.paint(styleBold, result.ProjectID), result)
	})
}

// stageProgress prints the progress at most once a second, so a short run prints none.
func stageProgress(app *App) exchange.Progress {
	last := time.Now()
	return func(stage string, done, total int) {
		if time.Since(last) < time.Second {
			return
		}
		if last = time.Now(); total == 0 {
			app.Notef("%s: %d entries", stage, done)
		} else {
			app.Notef("%s: %d of %d entries", stage, done, total)
		}
	}
}
