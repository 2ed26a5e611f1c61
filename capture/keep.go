package capture

import (
	"context"
	"fmt"
	"slices"
	"time"

	"code-timeline/capture/delta"
	"code-timeline/capture/diff"
	"code-timeline/capture/journal"
	"code-timeline/capture/share"
	"code-timeline/store"
)

// Keep adds a hand edit to the entry whose lines it rewrites, under the person's name, so that it is committed with that entry.
func (w *Workspace) Keep(ctx context.Context, u Unexplained) (revision store.Revision, err error) {
	err = w.Exclusively(ctx, "", func(l *journal.Look) error {
		now, err := findAgain(ctx, l, u)
		if err != nil {
			return err
		}
		if !now.Keepable {
			return fmt.Errorf("%s no longer rewrites the uncommitted lines of an entry; give it a reason or dismiss it", u.Span)
		}
		by, err := l.Repo.Identity(ctx)
		if err == nil {
			revision, err = w.keep(l, now.Entry.ID, []*delta.Delta{now.delta()}, store.Later{By: by}, nil)
		}
		return err
	})
	return revision, err
}

// keep appends deltas to an entry's files, and gives the entry their steps. also, if set, changes more of the entry in the same write.
func (w *Workspace) keep(l *journal.Look, id string, deltas []*delta.Delta, later store.Later, also func(*store.Entry)) (store.Revision, error) {
	found := captured{deltas: deltas}
	later.Date = delta.Date(l, found.deltas, time.Time{})
	for _, d := range deltas {
		d.Later = later
	}
	if err := delta.PrepareToSave(w.Timeline, found.deltas); err != nil {
		return store.Revision{}, err
	}
	revision, err := w.Timeline.Update(id, func(e *store.Entry) error {
		if e.Files = append(e.Files, delta.Files(found.deltas)...); also != nil {
			also(e)
		}
		return nil
	})
	if err == nil {
		w.save(found.giveTo(revision.After, len(revision.Before.Files))...)
	}
	return revision, err
}

// deltasOf captures some edits, with one delta for each file that they are in.
func deltasOf(edits []journal.OpenEdit) []*delta.Delta {
	var deltas []*delta.Delta
	for len(edits) > 0 {
		first := edits[0]
		var own []diff.Edit
		for ; len(edits) > 0 && edits[0].Path == first.Path; edits = edits[1:] {
			own = append(own, edits[0].Edit)
		}
		if first.Whole {
			own = first.Edits()
		}
		deltas = append(deltas, delta.Cut(first.Change, own))
	}
	return deltas
}

// HookWatch holds some files as they were before git ran its hooks.
type HookWatch struct {
	workspace *Workspace
	states    []*journal.State
}

// WatchHooks notes the files in the journal, as is due before a commit.
func (w *Workspace) WatchHooks(ctx context.Context, paths []string) (*HookWatch, error) {
	watch := &HookWatch{workspace: w}
	return watch, w.Exclusively(ctx, "", func(l *journal.Look) (err error) {
		watch.states, err = l.OpenAll(ctx, slices.DeleteFunc(slices.Clone(paths), share.Contains))
		w.save(watch.states...)
		return err
	})
}

// Keep gives each entry what was changed in its lines since the watch began, marked as a hook's doing.
// It returns the ids of those entries.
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
