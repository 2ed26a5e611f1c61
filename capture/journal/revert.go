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
	// Entry owns them. If it is nil, they are those of Commit that no entry explains or, with no commit, the unexplained ones on disk.
	Entry  *store.Entry
	Commit string
	// Actors, if there are any, narrows unexplained edits to theirs.
	Actors []weave.Actor
	// Dismissed asks for the dismissed edits on disk instead of the unexplained ones.
	Dismissed bool
	// Places and InDiff narrow the edits to those at today's lines, and at lines of the entry's diff. Only an entry may have neither.
	Places []Place
	InDiff []DiffLines
	// WithDependents says that the entries which build on the edits are to go, even where git could do without that.
	WithDependents bool
}

// Reversal is the edits that a revert takes out: those of its target, and those of the entries that build on them.
type Reversal struct {
	*Rewrite
	Target
	// Dependents lists those entries, oldest first.
	Dependents []*store.Summary
	// InTheWay lists where edits that no entry owns build on any of them. Nothing can be taken out unless it is empty.
	InTheWay []Place
	// Partial says that the target leaves some of its entry.
	Partial bool

	// weaves is the state's files or, if commits hold some of the edits, those of traces. The lines of a narrowed target have the steps in carved.
	weaves files
	carved map[*weave.Step]bool
	// known holds the versions in which content that is not text can be looked up.
	known []Tree
	// whole holds the ids of the entries that go whole.
	whole map[string]bool
	// lifted holds the ids of those that TakeOut has taken out of the state.
	lifted map[string]bool
	// merged, unless it is nil, holds what git makes of the weaves that it can revert without a conflict, by their index.
	merged map[int]Named
}

// ErrNoEdits reports a target that has no edit in the working tree or in a commit under HEAD.
var ErrNoEdits = errors.New("no such edit")

// Reverse finds a target's edits, and all that builds on them. The target's files must have been included.
func (r *Rewrite) Reverse(ctx context.Context, t Target) (*Reversal, error) {
	v := &Reversal{Rewrite: r, Target: t, whole: map[string]bool{}}
	for {
		if err := v.load(ctx); err != nil {
			return nil, err
		}
		if v.carve(); !v.weaves.has(v.taken) {
			return v, v.weaveCancelled(ctx)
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
			v.whole[e.ID] = true
		}
	}
}

// owns picks the steps of the target, before it is narrowed.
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

// taken picks all the steps that the revert takes out.
func (v *Reversal) taken(s *weave.Step) bool {
	return v.carved[s] || s.InEntry() && v.whole[s.Owner.ID]
}

// Committed reports whether commits hold some of the edits.
func (v *Reversal) Committed() bool {
	return v.Commit != "" || v.Entry != nil && v.HeldIn(v.Entry.ID) != "" ||
		slices.ContainsFunc(v.Dependents, func(e *store.Summary) bool { return v.HeldIn(e.ID) != "" })
}

// NeedsChange reports whether the edits cannot be taken out as if they had never been made, so that a new change must undo them.
func (v *Reversal) NeedsChange() bool { return v.merged != nil || v.Committed() }

// load reads the weaves. Those of the state lack the lines that commits have removed, so committed edits need a trace.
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
			return v.whole[h.Owner.ID] || v.Entry != nil && h.Owner.ID == v.Entry.ID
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

// findDependents returns the further entries that build on what is taken, and notes where other edits do.
func (v *Reversal) findDependents() (more []*store.Summary) {
	v.InTheWay = nil
	for _, w := range v.weaves {
		if !w.Has(v.taken) {
			continue
		}
		reliances, today := v.reliancesIn(w), numbersToday(w)
		for _, r := range reliances {
			if e := v.Index.Find(r.Step.Owner.ID); e == nil || !r.Step.InEntry() {
				v.noteInTheWay(w, r.At, today[r.At])
			} else if !slices.Contains(more, e) {
				more = append(more, e)
			}
		}
		if len(reliances) == 0 && !w.WellFormed(weave.Selection(v.taken).Not()) {
			v.noteInTheWay(w, 0, 0)
		}
	}
	return more
}

func (v *Reversal) reliancesIn(w weave.Weave) []weave.Reliance {
	return append(w.Reliances(v.taken), v.weaves.nameTakenFrom(w, v.taken)...)
}

// nameTakenFrom lists the step that has given another file the name that w would have without the selected steps.
func (fs files) nameTakenFrom(w weave.Weave, steps weave.Selection) (found []weave.Reliance) {
	name := w.Name(steps.Not())
	if name == "" || name == w.Name(weave.All) {
		return nil
	}
	for _, other := range fs {
		for _, l := range other {
			if l.Text == weave.FactName+name && l.Removed == nil && steps.Not().Picks(l.Added) {
				found = append(found, weave.Reliance{Step: l.Added})
			}
		}
	}
	return found
}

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
