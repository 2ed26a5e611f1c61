package cli

import (
	"github.com/spf13/cobra"

	"code-timeline/advisor/delivery"
	"code-timeline/tui/text"
)

func newSendCmd(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "send [P]",
		Short: "Deliver open comments and decisions to the agents now",
		Long: `Deliver the comments and decisions that no agent has been given. An agent at work
gets them at its next tool call, and an idle Claude Code or Codex is woken. What no
running agent can take is printed, to be pasted, and waits for the next conversation.

After you interrupt an agent it still seems to be at work. Send again to wake it.`,
		Example:           "  ct send",
		Args:              projectAnd(),
		ValidArgsFunction: app.completeProject,
		RunE: func(cmd *cobra.Command, args []string) error {
			ref, _ := splitProject(args, 0)
			w, err := app.Workspace(ref)
			if err != nil {
				return err
			}
			report, err := delivery.Send(cmd.Context(), w)
			if err != nil {
				return err
			}
			return app.Report(report, func() {
				for _, sentence := range report.Sentences() {
					app.Printf("%s\n", text.Line(sentence))
				}
				if report.Unsent.Copy != "" {
					app.Printf("\n%s", report.Unsent.Copy)
				}
			})
		},
	}
	app.jsonFlag(cmd)
	return cmd
}
