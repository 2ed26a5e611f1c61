package cli

import (
	"context"

	"github.com/spf13/cobra"

	"code-timeline/advisor"
	"code-timeline/advisor/wire"
	"code-timeline/store"
)

type checkOptions struct {
	project, base string
}

type checkResult struct {
	OK bool `json:"ok"`
	// Base is left out when only the working tree was checked.
	Base        string      `json:"base,omitempty"`
	Entries     int         `json:"entries"`
	Unexplained []wire.Span `json:"unexplained"`
	Failing     []wire.Ref  `json:"failing"`
}

func newCheckCmd(app *App) *cobra.Command {
	var opts checkOptions
	cmd := &cobra.Command{
		Use:   "check [P]",
		Short: "Exit 1 on unexplained lines or failing tests",
		Long: `A gate for hooks and CI. Exit 1, naming the lines, if a change has no entry or
an entry's tests are failing. It looks at the uncommitted work, or with --base at
all that this branch has changed.`,
		Example:           "  ct check\n  ct check --base origin/main",
		Args:              projectAnd(),
		ValidArgsFunction: app.completeProject,
		RunE: func(cmd *cobra.Command, args []string) error {
			opts.project, _ = splitProject(args, 0)
			if cmd.Flags().Changed("base") && opts.base == "" {
				// An unset variable in a script must not turn the gate into one that passes.
				return usagef("--base is empty; name a branch or a commit")
			}
			return runCheck(cmd.Context(), app, opts)
		},
	}
	cmd.Flags().StringVar(&opts.base, "base", "", "check everything since this `branch` or commit (default: $GITHUB_BASE_REF, if set)")
	app.jsonFlag(cmd)
	return cmd
}

func runCheck(ctx context.Context, app *App, opts checkOptions) error {
	w, err := app.Workspace(opts.project)
	if err != nil {
		return err
	}
	checked, err := advisor.Check(ctx, w, opts.base)
	if err != nil {
		return err
	}
	found := &advisor.Pending{Failing: checked.Failing, Unexplained: checked.Unexplained}
	status := wire.NewStatus(found, wire.FullID)
	result := checkResult{OK: checked.Passed(), Base: checked.Base.Name, Entries: len(checked.Entries), Unexplained: status.Unexplained, Failing: status.Failing}
	err = app.Report(result, func() {
		app.Printf("%s\n", checked.Summary())
		app.printUnexplained(found.Unexplained)
		app.printRefs("Failing", inkRed, wire.NewStatus(found, store.ShortID).Failing)
	})
	if err == nil && !result.OK {
		return errReported
	}
	return err
}
