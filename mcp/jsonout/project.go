package jsonout

import (
	"context"

	"code-timeline/advisor"
	"code-timeline/capture"
	"code-timeline/store"
)

// Project is a linked repository with the counts that need no git.
type Project struct {
	ID           string            `json:"id"`
	Name         string            `json:"name"`
	RepoPath     string            `json:"repoPath"`
	StorageMode  store.StorageMode `json:"storageMode"`
	GithubRemote string            `json:"githubRemote,omitempty"`
	Changes      int               `json:"changes"`
	Proposals    int               `json:"proposals"`
	Accepted     int               `json:"accepted"`
	Unreviewed   int               `json:"unreviewed"`
	Failing      int               `json:"failing"`
	// Warning says that the repository is gone or the entries cannot be read, and what to do.
	Warning string `json:"warning,omitempty"`
}

func newProject(p store.Project) Project {
	return Project{ID: p.ID, Name: p.Name, RepoPath: p.RepoPath, StorageMode: p.StorageMode, GithubRemote: p.GithubRemote}
}

// LoadProject counts the entries of a workspace's project.
func LoadProject(ctx context.Context, w *capture.Workspace) Project {
	project := newProject(w.Project)
	if gone := w.NeedRepo(); gone != nil {
		project.Warning = gone.Error()
	}
	index, err := w.Refresh(ctx)
	if err != nil {
		project.Warning = err.Error()
		return project
	}
	waiting := advisor.Waiting(index)
	project.Changes = len(WithStatus(index, store.StatusChange))
	project.Proposals, project.Accepted = len(waiting.Proposals), len(waiting.Accepted)
	project.Unreviewed, project.Failing = len(waiting.Unreviewed), len(waiting.Failing)
	return project
}

// Projects lists every linked project. One that cannot be read carries a
// warning and does not hide the others.
func Projects(ctx context.Context, st *store.Store) ([]Project, error) {
	linked, err := st.Projects()
	return each(linked, func(p store.Project) Project {
		w, err := capture.Open(st, p.ID, p.RepoPath)
		if err != nil {
			project := newProject(p)
			project.Warning = err.Error()
			return project
		}
		return LoadProject(ctx, w)
	}), err
}
