package cli

import (
	"context"

	"github.com/spf13/cobra"

	"code-timeline/tui/text"
)

type forgetResult struct {
	ID     string   `json:"id"`
	AlsoIn []string `json:"alsoIn"`
}

func newForgetCmd(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "forget [P] ID",
		Short: "Erase an entry for good",
		Long: `Erase an entry, with its backups, its snapshots and its place in the index. Neither
an import nor the shared history brings it back. The code in the repository is not
touched, and any other place that still holds the entry's lines is named.`,
		Example:           "  ct forget 3f1a --yes",
		Args:              projectAnd("ID"),
		ValidArgsFunction: app.completeEntry,
		RunE: func(cmd *cobra.Command, args []string) error {
			return runForget(cmd.Context(), app, args)
		},
	}
	app.yesFlag(cmd)
	app.jsonFlag(cmd)
	return cmd
}

func runForget(ctx context.Context, app *App, args []string) error {
	w, e, err := app.entry(ctx, args)
	if err != nil {
		return err
	}
	if err := app.Confirm(ctx, "Erase \""+text.Line(e.Title)+"\" for good?"); err != nil {
		return err
	}
	forgotten, err := w.Forget(ctx, e.ID)
	if err != nil {
		return err
	}
	return app.Report(forgetResult{ID: e.ID, AlsoIn: append([]string{}, forgotten.AlsoIn...)}, func() {
		app.Printf("Forgot %s\n", app.shortID(e.ID))
		app.printHeading("Its lines are still in", styleBold, len(forgotten.AlsoIn))
		for _, place := range forgotten.AlsoIn {
			app.Printf("  %s\n", text.Line(place))
		}
	})
}
