package ledger

import (
	"context"
	"slices"
	"sync"

	"code-timeline/capture/repo"
	"code-timeline/store"
)

// Moment is a base and a top to account between, and the records to do it
// with. It serves one operation, and is safe for concurrent use once renames are followed.
type Moment struct {
	*Book
	Head  repo.Head
	Index *store.Index
	// Focus is the id of an entry whose fate is settled in full whatever its age.
	Focus string
	// Base is HEAD's tree, and Disk the top, unless Between chose others.
	Base       *repo.Tree
	BaseCommit string
	Disk       *repo.Worktree
	// base is nil if it is taken to be the same as top.
	base, top blobs
	// historical says that the base is not HEAD, so stamps and stashes say nothing about it.
	historical bool

	layers map[string][]*store.Layer
	recent []*store.Summary
	// moved maps a recorded path to the name that commits have since given it.
	moved map[string]string
	// carried maps a path to the name that it has been given on disk alone.
	carried map[string]string

	elsewhere func() ([]string, error)
	reachable func() (map[string]bool, error)
	siblings  *sync.Map
}

// Now returns the moment between HEAD and the disk.
func (b *Book) Now(ctx context.Context, index *store.Index) (*Moment, error) {
	head, err := b.Repo.Head(ctx)
	if err != nil {
		return nil, err
	}
	layers, err := b.timeline.Layers()
	if err != nil {
		return nil, err
	}
	m := &Moment{
		Book: b, Head: head, Index: index, Base: b.Repo.HeadTree(head), BaseCommit: head.Commit,
		layers: map[string][]*store.Layer{}, moved: map[string]string{}, carried: map[string]string{}, siblings: &sync.Map{},
	}
	m.Disk = b.Repo.Worktree(m.Base)
	m.base, m.top = m.Base, m.Disk
	for i := range layers {
		if l := &layers[i]; m.sibling(l.Origin) == nil {
			for _, path := range slices.Compact([]string{l.File.Path, l.File.SourcePath()}) {
				m.layers[path] = append(m.layers[path], l)
			}
		}
	}
	var stamps []string
	for _, s := range slices.Backward(index.All()) {
		if s.Status == store.StatusChange {
			if m.recent, stamps = append(m.recent, s), append(stamps, s.Commit); len(m.recent) == Recent {
				break
			}
		}
	}
	slices.Reverse(m.recent)
	m.elsewhere = sync.OnceValues(func() ([]string, error) { return b.Repo.Elsewhere(ctx) })
	m.reachable = sync.OnceValues(func() (map[string]bool, error) { return b.Reachable(ctx, head.Commit, stamps) })
	return m, m.followCommittedRenames(ctx, m.recent)
}

// Between returns the moment from one commit to another, or to the disk if to is empty.
func (m *Moment) Between(from, to string) *Moment {
	between := *m
	between.Base, between.BaseCommit, between.historical = m.Repo.Tree(from), from, true
	between.base = between.Base
	// The names that files have today need not be those they had then.
	between.moved, between.carried = map[string]string{}, map[string]string{}
	if to != "" {
		between.top = m.Repo.Tree(to)
	} else {
		between.moved = m.moved
	}
	return &between
}

// Clean returns the moment as it is for files that the disk has as HEAD does,
// which spares reading them from git. It returns nil if the base is not HEAD.
func (m *Moment) Clean() *Moment {
	if m.historical {
		return nil
	}
	clean := *m
	clean.base = nil
	return &clean
}

// Top reads a file from the top.
func (m *Moment) Top(ctx context.Context, path string) (*Version, error) {
	return m.read(ctx, m.top, path)
}

// RecentChanges returns the newest changes, oldest first.
func (m *Moment) RecentChanges() []*store.Summary { return m.recent }

// IsRecent reports whether a change is one of the newest.
func (m *Moment) IsRecent(s *store.Summary) bool {
	return len(m.recent) > 0 && !s.Date.Before(m.recent[0].Date)
}

// Elsewhere returns the commits in which an absent delta may be parked.
func (m *Moment) Elsewhere() ([]string, error) { return m.elsewhere() }

// sibling returns the other working tree that something was recorded in, if it still exists.
func (m *Moment) sibling(o store.Origin) *repo.Repo {
	known, ok := m.siblings.Load(o.Worktree)
	if !ok {
		known = m.Sibling(o.Worktree)
		m.siblings.Store(o.Worktree, known)
	}
	return known.(*repo.Repo)
}

// ours reports whether something was recorded in this working tree, on the branch or the commit it is on now.
func (m *Moment) ours(o store.Origin) bool {
	return o.Worktree != "" && m.sibling(o) == nil && (o.Branch == m.Head.Branch || o.Base == m.BaseCommit || m.Head.Branch == "" && m.Repo.Operation() != "")
}

// Origin is where an entry made now is recorded.
func (m *Moment) Origin() store.Origin {
	return store.Origin{Worktree: m.Repo.Root, Branch: m.Head.Branch, Base: m.BaseCommit}
}
