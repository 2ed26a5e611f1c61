package cli

import (
	"github.com/spf13/cobra"

	"code-timeline/store"
)

func newDecideCmd(app *App) *cobra.Command {
	var note string
	cmd := &cobra.Command{
		Use:   "decide [P] ID accept|reject",
		Short: "Accept or reject a proposal",
		Long: `Accept or reject a proposal. Accepting writes no code: 'ct apply' or an agent
does that. A decision can be changed until the proposal is applied.`,
		Example: "  ct decide 3f1a accept\n  ct decide 3f1a reject --note \"We keep prices in cents.\"",
		Args:    projectAnd("ID", "accept or reject"),
		ValidArgsFunction: func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
			offers, directive := app.completeEntry(cmd, args, typed)
			if len(offers) == 0 && (len(args) == 1 || len(args) == 2) {
				return []cobra.Completion{"accept", "reject"}, cobra.ShellCompDirectiveNoFileComp
			}
			return offers, directive
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			last := len(args) - 1
			did, known := map[string]string{"accept": "Accepted", "reject": "Rejected"}[args[last]]
			if !known {
				return usagef("the decision is accept or reject, not %q", args[last])
			}
			w, e, err := app.entry(cmd.Context(), args[:last])
			if err != nil {
				return err
			}
			revision, err := w.Timeline.Decide(e.ID, store.Decision{Accept: args[last] == "accept", Note: note})
			if err != nil {
				return err
			}
			return app.reportChanged(w, did, revision.After)
		},
	}
	cmd.Flags().StringVar(&note, "note", "", "the `reason`, which agents see before proposing the like again")
	app.jsonFlag(cmd)
	return cmd
}
