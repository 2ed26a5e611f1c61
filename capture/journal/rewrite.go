package journal

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"code-timeline/capture/weave"
	"code-timeline/store"
)

// Rewrite is a change that ct itself is about to make to some files, worked out in memory: a revert, or the undoing of
// one. Nothing is written to the files, and nothing to the journal before Save.
type Rewrite struct {
	// State holds all the groups that were opened, merged into one state.
	*State
	// Before holds their files as they were found.
	Before Tree

	opened map[string]bool
}

// Rewrite starts a rewrite with no files.
func (l *Look) Rewrite() *Rewrite {
	return &Rewrite{State: &State{Look: l, History: &History{}, settled: true}, Before: Tree{}, opened: map[string]bool{}}
}

// Include opens the groups of the paths, except those that are open already. It recognises a rename among them that no
// entry has recorded.
func (r *Rewrite) Include(ctx context.Context, paths ...string) error {
	groups, err := r.Groups(ctx, paths, r.opened)
	if err != nil {
		return err
	}
	states, err := r.Open(ctx, groups, Opening{})
	if err != nil {
		return err
	}
	states = PairRenames(states, Unexplained, func(string) bool { return true })
	for _, s := range states {
		maps.Copy(r.Before, s.Settled().top)
	}
	r.absorbAll(states)
	return nil
}

// absorbAll is absorb for many states. It merges them by halves, because each merge copies everything that both states
// hold.
func (s *State) absorbAll(others []*State) {
	for len(others) > 0 {
		half := len(others) / 2
		others[half].absorbAll(others[half+1:])
		s.absorb(others[half])
		others = others[:half]
	}
}

// IncludeEntry opens all of an entry's files.
func (r *Rewrite) IncludeEntry(ctx context.Context, e *store.Summary) error {
	var paths []string
	for _, f := range e.Files {
		paths = append(paths, f.Path, f.OldPath)
	}
	return r.Include(ctx, paths...)
}

// HeldIn returns the last commit that holds some of an entry, or "".
func (r *Rewrite) HeldIn(entryID string) (commit string) {
	for _, p := range r.Parts {
		if held := r.History.Holds[p.Owner]; p.ID == entryID && !held.Incidental {
			commit = cmp.Or(held.Commit, commit)
		}
	}
	return commit
}

// readTop updates the state's top version after the weaves have changed.
func (r *Rewrite) readTop(known ...Tree) {
	r.top = r.treeOf(r.files, weave.All, append(known, r.top, r.base)...)
}

// between returns the change from one version of a file to another, or false if they are the same.
func (r *Rewrite) between(before, after Named) (Change, bool) {
	c := Change{Path: cmp.Or(after.Path, before.Path), Before: before.Version, After: after.Version, state: r.State}
	if before.Path != "" && before.Path != c.Path {
		c.OldPath = before.Path
	}
	c.InBase = r.base.At(cmp.Or(c.OldPath, c.Path)).Key()
	return c, !c.Empty()
}

func (r *Rewrite) read(w weave.Weave, made weave.Selection) Named {
	return Named{w.Name(made), r.unwoven(w.Read(made).Lines, r.top, r.Before, r.base)}
}

// Changes returns what the rewrite does to each file, in order of path.
func (r *Rewrite) Changes() []Change {
	gone, arrived := r.Before.without(r.top), r.top.without(r.Before)
	renamed, sources := pairSimilar(gone, arrived), map[string]bool{}
	var changes []Change
	add := func(from, to string) {
		if c, changed := r.between(Named{from, r.Before.At(from)}, Named{to, r.top.At(to)}); changed {
			changes = append(changes, c)
		}
	}
	for _, path := range r.top.paths() {
		sources[renamed[path]] = true
		add(cmp.Or(renamed[path], path), path)
	}
	for _, file := range gone {
		if !sources[file.Path] {
			add(file.Path, "")
		}
	}
	slices.SortFunc(changes, func(a, b Change) int { return cmp.Compare(a.Path, b.Path) })
	return changes
}

// RenumberFiles updates the steps' owners after an entry's list of files has changed. places holds the new index of each of
// its former files, or -1 for one that is gone.
func (r *Rewrite) RenumberFiles(e *store.Summary, places []int) {
	for _, step := range r.files.steps() {
		if step.Owner.ID == e.ID && step.Uncommitted() && step.Owner.File < len(places) && places[step.Owner.File] >= 0 {
			step.Owner = PartOf(e, places[step.Owner.File]).Owner
		}
	}
	r.dropParts(e.ID)
	r.addParts(e)
}

func (r *Rewrite) dropParts(entryID string) {
	r.Parts = slices.DeleteFunc(r.Parts, func(p *Part) bool { return p.ID == entryID })
}

func (r *Rewrite) addParts(e *store.Summary) {
	for i, f := range e.Files {
		if Tracked(f) && slices.Contains(r.Paths, f.Path) {
			r.Parts = append(r.Parts, PartOf(e, i))
		}
	}
}

// Save writes the rewrite into the journal, once the files on disk are as it leaves them.
func (r *Rewrite) Save() error {
	for path := range r.stats {
		r.stats[path] = r.Repo.Stat(path)
	}
	return r.State.Save()
}
