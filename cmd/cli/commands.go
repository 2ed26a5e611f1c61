package cli

import "github.com/spf13/cobra"

// addCommands lists every command, under the heading that it has in the help.
func addCommands(root *cobra.Command, app *App) {
	heading := func(title string, commands ...func(*App) *cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, newCmd := range commands {
			cmd := newCmd(app)
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	const upkeep = "Upkeep"

	heading("Review",
		newAddCmd, newAmendCmd, newAppliedCmd, newChangesCmd, newCommentCmd, newCommentsCmd, newDecideCmd, newEntryCmd, newProposalsCmd,
		newReviewCmd, newReviewedCmd, newSearchCmd, newSendCmd, newSplitCmd, newSquashCmd, newStatusCmd, newTestCmd, newWhyCmd)
	heading("Projects", newDemoCmd, newLinkCmd, newProjectsCmd, newShowCmd, newUnlinkCmd)
	heading("Git", newAdviceCmd, newCheckCmd, newCommitCmd, newDiffCmd, newPRCmd, newReadCmd, newRevertCmd, newStampCmd, newTopicsCmd)
	heading("Agents",
		newApplyCmd, newCostCmd, newDoctorCmd, newExplainCmd, newHookCmd, newInitCmd, newInstallCmd, newMCPCmd, newUninstallCmd)
	heading("Documents and backups", newExportCmd, newImportCmd, newQACmd, newRenderCmd, newServeCmd)
	heading(upkeep, newForgetCmd, newVersionCmd)

	root.SetHelpCommandGroupID(upkeep)
	root.SetCompletionCommandGroupID(upkeep)
	addCompletionCmd(root)
	addHelpCmd(root)
}
