package cli

import "github.com/spf13/cobra"

// reviewCommands lists the commands that read and mark entries.
func reviewCommands(app *App) []*cobra.Command {
	return []*cobra.Command{
		newReviewCmd(app), newStatusCmd(app), newChangesCmd(app), newProposalsCmd(app), newSearchCmd(app), newEntryCmd(app), newWhyCmd(app),
		newAddCmd(app), newDecideCmd(app), newRevertCmd(app), newAppliedCmd(app), newReviewedCmd(app), newCommentCmd(app), newCommentsCmd(app),
		newSendCmd(app), newTestCmd(app), newAmendCmd(app), newSquashCmd(app), newSplitCmd(app),
	}
}
