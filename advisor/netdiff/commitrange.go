package netdiff

import (
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"code-timeline/capture/journal"
	"code-timeline/capture/repo"
)

// commitRange is what has been read about the commits between a scope's two ends. Reopen shares it with the new Diff if
// the ends have not moved.
type commitRange struct {
	// commits lists them, parents first, and commitIndex gives each one's index in that list.
	commits     []repo.Node
	commitIndex map[string]int
	// firstChanges gives, for each path, the index of the first commit that changed it.
	firstChanges map[string]int
	differences  []repo.Difference

	history lazy[*journal.Range]
	counts  lazy[map[string]Size]

	mu       sync.Mutex
	messages map[string]*Commit
	// states caches how much of each path has been read.
	states map[string]cachedState
	// renames holds, for the commit that a mark started from, the files that were renamed between that commit and the
	// scope's start.
	renames map[string]map[string]string
}

func readCommitRange(ctx context.Context, r *repo.Repo, from, tip string) (*commitRange, error) {
	b := &commitRange{commitIndex: map[string]int{}, messages: map[string]*Commit{}, states: map[string]cachedState{}, renames: map[string]map[string]string{}}
	if from == tip {
		return b, nil
	}
	var all errgroup.Group
	all.Go(func() (err error) {
		b.differences, err = r.Differences(ctx, from, tip)
		return err
	})
	all.Go(func() (err error) {
		if b.commits, err = r.Walk(ctx, []string{tip}, slices.DeleteFunc([]string{from}, func(id string) bool { return id == "" })); err != nil {
			return err
		}
		for i, c := range b.commits {
			b.commitIndex[c.ID] = i
		}
		b.firstChanges, err = r.FirstChanges(ctx, b.commits)
		return err
	})
	// git's settings are needed next, and take two processes of their own to read.
	all.Go(func() error { return r.Usable(ctx) })
	return b, all.Wait()
}

// lazy is a value that is worked out once. A failure is not kept, since it may only be a cancelled request.
type lazy[T any] struct {
	mu    sync.Mutex
	known bool
	value T
}

func (l *lazy[T]) get(find func() (T, error)) (_ T, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.known {
		l.value, err = find()
		l.known = err == nil
	}
	return l.value, err
}
