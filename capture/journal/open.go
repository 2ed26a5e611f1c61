package journal

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"sync"

	"code-timeline/capture/repo"
	"code-timeline/capture/weave"
)

// Opening says how groups are opened.
type Opening struct {
	// Recording says that an edit is about to be recorded. If a file merely looks like stashed or imported work, it is
	// then taken to have been written again, so that there is something to record.
	Recording bool
	// AllCommits asks for the History even of files that no entry names.
	AllCommits bool
	// Failed, if set, is told of each group that cannot be read, which is then left out.
	Failed func(*Group, error)
}

// OpenAll opens the group of each path.
func (l *Look) OpenAll(ctx context.Context, paths []string) ([]*State, error) {
	groups, err := l.Groups(ctx, paths, map[string]bool{})
	if err != nil {
		return nil, err
	}
	return l.Open(ctx, groups, Opening{})
}

// Open returns the state of each group. It stores no step until a state is saved.
func (l *Look) Open(ctx context.Context, groups []*Group, how Opening) ([]*State, error) {
	var paths []string
	for _, g := range groups {
		paths = append(paths, g.Paths...)
	}
	if len(paths) == 0 {
		return nil, nil
	}
	if err := l.Disk.Prepare(ctx, paths); err != nil {
		return nil, err
	}
	index := sync.OnceValues(func() (map[string]repo.Staged, error) { return l.Disk.Index(ctx, paths) })
	states := make([]*State, len(groups))
	err := inParallel(len(groups), func(i int) (err error) {
		states[i], err = l.open(ctx, groups[i], how, reconciler{index: index, recording: how.Recording})
		if _, unreadable := errors.AsType[unreadableError](err); unreadable && how.Failed != nil && ctx.Err() == nil {
			how.Failed(groups[i], err)
			return nil
		}
		return err
	})
	return slices.DeleteFunc(states, func(s *State) bool { return s == nil }), err
}

// unreadableError is a failure to read a file from disk.
type unreadableError struct{ error }

func (e unreadableError) Unwrap() error { return e.error }

// open builds one group's state. It reads the files and the last look, works out the history, allows for what git has
// done since, and finally adds a step for what else has changed on disk.
func (l *Look) open(ctx context.Context, g *Group, how Opening, r reconciler) (s *State, err error) {
	s = &State{Look: l, Paths: g.Paths, Parts: g.Parts, stats: map[string]repo.Stat{}, indirect: map[string]bool{}, filters: map[string]string{}}
	for _, path := range g.Paths {
		s.stats[path] = l.Repo.Stat(path)
		if s.filters[path], err = l.Disk.Filter(ctx, path); err != nil {
			return nil, err
		}
	}
	if s.top, err = l.readAll(ctx, l.Disk, g.Paths); err != nil {
		if errors.As(err, new(*fs.PathError)) {
			err = unreadableError{err}
		}
		return nil, err
	}
	if s.base, err = l.readAll(ctx, l.Base, g.Paths); err != nil {
		return nil, err
	}
	if r.last, err = l.readLastLook(ctx, g, s.base); err != nil {
		return nil, err
	}
	if s.History = (&History{}); len(g.Parts) > 0 || how.AllCommits {
		if s.History, err = l.historyOf(ctx, g, r.last); err != nil {
			return nil, err
		}
	}
	r.State = s
	if err := r.followIndex(ctx); err != nil {
		return nil, err
	}
	if err := r.reconcile(ctx); err != nil {
		return nil, err
	}
	s.addDiskStep()
	return s, nil
}

func (l *Look) historyOf(ctx context.Context, g *Group, last lastLook) (*History, error) {
	anc, err := l.ancestryOf(ctx, l.Head.Commit)
	if err != nil {
		return nil, err
	}
	return (&historyBuilder{Look: l, Group: g, ancestry: anc, journalSteps: last.files, journalHead: last.git.Head}).build(ctx)
}

// InCommit returns a state for each path's group that shows one commit in place of the working tree. Its base is the
// commit's parent, and its steps are the commit's edits, which are open if no entry explains them. A group that the
// commit did not change is left out. The look must reach the parent.
func (l *Look) InCommit(ctx context.Context, commit string, paths []string) ([]*State, error) {
	anc, err := l.ancestryOf(ctx, commit)
	if err != nil {
		return nil, err
	}
	var states []*State
	for _, g := range l.groupsIn(anc, paths, map[string]bool{}) {
		h := &historyBuilder{Look: l, Group: g, ancestry: anc, reexplain: commit}
		if _, err := h.build(ctx); err != nil {
			return nil, err
		}
		if h.reexplained != nil {
			states = append(states, h.reexplained)
		}
	}
	return states, nil
}

// addDiskStep adds a step for what has changed on disk. The new step replaces any earlier ones whose actor is unknown,
// so that an edit which was made and undone in the meantime leaves no trace.
func (s *State) addDiskStep() {
	if s.files.are(s.top) {
		return
	}
	s.files = s.files.undo(unattributed)
	s.become(s.top, s.newStep(weave.Actor{}))
}
