package cli

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"code-timeline/capture"
	"code-timeline/mcp/jsonout"
	"code-timeline/store"
	"code-timeline/tui/text"
)

type commentOptions struct{ at, text string }

func newCommentCmd(app *App) *cobra.Command {
	var opts commentOptions
	cmd := &cobra.Command{
		Use:   "comment [P] [ID] --text T",
		Short: "Comment on an entry or on lines, for the agent to answer",
		Long: `Comment on an entry, or on lines as they are numbered in the file today. The
agent sees the comment and its lines in its status, and answers in the thread.
With no ID the comment goes to the entry that wrote the lines, or to no
entry if none did. An unlinked repository is linked by its first comment.`,
		Example: "  ct comment 3f1a --text \"Is this covered by a test?\"\n  ct comment 3f1a --at cart/total.go:15-17 --text \"This can overflow.\"\n  ct comment --at cart/total.go:15 --text \"Why not round here?\"",
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 && opts.at == "" {
				return usagef("missing ID; or name the lines with --at")
			}
			if len(args) == 0 {
				return nil
			}
			return projectAnd("ID")(cmd, args)
		},
		ValidArgsFunction: app.completeEntry,
		RunE: func(cmd *cobra.Command, args []string) error {
			if opts.at != "" && len(args) == 0 {
				return commentOnToday(cmd.Context(), app, "", opts)
			}
			return runComment(cmd.Context(), app, args, opts)
		},
	}
	cmd.Flags().StringVar(&opts.at, "at", "", "the lines, as `FILE:A-B`")
	cmd.Flags().StringVar(&opts.text, "text", "", "the `comment`")
	requireFlags(cmd, "text")
	app.jsonFlag(cmd)
	return cmd
}

func runComment(ctx context.Context, app *App, args []string, opts commentOptions) error {
	w, e, err := app.entry(ctx, args)
	if errors.Is(err, store.ErrNotFound) || errors.Is(err, capture.ErrUnlinked) || errors.Is(err, capture.ErrNoRepository) {
		// The only argument may be [P] rather than an ID.
		if opts.at != "" && len(args) == 1 && app.isProject(args[0]) {
			return commentOnToday(ctx, app, args[0], opts)
		}
	}
	if err != nil {
		return err
	}
	request := capture.CommentRequest{EntryID: e.ID, Text: opts.text}
	if opts.at != "" {
		if request.Span, err = locate(w, opts.at); err != nil {
			return err
		}
		request.LineEnd = max(request.LineEnd, request.LineStart)
	}
	thread, err := w.Comment(ctx, request)
	if err != nil {
		return err
	}
	return app.reportComment(store.ThreadRef{EntryID: e.ID, Thread: thread})
}

func commentOnToday(ctx context.Context, app *App, project string, opts commentOptions) error {
	w, err := app.workspaceOrBrowse(project)
	if err != nil {
		return err
	}
	lines, err := locate(w, opts.at)
	if err != nil {
		return err
	}
	ref, err := w.CommentOnToday(ctx, lines, opts.text)
	if err != nil {
		return err
	}
	return app.reportComment(ref)
}

// isProject reports whether an argument is a project's id or a folder.
func (a *App) isProject(arg string) bool {
	if st, err := a.Store(); err == nil {
		if _, err := st.Project(arg); err == nil {
			return true
		}
	}
	info, err := os.Stat(arg)
	return err == nil && info.IsDir()
}

func (a *App) reportComment(ref store.ThreadRef) error {
	comment := jsonout.NewComment(ref.EntryID, ref.Thread, jsonout.FullID)
	return a.Report(comment, func() {
		a.Printf("Comment %s  %s\n", a.shortID(comment.ID), text.Line(commentPlace(comment)))
	})
}
