package capture

import (
	"context"

	"code-timeline/store"
	"code-timeline/store/exchange"
)

// Refresh returns the index after taking in all that ct did not write itself: entry files that were edited by hand, the
// Node tool's entries, and the records that a pull brought.
func (w *Workspace) Refresh(ctx context.Context) (*store.Index, error) {
	if _, err := w.TakeIn(ctx); err != nil {
		return nil, err
	}
	return w.Timeline.Scan()
}

// TakeIn is like Refresh, but does not check the entry files for edits by hand, so its cost does not grow with the
// history. A source that cannot be taken in becomes a store warning, and the entries that are already here still open.
func (w *Workspace) TakeIn(ctx context.Context) (*store.Index, error) {
	w.pull(ctx)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return w.Timeline.Index()
}

func (w *Workspace) pull(ctx context.Context) {
	if !w.Linked() {
		return
	}
	warn := func(err error) {
		if err != nil && ctx.Err() == nil {
			w.Store.Warn(err.Error())
		}
	}
	warn(w.Recover())
	warn(exchange.SyncNode(ctx, w.Store, w.Project.ID))
	warn(w.SharedHistory().TakeIn(ctx))
}
