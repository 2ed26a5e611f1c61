package mcp

import (
	"cmp"
	"context"

	"code-timeline/capture"
	"code-timeline/store"
)

// inProject is embedded in the arguments of a tool that acts on one project.
type inProject struct {
	ProjectID string `json:"projectId,omitempty"`
}

// pagedProject is inProject for a tool whose reply can outgrow a page.
type pagedProject struct {
	inProject
	paged
}

// workspaceKey changes when a project is relinked, renamed or shared, and
// differs between its worktrees.
type workspaceKey struct {
	id, name, repoPath, remote, root string
	mode                             store.StorageMode
}

// workspace resolves the project on every call, since another process may have
// linked or unlinked it, and then prefers the workspace whose caches are warm.
func (s *server) workspace(p inProject) (*capture.Workspace, error) {
	w, err := capture.Open(s.Store, cmp.Or(p.ProjectID, s.Project), s.Dir)
	if err != nil || w.Repo == nil {
		return w, err
	}
	key := workspaceKey{
		id: w.Project.ID, name: w.Project.Name, repoPath: w.Project.RepoPath,
		remote: w.Project.GithubRemote, root: w.Repo.Root, mode: w.Project.StorageMode,
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.workspaces[key] == nil {
		s.workspaces[key] = w
	}
	return s.workspaces[key], nil
}

// refreshed is for tools that list: it also looks at every entry for hand edits.
func (s *server) refreshed(ctx context.Context, p inProject) (*capture.Workspace, *store.Index, error) {
	w, err := s.workspace(p)
	if err != nil {
		return nil, nil, err
	}
	index, err := w.Refresh(ctx)
	return w, index, err
}
