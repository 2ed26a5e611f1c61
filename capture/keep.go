package capture

import (
	"context"
	"fmt"
	"time"

	"code-timeline/capture/delta"
	"code-timeline/capture/diff"
	"code-timeline/capture/journal"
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
		w.save(found.assignSteps(revision.After, len(revision.Before.Files))...)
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
