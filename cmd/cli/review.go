package cli

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/tui"
	"code-timeline/tui/config"
)

func newReviewCmd(app *App) *cobra.Command {
	return &cobra.Command{
		Use:   "review [P | RANGE | ID | FILE[:LINE]]",
		Short: "Open the reviewer, or open it at a range, an entry or a line",
		Long: `Read each reason beside its diff, decide proposals, comment and commit, by
keyboard or mouse. ? lists the keys. Outside a repository it lists the projects;
in an unlinked one it shows the uncommitted changes, and the first mark links it.

RANGE is A..B or A...B (what B changed since it left A), or one commit. It opens
in the Diff tab, and needs no checkout and no linking. ID opens that entry, and
FILE:LINE the file under the entry that wrote the line. A name is tried first as
a project or a folder, then as a file, then as an entry, and last as a range.`,
		Example:           "  ct review\n  ct review shop\n  ct review main..origin/feature\n  ct review 3f9c\n  ct review cart/total.go:15",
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

func runReview(ctx context.Context, app *App, arg string) error {
	noTerminal := errors.New("the reviewer needs a terminal; `ct status` prints what is pending")
	if arg == "" && !app.Interactive() {
		return noTerminal
	}
	st, err := app.Store()
	if err != nil {
		return err
	}
	target, err := app.findReviewTarget(ctx, st, arg)
	switch {
	case err != nil:
		return err
	case !app.Interactive():
		return noTerminal
	}
	return target.open(ctx, app, st)
}

// runReviewer opens the reviewer, which needs app to be interactive. With a nil workspace it lists the projects.
func runReviewer(ctx context.Context, app *App, st *store.Store, w *capture.Workspace) error {
	return reviewTarget{workspace: w}.open(ctx, app, st)
}

func (t reviewTarget) open(ctx context.Context, app *App, st *store.Store) error {
	settings, err := config.Load(config.Path())
	if err != nil {
		return err
	}
	// The reviewer takes the signals itself: ctrl+c in an editor must not end it.
	return tui.Run(context.WithoutCancel(ctx), tui.Options{
		Store: st, Workspace: t.workspace, Start: t.start, Settings: settings, In: app.In.(*os.File), Out: app.Out.(*os.File),
	})
}
