package journal

import (
	"context"
	"errors"
	"slices"
	"sync"

	"code-timeline/capture/repo"
	"code-timeline/store"
)

// Look is the repository and the entries as they are at one moment, with caches of what has been read from them. Each
// operation takes a new one. It is safe for concurrent use.
type Look struct {
	*Journal
	Head repo.Head
	// Index is the store's index of entries, and not git's index.
	Index *store.Index
	// Base is HEAD's files, and Disk the working tree's.
	Base *repo.Tree
	Disk *repo.Worktree

	git        position
	dismissals map[string][]*store.Layer
	// reach lists the commits that were given to Reach.
	reach []string

	ancestries memo[string, *ancestry]
	trees      memo[string, *repo.Tree]
	entries    memo[string, *store.Entry]
	siblings   memo[string, bool]
	moves      memo[int, []repo.Move]
	forks      memo[[2]string, string]
	tips       func() ([]string, error)
}

// Look starts a look. It reads HEAD, the dismissals and git's position, but no file yet.
func (j *Journal) Look(ctx context.Context, index *store.Index) (*Look, error) {
	head, err := j.Repo.Head(ctx)
	if err != nil {
		return nil, err
	}
	l := &Look{Journal: j, Head: head, Index: index, Base: j.Repo.HeadTree(head), dismissals: map[string][]*store.Layer{}}
	l.Disk = j.Repo.Worktree(l.Base)
	l.tips = sync.OnceValues(func() ([]string, error) { return j.Repo.BranchTips(ctx) })
	layers, err := j.timeline.Layers()
	if err != nil {
		return nil, err
	}
	for i := range layers {
		for _, path := range slices.Compact([]string{layers[i].File.Path, layers[i].File.SourcePath()}) {
			l.dismissals[path] = append(l.dismissals[path], &layers[i])
		}
	}
	l.git, err = l.position(ctx)
	return l, err
}

// Reach extends the look's history back to the given commit, which may be older than any entry. No other call on the
// look may be running.
func (l *Look) Reach(commit string) {
	l.reach = append(l.reach, commit)
	l.ancestries.limit(0)
}

// Local reports whether something was recorded in this working tree, or in another working tree of this clone that no
// longer exists.
func (l *Look) Local(o store.Origin) bool {
	elsewhere, _ := l.siblings.get(o.Worktree, func() (bool, error) { return l.Sibling(o.Worktree) != nil, nil })
	return o.Worktree != "" && !elsewhere
}

// Ours reports whether something was recorded in this working tree, on the branch or the commit that it is on now.
func (l *Look) Ours(o store.Origin) bool {
	return l.Local(o) && (o.Branch == l.Head.Branch || o.Base == l.Head.Commit)
}

// Origin returns the origin for an entry that is recorded now.
func (l *Look) Origin() store.Origin {
	return store.Origin{Worktree: l.Repo.Root, Branch: l.Head.Branch, Base: l.Head.Commit}
}

// OnDisk reads a file from the working tree.
func (l *Look) OnDisk(ctx context.Context, path string) (*Version, error) {
	return l.read(ctx, l.Disk, path)
}

func (l *Look) readAll(ctx context.Context, from blobs, paths []string) (Tree, error) {
	tree := Tree{}
	for _, path := range paths {
		v, err := l.read(ctx, from, path)
		if err != nil {
			return nil, err
		}
		tree.set(path, v)
	}
	return tree, nil
}

// maxKeptTrees bounds the commits whose folders a look keeps in memory.
const maxKeptTrees = 256

func (l *Look) commitTree(commit string) *repo.Tree {
	l.trees.limit(maxKeptTrees)
	tree, _ := l.trees.get(commit, func() (*repo.Tree, error) { return l.Repo.Tree(commit), nil })
	return tree
}

func (l *Look) inCommit(ctx context.Context, commit string, paths []string) (Tree, error) {
	return l.readAll(ctx, l.commitTree(commit), paths)
}

// ifNotPruned is inCommit for a commit that git may have pruned since the journal saw it. It then returns a nil tree.
func (l *Look) ifNotPruned(ctx context.Context, commit string, paths []string) (Tree, error) {
	if _, err := l.Repo.Parents(commit); commit != "" && (!repo.IsObjectID(commit) || errors.As(err, new(*repo.AbsentError))) {
		return nil, nil
	}
	return l.inCommit(ctx, commit, paths)
}
