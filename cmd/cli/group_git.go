package cli

import "github.com/spf13/cobra"

// gitCommands lists the commands that show what will ship, and turn entries into commits and pull requests.
func gitCommands(app *App) []*cobra.Command {
	return []*cobra.Command{newDiffCmd(app), newReadCmd(app), newTopicsCmd(app), newAdviceCmd(app), newCommitCmd(app), newRevertCmd(app), newStampCmd(app), newPRCmd(app), newCheckCmd(app)}
}
