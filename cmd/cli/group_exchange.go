package cli

import "github.com/spf13/cobra"

// exchangeCommands lists the commands that bring history in from outside.
func exchangeCommands(app *App) []*cobra.Command {
	return []*cobra.Command{newImportCmd(app), newQACmd(app)}
}
