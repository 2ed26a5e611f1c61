package advisor_test

import (
	"os"
	"strings"
	"testing"

	"code-timeline/advisor"
	"code-timeline/capture/repo/repotest"
)

func TestGitLFSGetsTheContentAndTheCommitItsPointer(t *testing.T) {
	t.Parallel()
	repotest.Need(t, "git-lfs")
	s := newSite(t)
	s.Git("lfs", "install", "--local", "--skip-repo")
	s.Write("model.bin", "weights\x00one")
	s.record("Add the model", "model.bin")
	s.Write(".git/info/attributes", "*.bin filter=lfs -text\n")
	mentions(t, s.plan(true).Commits[0].Obstacles, "model.bin", "another filter")

	s.record("Move it to LFS", "model.bin")
	s.commitAll()
	mentions(t, s.Git("show", "HEAD:model.bin"), "oid sha256:", "size 11")
	same(t, "checked out", s.Git("cat-file", "--filters", "HEAD:model.bin"), "weights\x00one")
	same(t, "status", s.Git("status", "--porcelain"), "")
}

func TestGitCryptEncryptsEveryCommit(t *testing.T) {
	t.Parallel()
	repotest.Need(t, "git-crypt")
	s := newSite(t)
	s.Git("crypt", "init")
	s.Write("vault.txt", "first text\n")
	s.record("Add the vault", "vault.txt")
	s.Write(".git/info/attributes", "vault.txt filter=git-crypt\n")
	s.record("Jump to encrypt it", "vault.txt")
	mentions(t, s.plan(true).Commits[0].Obstacles, "vault.txt", "another filter")

	s = newSite(t)
	s.Git("crypt", "init")
	s.Write(".git/info/attributes", "vault.txt filter=git-crypt\n")
	for _, text := range []string{"Jump to the first text", "Jump to the second text"} {
		s.Write("vault.txt", text+"\n")
		s.record(text, "vault.txt")
	}
	s.commitAll()
	for commit, text := range map[string]string{"HEAD^": "Jump to the first text", "HEAD": "Jump to the second text"} {
		same(t, "encrypted", strings.HasPrefix(s.Git("cat-file", "blob", commit+":vault.txt"), "\x00GITCRYPT"), true)
		same(t, "decrypted", s.Git("cat-file", "--filters", commit+":vault.txt"), text)
	}
}

func TestAHookThatRunsGofmtLeavesTheBranchExplained(t *testing.T) {
	t.Parallel()
	repotest.Need(t, "gofmt")
	s := newSite(t)
	s.Git("switch", "-qc", "topic")
	s.hook(".git/hooks/pre-commit", "gofmt -w main.go && git add main.go")
	s.Git("update-index", "--skip-worktree", "a.txt")
	s.Write("main.go", "package main\n\nvar   n=1;\n")
	id := s.record("Count", "main.go")
	s.commitAll()
	same(t, "the commit", s.Git("show", "HEAD:main.go"), "package main\n\nvar n = 1")
	same(t, "the index", s.Git("status", "--porcelain")+s.Git("ls-files", "-v", "a.txt"), "S a.txt")
	blame, err := s.w.Why(t.Context(), "main.go", 3)
	noError(t, err)
	same(t, "writer", blame[0].Entry.ID, id)
	checked, err := advisor.Check(t.Context(), s.w, "main")
	noError(t, err)
	same(t, checked.Summary(), checked.Passed(), true)
}

func TestAFailingCleanFilterIsAnError(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.Write(".git/info/attributes", "a.txt filter=strip\n")
	s.Write(".git/filter-works", "")
	s.Git("config", "filter.strip.clean", "test -e .git/filter-works && sed /^local/d")
	s.rewrite("a.txt", 3, "shared\nlocal")
	s.record("Edit", "a.txt")
	plan := s.plan(true)
	noError(t, os.Remove(s.Path(".git/filter-works")))
	_, err := s.w.Survey(t.Context())
	mentions(t, err, "a.txt", `clean filter "strip" failed`)
	_, err = advisor.Commit(t.Context(), s.w, plan, nil)
	mentions(t, err, "a.txt", `clean filter "strip" failed`)
}
