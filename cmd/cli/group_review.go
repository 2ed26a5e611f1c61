package cli

import "github.com/spf13/cobra"

// reviewCommands lists the commands that read and mark entries.
func reviewCommands(app *App) []*cobra.Command {
	return []*cobra.Command{}
}
