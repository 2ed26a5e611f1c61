package cli

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	"code-timeline/capture"
	"code-timeline/mcp/jsonout"
	"code-timeline/store"
	"code-timeline/tui/text"
)

func newLinkCmd(app *App) *cobra.Command {
	var project store.Project
	var versioned bool
	cmd := &cobra.Command{
		Use:   "link [P]",
		Short: "Link a repository, so that changes can be recorded in it",
		Long: `Link a repository, so that changes can be recorded in it. Linking it again returns
the same project. After a repository has moved, give its project's id and the new path.`,
		Example: `  ct link
  ct link --name Shop --path ~/src/shop --versioned
  ct link shop --path ~/moved/shop`,
		Args:              projectAnd(),
		ValidArgsFunction: app.completeProject,
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("versioned") {
				if project.StorageMode = store.StoragePrivate; versioned {
					project.StorageMode = store.StorageVersioned
				}
			}
			ref, _ := splitProject(args, 0)
			return runLink(cmd.Context(), app, ref, project)
		},
	}
	cmd.Flags().StringVar(&project.Name, "name", "", "the project's `name` (default: the folder's)")
	cmd.Flags().StringVar(&project.RepoPath, "path", "", "any `folder` inside the repository (default: the current one)")
	cmd.Flags().StringVar(&project.GithubRemote, "remote", "", "the repository's `address` on GitHub")
	cmd.Flags().BoolVar(&versioned, "versioned", false, "share the history through git, in .code-timeline/ (=false stops that)")
	flagAliases(cmd, map[string]string{"versionado": "versioned"})
	app.jsonFlag(cmd)
	return cmd
}

func runLink(ctx context.Context, app *App, ref string, project store.Project) error {
	st, err := app.Store()
	if err != nil {
		return err
	}
	if known, err := st.Project(ref); err == nil {
		project.ID = known.ID
		project.RepoPath = cmp.Or(project.RepoPath, app.repo, known.RepoPath)
	} else if ref != "" && project.RepoPath != "" {
		return err
	}
	if project.RepoPath, err = filepath.Abs(cmp.Or(project.RepoPath, ref, app.repo, ".")); err != nil {
		return err
	}
	w, err := capture.LinkWith(ctx, st, project, stageProgress(app))
	if err != nil {
		return err
	}
	linked := jsonout.LoadProject(ctx, w)
	return app.Report(linked, func() {
		app.Printf("Linked %s as %s (%s)\n", text.Line(linked.RepoPath), app.paint(styleBold, linked.ID), linked.StorageMode)
	})
}
