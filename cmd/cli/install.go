package cli

import (
	"errors"

	"github.com/spf13/cobra"
)

// installAlias is this command's name in the Node tool, ct's predecessor. There it registered with
// Claude Code and Codex without asking, so under this name ct does too.
const installAlias = "instalar"

func newInstallCmd(app *App) *cobra.Command {
	var opts setupOptions
	cmd := &cobra.Command{
		Use:     "install",
		Aliases: []string{installAlias},
		Short:   "Register the MCP server with your agents",
		Long: `Register ct's MCP server for all your repositories, and let agents call its
tools without asking. ct init does this too, and adds hooks and instructions.
Another server of the same name is replaced only if you agree, or pass --yes.`,
		Example: `  ct install
  ct install --agent both --yes`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if opts.unasked = cmd.CalledAs() == installAlias; opts.unasked && len(opts.agents) == 0 {
				opts.agents = []string{"both"}
			}
			setup, selected, err := opts.open(app)
			if err != nil {
				return err
			}
			if len(selected) == 0 {
				return errors.New("no agent was found on this machine; install one, or name it with --agent")
			}
			return opts.carryOut(cmd.Context(), app, setup.PlanInstall(selected), "Registered. Run ct init in each repository that agents should record in.")
		},
	}
	opts.declare(app, cmd)
	return cmd
}
