package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"code-timeline/advisor"
	"code-timeline/advisor/netdiff"
	"code-timeline/capture"
	"code-timeline/mcp/jsonout"
	"code-timeline/store"
	"code-timeline/store/process"
	"code-timeline/tui/text"
)

func newStatusCmd(app *App) *cobra.Command {
	var by string
	cmd := &cobra.Command{
		Use:     "status [P]",
		Aliases: []string{"estado"},
		Short:   "Show what is pending",
		Long: `Show what is pending: proposals to decide, accepted ones to write, changes to
review, those on this branch that only others have reviewed, failing tests, drift,
open comments and the lines and commits that no entry explains.`,
		Example:           "  ct status\n  ct status --json | jq '.unexplained[].file'",
		Args:              projectAnd(),
		ValidArgsFunction: app.completeProject,
		RunE: func(cmd *cobra.Command, args []string) error {
			ref, _ := splitProject(args, 0)
			return runStatus(cmd.Context(), app, ref, by)
		},
	}
	byFlag(cmd, &by)
	app.jsonFlag(cmd)
	return cmd
}

func runStatus(ctx context.Context, app *App, ref, by string) error {
	w, err := app.Workspace(ref)
	if err != nil {
		return err
	}
	pending, err := advisor.LoadStatus(ctx, w)
	if err != nil {
		return err
	}
	var news *netdiff.News
	if by != "" {
		pending = pending.By(by)
	} else if news, err = netdiff.SinceRead(ctx, w); err != nil {
		app.Notef("warning: what is new since you looked is unknown: %v", err)
	}
	result := jsonout.NewStatus(pending, jsonout.FullID)
	result.Unread = jsonout.NewUnread(news)
	if gone := w.NeedRepo(); gone != nil {
		app.Notef("warning: %v", gone)
	}
	return app.Report(result, func() {
		status := jsonout.NewStatus(pending, store.ShortID)
		app.Printf("%s%s\n", app.paint(styleBold, w.Project.Name), gitLine(status.Git))
		app.printNews(news)
		app.printRefs("To decide", styleBold, status.Proposals)
		app.printRefs("To write", styleBold, status.Accepted)
		app.printUnreviewed(pending, status.Unreviewed)
		app.printRefs("Reviewed by others, not by you", styleBold, status.ReviewedByOthers)
		app.printRefs("Failing", styleRed, status.Failing)
		app.printRefs("Drifted", styleBold, jsonout.NewStatus(&advisor.Pending{Drifted: pending.DriftedAlone()}, store.ShortID).Drifted)
		app.printOpenComments(status.Comments)
		app.printUnexplained(capture.Gather(pending.Unexplained))
		app.printUnexplainedCommits(status.UnexplainedCommits)
		if pending.Count() == 0 && len(status.Comments) == 0 && news == nil {
			app.Printf("\n%s.\n", strings.TrimSuffix("Nothing is pending from "+text.Line(by), " from "))
		}
	})
}

func (a *App) printNews(news *netdiff.News) {
	if news == nil {
		return
	}
	command := "ct diff --unread"
	if news.Scope.Range != "" {
		command += " " + process.Quote(news.Scope.Range)
	}
	a.Printf("\n%s\n  %s, +%d -%d  %s\n", a.paint(styleBold, "New since you looked"), text.Count(news.Files, "file"), news.Added, news.Removed, a.paint(styleFaint, command))
}

func gitLine(git *jsonout.Git) string {
	if git == nil {
		return ""
	}
	parts := []string{" on " + cmp.Or(git.Branch, "a detached HEAD")}
	if git.Operation != "" {
		parts = append(parts, git.Operation+" under way")
	}
	if git.Ahead > 0 {
		parts = append(parts, fmt.Sprintf("%d ahead", git.Ahead))
	}
	if git.Behind > 0 {
		parts = append(parts, fmt.Sprintf("%d behind", git.Behind))
	}
	if !git.Clean {
		parts = append(parts, "with uncommitted changes")
	}
	return strings.Join(parts, ", ")
}

func (a *App) printHeading(title string, colour style, count int) {
	if count > 0 {
		a.Printf("\n%s\n", a.paint(colour, fmt.Sprintf("%s (%d)", title, count)))
	}
}

func (a *App) printRefs(title string, colour style, refs []jsonout.Ref) {
	a.printHeading(title, colour, len(refs))
	for _, ref := range refs {
		a.Printf("  %s  %s\n", a.shortID(ref.ID), text.Line(ref.Title))
	}
}

func (a *App) printUnreviewed(pending *advisor.Pending, refs []jsonout.Ref) {
	if pending.Survey == nil {
		a.printRefs("To review", styleBold, refs)
		return
	}
	a.printHeading("To review", styleBold, len(refs))
	a.printByTopic(pending.Survey.Index, pending.Unreviewed, "  ", func(e *store.Summary) {
		a.Printf("  %s  %s\n", a.shortID(e.ID), text.Line(e.Title))
	})
}

func (a *App) printOpenComments(comments []jsonout.Comment) {
	const shownCells = 100
	a.printHeading("Open comments", styleBold, len(comments))
	for _, c := range comments {
		a.Printf("  %s  %s  %s\n", a.shortID(c.ID), a.paint(styleFaint, commentPlace(c)), text.Truncate(text.Line(c.Text), shownCells))
	}
}

func commentPlace(c jsonout.Comment) string {
	place := cmp.Or(location(c.File, c.LineStart, c.LineEnd), "on "+store.ShortID(c.ChangeID))
	switch {
	case c.Resolved:
		return place + " (resolved)"
	case c.Answered:
		return place + " (answered)"
	}
	return place
}

func (a *App) printUnexplained(spans []capture.Unexplained) {
	a.printHeading("Unexplained", styleBold, len(spans))
	for _, span := range spans {
		line := text.Line(location(span.Path, span.LineStart, span.LineEnd))
		if len(span.Parts) > 0 {
			line += " (" + text.Count(len(span.Parts), "hunk") + ")"
		}
		if span.Preexisting {
			line += " (there before the agent began)"
		} else if made := span.Attribution().Describe(); made != "" {
			line += " (made " + text.Line(made) + ")"
		}
		if span.Staged {
			line += " (staged, and not on disk)"
		}
		if span.Entry != nil {
			line += " (rewrites lines of " + store.ShortID(span.Entry.ID) + ")"
		}
		a.Printf("  %s\n", line)
	}
}

func (a *App) printUnexplainedCommits(commits []jsonout.UnexplainedCommit) {
	const shownCells = 100
	a.printHeading("Commits with no entry", styleBold, len(commits))
	for _, c := range commits {
		a.Printf("  %s  %s  %s\n", a.shortID(c.Commit), text.Line(c.Subject), a.paint(styleFaint, text.Truncate(text.Line(strings.Join(c.Files, ", ")), shownCells)))
	}
}
