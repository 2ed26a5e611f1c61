package cli

import (
	"math"
	"strings"

	"github.com/spf13/cobra"

	"code-timeline/advisor/wire"
	"code-timeline/store"
)

func newSearchCmd(app *App) *cobra.Command {
	var limit uint
	cmd := &cobra.Command{
		Use:               "search WORD...",
		Aliases:           []string{"buscar"},
		Short:             "Find entries by title, reason, unit or path, best first",
		Long:              "Find entries by title, reason, unit or path, best first. Rejected proposals are included.",
		Example:           "  ct search rounding total\n  ct search cart/tax.go --json",
		Args:              atLeastOne("WORD"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, words []string) error {
			_, index, err := app.Refreshed(cmd.Context(), "")
			if err != nil {
				return err
			}
			if limit == 0 || limit > math.MaxInt32 {
				limit = math.MaxInt32
			}
			return app.reportMatches(index.Search(strings.Join(words, " "), int(limit)))
		},
	}
	cmd.Flags().UintVar(&limit, "limit", 20, "keep the best `N`; 0 keeps all")
	app.jsonFlag(cmd)
	return cmd
}

func (a *App) reportMatches(matches []store.Match) error {
	found := []wire.Entry{}
	for _, m := range matches {
		found = append(found, wire.NewSummary(m.Summary, wire.FullID))
	}
	return a.Report(found, func() {
		if len(matches) == 0 {
			a.Notef("Nothing matches. Try fewer or shorter words.")
		}
		for _, m := range matches {
			a.printRow(m.Summary)
			if m.Excerpt != "" {
				a.printIndented(m.Excerpt)
			}
		}
	})
}
