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

// target is a request with its unexplained edit looked up. It is stored with the revert, so that the same revert can be
// made again.
type target struct {
	Worktree string
	// EntryID is empty for edits that no entry explains. Those are Commit's if that is set.
	EntryID, Commit, Subject string
	Actors                   []weave.Actor
	// Paths lists the files to open besides the entry's own.
	Paths          []string
	At             []capture.Span
	InDiff         []journal.DiffLines
	WithDependents bool
}

func targetOf(ctx context.Context, w *capture.Workspace, req Request) (target, error) {
	t := target{At: slices.Clone(req.At), InDiff: req.InDiff, WithDependents: req.WithDependents}
	for i, span := range t.At {
		t.At[i].LineEnd, t.Paths = max(span.LineStart, span.LineEnd), append(t.Paths, span.Path)
	}
	switch {
	case req.ID != "":
		e, err := w.Timeline.Get(req.ID)
		if err != nil {
			return t, err
		}
		t.EntryID, t.Worktree = e.ID, e.Origin.Worktree
		return t, nil
	case len(req.InDiff) > 0 || req.Unexplained == nil && len(req.At) == 0:
		return t, errors.New("name the entry to revert, or the lines of an unexplained edit")
	}
	l, err := w.LookIn(ctx, "")
	if err != nil {
		return t, err
	}
	if req.Unexplained != nil {
		return t, t.addUnexplained(ctx, l, *req.Unexplained)
	}
	ignored, err := l.Disk.Ignored(ctx, t.Paths)
	if err != nil {
		return t, err
	}
	if at := slices.IndexFunc(t.Paths, func(path string) bool { return ignored[path] }); at >= 0 {
		return t, &OutOfReachError{t.Paths[at], reasonIgnored}
	}
	// A new file may be another one renamed, which a revert then brings back.
	for _, path := range t.Paths {
		if id, _ := l.Base.ID(path); id == "" && l.Repo.Stat(path).Exists() {
			vanished, err := l.Vanished(ctx)
			t.Paths = append(t.Paths, vanished...)
			return t, err
		}
	}
	return t, nil
}

// addUnexplained makes the target a change that a survey listed, wherever its lines are now.
func (t *target) addUnexplained(ctx context.Context, l *journal.Look, u capture.Unexplained) error {
	narrowed := len(t.At) > 0
	switch {
	case u.Staged:
		return &OutOfReachError{u.Path, "only git's index holds that edit, and ct leaves the index to `git restore --staged`"}
	case u.Commit != nil:
		t.Commit, t.Subject, t.Paths = u.Commit.ID, u.Commit.Subject, u.Commit.Files
		for i := 0; i < len(t.Paths) && !narrowed; i++ {
			t.At = append(t.At, capture.Span{Path: t.Paths[i]})
		}
		return nil
	}
	now, whole, err := u.FindAgain(ctx, l)
	if err != nil {
		return err
	}
	t.Paths, t.Actors = []string{u.Path, u.OldPath}, now.Actors
	switch {
	case narrowed && !whole && now.LineStart != u.LineStart:
		return fmt.Errorf("%s has changed since it was listed; look at it again", u.Path)
	case narrowed:
	case whole:
		t.At, t.Actors = []capture.Span{{Path: u.Path}}, nil
	case now.Parts == nil:
		t.At = []capture.Span{now.Span}
	default:
		for _, part := range now.Parts {
			t.At, t.Actors = append(t.At, part.Span), append(t.Actors, part.Actors...)
		}
	}
	return nil
}

// find opens the target's files, and finds its edits and all that builds on them.
func find(ctx context.Context, w *capture.Workspace, r *journal.Rewrite, t target) (*journal.Reversal, error) {
	wanted := journal.Target{Commit: t.Commit, Actors: t.Actors, InDiff: t.InDiff, WithDependents: t.WithDependents}
	if t.Commit != "" {
		commit, err := r.Repo.Resolve(ctx, t.Commit)
		if err != nil {
			return nil, err
		}
		r.Reach(commit.Parent)
	}
	if t.EntryID != "" {
		var err error
		if wanted.Entry, err = revertible(w, t); err != nil {
			return nil, err
		}
		if err := r.IncludeEntry(ctx, wanted.Entry.Summary()); err != nil {
			return nil, err
		}
	}
	if err := r.Include(ctx, t.Paths...); err != nil {
		return nil, err
	}
	for _, span := range t.At {
		if span.LineStart > 0 {
			span.LineStart, span.LineEnd = r.DiskLines(span.Path).RangeAsStored(span.LineStart, span.LineEnd)
		}
		wanted.Places = append(wanted.Places, journal.Place(span))
	}
	v, err := r.Reverse(ctx, wanted)
	if errors.Is(err, journal.ErrNoEdits) && t.EntryID+t.Commit == "" {
		wanted.Dismissed = true
		v, err = r.Reverse(ctx, wanted)
	}
	if errors.Is(err, journal.ErrNoEdits) {
		return nil, nothingToRevert(ctx, r, t, wanted.Entry)
	} else if err != nil {
		return nil, err
	}
	return v, refuseReversal(v, t)
}

// revertible returns the target's entry. It fails if that has no code which can be taken out.
func revertible(w *capture.Workspace, t target) (*store.Entry, error) {
	e, err := w.Timeline.Get(t.EntryID)
	if err != nil {
		return nil, err
	}
	switch id := store.ShortID(e.ID); {
	case e.Reverted():
		return nil, fmt.Errorf("%s is already reverted; undo the revert to bring its code back", id)
	case e.Status != store.StatusChange:
		return nil, fmt.Errorf("%s is a proposal, whose code is not written; reject it instead", id)
	case slices.ContainsFunc(t.InDiff, func(lines journal.DiffLines) bool { return lines.File < 0 || lines.File >= len(e.Files) }):
		return nil, fmt.Errorf("%s has changed since it was shown; look at it again", id)
	}
	for i, f := range e.Files {
		whole := len(t.At)+len(t.InDiff) == 0
		if whole || slices.Contains(t.Paths, f.Path) || slices.ContainsFunc(t.InDiff, func(lines journal.DiffLines) bool { return lines.File == i }) {
			if err := mustBeInJournal(f.Summary()); err != nil {
				return nil, err
			}
		}
	}
	return e, nil
}

const reasonIgnored = "git ignores it, so that ct has no other version of it"

// mustBeInJournal fails for a file of an entry whose edits the journal does not have.
func mustBeInJournal(f store.FileSummary) error {
	switch f.Content {
	case store.ContentIgnored:
		return &OutOfReachError{f.Path, reasonIgnored}
	case store.ContentTyped:
		return &OutOfReachError{f.Path, "its code was typed into the entry, and not taken from the file"}
	}
	return nil
}

func refuseReversal(v *journal.Reversal, t target) error {
	if len(v.InTheWay) > 0 {
		blocked := &InTheWayError{}
		for _, place := range v.InTheWay {
			blocked.Spans = append(blocked.Spans, capture.SpanOnDisk(v.DiskLines(place.Path), capture.Span(place)))
		}
		return blocked
	}
	if by := v.Index.Reverts()[t.EntryID]; by != nil && slices.Contains(v.Dependents, by) {
		return alreadyReverted(t.EntryID, by)
	}
	if len(v.Dependents) > 0 && !t.WithDependents {
		return &DependentsError{v.Index.Find(t.EntryID), v.Dependents}
	}
	for _, e := range v.Dependents {
		for _, f := range e.Files {
			if err := mustBeInJournal(f); err != nil {
				return err
			}
		}
	}
	return nil
}

func alreadyReverted(id string, by *store.Summary) error {
	return fmt.Errorf("%s is already reverted by %s %q; undo that revert to bring its code back", store.ShortID(id), store.ShortID(by.ID), by.Title)
}

// nothingToRevert returns the error that says why a target has no edits, and where to find some.
func nothingToRevert(ctx context.Context, r *journal.Rewrite, t target, e *store.Entry) error {
	var places, writers []string
	for _, span := range t.At {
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
	case len(t.At)+len(t.InDiff) > 0 && r.Has(e.ID):
		return fmt.Errorf("%s has no edit at %s; %s", store.ShortID(e.ID), where, hint)
	}
	outcomes, err := r.Outcomes(ctx, func(p *journal.Part) bool { return p.ID == e.ID })
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(outcomes, func(o journal.Outcome) bool { return o.ID == e.ID && o.State == journal.Parked }) {
		return ErrAlreadyUndone
	}
	return fmt.Errorf("the code of %s is neither in this working tree nor in a commit under HEAD; switch to its branch, or apply the stash that holds it", store.ShortID(e.ID))
}
