package cli

import (
	"cmp"
	"context"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"code-timeline/capture"
	"code-timeline/capture/why"
	"code-timeline/mcp/jsonout"
	"code-timeline/store"
	"code-timeline/tui/text"
)

func newWhyCmd(app *App) *cobra.Command {
	var history bool
	cmd := &cobra.Command{
		Use:   "why FILE[:LINE]",
		Short: "Show the entries behind a file's lines",
		Long: `Show the entries behind a file's lines, numbered as they are today. The answer
goes by content, so it holds after a commit, amend, rebase, squash or rename.
Where an entry only reformatted or moved a line, the reason before it follows.`,
		Example: "  ct why cart/total.go\n  ct why cart/total.go:15\n  ct why cart/total.go:15 --history",
		Args:    cobra.MatchAll(atLeastOne("FILE"), cobra.MaximumNArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) error {
			w, _, err := app.Refreshed(cmd.Context(), "")
			if err != nil {
				return err
			}
			span, err := locate(w, args[0])
			if err != nil {
				return err
			}
			if history {
				return runLineHistory(cmd.Context(), app, w, span)
			}
			return runWhy(cmd.Context(), app, w, span)
		},
	}
	cmd.Flags().BoolVar(&history, "history", false, "show every entry that shaped one line, newest first")
	app.jsonFlag(cmd)
	return cmd
}

func runWhy(ctx context.Context, app *App, w *capture.Workspace, span capture.Span) error {
	// The command ends in a moment, and collecting garbage as often as usual would take a tenth of that time.
	defer debug.SetGCPercent(debug.SetGCPercent(400))
	found, err := why.Reasons(ctx, w, span.Path, span.LineStart, cmp.Or(span.LineEnd, span.LineStart))
	if err != nil {
		return err
	}
	reasons := jsonout.NewReasons(found, jsonout.FullID)
	return app.Report(reasons, func() {
		if len(reasons) == 0 {
			app.noteNoWriter(span)
		}
		app.printReasons(span.Path, reasons)
	})
}

func (a *App) noteNoWriter(span capture.Span) {
	a.Notef("No entry wrote %s. 'git blame' may know more.", text.Line(span.String()))
}

// printReasons prints each entry once, with all of its lines. If it only reformatted or moved some of
// them, the entries that wrote those follow.
func (a *App) printReasons(path string, reasons []jsonout.Reason) {
	var blames []jsonout.Blame
	earlier := map[string][]jsonout.Blame{}
	for _, r := range reasons {
		blames, earlier[r.ID] = append(blames, r.Blame), append(earlier[r.ID], r.Earlier...)
	}
	for i, b := range byEntry(blames) {
		if i > 0 {
			a.Printf("\n")
		}
		a.printBlame(path, b)
		for _, before := range byEntry(earlier[b.ID]) {
			a.Printf("%s\n", a.paint(styleFaint, "  It only reformatted or moved these lines. The reason before it:"))
			a.printBlame(path, before)
		}
	}
}

// entryLines is an entry with all the lines that it wrote.
type entryLines struct {
	jsonout.Blame
	lines []string
}

func byEntry(blames []jsonout.Blame) (all []*entryLines) {
	known := map[string]*entryLines{}
	for _, b := range blames {
		if known[b.ID] == nil {
			known[b.ID] = &entryLines{Blame: b}
			all = append(all, known[b.ID])
		}
		known[b.ID].lines = append(known[b.ID].lines, jsonout.Lines(b.LineStart, b.LineEnd))
	}
	return all
}

func (a *App) printBlame(path string, b *entryLines) {
	a.Printf("%s  %s  %s\n", a.paint(styleCyan, path+":"+strings.Join(b.lines, ",")), a.shortID(b.ID), a.paint(styleBold, b.Title))
	a.printIndented(b.Explanation)
}

func runLineHistory(ctx context.Context, app *App, w *capture.Workspace, span capture.Span) error {
	if span.LineStart == 0 || span.LineEnd > span.LineStart {
		return usagef("--history follows one line; give it as %s", location(span.Path, max(span.LineStart, 1), 0))
	}
	found, err := why.LineHistory(ctx, w, span.Path, span.LineStart)
	if err != nil {
		return err
	}
	events := jsonout.NewLineHistory(found, span.LineStart, jsonout.FullID)
	return app.Report(events, func() {
		if len(events) == 0 {
			app.noteNoWriter(span)
		}
		for i, event := range events {
			if i > 0 {
				app.Printf("\n")
			}
			event.Text = w.LinesToShow(ctx, event.File, []string{event.Text})[0]
			app.printLineEvent(event)
		}
	})
}

func (a *App) printLineEvent(e jsonout.LineEvent) {
	a.Printf("%s  %s\n", a.shortID(e.ID), a.paint(styleBold, e.Title))
	a.printField("Line", string(e.Change)+", "+location(e.File, e.Line, 0)+"\n"+strings.TrimSpace(e.Text))
	a.printField("Date", e.Date.Local().Format(dateLayout))
	a.printField("By", e.Actor)
	commit, reviewers := "not committed yet", "no"
	if e.Commit != nil {
		commit = store.ShortID(*e.Commit)
	}
	if e.Verified {
		reviewers = cmp.Or(strings.Join(e.ReviewedBy, "\n"), "yes")
	}
	a.printField("Commit", commit)
	a.printField("Reviewed", reviewers)
	a.printIndented(e.Explanation)
	for _, c := range e.Comments {
		a.Printf("  Comment %s  %s\n", a.shortID(c.ID), a.paint(styleFaint, commentPlace(c)))
		a.printMessages(c)
	}
}
