package cli

import (
	"context"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"code-timeline/advisor"
	"code-timeline/capture"
	"code-timeline/mcp/jsonout"
	"code-timeline/store"
	"code-timeline/tui/text"
)

func newEntryCmd(app *App) *cobra.Command {
	var patch bool
	cmd := &cobra.Command{
		Use:               "entry [P] ID",
		Short:             "Show one entry with its reason, code and comments",
		Example:           "  ct entry 3f1a\n  ct entry 3f1a --patch | git apply --reverse",
		Args:              projectAnd("ID"),
		ValidArgsFunction: app.completeEntry,
		RunE: func(cmd *cobra.Command, args []string) error {
			w, e, err := app.entry(cmd.Context(), args)
			if err != nil {
				return err
			}
			if patch {
				return app.printPatch(e, w.Patch(cmd.Context(), e))
			}
			entry := jsonout.NewEntry(e, jsonout.FullID)
			entry.Topic, entry.Squashed = jsonout.TopicName(w.Timeline, e.ID), jsonout.SquashedInto(w.Timeline, e.ID, jsonout.FullID)
			entry.Reformatted = entry.Reformatted || w.Reformatted(cmd.Context(), e)
			changed, err := w.ChangedSinceTest(cmd.Context(), e)
			if err != nil {
				app.Notef("warning: %v", err)
			}
			entry.Test.SetChanged(changed[e.ID])
			return app.Report(entry, func() { app.printEntry(cmd.Context(), w, e, entry) })
		},
	}
	cmd.Flags().BoolVar(&patch, "patch", false, "print only the diff, as git apply takes it")
	app.jsonFlag(cmd)
	cmd.MarkFlagsMutuallyExclusive("patch", "json")
	return cmd
}

// printPatch writes exact bytes to a file or a pipe, and inert text to a terminal.
func (a *App) printPatch(e *store.Entry, patch string) error {
	for i := range e.Files {
		if f := &e.Files[i]; f.Content == store.ContentLarge || f.Content == store.ContentIgnored || f.Content == store.ContentSecret {
			a.Notef("warning: the patch holds no lines of %s (%s)", f.Path, f.Content)
		}
	}
	if isTerminal(a.Out) {
		a.Printf("%s", patch)
		return nil
	}
	_, err := io.WriteString(a.Out, patch)
	return err
}

func (a *App) printEntry(ctx context.Context, w *capture.Workspace, e *store.Entry, shown jsonout.Entry) {
	a.Printf("%s  %s\n", a.paint(styleBold, e.Title), a.marks(e.Summary()))
	a.printField("Id", e.ID)
	a.printField("Date", e.Date.Local().Format(dateLayout))
	a.printField("Author", e.Author)
	a.printField("Agent", strings.Join(strings.Fields(e.Agent.Host+" "+e.Agent.Model+" "+e.Agent.Conversation), ", "))
	a.printField("Branch", e.Origin.Branch)
	a.printField("Unit", e.Unit.Type, e.Unit.Name)
	a.printField("Topic", shown.Topic)
	if e.Relation.Type == store.RelationJump {
		a.printField("Jump", e.Relation.Note)
	}
	a.printCorrections(shown)
	a.printField("Reviewed", strings.Join(shown.ReviewedBy, "\n"))
	a.printField("Test", testLine(shown.Test))
	if shown.Reformatted {
		a.printField("Since", "reformatted")
	}
	a.printField("Decision", e.DecisionNote)
	a.printField("Applied", e.AppliedNote)
	a.printField("Note", e.Note)
	a.Printf("\n")
	a.printIndented(e.Explanation)
	for i := range e.Files {
		a.printFile(ctx, w, &e.Files[i])
	}
	for _, c := range shown.Comments {
		a.Printf("\nComment %s  %s\n", a.shortID(c.ID), a.paint(styleFaint, commentPlace(c)))
		a.printMessages(c)
	}
	a.printEarlierWordings(shown)
}

func (a *App) printMessages(c jsonout.Comment) {
	a.printMessage(jsonout.Message{Role: store.RoleReviewer, Author: c.Author, Text: c.Text})
	for _, reply := range c.Replies {
		a.printMessage(reply)
	}
}

func (a *App) printMessage(m jsonout.Message) {
	a.Printf("  %s\n", a.paint(styleFaint, strings.TrimSpace(string(m.Role)+" "+m.Author)))
	a.printIndented(m.Text)
}

// printField prints a labelled value, and nothing for an empty one.
func (a *App) printField(label string, words ...string) {
	const labelCells = 11
	if value := strings.TrimSpace(strings.Join(words, " ")); value != "" {
		a.Printf("%s%s\n", a.paint(styleFaint, text.Fit(label, labelCells)), strings.ReplaceAll(text.Block(value), "\n", "\n"+text.Spaces(labelCells)))
	}
}

func testLine(t jsonout.Test) string {
	line := string(t.Status)
	if t.Command != "" {
		line += ": " + t.Command
	}
	if t.Note != "" {
		line += "\n" + t.Note
	}
	if t.Stale {
		line += "\n" + advisor.DescribeStale(t.Changed)
	}
	return line
}
