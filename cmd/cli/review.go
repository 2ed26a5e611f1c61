package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/tui"
	"code-timeline/tui/config"
)

func newReviewCmd(app *App) *cobra.Command {
	return &cobra.Command{
		Use:   "review [P]",
		Short: "Open the reviewer",
		Long: `Read each reason beside its diff, decide proposals, comment and commit, by
keyboard or mouse. ? lists the keys. Outside a repository it lists the projects;
in an unlinked one it shows the uncommitted changes and links on the first mark.`,
		Example:           "  ct review\n  ct review shop",
		Args:              projectAnd(),
		ValidArgsFunction: app.completeProject,
		RunE: func(cmd *cobra.Command, args []string) error {
			ref, _ := splitProject(args, 0)
			return runReview(cmd.Context(), app, ref)
		},
	}
}

// runPlain is ct with no command: the reviewer for a person, the status for a program.
func runPlain(ctx context.Context, app *App) error {
	if app.json || !app.Interactive() {
		return runStatus(ctx, app, "", "")
	}
	return runReview(ctx, app, "")
}

func runReview(ctx context.Context, app *App, ref string) error {
	if !app.Interactive() {
		return errors.New("the reviewer needs a terminal; `ct status` prints what is pending")
	}
	st, err := app.Store()
	if err != nil {
		return err
	}
	w, err := app.Workspace(ref)
	switch ref = cmp.Or(ref, app.repo); {
	case errors.Is(err, capture.ErrUnlinked):
		if ref, err = filepath.Abs(ref); err == nil {
			w, err = capture.Browse(st, ref)
		}
	case errors.Is(err, capture.ErrNoRepository) && ref == "":
		w, err = nil, nil
	}
	if err != nil {
		return err
	}
	return runReviewer(ctx, app, st, w)
}

// runReviewer needs app to be interactive. A nil workspace lists the projects.
func runReviewer(ctx context.Context, app *App, st *store.Store, w *capture.Workspace) error {
	settings, err := config.Load(config.Path())
	if err != nil {
		return err
	}
	// The reviewer takes the signals itself: ctrl+c in an editor must not end it.
	return tui.Run(context.WithoutCancel(ctx), tui.Options{
		Store: st, Workspace: w, Settings: settings, In: app.In.(*os.File), Out: app.Out.(*os.File),
	})
}
