package cli

import (
	"github.com/spf13/cobra"
)

func newUninstallCmd(app *App) *cobra.Command {
	var (
		opts         setupOptions
		instructions bool
	)
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Remove the MCP server and the hooks from your agents",
		Long: `Remove what ct added to your agents' settings: the server, its permission and
the hooks. Projects and their history stay. So does the block in AGENTS.md or
CLAUDE.md, which teammates may rely on, unless you pass --instructions.`,
		Example: `  ct uninstall
  ct uninstall --agent cursor --yes`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			setup, selected, err := opts.open(app)
			if err != nil {
				return err
			}
			plan := setup.PlanUninstall(selected)
			if instructions {
				cwd, err := workingDir()
				if err != nil {
					return err
				}
				if err := setup.PlanRemoveInstructions(plan, app.repo, cwd); err != nil {
					return err
				}
			}
			return opts.carryOut(cmd.Context(), app, plan, "Removed. Your history is still in "+setup.Store.Dir()+".")
		},
	}
	cmd.Flags().BoolVar(&instructions, "instructions", false, "also remove the block of instructions from this repository")
	opts.declare(app, cmd)
	return cmd
}
