package cli

import (
	"github.com/spf13/cobra"

	"code-timeline/capture"
)

func newAppliedCmd(app *App) *cobra.Command {
	var applied capture.Applied
	cmd := &cobra.Command{
		Use:   "applied [P] ID",
		Short: "Move an accepted proposal to the history once its code is written",
		Long: `Move an accepted proposal to the history once its code is written. What was
really written is captured from git, and the proposed code is kept beside it.`,
		Example:           "  ct applied 3f1a\n  ct applied 3f1a --commit HEAD",
		Args:              projectAnd("ID"),
		ValidArgsFunction: app.completeEntry,
		RunE: func(cmd *cobra.Command, args []string) error {
			w, e, err := app.entry(cmd.Context(), args)
			if err != nil {
				return err
			}
			revision, err := w.MarkApplied(cmd.Context(), e.ID, applied)
			if err != nil {
				return err
			}
			return app.reportChanged(w, "Applied", revision.After)
		},
	}
	cmd.Flags().StringVar(&applied.Commit, "commit", "", "take the code from this `commit`")
	cmd.Flags().StringVar(&applied.Note, "note", "", "a `note` on how it was written")
	app.jsonFlag(cmd)
	return cmd
}
