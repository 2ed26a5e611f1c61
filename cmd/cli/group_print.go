package cli

import "github.com/spf13/cobra"

// printCommands lists the commands that make documents from the history.
func printCommands(app *App) []*cobra.Command {
	return []*cobra.Command{newExportCmd(app), newRenderCmd(app), newServeCmd(app)}
}
