package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"code-timeline/capture"
	"code-timeline/store"
)

// Store returns the user's store. Its warnings are printed when the command ends.
func (a *App) Store() (*store.Store, error) {
	if a.store == nil {
		dir, _, err := store.DefaultDir()
		if err != nil {
			return nil, err
		}
		a.store = store.Open(dir)
	}
	return a.store, nil
}

// Workspace opens the project that [P] names; "" means --repo, then the current directory.
func (a *App) Workspace(ref string) (*capture.Workspace, error) {
	st, err := a.Store()
	if err != nil {
		return nil, err
	}
	cwd, err := workingDir()
	if err != nil {
		return nil, err
	}
	return capture.Open(st, cmp.Or(ref, a.repo), cwd)
}

// Refreshed opens a project like Workspace, and updates its index with the entries that were edited by
// hand, pulled with git or recorded by the Node tool. A command that reads entries starts here.
func (a *App) Refreshed(ctx context.Context, ref string) (*capture.Workspace, *store.Index, error) {
	w, err := a.Workspace(ref)
	if err != nil {
		return nil, nil, err
	}
	index, err := w.Refresh(ctx)
	return w, index, err
}

// entry opens the project and the entry that "[P] ID" names.
func (a *App) entry(ctx context.Context, args []string) (*capture.Workspace, *store.Entry, error) {
	ref, rest := splitProject(args, 1)
	w, _, err := a.Refreshed(ctx, ref)
	if err != nil {
		return nil, nil, err
	}
	entry, err := w.Timeline.Get(rest[0])
	return w, entry, err
}

func workingDir() (string, error) {
	cwd, err := os.Getwd()
	if err != nil {
		return "", fmt.Errorf("find the current directory: %w; change to one that exists", err)
	}
	return cwd, nil
}

func (a *App) printWarnings() {
	if a.store != nil {
		for _, warning := range a.store.Warnings() {
			a.Notef("warning: %s", warning)
		}
	}
}

// workspaceOrBrowse opens a project as Workspace does, and also a repository that is not linked.
func (a *App) workspaceOrBrowse(ref string) (*capture.Workspace, error) {
	w, err := a.Workspace(ref)
	if !errors.Is(err, capture.ErrUnlinked) {
		return w, err
	}
	dir, err := filepath.Abs(cmp.Or(ref, a.repo))
	if err != nil {
		return nil, err
	}
	return capture.Browse(a.store, dir)
}
