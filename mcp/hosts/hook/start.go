package hook

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"code-timeline/advisor"
	"code-timeline/capture"
	"code-timeline/store"
)

// Start sets aside the edits that were there before the conversation began,
// and tells the agent what waits for it. The output holds beside an error.
func Start(ctx context.Context, st *store.Store, ev Event) (Output, error) {
	ev.Name = cmp.Or(ev.Name, "SessionStart")
	s, err := open(st, ev, running)
	if s == nil {
		return Output{}, err
	}
	w := s.w
	index, err := w.Refresh(ctx)
	if err != nil {
		return Output{}, err
	}
	// A conversation that goes on may have unrecorded edits of its own, which must stay its own.
	var noteErr error
	if !slices.Contains([]string{"resume", "compact", "fork"}, ev.Source) {
		noteErr = errors.Join(w.NotePreexisting(ctx), noteEarlierCommits(ctx, w, ev.Conversation))
	}
	threads, err := w.OpenThreads(ctx)
	threads = slices.DeleteFunc(threads, func(t capture.PlacedThread) bool { return t.Thread.Answered() || len(t.Thread.Messages) == 0 })
	return s.tell(briefing(advisor.Waiting(index).Accepted, threads)), errors.Join(noteErr, err)
}

// briefing states facts: hosts' defences against injection distrust orders in added context.
func briefing(accepted []*store.Summary, comments []capture.PlacedThread) string {
	var lines []string
	if len(accepted) > 0 {
		lines = append(lines, "Accepted proposals that are not yet written: "+list(accepted, func(e *store.Summary) string {
			return store.ShortID(e.ID) + " " + quoted(e.Title)
		})+". get_change has their code, and mark_applied reports one as written.")
	}
	if len(comments) > 0 {
		lines = append(lines, "Open comments from the reviewer: "+list(comments, func(t capture.PlacedThread) string {
			text := store.ShortID(t.Thread.ID) + " " + quoted(t.Thread.Messages[len(t.Thread.Messages)-1].Text)
			if t.Now.Path != "" {
				text += " on " + quoted(t.Now.String())
			}
			return text
		})+". status has them in full, and reply answers one.")
	}
	if len(lines) == 0 {
		return ""
	}
	const heading = "From Code Timeline (the code-timeline MCP server):\n"
	return heading + strings.Join(lines, "\n")
}
