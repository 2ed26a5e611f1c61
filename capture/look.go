package capture

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"code-timeline/capture/journal"
	"code-timeline/capture/repo"
	"code-timeline/capture/transaction"
	"code-timeline/store"
)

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

// LookIn starts a look at the journal of the working tree at root. If root is empty or is not one of this repository's
// working trees, it looks at the workspace's own.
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

// Look starts a look at the workspace's working tree, for a caller that asks the journal its own questions.
// It also returns what the commits under HEAD hold of each change, by the entry's id.
func (w *Workspace) Look(ctx context.Context) (*journal.Look, map[string]journal.EntrySummary, error) {
	l, err := w.LookIn(ctx, "")
	if err != nil || len(l.Index.All()) == 0 {
		return l, nil, err
	}
	summary, err := w.summary(ctx, l)
	if err != nil {
		return nil, nil, err
	}
	held := make(map[string]journal.EntrySummary, len(summary.Entries))
	for _, row := range summary.Entries {
		held[row.ID] = row
	}
	return l, held, nil
}

// summary returns what the commits under HEAD hold of each entry, and which of their edits no entry explains.
func (w *Workspace) summary(ctx context.Context, l *journal.Look) (*journal.Summary, error) {
	return l.Summary(ctx, func() ([]journal.OwnCommit, error) {
		linked, err := w.linking()
		if err != nil || !w.Linked() {
			return nil, err
		}
		return l.OwnCommits(ctx, linked)
	})
}

// follow returns the state of a file, under whatever name it has now, in the working tree that e was recorded in. e may
// be nil.
func (w *Workspace) follow(ctx context.Context, e *store.Entry, path string) (*journal.State, error) {
	l, err := w.LookIn(ctx, cmp.Or(e, &store.Entry{}).Origin.Worktree)
	if err != nil {
		return nil, err
	}
	return l.Follow(ctx, path)
}

// Exclusively runs fn with a look at the working tree at root, as LookIn chooses it. It holds the capture lock
// meanwhile, so that two writers never take the same lines.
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
