package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"code-timeline/advisor"
	"code-timeline/advisor/github"
	"code-timeline/advisor/markup"
	"code-timeline/advisor/netdiff"
	"code-timeline/advisor/report"
	"code-timeline/capture"
	"code-timeline/mcp/jsonout"
	"code-timeline/store"
	"code-timeline/tui/text"
)

type commentsFormat string

const (
	commentsAsText     commentsFormat = "text"
	commentsAsMarkdown commentsFormat = "md"
	commentsAsQuickfix commentsFormat = "quickfix"
	commentsForGitHub  commentsFormat = "github"
)

type commentsOptions struct {
	format                        commentsFormat
	base, source, resolve, reopen string
}

func newCommentsCmd(app *App) *cobra.Command {
	opts := commentsOptions{format: commentsAsText}
	cmd := &cobra.Command{
		Use:   "comments [P] [RANGE]",
		Short: "List the open threads, or pass them to and from GitHub",
		Long: `List the open threads: all of them, or those that concern a range or, with --base,
this branch. The format quickfix is for an editor, and has today's line numbers.
The format github is a review of the range or the branch, for gh to post.
--import takes in GitHub's review comments. ct itself makes no connection.`,
		Example: `  vim -q <(ct comments --format quickfix)
  ct comments --format github | gh api repos/{owner}/{repo}/pulls/12/reviews --input -
  gh api --paginate repos/{owner}/{repo}/pulls/12/comments | ct comments --import -
  ct comments --resolve 0999`,
		Args: func(cmd *cobra.Command, args []string) error {
			return noArgs(cmd, args[min(len(args), 2):])
		},
		ValidArgsFunction: app.completeProject,
		RunE: func(cmd *cobra.Command, args []string) error {
			for _, name := range []string{"base", "import", "resolve", "reopen"} {
				if flag := cmd.Flags().Lookup(name); flag.Changed && flag.Value.String() == "" {
					return usagef("--%s is empty; give it a value or leave it out", name)
				}
			}
			return runComments(cmd.Context(), app, args, opts)
		},
	}
	choiceFlag(cmd, &opts.format, "format", "how to print them", commentsAsText, commentsAsMarkdown, commentsAsQuickfix, commentsForGitHub)
	cmd.Flags().StringVar(&opts.base, "base", "", "only those on this branch since it left this `branch` or commit")
	cmd.Flags().StringVar(&opts.source, "import", "", "take in GitHub's review comments from a `file`, or from standard input with -")
	cmd.Flags().StringVar(&opts.resolve, "resolve", "", "close the thread with this `id`")
	cmd.Flags().StringVar(&opts.reopen, "reopen", "", "open the thread with this `id` again")
	cmd.MarkFlagsMutuallyExclusive("format", "import", "resolve", "reopen")
	cmd.MarkFlagsMutuallyExclusive("base", "import", "resolve", "reopen")
	app.jsonFlag(cmd)
	return cmd
}

func runComments(ctx context.Context, app *App, args []string, opts commentsOptions) error {
	project, scope := "", netdiff.Scope{Base: opts.base}
	if len(args) == 2 || len(args) == 1 && app.isProject(args[0]) {
		project, args = args[0], args[1:]
	}
	switch {
	case len(args) > 0 && opts.base+opts.source+opts.resolve+opts.reopen != "":
		return usagef("unexpected argument %q; a range goes only with --format", args[0])
	case app.json && (opts.format == commentsAsMarkdown || opts.format == commentsAsQuickfix):
		return usagef("--json and --format %s each choose the output; leave one out", opts.format)
	case len(args) > 0:
		scope = netdiff.Scope{Kind: netdiff.Range, Range: args[0]}
	}
	w, err := app.workspaceOrBrowse(project)
	if err != nil {
		return err
	}
	if _, err := w.Refresh(ctx); err != nil {
		return err
	}
	switch {
	case opts.source != "":
		return importComments(ctx, app, w, opts.source)
	case opts.resolve+opts.reopen != "":
		return resolveThread(app, w, opts.resolve+opts.reopen, opts.resolve != "")
	case opts.format == commentsForGitHub:
		return printReview(ctx, app, w, scope)
	}
	threads, err := advisor.ListThreads(ctx, w, scope)
	if err != nil {
		return err
	}
	switch opts.format {
	case commentsAsMarkdown:
		return printCommentsMarkdown(ctx, app, w, threads)
	case commentsAsQuickfix:
		return printQuickfix(app, w, threads)
	default:
		return app.Report(jsonout.NewComments(threads, jsonout.FullID), func() { app.printThreads(jsonout.NewComments(threads, store.ShortID)) })
	}
}

func (a *App) printThreads(comments []jsonout.Comment) {
	if len(comments) == 0 {
		a.Printf("No thread is open.\n")
	}
	for i, c := range comments {
		place := commentPlace(c)
		if c.Outdated {
			place += " (the lines have changed)"
		}
		if c.ChangeID != "" && c.File != "" {
			place += ", entry " + c.ChangeID
		}
		a.Printf("%sComment %s  %s\n", strings.Repeat("\n", min(i, 1)), a.shortID(c.ID), a.paint(styleFaint, place))
		a.printMessages(c)
	}
}

func printCommentsMarkdown(ctx context.Context, app *App, w *capture.Workspace, threads []capture.PlacedThread) error {
	if len(threads) == 0 {
		app.Notef("No thread is open.")
		return nil
	}
	threads, secrets, err := advisor.Shareable(ctx, w, threads)
	if err != nil {
		return err
	}
	app.noteSecrets(secrets)
	_, err = io.WriteString(app.Out, advisor.CommentsMarkdown(threads))
	return err
}

func (a *App) noteSecrets(secrets int) {
	if notice := (report.Exported{Secrets: secrets}).Notice(); notice != "" {
		a.Notef("%s", notice)
	}
}

// printQuickfix writes FILE:LINE:COLUMN: TEXT for each thread, with the file named from the current folder.
func printQuickfix(app *App, w *capture.Workspace, threads []capture.PlacedThread) error {
	cwd, err := workingDir()
	if err != nil {
		return err
	}
	for _, t := range threads {
		root, place, err := advisor.PlaceOnDisk(w, t)
		if err != nil {
			return err
		}
		file := filepath.Join(root, filepath.FromSlash(place.Path))
		if relative, err := filepath.Rel(cwd, file); err == nil {
			file = relative
		}
		var turns []string
		for i, m := range t.Thread.Messages {
			switch turn := markup.Line(m.Text); {
			case m.Role == store.RoleAgent:
				turns = append(turns, "agent: "+turn)
			case i > 0 || m.Imported():
				turns = append(turns, markup.Line(cmp.Or(m.Author, "reviewer"))+": "+turn)
			default:
				turns = append(turns, turn)
			}
		}
		note := store.ShortID(t.Thread.ID)
		if t.Thread.Anchor.Side == store.SideBefore {
			note += ", on removed lines"
		} else if t.Outdated {
			note += ", the lines have changed"
		}
		app.Printf("%s:%d:1: %s [%s]\n", markup.Name(file), max(place.LineStart, 1), strings.Join(turns, " | "), note)
	}
	return nil
}

func printReview(ctx context.Context, app *App, w *capture.Workspace, scope netdiff.Scope) error {
	p, err := github.Prepare(ctx, w, scope)
	if err != nil {
		return err
	}
	app.noteSecrets(p.Secrets)
	if p.InBody > 0 {
		app.Notef("%s not on committed lines of the diff, and went into the review's body.", markup.Count(p.InBody, "comment is", "comments are"))
	}
	if p.OnGitHub > 0 {
		app.Notef("%s on GitHub already, and left out with any answers given here.", markup.Count(p.OnGitHub, "thread is", "threads are"))
	}
	if p.InBody+len(p.Review.Comments) == 0 {
		app.Notef("The review has no comments.")
	}
	app.json = true
	return app.Report(p.Review, nil)
}

func importComments(ctx context.Context, app *App, w *capture.Workspace, source string) error {
	in, name := app.In, "standard input"
	if source != "-" {
		f, err := os.Open(source)
		if err != nil {
			return fmt.Errorf("nothing was imported: %w; give a file, or - for standard input", err)
		}
		defer f.Close()
		in, name = f, source
	}
	comments, err := github.Decode(in)
	if err != nil {
		return fmt.Errorf("nothing was imported from %s: %w", name, err)
	}
	result, err := github.Import(ctx, w, comments)
	if err != nil {
		return err
	}
	return app.Report(result, func() {
		app.Printf("Imported %s; %d updated, %d skipped.\n", text.Count(result.Imported, "comment"), result.Updated, result.Skipped)
	})
}

func resolveThread(app *App, w *capture.Workspace, id string, resolved bool) error {
	ref, err := w.Timeline.SetResolved(id, resolved)
	if err != nil {
		return err
	}
	return app.reportComment(ref)
}
