package journal

import (
	"context"
	"errors"
	"maps"
	"slices"

	"code-timeline/capture/repo"
	"code-timeline/capture/weave"
)

// followIndex corrects the top version of each file for which git would not commit what is on disk, such as a file
// flagged assume-unchanged or one whose edits were recorded from the index.
func (r *reconciler) followIndex(ctx context.Context) error {
	waiting := slices.DeleteFunc(slices.Clone(r.Parts), func(p *Part) bool {
		return p.Entry == nil || r.History.Holds[p.Owner].Whole || !r.Local(p.Origin)
	})
	if len(waiting) == 0 && r.base.equal(r.top) {
		return nil
	}
	index, err := r.index()
	if err != nil {
		return err
	}
	for _, path := range r.Paths {
		entry := index[path]
		if entry.Conflicted || r.Disk.Nested(path) {
			continue
		}
		top, err := r.seenByGit(ctx, path, entry)
		if err == nil {
			top, err = r.withStagedParts(top, waiting, path, entry)
		}
		if err != nil {
			return err
		}
		r.indirect[path] = top.Key() != r.top.At(path).Key()
		r.top.set(path, top)
	}
	return nil
}

// seenByGit returns a file as git sees it, which leaves out any edits on disk that git has been told to overlook.
func (r *reconciler) seenByGit(ctx context.Context, path string, entry repo.Staged) (*Version, error) {
	onDisk, inHead := r.top.At(path), r.base.At(path)
	switch {
	case entry.Overlooked():
		inIndex, err := r.inIndex(path, entry)
		if err != nil || inIndex.Key() != inHead.Key() || onDisk.Key() == inHead.Key() {
			return inIndex, err
		}
		// Edits that were recorded before the file was flagged stay in the state, so that a commit can say why it
		// cannot include them.
		return r.treeOf(r.rebase(r.last.files, r.base), (*weave.Step).InEntry, r.top, r.base).At(path), nil
	case !entry.Tracked() && inHead.Exists() && onDisk.Exists():
		// After git rm --cached, git would not add an ignored file again, and ct would not add a secret one.
		if ignored, err := r.Disk.Ignored(ctx, []string{path}); err != nil || ignored[path] || IsSecret(path) {
			return &Version{}, err
		}
	}
	return onDisk, nil
}

func (s *State) inIndex(path string, entry repo.Staged) (*Version, error) {
	blob, err := s.Repo.ReadStaged(entry)
	return s.versionAt(path, blob), err
}

// withStagedParts adds to a version the edits that were recorded from the index, for as long as the index holds them.
func (r *reconciler) withStagedParts(top *Version, parts []*Part, path string, entry repo.Staged) (*Version, error) {
	if len(parts) == 0 {
		return top, nil
	}
	inIndex, err := r.inIndex(path, entry)
	if err != nil || inIndex.Key() == r.base.At(path).Key() {
		return top, err
	}
	for _, p := range r.load(parts) {
		if p.Path != path || !p.file.Staged {
			continue
		}
		before, after := r.versionsOf(p, inIndex)
		if held := replay(before, after, inIndex); held != nil && held.Key() == inIndex.Key() {
			if with := replay(before, after, top); with != nil {
				top = with
			}
		}
	}
	return top, nil
}

// ErrStagedRewritten reports that a staged edit cannot be recorded, because the file on disk has a different edit in
// the same place.
var ErrStagedRewritten = errors.New("the file on disk has changed the staged lines, or those next to them, in another way")

// AddStaged adds a step for a change that is only in the index, and returns that step's change. The change is empty if
// the state already had it.
func (s *State) AddStaged(path string, before, after *Version) (Change, error) {
	top := replay(before, after, s.top.At(path))
	if top == nil {
		return Change{}, ErrStagedRewritten
	}
	s.top, s.indirect[path] = maps.Clone(s.top), true
	s.top.set(path, top)
	step := s.newStep(weave.Actor{})
	s.become(s.top, step)
	return s.Change(path, func(other *weave.Step) bool { return other == step }), nil
}

// Indirect reports whether a file's top version differs from the file on disk because of what the index says.
func (s *State) Indirect(path string) bool { return s.indirect[path] }

// StagedID returns the id of a file's object in the index if it has the same content as v, and otherwise "".
func (s *State) StagedID(ctx context.Context, path string, v *Version) (string, error) {
	entry, err := s.Disk.Staged(ctx, path)
	if err != nil {
		return "", err
	}
	if inIndex, err := s.inIndex(path, entry); err != nil || inIndex.Hash != v.Hash {
		return "", err
	}
	return entry.ID, nil
}

// TakeIndexModes corrects the executable bits in a tree from Compose, for a repository where git ignores the bits on
// disk (core.fileMode is false). A changed file gets the index's bit, unless an entry set that bit.
func (s *State) TakeIndexModes(ctx context.Context, tree Tree) error {
	plain := func(v *Version) bool { return v.Mode == repo.ModeFile || v.Mode == repo.ModeExecutable }
	for path, v := range tree {
		top := s.top.At(path)
		if v.Mode == top.Mode || !plain(v) || !plain(top) || v.Key() == s.base.At(path).Key() {
			continue
		}
		if trusted, err := s.Repo.TrustsModes(ctx); err != nil || trusted {
			return err
		}
		if s.treeOf(s.files, func(step *weave.Step) bool { return !Unexplained(step) }, s.top, s.base).At(path).Mode != top.Mode {
			withMode := *v
			withMode.Mode, tree[path] = top.Mode, &withMode
		}
	}
	return nil
}

// OnlyStaged returns a state whose open steps are what the index holds of the files and the disk does not, or nil if
// there is none.
func (s *State) OnlyStaged(index map[string]repo.Staged) (*State, error) {
	staged := Tree{}
	for _, path := range s.Paths {
		if index[path].Conflicted || s.Disk.Nested(path) {
			return nil, nil
		}
		blob, err := s.Repo.ReadStaged(index[path])
		if err != nil {
			return nil, err
		}
		staged.set(path, s.versionAt(path, blob))
	}
	// Each path is judged alone, because git stash pop leaves only half of a rename staged.
	if !slices.ContainsFunc(s.Paths, func(path string) bool {
		key := staged.At(path).Key()
		return key != s.base.At(path).Key() && key != s.top.At(path).Key()
	}) {
		return nil, nil
	}
	var seen files
	for _, w := range s.files {
		if w = w.Flatten((*weave.Step).Committed); len(w) > 0 {
			seen = append(seen, w)
		}
	}
	x, _ := (&search{Look: s.Look, start: s.base, target: staged}).compare(seen, weave.Always)
	last := seen.nextSeq()
	for i, w := range x.files {
		x.files[i] = w.Flatten(func(step *weave.Step) bool { return step.Seq <= last })
	}
	// The index may also hold entries that have since left the disk.
	if !x.files.has(weave.All) || s.searchNotInHead(s.base, staged, s.Head.Commit).run().unexplained == 0 {
		return nil, nil
	}
	return &State{Look: s.Look, Paths: s.Paths, History: &History{}, files: x.files, base: s.base, top: staged, filters: s.filters, settled: true}, nil
}

// ToCommit reads a file that git status lists, as it would be in a commit of all the working tree's changes.
func (l *Look) ToCommit(ctx context.Context, path string) (repo.Blob, error) {
	entry, err := l.Disk.Staged(ctx, path)
	switch {
	case err != nil:
		return repo.Blob{}, err
	case l.Disk.Nested(path) || entry.Conflicted:
	case entry.Overlooked():
		return l.Repo.ReadStaged(entry)
	case !entry.Tracked():
		inHead, err := l.Base.Object(path)
		if err != nil || inHead.Mode == "" {
			break
		}
		// After git rm --cached, git would not add an ignored file again, and ct would not add a secret one.
		if ignored, err := l.Disk.Ignored(ctx, []string{path}); err != nil || ignored[path] || IsSecret(path) {
			return repo.Blob{}, err
		}
	}
	return l.Disk.Read(ctx, path)
}
