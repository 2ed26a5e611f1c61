package cli

import (
	"github.com/spf13/cobra"

	"code-timeline/advisor/netdiff"
	"code-timeline/mcp/jsonout"
	"code-timeline/tui/text"
)

func newReadCmd(app *App) *cobra.Command {
	var opts scopeOptions
	var undo bool
	cmd := &cobra.Command{
		Use:   "read [RANGE] [-- FILE...]",
		Short: "Mark a net diff, or some files of it, as read by you",
		Long: `Mark the diff that ct diff shows for the same arguments. From then on, ct diff
--unread holds only what has changed since, even after an amend or a rebase.
An entry whose surviving lines you have all read counts as reviewed by you.
The first mark links the repository.`,
		Example: "  ct read\n  ct read --topic 3f1a\n  ct read main..origin/feature -- cart/total.go\n  ct read --undo -- cart/total.go",
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, d, err := app.openScope(cmd.Context(), opts)
			if err != nil {
				return err
			}
			var marked *netdiff.Marked
			if undo {
				marked, err = d.Unmark(cmd.Context(), d.Files)
			} else {
				marked, err = d.MarkAll(cmd.Context())
			}
			if err != nil {
				return err
			}
			return app.Report(jsonout.NewMarkedRead(marked, !undo), func() { app.printMarked(d, marked, undo) })
		},
	}
	opts.declare(app, cmd)
	cmd.Flags().BoolVar(&undo, "undo", false, "take the marks back")
	app.jsonFlag(cmd)
	return cmd
}

func (a *App) printMarked(d *netdiff.Diff, m *netdiff.Marked, undo bool) {
	files, entries := "Read", "Reviewed"
	if undo {
		files, entries = "To read again:", "To review again:"
	}
	if len(m.Files) == 0 {
		a.Notef("%s", nothingIn(d))
	} else {
		a.Printf("%s %s (%s)\n", files, text.Count(len(m.Files), "file"), text.Line(d.Title))
	}
	for _, e := range m.Entries {
		a.Printf("%s %s  %s\n", entries, a.shortID(e.ID), text.Line(e.Title))
	}
}
