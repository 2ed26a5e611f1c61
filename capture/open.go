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
			return newWorkspace(st, p, linkedWorktree(st, p)), nil
		}
		if err == nil {
			return enterWorkspace(st, p, worktreeOf(st, p, cwd)), nil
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
		return nil, explainBare(err)
	}
	for r := innermost; r != nil; r = r.Superproject(context.Background()) {
		for _, p := range projects {
			if sameRepository(st, p, r) {
				return enterWorkspace(st, p, r), nil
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
			return enterWorkspace(st, p, nil), nil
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
		return enterWorkspace(st, p, innermost), nil
	}
	return nil, unlinkedError(innermost, projects)
}

// explainBare turns the error for a bare repository into an ErrNoRepository, and passes any other on.
func explainBare(err error) error {
	if errors.Is(err, repo.ErrBare) {
		return fmt.Errorf("%w to work in: %w", ErrNoRepository, err)
	}
	return err
}

// isFreshClone reports whether r has a shared history and may be linked without asking.
func isFreshClone(st *store.Store, r *repo.Repo, projects []store.Project) bool {
	// If a private project of the same name has lost its repository, linking would assume that it has moved here,
	// and would start sharing its private history.
	namesake := func(p store.Project) bool {
		return p.StorageMode == store.StoragePrivate && strings.EqualFold(p.Name, filepath.Base(r.MainRoot())) && !isDir(p.RepoPath)
	}
	return exchange.HasSharedHistory(r.Root) && !st.IsUnlinked(r.MainRoot()) && !slices.ContainsFunc(projects, namesake)
}

// unlinkedError says how to link a repository. It also names a project whose repository is gone, since this may be
// where that one moved to.
func unlinkedError(r *repo.Repo, projects []store.Project) error {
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

// enterWorkspace opens a workspace for a user who is working in r. The shared history there then receives their
// reviews.
func enterWorkspace(st *store.Store, p store.Project, r *repo.Repo) *Workspace {
	if r != nil {
		share.Open(st, p, r).MakeCurrent()
	}
	return newWorkspace(st, p, r)
}

// newWorkspace opens a workspace without saying that the user is in it. A list of projects opens each one this way, so
// that reviews still go to the working tree that the user is really in.
func newWorkspace(st *store.Store, p store.Project, r *repo.Repo) *Workspace {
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
	return r, explainBare(err)
}
