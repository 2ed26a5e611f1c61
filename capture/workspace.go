package capture

import (
	"cmp"
	"errors"
	"fmt"
	"sync"

	"code-timeline/capture/journal"
	"code-timeline/capture/repo"
	"code-timeline/capture/share"
	"code-timeline/store"
)

var (
	// ErrUnlinked reports a repository that has no project.
	ErrUnlinked = errors.New("is not linked")
	// ErrNoRepository reports that there is no repository where one is needed.
	ErrNoRepository = errors.New("no git repository")
)

// Workspace is a project's timeline together with one of its working trees. It is safe for concurrent use. Keep it
// between operations, because it caches the journal.
type Workspace struct {
	Store    *store.Store
	Project  store.Project
	Timeline *store.Timeline
	// Repo is nil if the repository has been moved or deleted.
	Repo *repo.Repo

	mu       sync.Mutex
	journals map[string]*journal.Journal
}

// Linked reports whether the workspace has a project, and so can be written to.
func (w *Workspace) Linked() bool { return w.Project.ID != "" }

// NeedRepo returns an error that says how to relink if the repository is gone.
func (w *Workspace) NeedRepo() error {
	if w.Repo != nil {
		return nil
	}
	return fmt.Errorf("%w at %s any more; if it has moved, relink it with `ct link %s --path NEW_PATH`",
		ErrNoRepository, w.Project.RepoPath, w.Project.ID)
}

// RelPath turns a file's name into its path in the repository. A relative name
// starts from cwd, or from the root if cwd is empty or outside the repository.
func (w *Workspace) RelPath(name, cwd string) (string, error) {
	if err := w.NeedRepo(); err != nil {
		return "", err
	}
	if cwd != "" {
		if _, err := w.Repo.Rel("file", cwd); err != nil {
			cwd = ""
		}
	}
	return w.Repo.Rel(name, cwd)
}

// WorktreeOf returns the root of the working tree that an entry was recorded
// in while that exists, and otherwise the workspace's own.
func (w *Workspace) WorktreeOf(e *store.Entry) (string, error) {
	if err := w.NeedRepo(); err != nil {
		return "", err
	}
	return cmp.Or(w.journal(w.Repo).Sibling(e.Origin.Worktree), w.Repo).Root, nil
}

// SharedHistory returns the project's shared history in this working tree.
func (w *Workspace) SharedHistory() share.History { return share.Open(w.Store, w.Project, w.Repo) }
