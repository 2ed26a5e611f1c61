// Package revert takes written code back out of the working tree, and undoes such a revert. Each comes in two steps:
// a plan, which changes nothing and can be shown as a preview, and then carrying that plan out.
package revert

import (
	"context"
	"errors"
	"slices"
	"strings"

	"code-timeline/capture"
	"code-timeline/capture/delta"
	"code-timeline/capture/journal"
	"code-timeline/capture/transaction"
	"code-timeline/store"
)

// Request names written code to take back out.
type Request struct {
	// ID is an entry's, or empty for edits that no entry explains.
	ID string
	// At narrows the request to the edits at some of today's lines, and InDiff to some lines of the entry's diff.
	At     []capture.Span
	InDiff []journal.DiffLines
	// Unexplained is a change that a survey listed. At may narrow it to some of its lines.
	Unexplained *capture.Unexplained
	// WithDependents also takes the entries that build on that code.
	WithDependents bool
}

// Plan is what a revert would do to the files as they are now.
type Plan struct {
	// Entry is nil for edits that no entry explains.
	Entry *store.Summary
	// Files is the preview: what would change in each file.
	Files []store.File
	// Dependents lists the entries that go too, oldest first.
	Dependents []*store.Summary
	// Partial says that the entry keeps some of its edits, and Committed that commits hold the code.
	Partial, Committed bool
	// NewChange says that the entry stays, and a new change will undo its code. That happens if the code is committed,
	// or if later work has already taken back some of it.
	NewChange bool
	// Staged lists the files whose staged version will still have the code, because a revert does not touch git's index.
	Staged []string

	target target
	writes []transaction.Write
}

// Result is the entries that a revert rejected or made.
type Result struct {
	// ID is the id to give to Undo.
	ID string
	// Rejected lists the entries that have moved to Rejected or were made there, oldest first.
	Rejected []*store.Entry
	// Change is the new change that undoes committed code, or nil.
	Change *store.Entry
}

// Prepare works out what taking some code back out would do to the files. It changes nothing.
func Prepare(ctx context.Context, w *capture.Workspace, req Request) (*Plan, error) {
	if err := w.Recover(); err != nil {
		return nil, err
	}
	t, err := targetOf(ctx, w, req)
	if err != nil {
		return nil, err
	}
	l, err := w.LookIn(ctx, t.Worktree)
	if err != nil {
		return nil, err
	}
	r, err := planRevert(ctx, w, l, t, "")
	if err != nil {
		return nil, err
	}
	plan := &Plan{
		Entry: l.Index.Find(t.EntryID), Files: previewOf(r.Rewrite), Dependents: r.Dependents,
		Partial: r.Partial, Committed: r.Committed(), NewChange: r.change != nil, target: t, writes: r.writes,
	}
	plan.Staged, err = leftStaged(ctx, r.Rewrite)
	return plan, err
}

// Apply carries out a plan, and keeps note as the reason. It writes all the files or none, and none if any has changed
// since the plan was made.
func Apply(ctx context.Context, w *capture.Workspace, plan *Plan, note string) (result Result, err error) {
	if len(note) > store.MaxText {
		return result, errors.New("note: it is over the limit of 64 KiB; shorten it")
	}
	err = w.Exclusively(ctx, plan.target.Worktree, func(l *journal.Look) error {
		if err := transaction.CheckUnchanged(l.Repo, plan.writes); err != nil {
			return err
		}
		r, err := planRevert(ctx, w, l, plan.target, strings.TrimSpace(note))
		if err != nil {
			return err
		}
		sameEntry := func(x, y *store.Summary) bool { return x.ID == y.ID }
		if !transaction.SameWrites(r.writes, plan.writes) || !slices.EqualFunc(r.Dependents, plan.Dependents, sameEntry) || plan.NewChange != (r.change != nil) {
			return errStalePreview
		}
		result, err = carryOutRevert(ctx, w, r)
		return err
	})
	return result, err
}

func planRevert(ctx context.Context, w *capture.Workspace, l *journal.Look, t target, note string) (*reversal, error) {
	r, err := reverse(ctx, w, l.Rewrite(), t, note)
	if err != nil {
		return nil, err
	}
	if r.writes, r.record.Forms, err = planWrites(ctx, r.Rewrite, nil); err != nil {
		return nil, err
	}
	return r, nil
}

func carryOutRevert(ctx context.Context, w *capture.Workspace, r *reversal) (result Result, err error) {
	if err := writeRecord(w, &r.record); err != nil {
		return result, err
	}
	if err := carryOut(ctx, w, r.Rewrite, r.writes, r.entries, r.deltas); err != nil {
		return result, err
	}
	result.ID = r.record.ID
	for _, id := range r.record.rejected() {
		e, err := w.Timeline.Get(id)
		if err != nil {
			return result, err
		}
		result.Rejected = append(result.Rejected, e)
	}
	if r.change != nil {
		result.Change, err = w.Timeline.Get(r.change.ID)
	}
	return result, err
}

// carryOut writes a rewrite's files, then its entries, and then the journal. deltas are those of the entries' new files.
func carryOut(ctx context.Context, w *capture.Workspace, r *journal.Rewrite, writes []transaction.Write, entries transaction.EntryChanges, deltas []*delta.Delta) error {
	// A version that is not text can come back only from a snapshot.
	for _, c := range r.Changes() {
		if journal.ContentOf(c.Before, c.After) != store.ContentText {
			deltas = append(deltas, delta.Describe(c, nil))
		}
	}
	if err := errors.Join(delta.PrepareToSave(w.Timeline, deltas), ctx.Err()); err != nil {
		return err
	}
	if err := transaction.Run(w.Timeline, r.Repo, writes, entries); err != nil {
		return err
	}
	// The next look finds the edits by their content if the journal cannot be written.
	if err := r.Save(); err != nil {
		w.Store.Warn(err.Error())
	}
	return nil
}

func previewOf(r *journal.Rewrite) (files []store.File) {
	for _, c := range r.Changes() {
		files = append(files, delta.Describe(c, c.Edits()).File)
	}
	return files
}

// leftStaged returns the files of a rewrite of which git's index will hold edits that the disk does not.
func leftStaged(ctx context.Context, r *journal.Rewrite) (paths []string, err error) {
	index, err := r.Disk.Index(ctx, r.Paths)
	if err != nil {
		return nil, err
	}
	staged, err := r.OnlyStaged(index)
	if staged == nil {
		return nil, err
	}
	edits, _ := staged.OpenEdits()
	for _, e := range edits {
		paths = append(paths, e.Path)
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}
