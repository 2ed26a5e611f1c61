package journal

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"code-timeline/capture/weave"
	"code-timeline/store"
)

// Target says which edits a revert is to take out.
type Target struct {
	// Entry is the entry whose edits are to go. If it is nil, the target is the unexplained edits of Commit. If that is
	// empty too, it is the unexplained edits on disk.
	Entry  *store.Entry
	Commit string
	// Actors limits the unexplained edits on disk to those of these actors, unless it is empty.
	Actors []weave.Actor
	// Dismissed asks for the dismissed edits on disk instead of the unexplained ones.
	Dismissed bool
	// Places limits the edits to those at some of today's lines, and InDiff to those at some lines of the entry's diff.
	// A target with no Entry must have Places.
	Places []Place
	InDiff []DiffLines
	// WithDependents takes out the entries that build on the edits too, even if git could revert the edits without
	// them.
	WithDependents bool
}

// Reversal is a revert that is being worked out. It covers the target's edits and those of the entries that build on
// them. Reverse finds the edits, and TakeOut removes the uncommitted ones. The rest are undone by adding an InverseStep
// to each file.
type Reversal struct {
	*Rewrite
	Target
	// Dependents lists the entries that build on the target's edits, oldest first.
	Dependents []*store.Summary
	// InTheWay lists the places where edits with no entry build on the reverted ones. Nothing can be taken out unless
	// it is empty.
	InTheWay []Place
	// Partial says that the target covers only some of its entry's edits.
	Partial bool

	// weaves is the state's files, or their traces if some of the edits are committed. If the target is limited to some
	// lines, those lines have been given steps of their own, which are in separated.
	weaves    files
	separated map[*weave.Step]bool
	// known holds the versions in which content that is not text can be looked up.
	known []Tree
	// wholeEntries holds the ids of the entries that are reverted in full.
	wholeEntries map[string]bool
	// takenOut holds the ids of the entries that TakeOut has removed from the state.
	takenOut map[string]bool
	// merged is set if the revert is done by a merge, as git revert does it. It holds the result for each weave that
	// git can revert without a conflict, by the weave's index.
	merged map[int]Named
}

// ErrNoEdits reports a target that has no edit in the working tree or in a commit under HEAD.
var ErrNoEdits = errors.New("no such edit")

// Reverse finds a target's edits, and everything that builds on them. The target's files must have been opened with
// Include.
func (r *Rewrite) Reverse(ctx context.Context, t Target) (*Reversal, error) {
	v := &Reversal{Rewrite: r, Target: t, wholeEntries: map[string]bool{}}
	for {
		if err := v.load(ctx); err != nil {
			return nil, err
		}
		if v.separate(); !v.weaves.has(v.reverted) {
			return v, v.loadCancelledEntry(ctx)
		}
		more := v.findDependents()
		entangled := len(more)+len(v.InTheWay) > 0
		if len(v.Dependents) == 0 && (len(more) == 0 || !t.WithDependents) && (entangled || v.Committed()) {
			if err := v.askGit(ctx); err != nil || v.merged != nil {
				return v, err
			}
		}
		if len(more) == 0 {
			slices.SortStableFunc(v.Dependents, func(a, b *store.Summary) int { return a.Date.Compare(b.Date) })
			return v, nil
		}
		for _, e := range more {
			if err := r.IncludeEntry(ctx, e); err != nil {
				return nil, err
			}
		}
		v.Dependents = append(v.Dependents, more...)
		for _, e := range more {
			v.wholeEntries[e.ID] = true
		}
	}
}

// owns picks the target's steps, without regard to Places and InDiff.
func (t Target) owns(s *weave.Step) bool {
	switch {
	case t.Entry != nil:
		return s.InEntry() && s.Owner.ID == t.Entry.ID
	case t.Commit != "":
		return s.Commit == t.Commit && s.Status == weave.Open
	case t.Dismissed:
		return s.Uncommitted() && s.Status == weave.Dismissed
	}
	return Unexplained(s) && (len(t.Actors) == 0 || slices.Contains(t.Actors, s.Actor))
}

// reverted picks all the steps that the revert takes out.
func (v *Reversal) reverted(s *weave.Step) bool {
	return v.separated[s] || s.InEntry() && v.wholeEntries[s.Owner.ID]
}

// Committed reports whether commits hold some of the edits.
func (v *Reversal) Committed() bool {
	return v.Commit != "" || v.Entry != nil && v.HeldIn(v.Entry.ID) != "" ||
		slices.ContainsFunc(v.Dependents, func(e *store.Summary) bool { return v.HeldIn(e.ID) != "" })
}

// NeedsChange reports whether the revert has to be recorded as a new change, because the edits cannot simply be removed
// as if they had never been made.
func (v *Reversal) NeedsChange() bool { return v.merged != nil || v.Committed() }

// load fills in weaves. The state's own weaves lack the lines that committed entries removed, so committed edits need a
// trace.
func (v *Reversal) load(ctx context.Context) error {
	if v.weaves, v.known = slices.Clone(v.files), []Tree{v.Before, v.base}; !v.Committed() {
		return nil
	}
	groups, err := v.Groups(ctx, v.Paths, map[string]bool{})
	if err != nil {
		return err
	}
	holdsEdits := func(commit string, a *account) bool {
		return commit == v.Commit || a != nil && slices.ContainsFunc(a.Holds, func(h Hold) bool {
			return v.wholeEntries[h.Owner.ID] || v.Entry != nil && h.Owner.ID == v.Entry.ID
		})
	}
	traces := make([]*Trace, len(groups))
	if err := inParallel(len(groups), func(i int) (err error) {
		traces[i], err = v.traceFrom(ctx, groups[i], holdsEdits)
		return err
	}); err != nil {
		return err
	}
	v.weaves = nil
	for _, trace := range traces {
		v.weaves, v.known = append(v.weaves, trace.Files...), append(v.known, trace.ends...)
	}
	return nil
}

// findDependents returns the entries that build on the reverted steps and are not reverted themselves yet. It lists in
// InTheWay the places where edits with no entry do so.
func (v *Reversal) findDependents() (more []*store.Summary) {
	v.InTheWay = nil
	for _, w := range v.weaves {
		if !w.Has(v.reverted) {
			continue
		}
		dependents, today := v.dependentsIn(w), numbersToday(w)
		for _, r := range dependents {
			if e := v.Index.Find(r.Step.Owner.ID); e == nil || !r.Step.InEntry() {
				v.noteInTheWay(w, r.At, today[r.At])
			} else if !slices.Contains(more, e) {
				more = append(more, e)
			}
		}
		if len(dependents) == 0 && !w.WellFormed(weave.Selection(v.reverted).Not()) {
			v.noteInTheWay(w, 0, 0)
		}
	}
	return more
}

func (v *Reversal) dependentsIn(w weave.Weave) []weave.Dependent {
	return append(w.Dependents(v.reverted), v.weaves.nameTakenFrom(w, v.reverted)...)
}

// nameTakenFrom returns the steps that gave another file the name which w would get back if the selected steps were
// undone.
func (fs files) nameTakenFrom(w weave.Weave, steps weave.Selection) (found []weave.Dependent) {
	name := w.Name(steps.Not())
	if name == "" || name == w.Name(weave.All) {
		return nil
	}
	for _, other := range fs {
		for _, l := range other {
			if l.Text == weave.FactName+name && l.Removed == nil && steps.Not().Picks(l.Added) {
				found = append(found, weave.Dependent{Step: l.Added})
			}
		}
	}
	return found
}

// noteInTheWay adds a line to InTheWay, and joins it with the last place there if the two touch. at is the line's index
// in the weave, and line is its number today.
func (v *Reversal) noteInTheWay(w weave.Weave, at, line int) {
	place := Place{Path: cmp.Or(w.Name(weave.All), w.Names()[0])}
	if !weave.IsFact(w[at].Text) {
		place.LineStart, place.LineEnd = line, line
	}
	if last := len(v.InTheWay) - 1; last >= 0 && v.InTheWay[last].Path == place.Path {
		earlier := &v.InTheWay[last]
		if earlier.LineStart == 0 || place.LineStart == 0 {
			*earlier = Place{Path: place.Path}
			return
		}
		if earlier.LineStart <= line && line <= earlier.LineEnd+1 {
			earlier.LineEnd = max(earlier.LineEnd, line)
			return
		}
	}
	v.InTheWay = append(v.InTheWay, place)
}
