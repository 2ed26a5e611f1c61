package mcp

import (
	"context"

	"code-timeline/capture"
	"code-timeline/store"
)

// inProject is embedded in the arguments of a tool that acts on one project.
type inProject struct {
	ProjectID string `json:"projectId,omitempty"`

	clues clues
}

// projectArguments is implemented by the arguments that embed inProject.
type projectArguments interface {
	// setClues keeps c, adding to it what the other arguments say.
	setClues(c clues)
}

func (p *inProject) setClues(c clues) { p.clues = c }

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

// workspace resolves the project on every call, since another process may have linked or unlinked it.
func (s *server) workspace(p inProject) (*capture.Workspace, error) {
	found, err := s.locate(p)
	if err != nil {
		return nil, err
	}
	return s.warm(found.Workspace), nil
}

// workspaceToRecord is workspace for a call that records files, whose names must leave no doubt.
func (s *server) workspaceToRecord(ctx context.Context, p inProject, files []capture.FileRequest) (*capture.Workspace, error) {
	found, err := s.locate(p)
	if err != nil {
		return nil, err
	}
	found.Workspace = s.warm(found.Workspace)
	return found.Workspace, found.checkUnambiguous(ctx, files)
}

// warm returns the workspace that earlier calls used in w's place, for the sake of its caches.
func (s *server) warm(w *capture.Workspace) *capture.Workspace {
	if w.Repo == nil {
		return w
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
	return s.workspaces[key]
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
