package capture

import (
	"fmt"

	"code-timeline/capture/repo"
	"code-timeline/store"
)

// keptLocation is the stored place of a project's git folder. It is needed when the linked working tree no longer leads
// there, as after a bare clone's worktree is removed.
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

// keepLocation stores the location of r, a working tree of the project's repository, unless it is stored already.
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

// linkedWorktree opens the working tree that a project was linked with. If that was removed, it opens another of the
// same repository. It returns nil if there is none.
func linkedWorktree(st *store.Store, p store.Project) *repo.Repo {
	return locationOf(st, p).Open(p.RepoPath)
}

// worktreeOf opens the project's working tree that cwd is in, or else the one that the project was linked with.
func worktreeOf(st *store.Store, p store.Project, cwd string) *repo.Repo {
	if r, err := repo.Discover(cwd); err == nil && sameRepository(st, p, r) {
		return r
	}
	return linkedWorktree(st, p)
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
