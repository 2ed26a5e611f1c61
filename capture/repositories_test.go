package capture_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"code-timeline/capture"
	"code-timeline/capture/repo/repotest"
)

// mainLoop takes a repository through recording, surveying, committing and stamping.
func mainLoop(s *shop) {
	s.T.Helper()
	s.Change(5, "first\n")
	s.WantSurvey("unexplained a.txt:5")
	s.WantDelta(s.Record("a.txt"), "-line 5 +first")
	s.Replace("a.txt", "first\n", "second\n")
	s.WantDelta(s.Record("a.txt"), "-first +second")
	commit := s.Commit("Hand")
	s.Git("repack", "-adq")
	s.WantSurvey("")
	s.WantWhy("a.txt", "5-5 e2")
	s.wantStamps("e1 " + commit + "; e2 " + commit)
}

func TestKindsOfRepositoryMakeNoDifference(t *testing.T) {
	clone := func(args ...string) func(*shop) *shop {
		return func(s *shop) *shop {
			s.Write("far/away.txt", "x\n")
			s.Commit("More")
			dir := filepath.Join(filepath.Dir(s.Dir), "clone")
			s.Git(append(append([]string{"clone", "-q"}, args...), "file://"+s.Dir, dir)...)
			return link(s.T, repotest.At(s.T, dir))
		}
	}
	for name, prepare := range map[string]func(*shop) *shop{
		"plain":    func(s *shop) *shop { return s },
		"detached": func(s *shop) *shop { s.Git("switch", "-q", "--detach"); return s },
		"shallow":  clone("--depth=1"),
		"sparse":   clone("--sparse"),
		"shared": func(s *shop) *shop {
			s.Git("clone", "-q", "--shared", ".", "../clone")
			return link(s.T, repotest.At(s.T, filepath.Join(filepath.Dir(s.Dir), "clone")))
		},
		"no file modes": func(s *shop) *shop {
			s.Git("config", "core.fileMode", "false")
			check(os.Chmod(s.Path("a.txt"), 0o755))
			s.WantSurvey("")
			s.Refuse("nothing to record", s.Request("a.txt"))
			s.Requests = 0
			return s
		},
		"split index": func(s *shop) *shop { s.Git("update-index", "--split-index"); return s },
		"diff settings": func(s *shop) *shop {
			s.Write(".git/config", s.Read(".git/config")+"[diff]\nnoprefix\nexternal = false\n[diff \"up\"]\ntextconv = false\n"+
				"[color]\nui = always\n[core]\nhooksPath = /nowhere\n[status]\nshowUntrackedFiles = no\n[log]\nshowSignature\n")
			s.Write(".git/info/attributes", "*.txt diff=up\n")
			return s
		},
	} {
		t.Run(name, func(t *testing.T) { mainLoop(prepare(newShop(t))) })
	}
	t.Run("sha256", func(t *testing.T) { mainLoop(newShop(t, "--object-format=sha256")) })
	t.Run("reftable", func(t *testing.T) {
		if out, err := repotest.At(t, t.TempDir()).Try("", "init", "--ref-format=reftable"); err != nil {
			t.Skip("needs git 2.45 or later: ", strings.SplitN(out, "\n", 2)[0])
		}
		mainLoop(newShop(t, "--ref-format=reftable"))
	})
}

func TestAFileLeftOutOfASparseCheckoutIsNotDeleted(t *testing.T) {
	s := newShop(t)
	s.Write("far/away.txt", "x\n")
	s.Record("far/away.txt")
	s.Commit("More")
	s.Git("sparse-checkout", "set", "--cone", "near")
	s.WantSurvey("")
	s.Refuse("nothing to record", s.Request("far/away.txt"))
}

func TestNoCommitsYet(t *testing.T) {
	t.Parallel()
	s := link(t, repotest.New(t))
	s.Write("a.txt", numbered(3))
	s.WantSurvey("unexplained a.txt:1-3")
	s.Record("a.txt")
	s.Change(2, "two\n")
	s.WantDelta(s.Record("a.txt"), "-line 2 +two")
	s.WantWhy("a.txt", "1-1 e1; 2-2 e2; 3-3 e1")
	commit := s.Commit("First")
	s.wantStamps("e1 " + commit + "; e2 " + commit)
}

func TestRecordingDuringAMerge(t *testing.T) {
	s := newShop(t)
	s.Git("switch", "-qc", "topic")
	s.Change(5, "theirs\n")
	s.Commit("Theirs")
	s.Git("switch", "-q", "main")
	s.Change(5, "ours\n")
	s.Commit("Ours")
	_, _ = s.Try("", "merge", "topic")
	s.Write("a.txt", strings.Replace(numbered(30), "line 5\n", "both\n", 1))
	s.WantDelta(s.Record("a.txt"), "-<<<<<<< ours -ours -======= -theirs ->>>>>>> theirs +both")
	equal(t, "operation", s.Survey().Git.Operation, "merge")
}

func TestFilesAreReadAsGitWouldStoreThem(t *testing.T) {
	crlf := strings.ReplaceAll(numbered(30), "\n", "\r\n")
	edited := strings.Replace(crlf, "line 5", "five", 1)
	for name, c := range map[string]struct {
		prepare       func(*shop)
		content, want string
	}{
		"autocrlf": {func(s *shop) { s.Git("config", "core.autocrlf", "true") }, edited, "-line 5 +five"},
		"eol=crlf": {func(s *shop) { s.Write(".gitattributes", "*.txt eol=crlf\n"); s.Pull("Attributes") }, edited, "-line 5 +five"},
		"CRLF already committed": {func(s *shop) {
			s.Write("a.txt", crlf)
			s.Pull("CRLF")
			s.Git("config", "core.autocrlf", "true")
		}, edited, "-line 5\r +five\r"},
		"a clean filter": {func(s *shop) {
			s.Git("config", "filter.lower.clean", "tr A-Z a-z")
			s.Write(".git/info/attributes", "a.txt filter=lower\n")
		}, strings.ToUpper(strings.ReplaceAll(edited, "\r", "")), "-line 5 +five"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			c.prepare(s)
			s.Write("a.txt", c.content)
			objects := s.Git("count-objects")
			s.WantDelta(s.Record("a.txt"), c.want)
			s.WantSurvey("live e1")
			equal(t, "objects in the repository", s.Git("count-objects"), objects)
		})
	}
}

func TestEachWorktreeHasItsOwnBaseline(t *testing.T) {
	s := newShop(t)
	s.Git("worktree", "add", "-q", "nested/other")
	other := s.in(s.Path("nested/other"))
	equal(t, "project", other.W.Project.ID, s.W.Project.ID)
	s.Change(5, "same\n")
	here := s.Record("a.txt")
	other.Change(5, "same\n")
	other.WantDelta(other.Record("a.txt"), "-line 5 +same")
	other.Change(9, "there\n")
	there := s.Record(other.Path("a.txt"))
	s.WantDelta(there, "-line 9 +there")
	s.WantSurvey("live e1")
	other.WantSurvey("live e101; live e2")
	equal(t, "state", s.Survey().State(there.ID), capture.StateParked)
	equal(t, "the file shown", must(s.W.View(t.Context(), there, "a.txt")).AbsPath, other.Path("a.txt"))
	equal(t, "the file shown", must(other.W.View(t.Context(), here, "a.txt")).AbsPath, s.Path("a.txt"))
}

func TestASubfolderAndALinkAreTheSameProject(t *testing.T) {
	s := newShop(t)
	s.Write("sub/b.txt", "b\n")
	alias := filepath.Join(t.TempDir(), "alias")
	check(os.Symlink(s.Dir, alias))
	other := s.in(filepath.Join(alias, "sub"))
	equal(t, "project", other.W.Project.ID, s.W.Project.ID)
	equal(t, "path", must(other.W.RelPath("b.txt", filepath.Join(alias, "sub"))), "sub/b.txt")
}

func TestAFileInsideASubmodule(t *testing.T) {
	s := newShop(t)
	library := repotest.New(t)
	library.Write("lib.txt", numbered(9))
	library.Commit("Library")
	s.Git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.Dir, "lib")
	s.Pull("Use the library")
	s.Replace("lib/lib.txt", "line 4\n", "four\n")
	s.WantSurvey("unexplained lib/lib.txt:4")
	s.WantDelta(s.in(s.Path("lib")).Record("lib/lib.txt"), "-line 4 +four")
	s.WantSurvey("live e101")
	s.wantObstacle("inside the submodule lib")

	repotest.At(t, s.Path("lib")).Commit("Four")
	s.WantSurvey("unexplained lib:1")
	equal(t, "entries to stamp", len(s.Survey().Unstamped), 0)
	s.wantStamps("e101 " + s.Commit("Move the library"))
}

func TestAMovedRepository(t *testing.T) {
	s := newShop(t)
	s.Change(5, "first\n")
	e := s.Record("a.txt")
	moved := s.Dir + "-moved"
	check(os.Rename(s.Dir, moved))

	gone := must(capture.Open(s.W.Store, s.W.Project.ID, ""))
	_, err := gone.Survey(t.Context())
	wantError(t, err, "ct link shop --path")
	equal(t, "the file's source", must(gone.View(t.Context(), e, "a.txt")).Source, capture.ViewSnapshot)
	_, err = capture.Open(s.W.Store, "", moved)
	equal(t, "unlinked", errors.Is(err, capture.ErrUnlinked), true)
	_, err = capture.Open(s.W.Store, "", t.TempDir())
	equal(t, "no repository", errors.Is(err, capture.ErrNoRepository), true)

	project := s.W.Project
	project.RepoPath = moved
	must(capture.Link(t.Context(), s.W.Store, project))
	s = s.in(moved)
	s.Replace("a.txt", "first\n", "second\n")
	s.WantDelta(s.Record("a.txt"), "-first +second")
}
