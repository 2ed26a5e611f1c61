package store

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// StorageMode says where a project's history is kept.
type StorageMode string

const (
	// StoragePrivate keeps the history in the data folder alone.
	StoragePrivate StorageMode = "private"
	// StorageVersioned also writes a shared history into the repository.
	StorageVersioned StorageMode = "versioned"
)

// Project is a linked repository.
type Project struct {
	ID           string      `json:"id"`
	Name         string      `json:"name"`
	RepoPath     string      `json:"repoPath"`
	GithubRemote string      `json:"githubRemote,omitempty"`
	StorageMode  StorageMode `json:"storageMode"`
	CreatedAt    time.Time   `json:"createdAt,omitzero"`
	// LinkedUnborn says that the repository had no commits when it was linked.
	LinkedUnborn bool `json:"linkedUnborn,omitempty"`
}

type projectFile struct {
	formatHeader
	Project
	// Unlinked hides the project and keeps its history for the next link.
	Unlinked bool `json:"unlinked,omitempty"`
}

func (f *projectFile) check() error {
	if f.RepoPath == "" {
		return errors.New("repoPath: missing")
	}
	if f.StorageMode != StoragePrivate && f.StorageMode != StorageVersioned {
		return fmt.Errorf("storageMode: %q is neither private nor versioned", f.StorageMode)
	}
	return nil
}

func projectPath(id string) string { return filepath.Join(projectsName, id, projectName) }

// Projects returns the linked projects by id, those of the Node tool included.
func (s *Store) Projects() ([]Project, error) {
	known, _, err := s.knownProjects(false)
	var projects []Project
	for _, p := range known {
		if !p.Unlinked {
			projects = append(projects, p.Project)
		}
	}
	return projects, err
}

// IsUnlinked reports whether the repository at repoPath had a project that the user unlinked.
func (s *Store) IsUnlinked(repoPath string) bool {
	known, _, _ := s.knownProjects(false)
	return slices.ContainsFunc(known, func(p projectFile) bool { return p.Unlinked && samePath(p.RepoPath, repoPath) })
}

// Project returns the linked project with this id, or ErrNotFound.
func (s *Store) Project(id string) (Project, error) {
	missing := notFound(fmt.Sprintf("no project has the id %q; `ct projects` lists them", id))
	if !ValidID(id) {
		return Project{}, missing
	}
	doc, err := read[projectFile](s.folder, projectPath(id), false)
	if errors.Is(err, fs.ErrNotExist) {
		for _, p := range s.nodeProjects() {
			if p.ID == id {
				return p, nil
			}
		}
		return Project{}, missing
	}
	if err == nil && doc.value.Unlinked {
		return Project{}, missing
	}
	doc.value.ID = id
	return doc.value.Project, err
}

// knownProjects also returns the unlinked projects, and every id that is in use.
func (s *Store) knownProjects(locked bool) (known []projectFile, taken map[string]bool, err error) {
	dirs, err := os.ReadDir(s.path(projectsName))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, fmt.Errorf("list the projects: %w", err)
	}
	taken = map[string]bool{}
	for _, dir := range dirs {
		if !ValidID(dir.Name()) || dir.Type().IsRegular() {
			continue
		}
		doc, err := read[projectFile](s.folder, projectPath(dir.Name()), locked)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		taken[dir.Name()] = true
		if err != nil {
			s.Warn(err.Error())
			continue
		}
		doc.value.ID = dir.Name()
		known = append(known, doc.value)
	}
	for _, p := range s.nodeProjects() {
		if !taken[p.ID] {
			taken[p.ID] = true
			known = append(known, projectFile{Project: p})
		}
	}
	slices.SortFunc(known, func(a, b projectFile) int { return cmp.Compare(a.ID, b.ID) })
	return known, taken, nil
}

// Link returns the project of p.RepoPath, creating it if need be. The fields
// that p gives replace the stored ones. A moved repository keeps its project
// when p.ID names it, or when the name is the same and the old path is gone.
// An unlinked project comes back with its history.
func (s *Store) Link(p Project) (Project, error) { return s.link(p, true) }

// Reserve finds or makes the project that Link would, without listing or
// changing it, so that its timeline can be filled before anyone sees it.
func (s *Store) Reserve(p Project) (Project, error) { return s.link(p, false) }

func (s *Store) link(p Project, list bool) (Project, error) {
	if p.RepoPath == "" {
		return Project{}, errors.New("repoPath: missing; give the repository's folder")
	}
	if p.ID != "" && !ValidID(p.ID) {
		return Project{}, fmt.Errorf("%q is not a project id; `ct projects` lists them", p.ID)
	}
	p.RepoPath = filepath.Clean(p.RepoPath)
	var linked Project
	err := s.locked(func() error {
		known, taken, err := s.knownProjects(true)
		if err != nil {
			return err
		}
		var found bool
		if linked, found = findProject(known, p); !found {
			linked = newProject(p, taken)
		} else if !list {
			return nil
		}
		linked.RepoPath = p.RepoPath
		linked.Name = cmp.Or(p.Name, linked.Name)
		linked.GithubRemote = cmp.Or(p.GithubRemote, linked.GithubRemote)
		linked.StorageMode = cmp.Or(p.StorageMode, linked.StorageMode)
		return s.saveProject(linked, !list)
	})
	return linked, err
}

func (s *Store) saveProject(p Project, unlinked bool) error {
	return rewrite(s.folder, projectPath(p.ID), func(f *projectFile) error {
		f.Project, f.Unlinked = p, unlinked
		return nil
	})
}

func findProject(known []projectFile, p Project) (Project, bool) {
	name := cmp.Or(p.Name, filepath.Base(p.RepoPath))
	matches := []func(projectFile) bool{
		func(k projectFile) bool { return !k.Unlinked && samePath(k.RepoPath, p.RepoPath) },
		func(k projectFile) bool { return samePath(k.RepoPath, p.RepoPath) },
		func(k projectFile) bool {
			_, err := os.Stat(k.RepoPath)
			return strings.EqualFold(k.Name, name) && errors.Is(err, fs.ErrNotExist)
		},
	}
	if p.ID != "" {
		matches = []func(projectFile) bool{func(k projectFile) bool { return k.ID == p.ID }}
	}
	for _, match := range matches {
		if i := slices.IndexFunc(known, match); i >= 0 {
			return known[i].Project, true
		}
	}
	return Project{}, false
}

func samePath(a, b string) bool {
	if filepath.Clean(a) == filepath.Clean(b) {
		return true
	}
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func newProject(p Project, taken map[string]bool) Project {
	p.Name = cmp.Or(p.Name, filepath.Base(p.RepoPath))
	p.StorageMode = cmp.Or(p.StorageMode, StoragePrivate)
	if p.CreatedAt.IsZero() {
		p.CreatedAt = now()
	}
	if p.ID == "" {
		base := slug(p.Name)
		p.ID = base
		for n := 2; taken[p.ID]; n++ {
			p.ID = fmt.Sprintf("%s-%d", base, n)
		}
	}
	return p
}

func slug(name string) string {
	words := strings.FieldsFunc(fold(name), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	id := strings.Join(words, "-")
	return cmp.Or(strings.TrimRight(id[:min(len(id), 40)], "-"), "project")
}

// Unlink hides a project and keeps its entries.
func (s *Store) Unlink(id string) error {
	p, err := s.Project(id)
	if err != nil {
		return err
	}
	return s.locked(func() error { return s.saveProject(p, true) })
}

func now() time.Time { return time.Now().UTC() }
