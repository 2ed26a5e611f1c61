package cli

import (
	"github.com/spf13/cobra"

	"code-timeline/mcp/jsonout"
	"code-timeline/tui/text"
)

func newUnlinkCmd(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "unlink [P]",
		Short:             "Stop following a repository, keeping its entries",
		Example:           "  ct unlink\n  ct unlink shop",
		Args:              projectAnd(),
		ValidArgsFunction: app.completeProject,
		RunE: func(cmd *cobra.Command, args []string) error {
			ref, _ := splitProject(args, 0)
			w, err := app.Workspace(ref)
			if err != nil {
				return err
			}
			project := jsonout.LoadProject(cmd.Context(), w)
			if err := w.Store.Unlink(project.ID); err != nil {
				return err
			}
			return app.Report(project, func() {
				app.Printf("Unlinked %s. Its entries are kept, and come back when %s is linked again.\n", project.ID, text.Line(project.RepoPath))
			})
		},
	}
	app.jsonFlag(cmd)
	return cmd
}
