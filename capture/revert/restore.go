package revert

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"code-timeline/capture"
	"code-timeline/capture/delta"
	"code-timeline/capture/journal"
	"code-timeline/capture/transaction"
	"code-timeline/capture/weave"
	"code-timeline/store"
)

// RestorePlan is what undoing a revert would do to the files as they are now.
type RestorePlan struct {
	// Entries lists those whose code comes back.
	Entries []*store.Summary
	// Files is the preview: what would change in each file.
	Files []store.File
	// Committed says that a commit holds the revert, so that a new change undoes it.
	Committed bool

	id, worktree string
	writes       []transaction.Write
}

// restoration is the undoing of a revert, worked out in memory.
type restoration struct {
	*journal.Rewrite
	record   *revertRecord
	restored []*store.Summary
	writes   []transaction.Write
	entries  transaction.EntryChanges
	deltas   []*delta.Delta
}

// PrepareRestore works out what undoing a revert would do to the files. It changes nothing.
// id names any entry that the revert took out or made.
func PrepareRestore(ctx context.Context, w *capture.Workspace, id string) (*RestorePlan, error) {
	if err := w.Recover(); err != nil {
		return nil, err
	}
	e, err := w.Timeline.Get(id)
	if err != nil {
		return nil, err
	}
	l, err := w.LookIn(ctx, e.Origin.Worktree)
	if err != nil {
		return nil, err
	}
	r, err := planRestore(ctx, w, l, e.ID)
	if err != nil {
		return nil, err
	}
	return &RestorePlan{Entries: r.restored, Files: previewOf(r.Rewrite), Committed: len(r.entries.Add) > 0, id: e.ID, worktree: l.Repo.Root, writes: r.writes}, nil
}

// Restore carries out a plan, all or nothing, as Apply does. The function that it returns makes the same revert again.
func Restore(ctx context.Context, w *capture.Workspace, plan *RestorePlan) (undo func(context.Context) error, err error) {
	err = w.Exclusively(ctx, plan.worktree, func(l *journal.Look) error {
		if err := transaction.CheckUnchanged(l.Repo, plan.writes); err != nil {
			return err
		}
		r, err := planRestore(ctx, w, l, plan.id)
		if err != nil {
			return err
		}
		if !transaction.SameWrites(r.writes, plan.writes) || plan.Committed != (len(r.entries.Add) > 0) {
			return errStalePreview
		}
		undo = revertAgain(w, r)
		if err := carryOut(ctx, w, r.Rewrite, r.writes, r.entries, r.deltas); err != nil {
			return err
		}
		_ = store.WriteJournal(w.Timeline, recordPage(r.record.ID), &revertRecord{ID: r.record.ID}) // If this fails, readRecord sees that the record is stale.
		return nil
	})
	return undo, err
}

// Undo takes back a revert without a preview. It is PrepareRestore followed by Restore.
func Undo(ctx context.Context, w *capture.Workspace, id string) error {
	plan, err := PrepareRestore(ctx, w, id)
	if err == nil {
		_, err = Restore(ctx, w, plan)
	}
	return err
}

// revertAgain returns a function that takes out just what a restoration brings back, with the reason that it had.
func revertAgain(w *capture.Workspace, r *restoration) func(context.Context) error {
	t, note := r.record.Target, r.Index.Find(r.record.ID).DecisionNote
	if r.record.Separated != "" && !slices.Contains(r.entries.Remove, r.record.Separated) {
		t = target{Worktree: t.Worktree, EntryID: r.record.Separated, WithDependents: true}
	}
	return func(ctx context.Context) error {
		return w.Exclusively(ctx, t.Worktree, func(l *journal.Look) error {
			again, err := planRevert(ctx, w, l, t, note)
			if err != nil {
				return err
			}
			for _, write := range again.writes {
				if !slices.ContainsFunc(r.writes, func(was transaction.Write) bool {
					return was.Path == write.Path && was.Before.Sum() == write.After.Sum()
				}) {
					return fmt.Errorf("%s has changed since its code was brought back; revert it again", write.Path)
				}
			}
			_, err = carryOutRevert(ctx, w, again)
			return err
		})
	}
}

func planRestore(ctx context.Context, w *capture.Workspace, l *journal.Look, id string) (*restoration, error) {
	e := cmp.Or(l.Index.Reverts()[id], l.Index.Find(id))
	if e == nil {
		return nil, errStalePreview
	}
	r := &restoration{Rewrite: l.Rewrite(), record: readRecord(w, l.Index, e.ID)}
	var err error
	switch {
	case r.record != nil:
		if err = r.takeBackChange(ctx, w); err == nil {
			err = r.putBack(ctx)
		}
	case e.Reverted():
		r.record = &revertRecord{ID: e.ID, Target: target{Worktree: e.Origin.Worktree, EntryID: e.ID}}
		err = r.fromOwnPatch(ctx, w)
	case len(e.Reverts) > 0:
		r.record = &revertRecord{ID: e.ID, Change: e.ID, Target: target{Worktree: e.Origin.Worktree, EntryID: e.Reverts[0], WithDependents: true}}
		err = r.takeBackChange(ctx, w)
	default:
		err = fmt.Errorf("%s has not been reverted, so there is nothing to undo; if a part of it was, that part is among the rejected entries", store.ShortID(e.ID))
	}
	if err != nil {
		return nil, err
	}
	forms := r.record.Forms
	if forms == nil {
		forms = map[string]formOnDisk{}
	}
	r.writes, _, err = planWrites(ctx, r.Rewrite, forms)
	return r, err
}

// takeBackChange reverts the change that the revert made, if it made one. That change is deleted, unless it has been
// committed or commented on.
func (r *restoration) takeBackChange(ctx context.Context, w *capture.Workspace) error {
	change := r.Index.Find(r.record.Change)
	if change == nil {
		return nil
	}
	reversal, err := reverse(ctx, w, r.Rewrite, target{EntryID: change.ID}, "")
	if err != nil {
		return fmt.Errorf("the revert %s cannot be undone: %w", store.ShortID(change.ID), err)
	}
	r.entries, r.deltas = reversal.entries, reversal.deltas
	if reversal.change == nil {
		r.KeepOrder(reversal.Entry)
	}
	if reversal.change == nil && len(change.ThreadIDs) == 0 {
		r.entries.Verdicts, r.entries.Remove = nil, []string{change.ID}
	}
	for _, id := range change.Reverts {
		if e := r.Index.Find(id); e != nil {
			r.restored = append(r.restored, e)
		}
	}
	return nil
}

// putBack puts back the steps that the revert took out, and gives the entries their earlier status and files.
func (r *restoration) putBack(ctx context.Context) error {
	record, separated := r.record, r.Index.Find(r.record.Separated)
	// An entry that has been commented on must stay, and so becomes a change of its own.
	rejoins := separated == nil || len(separated.ThreadIDs) == 0 && !record.Joined
	for _, f := range record.Refiled {
		source := separated != nil && f.Before.ID == record.Target.EntryID
		if source && !rejoins {
			continue
		}
		done, err := r.restoreFiles(ctx, f)
		if err != nil {
			return err
		}
		rejoins = rejoins && (done || !source)
	}
	changed, err := r.PutBack(ctx, record.Steps, func(step *weave.Step, names []string) {
		if !rejoins && (step.Owner.ID == record.Target.EntryID || !step.InEntry()) {
			at := slices.IndexFunc(separated.Files, func(f store.FileSummary) bool { return slices.Contains(names, f.Path) })
			step.Status, step.Owner = weave.Recorded, journal.PartOf(separated, max(at, 0)).Owner
		}
	})
	if err != nil || len(changed) > 0 {
		return cmp.Or(err, noLongerFits(record.ID, changed))
	}
	verdicts := record.Verdicts
	if separated != nil && rejoins {
		r.entries.Remove, r.restored = append(r.entries.Remove, separated.ID), append(r.restored, separated)
	} else if separated != nil {
		verdicts = append([]transaction.Verdict{{ID: separated.ID, Status: store.StatusChange}}, verdicts...)
	}
	for _, v := range verdicts {
		r.restoreEntry(v)
	}
	return nil
}

func (r *restoration) restoreEntry(v transaction.Verdict) {
	e := r.Index.Find(v.ID)
	r.RestoreParts(e)
	r.entries.Verdicts, r.restored = append(r.entries.Verdicts, v), append(r.restored, e)
}

// restoreFiles gives an entry the files that it had before the revert, and reports whether it could: the entry must be as the revert left it, and uncommitted.
func (r *restoration) restoreFiles(ctx context.Context, f refiled) (bool, error) {
	e := r.Index.Find(f.Before.ID)
	if e == nil || e.ID != f.Before.ID || e.Status != store.StatusChange || !slices.Equal(e.Files, f.After) {
		return false, nil
	}
	restored := *e
	restored.Files = (&store.Entry{Files: f.Before.Files}).Summary().Files
	for _, version := range []*store.Summary{e, &restored} {
		if err := r.IncludeEntry(ctx, version); err != nil || r.HeldIn(e.ID) != "" {
			return false, err
		}
	}
	places := make([]int, len(f.After))
	for i := range places {
		places[i] = slices.Index(f.Places, i)
	}
	r.RenumberFiles(&restored, places)
	r.entries.RenumberFiles = append(r.entries.RenumberFiles, f.Before)
	return true, nil
}

// fromOwnPatch brings one entry's code back from its own patch, for a revert that has no record.
func (r *restoration) fromOwnPatch(ctx context.Context, w *capture.Workspace) error {
	e, err := w.Timeline.Get(r.record.ID)
	if err != nil {
		return err
	}
	for _, f := range e.Files {
		if f.Masked || f.Withheld {
			return &OutOfReachError{f.Path, "the shared history hides some of the entry's lines in it"}
		}
	}
	changed, err := r.Remake(ctx, e)
	if err != nil || len(changed) > 0 {
		return cmp.Or(err, noLongerFits(e.ID, changed))
	}
	r.restoreEntry(transaction.Verdict{ID: e.ID, Status: store.StatusChange})
	return nil
}

func noLongerFits(id string, paths []string) error {
	return fmt.Errorf("%s changed in the same place after the revert, and nothing was written; revert that work first, or take the code from `ct entry %s --patch`",
		strings.Join(slices.Compact(paths), ", "), store.ShortID(id))
}
