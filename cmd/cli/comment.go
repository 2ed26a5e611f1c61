package cli

import (
	"context"

	"github.com/spf13/cobra"

	"code-timeline/advisor/wire"
	"code-timeline/capture"
	"code-timeline/tui/text"
)

type commentOptions struct{ at, text string }

func newCommentCmd(app *App) *cobra.Command {
	var opts commentOptions
	cmd := &cobra.Command{
		Use:   "comment [P] ID --text T",
		Short: "Comment on an entry or its lines, for the agent to answer",
		Long: `Comment on an entry, or on lines as they are numbered in the file today. The
agent sees the comment and its lines in its status, and answers in the thread.`,
		Example:           "  ct comment 3f1a --text \"Is this covered by a test?\"\n  ct comment 3f1a --at cart/total.go:15-17 --text \"This can overflow.\"",
		Args:              projectAnd("ID"),
		ValidArgsFunction: app.completeEntry,
		RunE: func(cmd *cobra.Command, args []string) error {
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
	comment := wire.NewComment(e.ID, thread, wire.FullID)
	return app.Report(comment, func() {
		app.Printf("Comment %s  %s\n", app.shortID(comment.ID), text.Line(commentPlace(comment)))
	})
}
