package cli

import (
	"github.com/spf13/cobra"

	"code-timeline/mcp/jsonout"
)

func newShowCmd(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "show [P]",
		Short:             "Show one project",
		Example:           "  ct show\n  ct show shop --json",
		Args:              projectAnd(),
		ValidArgsFunction: app.completeProject,
		RunE: func(cmd *cobra.Command, args []string) error {
			ref, _ := splitProject(args, 0)
			w, _, err := app.Refreshed(cmd.Context(), ref)
			if err != nil {
				return err
			}
			project := jsonout.LoadProject(cmd.Context(), w)
			if project.Warning != "" {
				app.Notef("warning: %s", project.Warning)
			}
			// Scripts written for the Node tool parse this command's output as JSON.
			app.json = app.json || cmd.Root().Name() == secondName
			return app.Report(project, func() {
				app.Printf("%s\n", app.paint(styleBold, project.Name))
				app.printField("Id", project.ID)
				app.printField("Repository", project.RepoPath)
				app.printField("Remote", project.GithubRemote)
				app.printField("Storage", string(project.StorageMode))
				app.printField("Data", w.Timeline.Dir())
				app.printField("Entries", projectCounts(project))
			})
		},
	}
	app.jsonFlag(cmd)
	return cmd
}
