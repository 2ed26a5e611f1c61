// Package ledger accounts for a file's lines: which recorded deltas are
// committed, live, parked or dropped, where their lines are today, and what
// baseline they add up to. It decides by content and writes nothing.
//
// Records are peeled off two versions of a file, newest first: the base (HEAD)
// and the top (the disk). A delta found in the base is committed; one found
// only in the top is live. Peeling a delta brings back the lines it rewrote, so
// an older delta is found wherever the one that superseded it is. The live
// deltas are then woven onto the base, oldest first.
package ledger

import (
	"context"
	"maps"
	"slices"
	"sync"

	"code-timeline/capture/repo"
	"code-timeline/store"
)

const (
	// Recent is how many of the newest changes are watched for drift.
	Recent = 200
	// maxCachedFiles bounds the entry files kept in memory between operations.
	maxCachedFiles = 4000
)

// Book is one working tree's view of a timeline. It holds what is worth
// keeping between operations, and is safe for concurrent use.
type Book struct {
	Repo     *repo.Repo
	timeline *store.Timeline
	// salt keeps the fingerprint of a secret file from confirming a guess at its content.
	salt string

	mu          sync.Mutex
	entries     map[string]cachedEntry
	cachedFiles int
	// history holds what git said about the commits under historyOf.
	historyOf string
	reachable map[string]bool
	renames   map[string][]repo.Rename
}

type cachedEntry struct {
	rev       string
	files     []store.File
	driftSeen string
}

// NewBook returns the book of one working tree.
func NewBook(r *repo.Repo, timeline *store.Timeline, salt string) *Book {
	return &Book{Repo: r, timeline: timeline, salt: salt, entries: map[string]cachedEntry{}}
}

func (b *Book) load(s *store.Summary) (cachedEntry, error) {
	b.mu.Lock()
	known, ok := b.entries[s.ID]
	b.mu.Unlock()
	if ok && known.rev == s.Rev {
		return known, nil
	}
	e, err := b.timeline.Get(s.ID)
	if err != nil {
		return cachedEntry{}, err
	}
	known = cachedEntry{s.Rev, e.Files, e.DriftSeen}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.cachedFiles += len(e.Files); b.cachedFiles > maxCachedFiles {
		clear(b.entries)
		b.cachedFiles = len(e.Files)
	}
	b.entries[s.ID] = known
	return known, nil
}

// under forgets what was learned of another HEAD. The caller holds the lock.
func (b *Book) under(head string) {
	if b.historyOf != head || b.reachable == nil {
		b.historyOf, b.reachable, b.renames = head, map[string]bool{}, map[string][]repo.Rename{}
	}
}

// Reachable reports, for each stamp, whether it names head or one of its ancestors.
func (b *Book) Reachable(ctx context.Context, head string, stamps []string) (map[string]bool, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.under(head)
	answer := make(map[string]bool, len(stamps))
	unknown := map[string]bool{}
	for _, stamp := range stamps {
		reachable, known := b.reachable[stamp]
		if answer[stamp] = reachable; !known {
			unknown[stamp] = true
		}
	}
	found, err := b.Repo.Reachable(ctx, head, slices.Collect(maps.Keys(unknown)))
	if err != nil {
		return nil, err
	}
	for stamp := range unknown {
		answer[stamp], b.reachable[stamp] = found[stamp], found[stamp]
	}
	return answer, nil
}

func (b *Book) renamesSince(ctx context.Context, base, head string) ([]repo.Rename, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.under(head)
	if renames, known := b.renames[base]; known {
		return renames, nil
	}
	renames, err := b.Repo.Renames(ctx, base, head)
	if err == nil {
		b.renames[base] = renames
	}
	return renames, err
}

// Sibling opens another working tree of the same repository, or returns nil if root is not one.
func (b *Book) Sibling(root string) *repo.Repo {
	if root == "" || root == b.Repo.Root {
		return nil
	}
	if other, ok := repo.At(root); ok && other.CommonDir == b.Repo.CommonDir {
		return other
	}
	return nil
}
