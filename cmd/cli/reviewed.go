package cli

import "github.com/spf13/cobra"

func newReviewedCmd(app *App) *cobra.Command {
	var opts struct {
		undo bool
		note string
	}
	cmd := &cobra.Command{
		Use:               "reviewed [P] ID",
		Short:             "Mark a change as read by you",
		Example:           "  ct reviewed 3f1a --note \"Checked against the invoice.\"\n  ct reviewed 3f1a --undo",
		Args:              projectAnd("ID"),
		ValidArgsFunction: app.completeEntry,
		RunE: func(cmd *cobra.Command, args []string) error {
			w, e, err := app.entry(cmd.Context(), args)
			if err != nil {
				return err
			}
			revision, err := w.Review(cmd.Context(), e.ID, !opts.undo, given(cmd, "note", opts.note))
			switch {
			case err != nil:
				return err
			case opts.undo && revision.After.Verified:
				return app.reportChanged(w, "Reviewed only by others:", revision.After)
			case opts.undo:
				return app.reportChanged(w, "To review again:", revision.After)
			}
			return app.reportChanged(w, "Reviewed", revision.After)
		},
	}
	cmd.Flags().BoolVar(&opts.undo, "undo", false, "take your own mark back")
	cmd.Flags().StringVar(&opts.note, "note", "", "replace your `note` on the entry")
	app.jsonFlag(cmd)
	return cmd
}
