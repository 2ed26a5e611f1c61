package journal

import (
	"sync"

	"code-timeline/capture/repo"
	"code-timeline/store"
)

// Journal is the journal of one working tree. It is safe for concurrent use.
type Journal struct {
	Repo     *repo.Repo
	timeline *store.Timeline
	// salt goes into the fingerprint of a secret file, so that the fingerprint cannot be used to check a guess at the
	// content.
	salt string

	// mu guards the fields below, which are cached from one look to the next.
	mu       sync.Mutex
	graph    *graph
	ancestry *ancestry
	summary  *Summary
}

// New returns the journal of one working tree.
func New(r *repo.Repo, timeline *store.Timeline, salt string) *Journal {
	return &Journal{Repo: r, timeline: timeline, salt: salt}
}

// Sibling opens another working tree of the same repository, or returns nil if root is not one.
func (j *Journal) Sibling(root string) *repo.Repo {
	if root == "" || root == j.Repo.Root {
		return nil
	}
	if other, ok := repo.At(root); ok && other.CommonDir == j.Repo.CommonDir {
		return other
	}
	return nil
}
