// Package share keeps a project's shared history, the copy in .code-timeline/, in step with the store. It writes a
// record there whenever an entry changes, takes in the records that a pull brought, and prepares them for a commit.
// The records' format belongs to package exchange. This package decides which working tree gets them, and asks git
// which files must stay out of them.
package share

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"code-timeline/capture/journal"
	"code-timeline/capture/repo"
	"code-timeline/store"
	"code-timeline/store/exchange"
)

// Contains reports whether a path in the repository is part of the shared history.
func Contains(path string) bool { return strings.HasPrefix(path, journal.SharedFolder) }

// History is a project's shared history in one working tree.
type History struct {
	project   store.Project
	timeline  *store.Timeline
	repo      *repo.Repo
	publisher *publisher
}

// Open returns the shared history in the working tree r, which is nil if the repository is gone.
// From then on, this process publishes each change that it makes to an entry of a versioned project.
func Open(st *store.Store, p store.Project, r *repo.Repo) History {
	return History{project: p, timeline: st.Timeline(p.ID), repo: r, publisher: publisherOf(st, p.ID)}
}

// MakeCurrent says that the user is in this working tree, so that it receives the records of their reviews.
func (h History) MakeCurrent() { h.publisher.current.Store(h.repo) }

// MakeDefault is like MakeCurrent, but does nothing if another working tree is already current.
func (h History) MakeDefault() { h.publisher.current.CompareAndSwap(nil, h.repo) }

// TakeIn merges the records that the store has not seen yet, such as those that a pull brought.
func (h History) TakeIn(ctx context.Context) error {
	if h.repo == nil {
		return nil
	}
	return h.folder().Pull(ctx)
}

func (h History) folder() *exchange.SharedHistory { return h.publisher.folder(h.repo.Root) }

// PublishAll writes the missing records of the entries that belong on this branch. It does nothing unless the project
// is versioned.
func (h History) PublishAll(ctx context.Context, progress exchange.Progress) error {
	if h.repo == nil || h.project.StorageMode != store.StorageVersioned {
		return nil
	}
	index, err := h.timeline.Scan()
	if err != nil {
		return err
	}
	unmerged, err := h.repo.UnmergedBranches(ctx)
	if err != nil {
		return err
	}
	belongs := func(e *store.Entry) bool {
		if e.Origin.Worktree == "" && !fromNodeTool(e) {
			return false // A teammate's entry is in git already, on whichever branch it came with.
		}
		return !unmerged[e.Origin.Branch] && (e.Commit != "" || len(h.publisher.worktrees(e)) == 1)
	}
	find, err := FindHidden(ctx, h.repo, h.timeline, index.All())
	if err != nil {
		return err
	}
	if err := h.removeExposingRecords(ctx, find); err != nil {
		return err
	}
	secrets, err := h.folder().PublishAll(ctx, index.WithSquashed(), belongs, find, progress)
	if err == nil {
		err = h.publisher.addAttributes(ctx, h.repo)
	}
	if err != nil {
		return fmt.Errorf("share the history in %s: %w", exchange.SharedHistoryDir, err)
	}
	h.publisher.tellMasked(secrets, "this project")
	return nil
}

// ExposingRecords returns those of the changed files that are new records, and that quote in plain text a file which
// git ignores or encrypts.
func (h History) ExposingRecords(changes []repo.Change, find exchange.FindHidden) (paths []string, err error) {
	folder := h.folder()
	for _, c := range changes {
		if !c.New || exchange.RecordOwner(c.Path) == "" {
			continue
		}
		if exposes, err := folder.Exposes(c.Path, find); err != nil {
			return nil, err
		} else if exposes {
			paths = append(paths, c.Path)
		}
	}
	return paths, nil
}

// removeExposingRecords deletes such records, so that they are written again under git's present ignore rules and
// filters.
func (h History) removeExposingRecords(ctx context.Context, find exchange.FindHidden) error {
	if !exchange.HasSharedHistory(h.repo.Root) {
		return nil
	}
	status, err := h.repo.Status(ctx)
	if err != nil {
		return err
	}
	paths, err := h.ExposingRecords(status.Changes, find)
	for _, path := range paths {
		err = errors.Join(err, os.Remove(h.repo.Abs(path)))
	}
	return err
}
