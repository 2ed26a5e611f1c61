package act

import (
	"context"
	"slices"
	"strings"

	"code-timeline/capture"
	"code-timeline/capture/diff"
	"code-timeline/store"
	"code-timeline/tui/code"
	"code-timeline/tui/pane"
	"code-timeline/tui/session"
	"code-timeline/tui/text"
)

func comment(env *pane.Env, f Focus) pane.Effect {
	if _, onThread := f.thread(); onThread && !f.At.Selecting {
		return reply(env, f)
	}
	t := session.Target{Purpose: session.ForComment, Label: quoted(f.Subject)}
	e, isEntry := f.Subject.(Entry)
	u, isUnexplained := f.Subject.(Unexplained)
	if isEntry {
		t.EntryID = e.ID
	}
	switch at := f.At; {
	case at.Path != "" && at.LineStart > 0:
		t.Span, t.Side, t.Recorded = capture.Span{Path: at.Path, LineStart: at.LineStart, LineEnd: at.LineEnd}, at.Side, at.Recorded
		if at.Side != store.SideBefore && (!isEntry || !at.Recorded) {
			t.Recorded = false
			if at.Kind == code.OnLine {
				t.Quote = store.Text(f.Lines)
			}
		}
	case isUnexplained:
		t.Span, t.ChangeKey = u.Span, u.Unexplained.Key()
	case at.Path != "":
		t.Span.Path = at.Path
	}
	if t.Span.Path != "" {
		t.Label = SpanLabel(t.Span)
	}
	if t.Side == store.SideBefore {
		t.Label += " (removed)"
	}
	if isEntry && e.IsChange() {
		return commentOnChange(env, f, e, t)
	}
	return write(env, t, "")
}

func saveComment(t session.Target, answer string) pane.Save {
	return pane.Save{Survey: t.EntryID == "", Do: func(ctx context.Context, w *capture.Workspace) (pane.Saved, error) {
		request := capture.CommentRequest{EntryID: t.EntryID, Span: t.Span, Side: t.Side, Recorded: t.Recorded, Commit: t.Commit, Text: answer}
		var err error
		switch {
		case t.Excerpt != "":
			request.Lines = excerptLines(t)
		case t.Quote != "":
			err = followLines(ctx, w, &request, string(t.Quote))
		case t.ChangeKey != "":
			err = followChange(ctx, w, &request, t)
		}
		if err != nil {
			return pane.Saved{}, err
		}
		if request.Span != t.Span {
			t.Label = SpanLabel(request.Span)
		}
		thread, err := w.Comment(ctx, request)
		return pane.Saved{
			Text: "Commented on " + t.Label,
			Undo: func() error { return w.Timeline.DeleteMessage(thread.ID, thread.Messages[0].ID) },
		}, err
	}}
}

// followChange moves a comment to where its unexplained change is now, or else onto the whole file.
func followChange(ctx context.Context, w *capture.Workspace, request *capture.CommentRequest, t session.Target) error {
	change, err := findUnexplained(ctx, w, t)
	if request.LineStart, request.LineEnd = 0, 0; change != nil && change.Kind != store.FileDeleted {
		request.Span = change.Span
	}
	return err
}

// followLines moves a comment to where its lines are now: the file may have changed
// while it was typed. If they are gone, it goes on the file and quotes them.
func followLines(ctx context.Context, w *capture.Workspace, request *capture.CommentRequest, quote string) (err error) {
	var entry *store.Entry
	if request.EntryID != "" {
		if entry, err = w.Timeline.Get(request.EntryID); err != nil {
			return err
		}
	}
	view, err := w.View(ctx, entry, request.Path)
	if err != nil {
		return err
	}
	lines := strings.Split(strings.TrimSuffix(quote, "\n"), "\n")
	if start := nearest(view.Lines, lines, request.LineStart); start > 0 {
		request.LineStart, request.LineEnd = start, start+request.LineEnd-request.LineStart
		return nil
	}
	request.LineStart, request.LineEnd = 0, 0
	request.Text += "\n\nOn these lines, which have since changed:\n\n    " + text.Block(strings.Join(lines, "\n    "))
	return nil
}

// nearest finds the occurrence of quote in file that is closest to line near, and returns its first line number. It
// returns 0 if there is none.
func nearest(file, quote []string, near int) int {
	best := 0
	for start := 0; start+len(quote) <= len(file); start++ {
		same := 0
		for same < len(quote) && strings.TrimRight(file[start+same], "\r\n") == strings.TrimRight(quote[same], "\r") {
			same++
		}
		if same == len(quote) && (best == 0 || start+1-near < near-best) {
			best = start + 1
		}
	}
	return best
}

// commentOnChange asks for a comment on a change. If a later entry has rewritten its lines, the prompt says so.
func commentOnChange(env *pane.Env, f Focus, e Entry, t session.Target) pane.Effect {
	if !t.Recorded || t.Side == store.SideBefore || !touchedLater(f.Index, e.Summary, t.Span) {
		return write(env, t, "")
	}
	w := f.Workspace
	return pane.Prepare("Looking for these lines", func(ctx context.Context) (*store.Entry, error) {
		later, _ := w.RewrittenBy(ctx, t.EntryID, t.Span) // A comment can be written without the warning.
		return later, nil
	}, func(later *store.Entry) pane.Effect {
		if later == nil {
			return write(env, t, "")
		}
		return writeWarned(env, t, "", "A later entry has already rewritten these lines: "+Quote(later.Title)+" ("+store.ShortID(later.ID)+").")
	})
}

func touchedLater(index *store.Index, e *store.Summary, span capture.Span) bool {
	return slices.ContainsFunc(index.Touching(span.Path), func(s *store.Summary) bool { return s.Date.After(e.Date) })
}

// DiffPlace is a range of lines in a net diff. If LineStart is 0, it is the whole file.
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

// excerptLines returns a draft's excerpt, padded with empty lines so that each line has the same number as in its file.
func excerptLines(t session.Target) []string {
	return slices.Concat(make([]string, excerptStart(t.Span)), diff.Lines(string(t.Excerpt)))
}
