package hook

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"code-timeline/store"
)

// Start notes the edits that were there before the conversation began, so that they stay out of its
// entries, and tells the agent what waits for it.
func Start(ctx context.Context, st *store.Store, ev Event) (Output, error) {
	ev.Name = cmp.Or(ev.Name, "SessionStart")
	s, err := open(st, ev, running)
	if s == nil {
		return Output{}, err
	}
	w := s.w
	if _, err := w.Refresh(ctx); err != nil {
		return Output{}, err
	}
	// A conversation that goes on may have unrecorded edits of its own, which must stay its own.
	var noteErr error
	if !slices.Contains([]string{"resume", "compact", "fork"}, ev.Source) {
		noteErr = errors.Join(w.NotePreexisting(ctx), noteEarlierCommits(ctx, w, ev.Conversation))
	}
	out, err := s.brief(ctx)
	return out, errors.Join(noteErr, err)
}
