package journal

import (
	"context"
	"errors"
	"maps"
	"slices"

	"code-timeline/capture/diff"
	"code-timeline/capture/repo"
	"code-timeline/capture/weave"
	"code-timeline/store"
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

// versionsOf returns a part's file before and after the part. If the text of a side is no longer stored, that version
// has only its hash.
func (s *State) versionsOf(p loadedPart, inIndex *Version) (before, after *Version) {
	beforeLines, afterLines, whole := Sides(s.timeline, p.file)
	side := func(mode, hash string, lines []string) *Version {
		switch {
		case mode == "":
			return &Version{}
		case whole:
			return Text(mode, lines)
		}
		return s.find(mode, store.ContentBinary, hash, []Tree{{p.Path: inIndex}, s.top, s.base})
	}
	return side(p.file.OldMode, p.file.BeforeHash, beforeLines), side(p.file.Mode, p.file.AfterHash, afterLines)
}

// replay applies the change from before to after to a third version, onto. It returns nil if onto has changed the same
// place in another way.
func replay(before, after, onto *Version) *Version {
	switch {
	case onto.Key() == before.Key() || onto.Key() == after.Key() || !after.Exists():
		return after
	case !before.Exists() || !onto.Exists():
		return nil
	}
	merged := *onto
	switch {
	case before.Hash == after.Hash || onto.Hash == after.Hash:
	case before.Hash == onto.Hash:
		merged = *after
	case before.Opaque() || after.Opaque() || onto.Opaque():
		return nil
	default:
		lines, ok := replayLines(before.Lines, after.Lines, onto.Lines)
		if !ok {
			return nil
		}
		merged = *Text(onto.Mode, lines)
	}
	if merged.Mode = onto.Mode; before.Mode != after.Mode {
		merged.Mode = after.Mode
	}
	return &merged
}

func replayLines(before, after, onto []string) (merged []string, ok bool) {
	ours, theirs := diff.Edits(before, after), diff.Edits(before, onto)
	done := 0
	take := func(e diff.Edit, from []string) {
		merged, done = append(append(merged, before[done:e.OldStart]...), from[e.NewStart:e.NewEnd]...), e.OldEnd
	}
	for len(ours)+len(theirs) > 0 {
		switch {
		case len(theirs) == 0 || len(ours) > 0 && ours[0].OldEnd < theirs[0].OldStart:
			take(ours[0], after)
			ours = ours[1:]
		case len(ours) == 0 || theirs[0].OldEnd < ours[0].OldStart:
			take(theirs[0], onto)
			theirs = theirs[1:]
		default:
			a, b := ours[0], theirs[0]
			if a.OldStart != b.OldStart || a.OldEnd != b.OldEnd || !slices.Equal(after[a.NewStart:a.NewEnd], onto[b.NewStart:b.NewEnd]) {
				return nil, false
			}
			take(a, after)
			ours, theirs = ours[1:], theirs[1:]
		}
	}
	return append(merged, before[done:]...), true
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
