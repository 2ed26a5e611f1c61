package cli

import (
	"github.com/spf13/cobra"

	"code-timeline/store"
)

func newChangesCmd(app *App) *cobra.Command {
	var opts listOptions
	cmd := &cobra.Command{
		Use:               "changes [P]",
		Short:             "List the history, oldest first",
		Long:              `List the history, oldest first. On a terminal each entry is under its topic.`,
		Example:           "  ct changes --limit 10\n  ct changes shop --json",
		Args:              projectAnd(),
		ValidArgsFunction: app.completeProject,
		RunE: func(cmd *cobra.Command, args []string) error {
			ref, _ := splitProject(args, 0)
			_, index, err := app.Refreshed(cmd.Context(), ref)
			if err != nil {
				return err
			}
			return app.reportList(index, store.StatusChange, opts, "No changes yet. Connect an agent with 'ct init', or record one with 'ct add'.")
		},
	}
	opts.addFlags(cmd)
	app.jsonFlag(cmd)
	return cmd
}
