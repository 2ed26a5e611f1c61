// Package regroup squashes several entries into one, splits one in two, and undoes either. It changes entries, and
// never a file of the working tree. Every result is exact: the new patches, applied in order, lead to the same files
// as the old ones.
//
// squash.go and split.go read and write the entries. squashpatch.go, splitpatch.go and weave.go work out the patches,
// and do no input or output.
package regroup

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"code-timeline/capture"
	"code-timeline/capture/journal"
	"code-timeline/store"
)

// Result holds the entries as a squash, a split or an undoing left them.
type Result struct {
	// Entry is the target of a squash, or the new entry of a split. After an undoing it is the target or the source.
	Entry *store.Entry
	// Others is the entries that were squashed, or the other half of a split.
	Others []*store.Entry
}

// Undo undoes the squash or the split that last changed an entry.
func Undo(ctx context.Context, w *capture.Workspace, id string) (result Result, err error) {
	e, err := w.Timeline.Get(id)
	if err != nil {
		return result, err
	}
	err = w.Exclusively(ctx, e.Origin.Worktree, func(l *journal.Look) error {
		r, entries, err := w.Timeline.UndoRegrouping(e.ID)
		if err == nil {
			noteRegrouped(ctx, w, l, entries)
			result = Result{entries[0], slices.DeleteFunc(entries[1:], func(e *store.Entry) bool { return r.Member(e.ID).Role == store.Between })}
		}
		return err
	})
	return result, err
}

// regroupable returns a change whose code this clone has in full.
func regroupable(w *capture.Workspace, id, done string) (*store.Entry, error) {
	e, err := w.Timeline.Get(id)
	switch {
	case err != nil:
		return nil, err
	case e.Status != store.StatusChange:
		return nil, fmt.Errorf("%s is not a change, and only written code can be %s", store.ShortID(e.ID), done)
	case len(e.Reverts) > 0:
		return nil, fmt.Errorf("%s reverts committed code and cannot be %s, or undoing that revert would take other edits along; move it to a topic instead", store.ShortID(e.ID), done)
	}
	return e, mustBeUnmasked(e)
}

func mustBeUnmasked(e *store.Entry) error {
	if at := slices.IndexFunc(e.Files, func(f store.File) bool { return f.Masked }); at >= 0 {
		return fmt.Errorf("the shared history hides some of what %s did to %s, so no exact patch can be made here; do this in the clone that recorded it",
			store.ShortID(e.ID), e.Files[at].Path)
	}
	return nil
}

// keepDeltas stores the snapshots of new deltas, and returns their files.
func keepDeltas(w *capture.Workspace, deltas ...newPiece) (files []store.File, err error) {
	for _, d := range deltas {
		if files = append(files, d.File); d.Content == store.ContentText && len(d.Text) > 0 {
			if _, err := w.Timeline.PutSnapshot([]byte(strings.Join(d.Text, ""))); err != nil {
				return nil, fmt.Errorf("keep a snapshot of %s: %w", d.Path, err)
			}
		}
	}
	return files, nil
}

// noteRegrouped saves the journal with its steps assigned to the entries' new files. Until that is saved, every look
// works it out again, so a failure does no harm.
func noteRegrouped(ctx context.Context, w *capture.Workspace, earlier *journal.Look, entries []*store.Entry) {
	var paths []string
	for _, e := range entries {
		paths = append(paths, capture.DriftablePaths(e.Summary())...)
	}
	if l, err := w.LookIn(ctx, earlier.Repo.Root); err == nil {
		_ = l.SaveReassigned(ctx, paths)
	}
}
