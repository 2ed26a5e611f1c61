package delivery

import (
	"context"
	"slices"

	"code-timeline/capture"
	"code-timeline/store"
)

// writer returns the conversation that wrote a thread's lines, or "" if that is not known.
// Where the lines cannot be read, it is the one that recorded the thread's entry.
func (b *board) writer(ctx context.Context, it item) string {
	t := it.thread
	inFile := !t.Outdated && t.Now.LineStart > 0 && t.Thread.Anchor.Side != store.SideBefore
	if it.entry == nil {
		if editor := b.editor(ctx, t.Now); editor != "" || !inFile {
			return editor
		}
		return b.recorder(ctx, nil, t.Now)
	}
	if it.entry.Status == store.StatusChange && inFile {
		if e, err := b.w.Timeline.Get(it.entry.ID); err == nil {
			if recorder := b.recorder(ctx, e, t.Now); recorder != "" {
				return recorder
			}
		}
	}
	return it.entry.Agent.Conversation
}

// recorder returns the conversation behind an entry that wrote some of the lines. That is e, which
// may be nil, if it wrote any: in the full-file view a comment can stand on another entry's lines.
func (b *board) recorder(ctx context.Context, e *store.Entry, lines capture.Span) (conversation string) {
	view, err := b.w.View(ctx, e, lines.Path)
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
func (b *board) editor(ctx context.Context, lines capture.Span) string {
	if b.w.Repo == nil {
		return ""
	}
	if b.survey == nil {
		var err error
		if b.survey, err = b.w.SurveyKnown(ctx); err != nil {
			return ""
		}
	}
	for _, u := range b.survey.Unexplained {
		for _, actor := range u.Actors {
			// Where tool calls overlapped, one that is still running is preferred.
			if ids := actor.ConversationIDs(); u.Path == lines.Path && len(ids) > 0 && overlaps(lines, u.LineStart, u.LineEnd) {
				return ids[max(slices.IndexFunc(ids, b.running), 0)]
			}
		}
	}
	return ""
}

// overlaps takes a first line of 0, on either side, for the whole file.
func overlaps(lines capture.Span, first, last int) bool {
	return first == 0 || lines.LineStart == 0 || first <= max(lines.LineStart, lines.LineEnd) && last >= lines.LineStart
}
