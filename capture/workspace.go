// Package capture turns edits to a working tree into entries, and says where
// those entries' lines are now. What it has seen is kept by package journal.
// Only Apply, Revert and Restore write into the working tree.
package capture

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"sync"

	"code-timeline/capture/journal"
	"code-timeline/capture/repo"
	"code-timeline/capture/share"
	"code-timeline/capture/transaction"
	"code-timeline/store"
)

var (
	// ErrUnlinked reports a repository that has no project.
	ErrUnlinked = errors.New("is not linked")
	// ErrNoRepository reports that there is no repository where one is needed.
	ErrNoRepository = errors.New("no git repository")
)

// Workspace is a project's timeline beside one of its working trees. It is
// safe for concurrent use, and worth keeping for what it caches.
type Workspace struct {
	Store    *store.Store
	Project  store.Project
	Timeline *store.Timeline
	// Repo is nil if the repository has been moved or deleted.
	Repo *repo.Repo

	mu       sync.Mutex
	journals map[string]*journal.Journal
}

// Span is a run of lines in a file, counted from 1. Zeros stand for the whole file.
type Span struct {
	Path               string
	LineStart, LineEnd int
}

// String writes the span as FILE, FILE:A or FILE:A-B.
func (s Span) String() string {
	if s.LineStart == 0 {
		return s.Path
	}
	return s.Path + ":" + s.lines()
}

func (s Span) lines() string {
	if s.LineEnd <= s.LineStart {
		return fmt.Sprint(s.LineStart)
	}
	return fmt.Sprintf("%d-%d", s.LineStart, s.LineEnd)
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

func (w *Workspace) journal(r *repo.Repo) *journal.Journal {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.journals == nil {
		w.journals = map[string]*journal.Journal{}
	}
	if w.journals[r.Root] == nil {
		w.journals[r.Root] = journal.New(r, w.Timeline, fmt.Sprint(w.Project.ID, w.Project.CreatedAt.UnixNano()))
	}
	return w.journals[r.Root]
}

// LookIn starts a look at the working tree at root if that is one
// of the repository's, and otherwise in the workspace's own.
func (w *Workspace) LookIn(ctx context.Context, root string) (*journal.Look, error) {
	if err := w.NeedRepo(); err != nil {
		return nil, err
	}
	if _, err := os.Stat(w.Repo.GitDir); err != nil {
		return nil, (&Workspace{Project: w.Project}).NeedRepo()
	}
	index, err := w.Timeline.Index()
	if err != nil {
		return nil, err
	}
	return w.journal(cmp.Or(w.journal(w.Repo).Sibling(root), w.Repo)).Look(ctx, index)
}

// follow looks at a file, under whatever name it has now, in the working tree that e was recorded in. e may be nil.
func (w *Workspace) follow(ctx context.Context, e *store.Entry, path string) (*journal.State, error) {
	l, err := w.LookIn(ctx, cmp.Or(e, &store.Entry{}).Origin.Worktree)
	if err != nil {
		return nil, err
	}
	return l.Follow(ctx, path)
}

// Exclusively keeps other writers of the journal out while fn runs, so that two never take the same lines.
func (w *Workspace) Exclusively(ctx context.Context, root string, fn func(*journal.Look) error) error {
	if err := w.NeedRepo(); err != nil {
		return err
	}
	return w.Timeline.Exclusive(func() error {
		if err := w.recoverLocked(); err != nil {
			return err
		}
		l, err := w.LookIn(ctx, root)
		if err != nil {
			return err
		}
		return fn(l)
	})
}

// save writes states into the journal after an entry or a dismissal is safely stored.
// A failure is only a warning, since the next look finds the edits by their content.
func (w *Workspace) save(states ...*journal.State) {
	saved := map[*journal.State]bool{}
	for _, s := range states {
		if !saved[s] {
			if err := s.Save(); err != nil {
				w.Store.Warn(err.Error())
			}
		}
		saved[s] = true
	}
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

// Recover finishes or takes back a revert that was interrupted. It costs one stat unless there is one.
func (w *Workspace) Recover() error {
	if !transaction.Interrupted(w.Timeline) {
		return nil
	}
	return w.Timeline.Exclusive(w.recoverLocked)
}

// recoverLocked is Recover for a caller that holds the capture lock.
func (w *Workspace) recoverLocked() error {
	if !w.Linked() {
		return nil
	}
	return transaction.Recover(w.Store, w.Timeline)
}
