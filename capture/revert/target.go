package revert

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"code-timeline/capture"
	"code-timeline/capture/journal"
	"code-timeline/capture/weave"
	"code-timeline/store"
)

// target is a request to revert, in a form that can be kept and asked again.
type target struct {
	Worktree string
	// EntryID is empty for edits that no entry explains. Those are Commit's if that is set.
	EntryID, Commit, Subject string
	Actors                   []weave.Actor
	// Paths lists the files to look at, where no entry does.
	Paths          []string
	At             []capture.Span
	InDiff         []journal.DiffLines
	WithDependents bool
}

func targetOf(ctx context.Context, w *capture.Workspace, req Request) (target, error) {
	a := target{At: slices.Clone(req.At), InDiff: req.InDiff, WithDependents: req.WithDependents}
	for i, span := range a.At {
		a.At[i].LineEnd, a.Paths = max(span.LineStart, span.LineEnd), append(a.Paths, span.Path)
	}
	switch {
	case req.ID != "":
		e, err := w.Timeline.Get(req.ID)
		if err != nil {
			return a, err
		}
		a.EntryID, a.Worktree = e.ID, e.Origin.Worktree
		return a, nil
	case len(req.InDiff) > 0 || req.Unexplained == nil && len(req.At) == 0:
		return a, errors.New("name the entry to revert, or the lines of an unexplained edit")
	}
	l, err := w.LookIn(ctx, "")
	if err != nil {
		return a, err
	}
	if req.Unexplained != nil {
		return a, a.addUnexplained(ctx, l, *req.Unexplained)
	}
	ignored, err := l.Disk.Ignored(ctx, a.Paths)
	if err != nil {
		return a, err
	}
	if at := slices.IndexFunc(a.Paths, func(path string) bool { return ignored[path] }); at >= 0 {
		return a, &OutOfReachError{a.Paths[at], reasonIgnored}
	}
	// A new file may be another one renamed, which a revert then brings back.
	for _, path := range a.Paths {
		if id, _ := l.Base.ID(path); id == "" && l.Repo.Stamp(path).Exists() {
			vanished, err := l.Vanished(ctx)
			a.Paths = append(a.Paths, vanished...)
			return a, err
		}
	}
	return a, nil
}

// addUnexplained aims at a change that a survey listed, wherever its lines are now.
func (a *target) addUnexplained(ctx context.Context, l *journal.Look, u capture.Unexplained) error {
	narrowed := len(a.At) > 0
	switch {
	case u.Staged:
		return &OutOfReachError{u.Path, "only git's index holds that edit, and ct leaves the index to `git restore --staged`"}
	case u.Commit != nil:
		a.Commit, a.Subject, a.Paths = u.Commit.ID, u.Commit.Subject, u.Commit.Files
		for i := 0; i < len(a.Paths) && !narrowed; i++ {
			a.At = append(a.At, capture.Span{Path: a.Paths[i]})
		}
		return nil
	}
	now, whole, err := u.FindAgain(ctx, l)
	if err != nil {
		return err
	}
	a.Paths, a.Actors = []string{u.Path, u.OldPath}, now.Actors
	switch {
	case narrowed && !whole && now.LineStart != u.LineStart:
		return fmt.Errorf("%s has changed since it was listed; look at it again", u.Path)
	case narrowed:
	case whole:
		a.At, a.Actors = []capture.Span{{Path: u.Path}}, nil
	case now.Parts == nil:
		a.At = []capture.Span{now.Span}
	default:
		for _, part := range now.Parts {
			a.At, a.Actors = append(a.At, part.Span), append(a.Actors, part.Actors...)
		}
	}
	return nil
}

// find opens the files that an aim is about, and finds its edits and all that builds on them.
func find(ctx context.Context, w *capture.Workspace, r *journal.Rewrite, a target) (*journal.Reversal, error) {
	wanted := journal.Target{Commit: a.Commit, Actors: a.Actors, InDiff: a.InDiff, WithDependents: a.WithDependents}
	if a.Commit != "" {
		commit, err := r.Repo.Resolve(ctx, a.Commit)
		if err != nil {
			return nil, err
		}
		r.Reach(commit.Parent)
	}
	if a.EntryID != "" {
		var err error
		if wanted.Entry, err = revertible(w, a); err != nil {
			return nil, err
		}
		if err := r.IncludeEntry(ctx, wanted.Entry.Summary()); err != nil {
			return nil, err
		}
	}
	if err := r.Include(ctx, a.Paths...); err != nil {
		return nil, err
	}
	for _, span := range a.At {
		if span.LineStart > 0 {
			span.LineStart, span.LineEnd = r.DiskLines(span.Path).RangeAsStored(span.LineStart, span.LineEnd)
		}
		wanted.Places = append(wanted.Places, journal.Place(span))
	}
	v, err := r.Reverse(ctx, wanted)
	if errors.Is(err, journal.ErrNoEdits) && a.EntryID+a.Commit == "" {
		wanted.Dismissed = true
		v, err = r.Reverse(ctx, wanted)
	}
	if errors.Is(err, journal.ErrNoEdits) {
		return nil, nothingToRevert(ctx, r, a, wanted.Entry)
	} else if err != nil {
		return nil, err
	}
	return v, refuseReversal(v, a)
}

// revertible returns the entry that an aim names, if it has code to take out.
func revertible(w *capture.Workspace, a target) (*store.Entry, error) {
	e, err := w.Timeline.Get(a.EntryID)
	if err != nil {
		return nil, err
	}
	switch id := store.ShortID(e.ID); {
	case e.Reverted():
		return nil, fmt.Errorf("%s is already reverted; undo the revert to bring its code back", id)
	case e.Status != store.StatusChange:
		return nil, fmt.Errorf("%s is a proposal, whose code is not written; reject it instead", id)
	case slices.ContainsFunc(a.InDiff, func(lines journal.DiffLines) bool { return lines.File < 0 || lines.File >= len(e.Files) }):
		return nil, fmt.Errorf("%s has changed since it was shown; look at it again", id)
	}
	for i, f := range e.Files {
		whole := len(a.At)+len(a.InDiff) == 0
		if whole || slices.Contains(a.Paths, f.Path) || slices.ContainsFunc(a.InDiff, func(lines journal.DiffLines) bool { return lines.File == i }) {
			if err := unseenCode(f.Summary()); err != nil {
				return nil, err
			}
		}
	}
	return e, nil
}

const reasonIgnored = "git ignores it, so that ct has no other version of it"

// unseenCode refuses a file of an entry whose edits the journal does not have.
func unseenCode(f store.FileSummary) error {
	switch f.Content {
	case store.ContentIgnored:
		return &OutOfReachError{f.Path, reasonIgnored}
	case store.ContentTyped:
		return &OutOfReachError{f.Path, "its code was typed into the entry, and not taken from the file"}
	}
	return nil
}

func refuseReversal(v *journal.Reversal, a target) error {
	if len(v.InTheWay) > 0 {
		blocked := &InTheWayError{}
		for _, place := range v.InTheWay {
			blocked.Spans = append(blocked.Spans, capture.SpanOnDisk(v.DiskLines(place.Path), capture.Span(place)))
		}
		return blocked
	}
	if by := v.Index.Reverts()[a.EntryID]; by != nil && slices.Contains(v.Dependents, by) {
		return alreadyReverted(a.EntryID, by)
	}
	if len(v.Dependents) > 0 && !a.WithDependents {
		return &DependentsError{v.Index.Find(a.EntryID), v.Dependents}
	}
	for _, e := range v.Dependents {
		for _, f := range e.Files {
			if err := unseenCode(f); err != nil {
				return err
			}
		}
	}
	return nil
}

func alreadyReverted(id string, by *store.Summary) error {
	return fmt.Errorf("%s is already reverted by %s %q; undo that revert to bring its code back", store.ShortID(id), store.ShortID(by.ID), by.Title)
}

// nothingToRevert says why an aim has no edits, and where to find some.
func nothingToRevert(ctx context.Context, r *journal.Rewrite, a target, e *store.Entry) error {
	var places, writers []string
	for _, span := range a.At {
		places = append(places, span.String())
		for i, writer := range r.Writers(span.Path) {
			if within := span.LineStart == 0 || span.LineStart <= i+1 && i < span.LineEnd; within && writer != nil && !slices.Contains(writers, store.ShortID(writer.ID)) {
				writers = append(writers, store.ShortID(writer.ID))
			}
		}
	}
	where, hint := cmp.Or(strings.Join(places, ", "), "those lines"), "lines count as in the file today"
	if len(writers) > 0 {
		hint = "to revert what an entry wrote there, name it: " + strings.Join(writers, ", ")
	}
	switch {
	case e == nil:
		return fmt.Errorf("there is no unexplained edit at %s; %s", where, hint)
	case len(a.At)+len(a.InDiff) > 0 && r.Has(e.ID):
		return fmt.Errorf("%s has no edit at %s; %s", store.ShortID(e.ID), where, hint)
	}
	outcomes, err := r.Outcomes(ctx, func(p *journal.Part) bool { return p.ID == e.ID })
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(outcomes, func(o journal.Outcome) bool { return o.ID == e.ID && o.Fate == journal.Parked }) {
		return ErrAlreadyUndone
	}
	return fmt.Errorf("the code of %s is neither in this working tree nor in a commit under HEAD; switch to its branch, or apply the stash that holds it", store.ShortID(e.ID))
}
