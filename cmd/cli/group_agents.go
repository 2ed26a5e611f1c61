package cli

import "github.com/spf13/cobra"

// agentCommands lists the commands that set up and run coding agents.
func agentCommands(app *App) []*cobra.Command {
	return []*cobra.Command{}
}
