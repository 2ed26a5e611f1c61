package mcp

import (
	"context"
	"path/filepath"

	"code-timeline/capture"
	"code-timeline/mcp/jsonout"
	"code-timeline/store"
)

func (s *server) listProjects(ctx context.Context, _ paged) ([]jsonout.Project, error) {
	return jsonout.Projects(ctx, s.Store)
}

func (s *server) getProject(ctx context.Context, args inProject) (jsonout.Project, error) {
	w, err := s.workspace(args)
	if err != nil {
		return jsonout.Project{}, err
	}
	return jsonout.LoadProject(ctx, w), nil
}

type linkArgs struct {
	RepoPath     string            `json:"repoPath"`
	Name         string            `json:"name,omitempty"`
	GithubRemote string            `json:"githubRemote,omitempty"`
	StorageMode  store.StorageMode `json:"storageMode,omitempty" enum:"private,versioned" desc:"versioned shares the history in .code-timeline/; only if the user asks"`
}

func (s *server) linkProject(ctx context.Context, args linkArgs) (jsonout.Project, error) {
	w, err := capture.Link(ctx, s.Store, store.Project{
		Name: args.Name, RepoPath: s.absolute(args.RepoPath), GithubRemote: args.GithubRemote, StorageMode: args.StorageMode,
	})
	if err != nil {
		return jsonout.Project{}, err
	}
	return jsonout.LoadProject(ctx, w), nil
}

func (s *server) absolute(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(s.Dir, path)
}
