package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"code-timeline/advisor/wire"
	"code-timeline/capture"
	"code-timeline/tui/text"
)

func newWhyCmd(app *App) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "why FILE[:LINE]",
		Short: "Show the entries behind a file's lines",
		Long: `Show the entries behind a file's lines, numbered as they are today. The answer
goes by content, so it holds after a commit, amend, rebase, squash or rename.`,
		Example: "  ct why cart/total.go\n  ct why cart/total.go:15",
		Args:    cobra.MatchAll(atLeastOne("FILE"), cobra.MaximumNArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			return runWhy(cmd.Context(), app, args[0])
		},
	}
	app.jsonFlag(cmd)
	return cmd
}

func runWhy(ctx context.Context, app *App, arg string) error {
	w, _, err := app.Refreshed(ctx, "")
	if err != nil {
		return err
	}
	span, err := locate(w, arg)
	if err != nil {
		return err
	}
	line := span.LineStart
	if span.LineEnd > 0 {
		line = 0
	}
	found, err := w.Why(ctx, span.Path, line)
	if err != nil {
		return err
	}
	blames := wire.NewBlames(slices.DeleteFunc(slices.Clone(found), func(b capture.Blame) bool {
		return span.LineEnd > 0 && (b.LineEnd < span.LineStart || b.LineStart > span.LineEnd)
	}), wire.FullID)
	return app.Report(blames, func() {
		if len(blames) == 0 {
			app.Notef("No entry wrote %s. 'git blame' may know more.", text.Line(span.String()))
		}
		app.printBlames(span.Path, blames)
	})
}

// printBlames gives each entry once, with all of its lines.
func (a *App) printBlames(path string, blames []wire.Blame) {
	lines := map[string][]string{}
	var firsts []wire.Blame
	for _, b := range blames {
		if lines[b.ID] == nil {
			firsts = append(firsts, b)
		}
		lines[b.ID] = append(lines[b.ID], wire.Lines(b.LineStart, b.LineEnd))
	}
	for i, b := range firsts {
		if i > 0 {
			a.Printf("\n")
		}
		a.Printf("%s  %s  %s\n", a.paint(inkCyan, path+":"+strings.Join(lines[b.ID], ",")), a.shortID(b.ID), a.paint(inkBold, b.Title))
		a.printIndented(b.Explanation)
	}
}
