// Package revert takes written code back out of the working tree, and undoes such a revert. Each comes in two steps:
// a plan, which changes nothing and can be shown as a preview, and then carrying that plan out.
package revert

import (
	"context"
	"errors"
	"fmt"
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
	// Unexplained, which At may narrow, is a change that a survey listed.
	Unexplained *capture.Unexplained
	// WithDependents also takes the entries that build on that code.
	WithDependents bool
}

// Plan is a revert fitted to the files as they are.
type Plan struct {
	// Entry is nil for edits that no entry explains.
	Entry *store.Summary
	// Files is the preview: what would change in each file.
	Files []store.File
	// Dependents lists the entries that go too, oldest first.
	Dependents []*store.Summary
	// Partial says that the entry keeps some of its edits, and Committed that commits hold the code.
	Partial, Committed bool
	// NewChange says that a new change will undo the code: it is committed, or later work has already taken back some of it.
	NewChange bool
	// Staged lists the files that git's index, which ct leaves alone, will still have with the code in them.
	Staged []string

	target target
	writes []transaction.Write
}

// Result is the result of Revert.
type Result struct {
	// ID names the revert to UndoRevert.
	ID string
	// Rejected lists the entries that have moved to Rejected or were made there, oldest first.
	Rejected []*store.Entry
	// Change is the new change that undoes committed code, or nil.
	Change *store.Entry
}

// ErrAlreadyUndone reports an entry of whose code nothing is left.
var ErrAlreadyUndone = errors.New("later work has already undone or replaced that code, so there is nothing to revert")

// DependentsError reports that later entries build on the code to revert, and were not asked for.
type DependentsError struct {
	// Entry is nil for edits that no entry explains.
	Entry      *store.Summary
	Dependents []*store.Summary
}

func (e *DependentsError) Error() string {
	names := make([]string, len(e.Dependents))
	for i, d := range e.Dependents {
		names[i] = fmt.Sprintf("%s %q", store.ShortID(d.ID), d.Title)
	}
	if len(names) == 1 {
		return "a later entry builds on those lines: " + names[0]
	}
	return "later entries build on those lines: " + strings.Join(names, ", ")
}

// InTheWayError reports edits that no entry owns, and that a revert would destroy or strand.
type InTheWayError struct{ Spans []capture.Span }

func (e *InTheWayError) Error() string {
	const most = 10
	var places []string
	for _, s := range e.Spans[:min(len(e.Spans), most)] {
		places = append(places, s.String())
	}
	if len(e.Spans) > most {
		places = append(places, fmt.Sprintf("and %d more", len(e.Spans)-most))
	}
	return "an unexplained edit is in the way at " + strings.Join(places, ", ") + ", and nothing was written; give that edit a reason, or revert it first"
}

// Prepare works out what taking some code back out would do to the files. It changes nothing.
func Prepare(ctx context.Context, w *capture.Workspace, req Request) (*Plan, error) {
	if err := w.Recover(); err != nil {
		return nil, err
	}
	a, err := targetOf(ctx, w, req)
	if err != nil {
		return nil, err
	}
	l, err := w.LookIn(ctx, a.Worktree)
	if err != nil {
		return nil, err
	}
	r, err := planRevert(ctx, w, l, a, "")
	if err != nil {
		return nil, err
	}
	plan := &Plan{
		Entry: l.Index.Find(a.EntryID), Files: previewOf(r.Rewrite), Dependents: r.Dependents,
		Partial: r.Partial, Committed: r.Committed(), NewChange: r.change != nil, target: a, writes: r.writes,
	}
	plan.Staged, err = leftStaged(ctx, r.Rewrite)
	return plan, err
}

// Apply carries out a plan, and keeps note as the reason. It writes all the files or none, and none if any has changed since the plan.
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
		sameEntry := func(a, b *store.Summary) bool { return a.ID == b.ID }
		if !transaction.SameWrites(r.writes, plan.writes) || !slices.EqualFunc(r.Dependents, plan.Dependents, sameEntry) || plan.NewChange != (r.change != nil) {
			return errStalePreview
		}
		result, err = carryOutRevert(ctx, w, r)
		return err
	})
	return result, err
}

var errStalePreview = errors.New("the entries or the commits changed after the preview, and nothing was written; look at it again")

func planRevert(ctx context.Context, w *capture.Workspace, l *journal.Look, a target, note string) (*reversal, error) {
	r, err := reverse(ctx, w, l.Rewrite(), a, note)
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
