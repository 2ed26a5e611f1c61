package delivery

import (
	"context"
	"slices"

	"code-timeline/capture"
	"code-timeline/store"
)

// writer returns the conversation that wrote a thread's lines, or "" if that is not known.
// Where the lines cannot be read, it is the one that recorded the thread's entry.
func (rt *router) writer(ctx context.Context, it item) string {
	t := it.thread
	inFile := !t.Outdated && t.Now.LineStart > 0 && t.Thread.Anchor.Side != store.SideBefore
	if it.entry == nil {
		if editor := rt.editor(ctx, t.Now); editor != "" || !inFile {
			return editor
		}
		return rt.recorder(ctx, nil, t.Now)
	}
	if it.entry.Status == store.StatusChange && inFile {
		if e, err := rt.w.Timeline.Get(it.entry.ID); err == nil {
			if recorder := rt.recorder(ctx, e, t.Now); recorder != "" {
				return recorder
			}
		}
	}
	return it.entry.Agent.Conversation
}

// recorder returns the conversation that recorded an entry which wrote some of the lines. It prefers e, the entry
// that the comment is on, which may be nil. In the full-file view, a comment on e can be on another entry's lines.
func (rt *router) recorder(ctx context.Context, e *store.Entry, lines capture.Span) (conversation string) {
	view, err := rt.w.View(ctx, e, lines.Path)
	if err != nil {
		return ""
	}
	for _, run := range view.Blame {
		switch {
		case !overlaps(lines, run.LineStart, run.LineEnd):
		case e != nil && run.Entry.ID == e.ID:
			return e.Agent.Conversation
		case conversation == "":
			conversation = run.Entry.Agent.Conversation
		}
	}
	return conversation
}

// editor returns a conversation that made an unexplained edit to the lines.
func (rt *router) editor(ctx context.Context, lines capture.Span) string {
	if rt.w.Repo == nil {
		return ""
	}
	if rt.survey == nil {
		var err error
		if rt.survey, err = rt.w.SurveyKnown(ctx); err != nil {
			return ""
		}
	}
	for _, u := range rt.survey.Unexplained {
		for _, actor := range u.Actors {
			// Where tool calls overlapped, one that is still running is preferred.
			if ids := actor.ConversationIDs(); u.Path == lines.Path && len(ids) > 0 && overlaps(lines, u.LineStart, u.LineEnd) {
				return ids[max(slices.IndexFunc(ids, rt.running), 0)]
			}
		}
	}
	return ""
}

// overlaps reports whether lines and the range first to last share a line. A range that starts at 0
// means the whole file.
func overlaps(lines capture.Span, first, last int) bool {
	return first == 0 || lines.LineStart == 0 || first <= max(lines.LineStart, lines.LineEnd) && last >= lines.LineStart
}
