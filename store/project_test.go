package store

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func repoNamed(t *testing.T, name string) string {
	dir := filepath.Join(t.TempDir(), name)
	ok(t, os.Mkdir(dir, dirMode))
	return dir
}

func TestLinkingAgainReturnsTheSameProject(t *testing.T) {
	s, repo := Open(t.TempDir()), repoNamed(t, "Café Ñu")
	p := must(s.Link(Project{RepoPath: repo}))(t)
	same(t, Project{ID: "cafe-nu", Name: "Café Ñu", RepoPath: repo, StorageMode: StoragePrivate, CreatedAt: p.CreatedAt}, p)

	p.StorageMode = StorageVersioned
	same(t, p, must(s.Link(Project{RepoPath: repo, StorageMode: StorageVersioned}))(t))
	same(t, p, must(s.Link(Project{RepoPath: repo + string(filepath.Separator)}))(t))
	same(t, "cafe-nu-2", must(s.Link(Project{RepoPath: repoNamed(t, "Café Ñu")}))(t).ID)
	same(t, "project", must(s.Link(Project{RepoPath: repoNamed(t, "店")}))(t).ID)
	refused(t, errOf(s.Link(Project{RepoPath: repo, StorageMode: "shared"})), "storageMode")
}

func TestMovedRepositoryKeepsItsProject(t *testing.T) {
	s, old := Open(t.TempDir()), repoNamed(t, "shop")
	must(s.Link(Project{RepoPath: old}))(t)
	ok(t, os.Remove(old))
	same(t, "shop", must(s.Link(Project{RepoPath: repoNamed(t, "shop")}))(t).ID)
	renamed := repoNamed(t, "store")
	must(s.Link(Project{ID: "shop", RepoPath: renamed}))(t)
	projects := must(s.Projects())(t)
	same(t, []any{1, renamed}, []any{len(projects), projects[0].RepoPath})
}

func TestUnlinkedProjectComesBackWithItsHistory(t *testing.T) {
	s, repo := Open(t.TempDir()), repoNamed(t, "shop")
	p := must(s.Link(Project{RepoPath: repo}))(t)
	added(t, s.Timeline(p.ID), change("Kept"))
	ok(t, s.Unlink(p.ID))
	same(t, nil, must(s.Projects())(t))
	same(t, true, errors.Is(errOf(s.Project(p.ID)), ErrNotFound) && s.IsUnlinked(repo))

	same(t, "shop-2", must(s.Link(Project{RepoPath: repoNamed(t, "shop")}))(t).ID)
	same(t, p, must(s.Link(Project{RepoPath: repo}))(t))
	same(t, []string{"Kept"}, titles(must(s.Timeline(p.ID).Index())(t)))
}

func TestDamagedProjectHidesNoOtherAndIsNotReplaced(t *testing.T) {
	s := Open(t.TempDir())
	must(s.Link(Project{RepoPath: repoNamed(t, "blog")}))(t)
	overwrite(t, s.path(projectPath("shop")), []byte(`{"format": 1, "na`))
	same(t, 1, len(must(s.Projects())(t)))
	warned(t, s.Timeline("shop"), projectPath("shop"), "cut short")
	same(t, "shop-2", must(s.Link(Project{RepoPath: repoNamed(t, "shop")}))(t).ID)
}

func TestNodeProjectsAreListedAndTheirRegistryIsNeverWritten(t *testing.T) {
	s, repo := Open(t.TempDir()), repoNamed(t, "shop")
	registry := must(os.ReadFile("testdata/node-projects.json"))(t)
	overwrite(t, s.path("projects.json"), registry)
	same(t, StoragePrivate, must(s.Project("old"))(t).StorageMode)
	same(t, 2, len(must(s.Projects())(t)))

	same(t, "shop", must(s.Link(Project{RepoPath: repo}))(t).ID)
	ok(t, s.Unlink("old"))
	projects := must(s.Projects())(t)
	same(t, []any{1, repo, StorageVersioned}, []any{len(projects), projects[0].RepoPath, projects[0].StorageMode})
	same(t, registry, must(os.ReadFile(s.path("projects.json")))(t))
}

func TestDefaultDir(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	for value, want := range map[string]string{"": ".code-timeline", "~/notes": "notes", filepath.Join(home, "x"): "x"} {
		t.Setenv("CODE_TIMELINE_DATA", value)
		dir, _, err := DefaultDir()
		ok(t, err)
		same(t, filepath.Join(home, want), dir)
	}
}
