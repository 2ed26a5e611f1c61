package capture

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"code-timeline/capture/repo"
	"code-timeline/capture/share"
	"code-timeline/store"
	"code-timeline/store/exchange"
)

// Open returns the workspace that ref names: a project id, or a path in any of
// a project's working trees. An empty ref is cwd. It starts no process in an
// ordinary repository. A clone that carries a shared history is linked on the spot.
func Open(st *store.Store, ref, cwd string) (*Workspace, error) {
	if store.ValidID(ref) {
		p, err := st.Project(ref)
		if err == nil && cwd == "" {
			return glanceAt(st, p, homeOf(st, p)), nil
		}
		if err == nil {
			return newWorkspace(st, p, worktreeOf(st, p, cwd)), nil
		}
		if !errors.Is(err, store.ErrNotFound) || !isDir(filepath.Join(cwd, ref)) {
			return nil, err
		}
	}
	path := ref
	if !filepath.IsAbs(path) {
		path = filepath.Join(cwd, path)
	}
	return openPath(st, path)
}

func openPath(st *store.Store, path string) (*Workspace, error) {
	projects, err := st.Projects()
	if err != nil {
		return nil, err
	}
	innermost, err := repo.Discover(path)
	if err != nil && !errors.Is(err, repo.ErrNotRepository) {
		return nil, undiscovered(err)
	}
	for r := innermost; r != nil; r = r.Superproject(context.Background()) {
		for _, p := range projects {
			if sameRepository(st, p, r) {
				return newWorkspace(st, p, r), nil
			}
		}
	}
	for _, p := range projects {
		// The repository may be gone, and the Node tool also links plain folders and folders inside a repository.
		if home := filepath.Clean(p.RepoPath); (path == home || repo.Below(path, home)) && (err != nil || repo.Below(home, innermost.Root)) {
			if _, missing := os.Lstat(path); missing != nil && isDir(home) {
				return nil, fmt.Errorf("%s does not exist; name a folder of a repository, or a project from `ct projects`", path)
			}
			if gitDir := locationOf(st, p).GitDir; isDir(gitDir) {
				return nil, fmt.Errorf("%w at %s without GIT_DIR and GIT_WORK_TREE; set them to %s and %s, or name the project %s", ErrNoRepository, path, gitDir, home, p.ID)
			}
			return newWorkspace(st, p, nil), nil
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%w at %s; run ct inside one, or name a project from `ct projects`", ErrNoRepository, path)
	}
	if isFreshClone(st, innermost, projects) {
		p, err := st.Link(store.Project{RepoPath: innermost.MainRoot(), StorageMode: store.StorageVersioned})
		if err != nil {
			return nil, err
		}
		return newWorkspace(st, p, innermost), nil
	}
	return nil, unlinked(innermost, projects)
}

// undiscovered passes on why a folder that git knows of has no working tree that ct can use.
func undiscovered(err error) error {
	if errors.Is(err, repo.ErrBare) {
		return fmt.Errorf("%w to work in: %w", ErrNoRepository, err)
	}
	return err
}

// isFreshClone reports whether r carries a shared history and may be linked without asking.
func isFreshClone(st *store.Store, r *repo.Repo, projects []store.Project) bool {
	// Linking would take r for this project's repository, moved, and start sharing a private history.
	namesake := func(p store.Project) bool {
		return p.StorageMode == store.StoragePrivate && strings.EqualFold(p.Name, filepath.Base(r.MainRoot())) && !isDir(p.RepoPath)
	}
	return exchange.HasSharedHistory(r.Root) && !st.IsUnlinked(r.MainRoot()) && !slices.ContainsFunc(projects, namesake)
}

// unlinked also offers a project whose repository is gone, since this may be where it went.
func unlinked(r *repo.Repo, projects []store.Project) error {
	hint := ""
	for _, p := range projects {
		if !isDir(p.RepoPath) {
			hint = fmt.Sprintf(", or `ct link %s --path .` if it is the repository that was at %s", p.ID, p.RepoPath)
		}
	}
	if exchange.HasNodeCopy(r.Root) {
		hint = fmt.Sprintf(", or `ct import %s` to take in the Node tool's history there", exchange.SharedHistoryDir)
	}
	return fmt.Errorf("the repository %s %w; run `ct link` in it%s", r.MainRoot(), ErrUnlinked, hint)
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// newWorkspace also makes r the working tree whose mirror receives this process's reviews.
func newWorkspace(st *store.Store, p store.Project, r *repo.Repo) *Workspace {
	if r != nil {
		share.Open(st, p, r).MakeCurrent()
	}
	return glanceAt(st, p, r)
}

// glanceAt is newWorkspace for a list of projects, which must not move the user out of their working tree.
func glanceAt(st *store.Store, p store.Project, r *repo.Repo) *Workspace {
	if r != nil {
		p = followWorktrees(st, p, r)
	}
	w := &Workspace{Store: st, Project: p, Timeline: st.Timeline(p.ID), Repo: r}
	w.SharedHistory().MakeDefault()
	// A command that only writes must see a teammate's or the Node tool's entries too.
	w.pull(context.Background())
	return w
}

// Browse opens a repository that has no project. Its timeline is empty and refuses writes.
func Browse(st *store.Store, dir string) (*Workspace, error) {
	r, err := discover(dir)
	if err != nil {
		return nil, err
	}
	p := store.Project{Name: filepath.Base(r.MainRoot()), RepoPath: r.MainRoot(), StorageMode: store.StoragePrivate}
	return &Workspace{Store: st, Project: p, Timeline: store.Unlinked(), Repo: r}, nil
}

func discover(path string) (*repo.Repo, error) {
	r, err := repo.Discover(path)
	if errors.Is(err, repo.ErrNotRepository) {
		return nil, fmt.Errorf("%w at %s; run `git init` there first, or give the path of a repository", ErrNoRepository, path)
	}
	return r, undiscovered(err)
}

// Link returns the workspace of the repository that holds p.RepoPath, with a
// new project if it has none. The fields that p gives replace the stored ones,
// and asking for versioned storage also shares the history so far.
func Link(ctx context.Context, st *store.Store, p store.Project) (*Workspace, error) {
	return LinkWith(ctx, st, p, nil)
}

// LinkWith is Link, and tells progress how far the sharing has come.
func LinkWith(ctx context.Context, st *store.Store, p store.Project, progress exchange.Progress) (*Workspace, error) {
	r, err := discover(p.RepoPath)
	if err != nil {
		return nil, err
	}
	if err := r.Usable(ctx); err != nil {
		return nil, err
	}
	head, err := r.Head(ctx)
	if err != nil {
		return nil, err
	}
	projects, err := st.Projects()
	if err != nil {
		return nil, err
	}
	p.RepoPath, p.LinkedUnborn = r.MainRoot(), head.Commit == ""
	publish := p.StorageMode == store.StorageVersioned
	for _, known := range projects {
		if p.ID == "" && sameRepository(st, known, r) {
			if p.ID = known.ID; isDir(known.RepoPath) && r.Location().GitDir == "" {
				p.RepoPath = known.RepoPath
			}
		}
	}
	if p.ID == "" && p.StorageMode == "" && isFreshClone(st, r, projects) {
		p.StorageMode = store.StorageVersioned
	}
	if p, err = st.Link(p); err != nil {
		return nil, err
	}
	if p.RepoPath == r.MainRoot() {
		if err := keepLocation(st, p, r); err != nil {
			return nil, err
		}
	}
	w := newWorkspace(st, p, r)
	if !slices.ContainsFunc(projects, func(known store.Project) bool { return known.ID == p.ID }) {
		if err := w.noteLinking(ctx, head); err != nil {
			return nil, err
		}
	}
	if publish {
		err = w.SharedHistory().PublishAll(ctx, progress)
	}
	return w, err
}
