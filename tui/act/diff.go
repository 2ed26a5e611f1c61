package act

import (
	"slices"
	"strings"

	"code-timeline/capture"
	"code-timeline/capture/diff"
	"code-timeline/store"
	"code-timeline/tui/pane"
	"code-timeline/tui/session"
)

// DiffPlace is some lines of a net diff, or with none a file of it.
type DiffPlace struct {
	capture.Span
	Side store.Side
	// Lines is the whole file on that side.
	Lines []string
	// Commit is the diff's newer side, and empty for the working tree.
	Commit string
	// EntryID is the entry that wrote the lines, if one did.
	EntryID string
}

// CommentInDiff asks for a comment on the lines as they are on screen, which need not be checked out.
func CommentInDiff(env *pane.Env, at DiffPlace) pane.Effect {
	t := session.Target{Purpose: session.ForComment, Label: SpanLabel(at.Span), EntryID: at.EntryID, Span: at.Span, Side: at.Side, Commit: at.Commit}
	if at.LineStart > 0 && at.LineEnd <= len(at.Lines) {
		t.Excerpt = store.Text(strings.Join(at.Lines[excerptStart(at.Span):min(at.LineEnd+diff.Context, len(at.Lines))], ""))
	}
	if at.Side == store.SideBefore {
		t.Label += " (removed)"
	}
	return write(env, t, "")
}

// excerptStart counts the lines of a file that come before a draft's excerpt.
func excerptStart(s capture.Span) int { return max(s.LineStart-1-diff.Context, 0) }

// excerptLines returns a draft's excerpt under the line numbers that it has in its file.
func excerptLines(t session.Target) []string {
	return slices.Concat(make([]string, excerptStart(t.Span)), diff.Lines(string(t.Excerpt)))
}
