package act

import (
	"context"
	"slices"

	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/tui/pane"
	"code-timeline/tui/session"
)

// writeComment asks for a comment. If a later entry has rewritten its lines, the prompt says so.
func writeComment(env *pane.Env, f Focus, t session.Target) pane.Effect {
	if !f.Is(store.StatusChange) || !t.Recorded || t.Side == store.SideBefore || !touchedLater(f.Index, f.Entry, t.Span) {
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
