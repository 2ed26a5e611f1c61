package repo

import (
	"testing"

	"code-timeline/capture/repo/repotest"
)

func TestAFileOfANestedRepositoryBelongsThere(t *testing.T) {
	t.Parallel()
	r, library := started(t), started(t)
	r.Write("tracked/a.txt", "a\n")
	r.Git("clone", "-q", library.Dir, "lib")
	r.Git("submodule", "add", "-q", library.Dir, "lib")
	r.Commit("Use the library")
	r.Git("init", "-q", "tracked")
	r.Git("init", "-q", "vendor/tool")
	r.Git("init", "-q", "lib/inner")
	r.Git("worktree", "add", "-q", "trees/other")
	r.Git("clone", "-q", library.Dir, "added")
	r.Git("add", "added")
	r.Write("fixture/.git/README", "This is no repository.\n")

	opened := open(t, r)
	for _, path := range []string{"a.txt", "vendor/b.txt", "lib/a.txt", "lib/new.txt", "tracked/a.txt", "tracked/new.txt", "fixture/a.txt"} {
		succeeds(t, opened.Owns(t.Context(), path))
	}
	for path, says := range map[string]string{
		"vendor/tool/src/a.txt": "the repository " + r.Path("vendor/tool"),
		"lib/inner/a.txt":       "the repository " + r.Path("lib/inner"),
		"trees/other/a.txt":     "the worktree " + r.Path("trees/other"),
		"added/a.txt":           "the submodule added",
	} {
		errorNames(t, opened.Owns(t.Context(), path), says)
		_, err := commitFile(t, opened, path, "x\n", "Take it")
		errorNames(t, err, says)
	}

	if outer := open(t, repotest.At(t, r.Path("lib"))).Superproject(t.Context()); outer == nil || outer.Root != r.Dir {
		t.Error("a submodule with its own .git folder was not taken for one")
	}
	if open(t, repotest.At(t, r.Path("vendor/tool"))).Superproject(t.Context()) != nil {
		t.Error("an independent repository was taken for a submodule")
	}
}
