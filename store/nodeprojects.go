package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"code-timeline/store/atomicfile"
	"code-timeline/store/jsonfile"
)

// nodeSuffix is added to the id of a Node tool's project if ct has given that id to another repository.
const nodeSuffix = "-node"

// nodeProjects returns the projects that the Node tool keeps in this data folder, under the ids that ct gives them.
func (s *Store) nodeProjects() []Project {
	projects := s.nodeRegistry()
	for i, p := range projects {
		if s.clashes(p) {
			projects[i].ID += nodeSuffix
		}
	}
	return projects
}

// clashes reports whether ct had given p's id to another repository, which the Node tool cannot know.
func (s *Store) clashes(p Project) bool {
	own, err := read[projectFile](s.folder, projectPath(p.ID), false)
	return err == nil && !own.value.CreatedAt.Equal(p.CreatedAt) && !samePath(own.value.RepoPath, p.RepoPath)
}

// NodeDir returns the folder where the Node tool keeps a project's files, or "" if they are another project's.
func (s *Store) NodeDir(id string) string {
	for _, p := range s.nodeRegistry() {
		if id == p.ID+nodeSuffix && s.clashes(p) {
			return s.Timeline(p.ID).Dir()
		}
		if id == p.ID && s.clashes(p) {
			return ""
		}
	}
	return s.Timeline(id).Dir()
}

func (s *Store) nodeRegistry() []Project {
	path := s.path("projects.json")
	projects, err := readNodeProjects(path)
	if err == nil {
		return projects
	}
	if !errors.Is(err, fs.ErrNotExist) {
		s.Warn(fmt.Sprintf("the Node tool's %s cannot be read (%v); its backup is used if there is one: correct the file", path, err))
	}
	projects, _ = readNodeProjects(path + atomicfile.BackupSuffix)
	return projects
}

func readNodeProjects(path string) ([]Project, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var registry struct {
		Projects []struct {
			Project
			CreatedAt string `json:"createdAt"`
		} `json:"projects"`
	}
	if _, err := jsonfile.Decode(data, &registry); err != nil {
		return nil, err
	}
	var projects []Project
	for _, listed := range registry.Projects {
		p := listed.Project
		p.CreatedAt, _ = time.Parse(time.RFC3339, listed.CreatedAt)
		if p.StorageMode != StorageVersioned {
			p.StorageMode = StoragePrivate
		}
		if ValidID(p.ID) && p.RepoPath != "" {
			projects = append(projects, p)
		}
	}
	return projects, nil
}
