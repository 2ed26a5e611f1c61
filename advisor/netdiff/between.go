package netdiff

import (
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"code-timeline/capture/journal"
	"code-timeline/capture/repo"
)

// between is what is known of the way from one commit to another. The openings of a scope share it for as long as its ends stay.
type between struct {
	// commits is parents first, and commitIndex gives each one's place.
	commits     []repo.Node
	commitIndex map[string]int
	// firstChanges gives the place of the first commit that changed each path.
	firstChanges map[string]int
	differences  []repo.Difference

	history lazy[*journal.Range]
	counts  lazy[map[string]Size]

	mu       sync.Mutex
	messages map[string]*Commit
	// states holds the last state that was worked out for each path.
	states map[string]cachedState
	// renames holds, for the base of some marks, the files that have been renamed between it and the scope's.
	renames map[string]map[string]string
}

func readBetween(ctx context.Context, r *repo.Repo, from, tip string) (*between, error) {
	b := &between{commitIndex: map[string]int{}, messages: map[string]*Commit{}, states: map[string]cachedState{}, renames: map[string]map[string]string{}}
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
