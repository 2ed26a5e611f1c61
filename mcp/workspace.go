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
	return s.cached(found.Workspace), nil
}

// workspaceToRecord resolves the project of a call that records files, and refuses a file name that
// could mean two files.
func (s *server) workspaceToRecord(ctx context.Context, p inProject, files []capture.FileRequest) (*capture.Workspace, error) {
	found, err := s.locate(p)
	if err != nil {
		return nil, err
	}
	found.Workspace = s.cached(found.Workspace)
	return found.Workspace, found.checkUnambiguous(ctx, files)
}

// cached returns the workspace that earlier calls used for the same project and working tree, since
// its caches are filled. The first time, that is w.
func (s *server) cached(w *capture.Workspace) *capture.Workspace {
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

// refreshed resolves the project of a tool that lists entries, and updates its index with the entries
// that were edited by hand.
func (s *server) refreshed(ctx context.Context, p inProject) (*capture.Workspace, *store.Index, error) {
	w, err := s.workspace(p)
	if err != nil {
		return nil, nil, err
	}
	index, err := w.Refresh(ctx)
	return w, index, err
}
