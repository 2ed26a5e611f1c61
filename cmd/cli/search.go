package cli

import (
	"math"
	"strings"

	"github.com/spf13/cobra"

	"code-timeline/mcp/jsonout"
	"code-timeline/store"
	"code-timeline/tui/text"
)

func newSearchCmd(app *App) *cobra.Command {
	var limit uint
	cmd := &cobra.Command{
		Use:     "search WORD...",
		Aliases: []string{"buscar"},
		Short:   "Find entries by title, reason, unit, path or comment, best first",
		Long: `Find entries by title, reason, unit, path or comment, best first. Rejected
proposals are included. Comments on lines that have no entry are listed last,
and are not in the JSON, which is a list of entries.`,
		Example:           "  ct search rounding total\n  ct search cart/tax.go --json",
		Args:              atLeastOne("WORD"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, words []string) error {
			w, index, err := app.Refreshed(cmd.Context(), "")
			if err != nil {
				return err
			}
			if limit == 0 || limit > math.MaxInt32 {
				limit = math.MaxInt32
			}
			loose, err := w.Timeline.LooseThreads()
			if err != nil {
				return err
			}
			query := strings.Join(words, " ")
			threads := store.SearchThreads(loose, query)
			return app.reportMatches(index, index.Search(query, int(limit)), threads[:min(len(threads), int(limit))])
		},
	}
	cmd.Flags().UintVar(&limit, "limit", 20, "keep the best `N`; 0 keeps all")
	app.jsonFlag(cmd)
	return cmd
}

// foundEntry is an entry as ct search --json lists it.
type foundEntry struct {
	jsonout.Entry
	// Comment quotes the comment that holds a word of the query.
	Comment string `json:"comment,omitempty"`
}

func (a *App) reportMatches(index *store.Index, matches []store.Match, threads []store.ThreadMatch) error {
	found := []foundEntry{}
	for _, m := range matches {
		entry := jsonout.NewSummary(m.Summary, jsonout.FullID)
		if a.json {
			entry.Topic = index.Topics().NameOf(m.ID)
		}
		found = append(found, foundEntry{entry, m.Comment})
	}
	return a.Report(found, func() {
		if len(matches)+len(threads) == 0 {
			a.Notef("Nothing matches. Try fewer or shorter words.")
		}
		for _, m := range matches {
			a.printRow(m.Summary)
			if m.Excerpt != "" {
				a.printIndented(m.Excerpt)
			}
			if m.Comment != "" {
				a.printIndented("Comment: " + m.Comment)
			}
		}
		for _, m := range threads {
			a.Printf("%s  Comment on %s\n", store.ShortID(m.ID), text.Line(location(m.Anchor.Path, m.Anchor.LineStart, m.Anchor.LineEnd)))
			a.printIndented(m.Excerpt)
		}
	})
}
