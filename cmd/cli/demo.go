package cli

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"code-timeline/cmd/cli/demo"
	"code-timeline/store/process"
)

type demoOptions struct {
	dir  string
	noUI bool
}

type demoResult struct {
	ProjectID string `json:"projectId"`
	RepoPath  string `json:"repoPath"`
	DataDir   string `json:"dataDir"`
}

func newDemoCmd(app *App) *cobra.Command {
	var opts demoOptions
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Build an example project and open it in the reviewer",
		Long: `Build a small repository with an agent's changes and proposals in it, and open it
in the reviewer. It has a store of its own, so nothing of yours is touched.

Without --dir it lives in a temporary folder, which is removed when the reviewer
closes. With --no-ui, or with no terminal, it is kept and its paths are printed.`,
		Example:           "  ct demo\n  ct demo --dir /tmp/ct-demo --no-ui",
		Args:              noArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, _ []string) error { return runDemo(cmd.Context(), app, opts) },
	}
	cmd.Flags().StringVar(&opts.dir, "dir", "", "build it in this new or empty `folder`, or open the demo that is there")
	cmd.Flags().BoolVar(&opts.noUI, "no-ui", false, "build it without opening the reviewer")
	app.jsonFlag(cmd)
	return cmd
}

func runDemo(ctx context.Context, app *App, opts demoOptions) (err error) {
	review := !opts.noUI && !app.json && app.Interactive()
	if opts.dir == "" {
		if opts.dir, err = os.MkdirTemp("", "ct-demo-"); err != nil {
			return err
		}
		defer func() {
			if review || err != nil {
				err = errors.Join(err, os.RemoveAll(opts.dir))
			}
		}()
	}
	w, err := demo.Build(ctx, opts.dir, time.Now())
	if err != nil {
		return err
	}
	// An agent started from the reviewer must record into the demo's store too.
	app.store = w.Store
	if err := os.Setenv("CODE_TIMELINE_DATA", w.Store.Dir()); err != nil {
		return err
	}
	if review {
		return runReviewer(ctx, app, w.Store, w)
	}
	result := demoResult{ProjectID: w.Project.ID, RepoPath: w.Project.RepoPath, DataDir: w.Store.Dir()}
	return app.Report(result, func() {
		app.Printf("The demo is ready. To use it from this shell:\n\n  export CODE_TIMELINE_DATA=%s\n  cd %s\n  ct status\n\n",
			process.Quote(result.DataDir), process.Quote(result.RepoPath))
		app.Printf("To open it in the reviewer:\n\n  ct demo --dir %s\n", process.Quote(filepath.Dir(result.DataDir)))
	})
}
