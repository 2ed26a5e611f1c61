package cli

import (
	"github.com/spf13/cobra"

	"code-timeline/store"
)

type proposalsOptions struct {
	accepted, rejected bool
	listOptions
}

func newProposalsCmd(app *App) *cobra.Command {
	var opts proposalsOptions
	cmd := &cobra.Command{
		Use:               "proposals [P]",
		Short:             "List the proposals that wait for a decision",
		Example:           "  ct proposals\n  ct proposals --rejected",
		Args:              projectAnd(),
		ValidArgsFunction: app.completeProject,
		RunE: func(cmd *cobra.Command, args []string) error {
			ref, _ := splitProject(args, 0)
			_, index, err := app.Refreshed(cmd.Context(), ref)
			switch {
			case err != nil:
				return err
			case opts.rejected:
				return app.reportList(index, store.StatusRejected, opts.listOptions, "No proposal has been rejected.")
			case opts.accepted:
				return app.reportList(index, store.StatusAccepted, opts.listOptions, "No accepted proposal waits to be written.")
			}
			return app.reportList(index, store.StatusProposal, opts.listOptions, "No proposal waits for a decision. See also --accepted and --rejected.")
		},
	}
	cmd.Flags().BoolVar(&opts.accepted, "accepted", false, "list those accepted and not yet written")
	cmd.Flags().BoolVar(&opts.rejected, "rejected", false, "list those rejected, with the reasons (wins over --accepted)")
	opts.addFlags(cmd)
	app.jsonFlag(cmd)
	return cmd
}
