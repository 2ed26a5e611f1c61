package capture

import (
	"context"
	"slices"

	"code-timeline/capture/journal"
	"code-timeline/capture/share"
	"code-timeline/store"
)

// HookWatch remembers some files as they were before git ran its commit hooks, which may reformat them.
type HookWatch struct {
	workspace *Workspace
	states    []*journal.State
}

// WatchHooks brings the journal of some files up to date. Call it just before git commit.
func (w *Workspace) WatchHooks(ctx context.Context, paths []string) (*HookWatch, error) {
	watch := &HookWatch{workspace: w}
	return watch, w.Exclusively(ctx, "", func(l *journal.Look) (err error) {
		watch.states, err = l.OpenAll(ctx, slices.DeleteFunc(slices.Clone(paths), share.Contains))
		w.save(watch.states...)
		return err
	})
}

// Keep adds to each entry the edits that were made to its lines since the watch began, marked as made by a git hook. It
// returns the ids of those entries.
func (h *HookWatch) Keep(ctx context.Context) (ids []string, err error) {
	w := h.workspace
	err = w.Exclusively(ctx, "", func(l *journal.Look) error {
		for _, s := range h.states {
			edits, err := s.ChangedSince(ctx, l)
			for ; len(edits) > 0 && err == nil; edits = s.EditsToEntries() {
				id := edits[0].Rewrites.Owner.ID
				own := slices.DeleteFunc(edits, func(e journal.OpenEdit) bool { return e.Rewrites.Owner.ID != id })
				_, err = w.keep(l, id, deltasOf(own), store.Later{Hook: true}, nil)
				ids = append(ids, id)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	return ids, err
}
