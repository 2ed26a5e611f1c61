package cli

import "github.com/spf13/cobra"

// agentCommands lists the commands that set up and run coding agents.
func agentCommands(app *App) []*cobra.Command {
	return []*cobra.Command{
		newInitCmd(app), newInstallCmd(app), newUninstallCmd(app), newApplyCmd(app),
		newExplainCmd(app), newHookCmd(app), newCostCmd(app), newDoctorCmd(app),
	}
}
