package capture

import (
	"context"
	"slices"

	"code-timeline/capture/journal"
	"code-timeline/capture/weave"
	"code-timeline/store"
)

// maxObservedNewFiles and maxObservedNewBytes keep a hook quick in a tree full of untracked files.
const (
	maxObservedNewFiles = 500
	maxObservedNewBytes = 8 << 20
)

// NotePreexisting notes that the edits which are unexplained now are the person's, so that the
// agent whose conversation is starting does not get them under its reasons. They stay unexplained.
func (w *Workspace) NotePreexisting(ctx context.Context) error {
	return w.Observe(ctx, weave.Actor{Kind: weave.Person})
}

// Observe appends a step by an actor to the journal for each file that is not as it was last seen.
func (w *Workspace) Observe(ctx context.Context, actor weave.Actor) error {
	if err := w.NeedRepo(); err != nil {
		return err
	}
	status, err := w.Repo.Status(ctx)
	if err != nil {
		return err
	}
	return w.exclusively(ctx, "", func(l *journal.Look) error {
		paths, err := w.uncommittedPaths(ctx, l)
		if err != nil {
			return err
		}
		files, budget := 0, int64(maxObservedNewBytes)
		for _, c := range status.Changes {
			size := l.Repo.Stamp(c.Path).Size
			if c.New && len(l.Index.Touching(c.Path)) == 0 {
				if files == maxObservedNewFiles || size > budget {
					continue
				}
				files, budget = files+1, budget-size
			}
			if size <= store.MaxFileBytes && !isShared(c.Path) {
				paths = append(paths, c.Path)
			}
		}
		groups, err := l.Groups(ctx, paths, map[string]bool{})
		if err != nil {
			return err
		}
		// A survey names the files that cannot be read.
		states, err := l.Open(ctx, groups, journal.Opening{Failed: func(*journal.Group, error) {}})
		for _, s := range states {
			if actor.Kind != weave.Unknown {
				s.Attribute(actor)
			}
		}
		w.save(states...)
		return err
	})
}

// uncommittedPaths returns the files that the journal may have steps for, less those that git now ignores.
func (w *Workspace) uncommittedPaths(ctx context.Context, l *journal.Look) ([]string, error) {
	summary, err := w.summary(ctx, l)
	if err != nil {
		return nil, err
	}
	paths := slices.DeleteFunc(append(waitingPaths(l, summary, false), l.Stale()...), func(path string) bool { return !l.Repo.Inside(path) })
	ignored, err := l.Disk.Ignored(ctx, paths)
	return slices.DeleteFunc(paths, func(path string) bool { return ignored[path] }), err
}

// Forget removes an entry, as Timeline.Forget does, after taking its steps out of this working tree's journal.
func (w *Workspace) Forget(ctx context.Context, id string) (store.Forgotten, error) {
	if e, err := w.Timeline.Get(id); err == nil && w.Repo != nil && e.Status == store.StatusChange {
		// If this fails, the store removes each page that holds the entry's lines.
		_ = w.exclusively(ctx, e.Origin.Worktree, func(l *journal.Look) error { return l.Disown(ctx, e.Summary()) })
	}
	return w.Timeline.Forget(id)
}
