package repo

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"code-timeline/capture/repo/repotest"
)

// started returns a repository with a.txt in a first commit.
func started(t *testing.T, initArgs ...string) *repotest.Repo {
	t.Helper()
	r := repotest.New(t, initArgs...)
	r.Write("a.txt", "a\n")
	r.Commit("Start")
	return r
}

func errorNames(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("got the error %v, want one with %q", err, part)
		}
	}
}

func succeeds(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// commitFile commits new content for one file, as ct commit does.
func commitFile(t *testing.T, r *Repo, path, content, message string) (Made, error) {
	t.Helper()
	head, err := r.Head(t.Context())
	succeeds(t, err)
	c, err := r.Committer(t.Context())
	succeeds(t, err)
	defer c.Close()
	return c.Commit(t.Context(), CommitRequest{Parent: head, Message: message, Files: []NewFile{{Path: path, Mode: ModeFile, Data: []byte(content)}}})
}

// worksAt checks that the working tree found from dir is at root, and that an edit there can be seen and committed.
func worksAt(t *testing.T, dir, root string) {
	t.Helper()
	r, err := Discover(dir)
	succeeds(t, err)
	if r.Root != root {
		t.Fatalf("the working tree is %s, want %s", r.Root, root)
	}
	edited := repotest.At(t, root).Read("a.txt") + "more\n"
	repotest.At(t, root).Write("a.txt", edited)
	status, err := r.Status(t.Context())
	succeeds(t, err)
	if !slices.Equal(status.Changes, []Change{{Path: "a.txt"}}) {
		t.Fatalf("the changes are %+v, want an edit to a.txt", status.Changes)
	}
	made, err := commitFile(t, r, "a.txt", edited, "Edit")
	succeeds(t, err)
	blob, err := r.Tree(made.ID).Read(t.Context(), "a.txt")
	succeeds(t, err)
	if status, err = r.Status(t.Context()); err != nil || !status.Clean() || string(blob.Data) != edited {
		t.Fatalf("the commit holds %q and leaves %+v (%v)", blob.Data, status.Changes, err)
	}
}

// moveGitDir takes .git out of the working tree, and returns where it is now.
func moveGitDir(t *testing.T, r *repotest.Repo) string {
	t.Helper()
	gitDir := r.Path("../meta/.git")
	succeeds(t, os.Mkdir(filepath.Dir(gitDir), 0o755))
	succeeds(t, os.Rename(r.Path(".git"), gitDir))
	return gitDir
}

func TestCoreWorktreeInAnotherFolderIsRefusedUntilGitDirIsSet(t *testing.T) {
	r := started(t)
	r.Git("config", "core.worktree", r.Dir)
	gitDir := moveGitDir(t, r)
	_, err := Discover(filepath.Dir(gitDir))
	errorNames(t, err, "core.worktree", r.Dir, "GIT_DIR="+gitDir)
	if _, ok := At(filepath.Dir(gitDir)); ok {
		t.Error("the folder that holds .git was taken for the working tree")
	}
	t.Setenv("GIT_DIR", gitDir)
	worksAt(t, r.Dir, r.Dir)
	worksAt(t, filepath.Dir(gitDir), r.Dir)
}

func TestCoreWorktreeInASubfolder(t *testing.T) {
	t.Parallel()
	for name, options := range map[string][]string{"shared": nil, "for one worktree": {"--worktree"}} {
		t.Run(name, func(t *testing.T) {
			r := started(t)
			r.Write("site/a.txt", "a\n")
			if options != nil {
				r.Git("config", "core.repositoryFormatVersion", "1")
				r.Git("config", "extensions.worktreeConfig", "true")
			}
			r.Git(slices.Concat([]string{"config"}, options, []string{"core.worktree", "../site"})...)
			worksAt(t, r.Dir, r.Path("site"))
			worksAt(t, r.Path("site"), r.Path("site"))
		})
	}
}

func TestGitDirAndGitWorkTree(t *testing.T) {
	r, unrelated := started(t), started(t)
	r.Write(".git/info/exclude", "inner\n")
	r.Git("clone", "-q", unrelated.Dir, "inner")
	r.Git("config", "core.bare", "true")
	gitDir := moveGitDir(t, r)
	t.Chdir(r.Dir)

	t.Setenv("GIT_DIR", "../meta/.git")
	_, err := Discover(".")
	errorNames(t, err, "GIT_DIR", "set GIT_WORK_TREE too")

	t.Setenv("GIT_WORK_TREE", ".")
	worksAt(t, ".", r.Dir)
	worksAt(t, unrelated.Dir, unrelated.Dir)
	if inner, err := Discover("inner"); err != nil || inner.CommonDir == gitDir {
		t.Errorf("a repository further in was not preferred: %v", err)
	}
	if _, err := Discover(t.TempDir()); !errors.Is(err, ErrNotRepository) {
		t.Errorf("a folder outside the working tree gave %v", err)
	}

	t.Setenv("GIT_DIR", "nowhere")
	_, err = Discover(".")
	errorNames(t, err, "GIT_DIR names nowhere")
}

func TestGitWorkTreeAlone(t *testing.T) {
	r := started(t)
	meta := filepath.Dir(moveGitDir(t, r))
	t.Chdir(meta)
	t.Setenv("GIT_WORK_TREE", r.Dir)
	worksAt(t, meta, r.Dir)
}

func TestTheVariablesOfAHookDoNotFollowItIntoAnotherFolder(t *testing.T) {
	hooked, other := started(t), started(t)
	succeeds(t, os.Mkdir(hooked.Path("sub"), 0o755))
	t.Setenv("GIT_PREFIX", "")
	t.Setenv("GIT_DIR", hooked.Path(".git"))
	t.Setenv("GIT_WORK_TREE", ".")
	t.Setenv("GIT_INDEX_FILE", ".git/index")
	t.Chdir(hooked.Path("sub"))
	worksAt(t, ".", hooked.Dir)
	t.Chdir(other.Dir)
	worksAt(t, ".", other.Dir)
}

func TestABareRepositoryPointsToItsWorktrees(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"shop.git", ".bare", ".git"} {
		t.Run(name, func(t *testing.T) {
			r := started(t)
			top := repotest.At(t, r.Path("../top"))
			r.Git("clone", "-q", "--bare", "-c", "user.name=Tester", "-c", "user.email=tester@example.invalid", ".", top.Path(name))
			from := top.Dir
			switch name {
			case ".bare":
				top.Write(".git", "gitdir: .bare\n")
			case "shop.git":
				from = top.Path(name)
			}
			_, err := Discover(from)
			errorNames(t, err, "bare repository", "git worktree add")
			r.Git("-C", top.Path(name), "worktree", "add", "-q", top.Path("main"), "main")
			_, err = Discover(from)
			errorNames(t, err, "bare repository", top.Path("main"))
			worksAt(t, top.Path("main"), top.Path("main"))
			if got := open(t, repotest.At(t, top.Path("main"))).MainRoot(); got != top.Path("main") {
				t.Errorf("the main working tree is %s", got)
			}
		})
	}
}

func TestTheSearchStopsAtACeiling(t *testing.T) {
	r := started(t)
	r.Write("sub/b.txt", "b\n")
	t.Setenv("GIT_CEILING_DIRECTORIES", r.Dir)
	if _, err := Discover(r.Path("sub")); !errors.Is(err, ErrNotRepository) {
		t.Errorf("got %v below the ceiling", err)
	}
	open(t, r)
}

func TestOrdinaryWorkingTreesAreFoundWithoutGit(t *testing.T) {
	r := started(t)
	r.Git("worktree", "add", "-q", "../linked")
	r.Git("-c", "protocol.file.allow=always", "submodule", "add", "-q", started(t).Dir, "lib")
	t.Setenv("PATH", "")
	for _, dir := range []string{r.Dir, r.Path("../linked"), r.Path("lib")} {
		if found, err := Discover(dir); err != nil || found.Root != dir {
			t.Errorf("%s was not found: %v", dir, err)
		}
	}
}
