package share

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"code-timeline/capture/repo"
	"code-timeline/store"
	"code-timeline/store/exchange"
)

// publisher writes a record into the shared history of the right working tree whenever an entry of a versioned project
// changes. A timeline has one publisher, however many workspaces are open on it.
type publisher struct {
	store     *store.Store
	projectID string
	// current is the working tree that the user is in.
	current atomic.Pointer[repo.Repo]
	folders sync.Map
}

func publisherOf(st *store.Store, projectID string) *publisher {
	return st.Timeline(projectID).Observe(&publisher{store: st, projectID: projectID}).(*publisher)
}

func (p *publisher) folder(root string) *exchange.SharedHistory {
	m, _ := p.folders.LoadOrStore(root, exchange.NewSharedHistory(p.store, p.projectID, root))
	return m.(*exchange.SharedHistory)
}

// worktrees returns the working tree in use, and the entry's own if that is another of the same repository.
func (p *publisher) worktrees(e *store.Entry) []*repo.Repo {
	current := p.current.Load()
	if current == nil {
		return nil
	}
	if root := e.Origin.Worktree; root != "" && root != current.Root {
		if own, ok := repo.At(root); ok && own.CommonDir == current.CommonDir {
			return []*repo.Repo{current, own}
		}
	}
	return []*repo.Repo{current}
}

// EntryWritten implements store.Observer. The entry is saved already, so a failure is a warning.
func (p *publisher) EntryWritten(r store.Revision) {
	// Another process may have changed the mode since this one started.
	project, err := p.store.Project(p.projectID)
	if err != nil || project.StorageMode != store.StorageVersioned || !changesSharedParts(r) {
		return
	}
	e, trees := r.After, p.worktrees(r.After)
	if len(trees) == 0 {
		return
	}
	ctx, tree, belongs := context.Background(), trees[len(trees)-1], true
	recorded := r.Before == nil || r.Before.Status != store.StatusChange && e.Status == store.StatusChange
	if !recorded {
		at := slices.IndexFunc(trees, func(t *repo.Repo) bool { return p.folder(t.Root).Held(e.ID).Whole() })
		tree = trees[max(at, 0)]
		belongs = at >= 0 || recordedIn(tree, e)
	}
	secrets := 0
	find, err := FindHidden(ctx, tree, p.store.Timeline(p.projectID), []*store.Summary{e.Summary()})
	if err == nil {
		secrets, err = p.folder(tree.Root).Publish(e, belongs, find, untrackedIn(ctx, tree))
	}
	if err == nil && recorded && e.Status == store.StatusChange {
		_ = p.addAttributesOnce(ctx, tree) // The next change or ct commit tries again.
	}
	if err != nil {
		p.store.Warn(fmt.Sprintf("entry %s is saved but not shared: %v; then run `ct link --versioned`", store.ShortID(e.ID), err))
	}
	p.tellMasked(secrets, "entry "+store.ShortID(e.ID))
}

// changesSharedParts reports whether a revision needs a new record. A new stamp does not, because that record would
// leave the working tree dirty just after a commit.
func changesSharedParts(r store.Revision) bool {
	if r.Before == nil {
		return true
	}
	before, after := r.Before.Parts(), r.After.Parts()
	after.Local = before.Local
	_, changed := after.Beyond(before)
	return changed
}

// recordedIn reports whether an entry was recorded in this working tree, on the branch that it has now. The Node tool's
// entries name neither, and so belong in any.
func recordedIn(tree *repo.Repo, e *store.Entry) bool {
	if fromNodeTool(e) {
		return true
	}
	head, err := tree.Head(context.Background())
	return err == nil && e.Origin.Worktree == tree.Root && e.Origin.Branch == head.Branch
}

// fromNodeTool reports whether an entry came from the Node tool. Such an entry has no working tree, no hunks and no
// file modes.
func fromNodeTool(e *store.Entry) bool {
	return e.Origin.Worktree == "" && !slices.ContainsFunc(e.Stored().Files, func(f store.File) bool { return len(f.Hunks) > 0 || f.Mode != "" })
}

func (p *publisher) tellMasked(secrets int, what string) {
	if secrets == 0 {
		return
	}
	count := fmt.Sprintf("%d secrets were", secrets)
	if secrets == 1 {
		count = "1 secret was"
	}
	p.store.Warn(fmt.Sprintf("%s masked in the shared history for %s; the code itself is unchanged, so check it before you commit", count, what))
}

// EntryForgotten implements store.Observer. It removes the records that git
// does not know yet. Removing a tracked one would not take it out of the
// history, and could make a teammate's merge conflict.
func (p *publisher) EntryForgotten(e *store.Entry) (alsoIn []string) {
	for _, tree := range p.worktrees(e) {
		files := p.folder(tree.Root).Files(e.ID)
		if len(files) == 0 {
			continue
		}
		tracked, err := tree.TrackedAmong(context.Background(), files)
		for _, file := range files {
			if path := filepath.Join(tree.Root, file); err != nil || slices.Contains(tracked, file) || os.Remove(path) != nil {
				alsoIn = append(alsoIn, path+store.InSharedHistory)
			}
		}
	}
	return alsoIn
}
