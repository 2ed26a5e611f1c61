package capture

import (
	"fmt"

	"code-timeline/capture/repo"
	"code-timeline/store"
)

// keptLocation is where a project's repository is, for the time when its folder no longer says.
type keptLocation struct {
	// RepoPath is the project's when this was written. After a move, the rest no longer applies.
	RepoPath string `json:"repoPath"`
	repo.Location
}

func locationName(p store.Project) string { return "location/" + p.ID }

func locationOf(st *store.Store, p store.Project) repo.Location {
	kept, err := store.ReadState[keptLocation](st, locationName(p))
	if err != nil {
		st.Warn(err.Error())
	}
	if kept.RepoPath != p.RepoPath {
		return repo.Location{}
	}
	return kept.Location
}

// keepLocation stores the location of r, a working tree of the project's repository, if that is news.
func keepLocation(st *store.Store, p store.Project, r *repo.Repo) error {
	now := r.Location()
	if now == locationOf(st, p) {
		return nil
	}
	return store.UpdateState(st, locationName(p), func(kept *keptLocation) { *kept = keptLocation{p.RepoPath, now} })
}

func sameRepository(st *store.Store, p store.Project, r *repo.Repo) bool {
	return locationOf(st, p).Holds(p.RepoPath, r)
}

// homeOf opens the working tree that a project was linked with, or another if that was removed, or returns nil.
func homeOf(st *store.Store, p store.Project) *repo.Repo {
	return locationOf(st, p).Open(p.RepoPath)
}

// worktreeOf prefers the project's working tree that cwd is in.
func worktreeOf(st *store.Store, p store.Project, cwd string) *repo.Repo {
	if r, err := repo.Discover(cwd); err == nil && sameRepository(st, p, r) {
		return r
	}
	return homeOf(st, p)
}

// followWorktrees keeps a project linked while the worktrees of a bare clone
// come and go. If the one that was linked is gone, the project moves to r.
func followWorktrees(st *store.Store, p store.Project, r *repo.Repo) store.Project {
	if location := r.Location(); location.CommonDir == "" || location.GitDir != "" {
		return p
	}
	if !isDir(p.RepoPath) {
		moved, err := st.Link(store.Project{ID: p.ID, RepoPath: r.Root})
		if err != nil {
			st.Warn(fmt.Sprintf("the worktree %s is gone, and the project could not be moved to %s: %v", p.RepoPath, r.Root, err))
			return p
		}
		p = moved
	}
	if locationOf(st, p).CommonDir != r.CommonDir {
		if err := keepLocation(st, p, r); err != nil {
			st.Warn(fmt.Sprintf("the project will need `ct link` again if %s is removed: %v", p.RepoPath, err))
		}
	}
	return p
}
