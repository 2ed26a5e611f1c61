package capture

import (
	"context"

	"code-timeline/capture/journal"
	"code-timeline/store"
)

// Forget removes an entry, as Timeline.Forget does, after taking its steps out of this working tree's journal.
func (w *Workspace) Forget(ctx context.Context, id string) (store.Forgotten, error) {
	if e, err := w.Timeline.Get(id); err == nil && w.Repo != nil && e.Status == store.StatusChange {
		// If this fails, the store removes each page that holds the entry's lines.
		_ = w.Exclusively(ctx, e.Origin.Worktree, func(l *journal.Look) error { return l.Disown(ctx, e.Summary()) })
	}
	return w.Timeline.Forget(id)
}
