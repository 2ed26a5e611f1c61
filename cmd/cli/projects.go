package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"code-timeline/mcp/jsonout"
	"code-timeline/tui/text"
)

func newProjectsCmd(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "projects",
		Short:             "List the linked projects with their counts",
		Example:           "  ct projects\n  ct projects --json",
		Args:              noArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			st, err := app.Store()
			if err != nil {
				return err
			}
			projects, err := jsonout.Projects(cmd.Context(), st)
			if err != nil {
				return err
			}
			return app.Report(projects, func() {
				if len(projects) == 0 {
					app.Notef("No projects in %s yet. Run 'ct init' in a repository, or try 'ct demo'.", st.Dir())
				}
				app.printProjects(projects)
			})
		},
	}
	app.jsonFlag(cmd)
	return cmd
}

func (a *App) printProjects(projects []jsonout.Project) {
	idCells, pathCells := 0, 0
	for _, p := range projects {
		idCells, pathCells = max(idCells, text.Width(text.Line(p.ID))), max(pathCells, text.Width(text.Line(p.RepoPath)))
	}
	for _, p := range projects {
		a.Printf("%s  %s  %s\n", a.paint(styleBold, text.Fit(text.Line(p.ID), idCells)), text.Fit(text.Line(p.RepoPath), pathCells), text.Line(projectCounts(p)))
	}
	for _, p := range projects {
		if p.Warning != "" {
			a.Notef("warning: %s: %s", p.ID, p.Warning)
		}
	}
}

func projectCounts(p jsonout.Project) string {
	counts := []string{text.Count(p.Changes, "change")}
	for _, c := range []struct {
		n    int
		what string
	}{{p.Proposals, "to decide"}, {p.Accepted, "to write"}, {p.Unreviewed, "to review"}, {p.Failing, "failing"}} {
		if c.n > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", c.n, c.what))
		}
	}
	return strings.Join(counts, ", ")
}
