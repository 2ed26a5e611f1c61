package advisor_test

import (
	"errors"
	"os"
	"testing"

	"code-timeline/advisor"
	"code-timeline/capture"
	"code-timeline/capture/repo/repotest"
)

func (s *site) unexplained() []capture.Unexplained {
	s.t.Helper()
	checked, err := advisor.Check(s.t.Context(), s.w, "")
	noError(s.t, err)
	return checked.Unexplained
}

func TestAFileThatLeftTheIndexLeavesTheCommit(t *testing.T) {
	t.Parallel()
	r := repotest.New(t)
	for _, path := range []string{".env", "local.ini", "same.txt"} {
		r.Write(path, "value=example for "+path+"\n")
	}
	r.Commit("Start")
	s := linkSite(t, r)
	s.Git("rm", "-q", "--cached", ".env", "local.ini", "same.txt")
	s.Write(".gitignore", ".env\nlocal.ini\n")
	s.Write(".env", "value=real\n")
	s.Write("local.ini", "value=real\n")
	same(t, "changes", len(s.unexplained()), 4)
	id := s.record("Untrack them", ".env", "local.ini", "same.txt", ".gitignore")
	same(t, "changes left", len(s.unexplained()), 0)

	s.commitAll()
	same(t, "the commit", s.Git("ls-tree", "--name-only", "HEAD"), ".gitignore")
	same(t, "status", s.Git("status", "--porcelain"), "?? same.txt")
	same(t, "stamp", s.stampOf(id), s.Git("rev-parse", "HEAD"))
	same(t, "on disk", s.Read(".env"), "value=real\n")
}

func TestALineThatOnlyTheIndexHoldsIsRecordedAndCommitted(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.rewrite("a.txt", 5, "staged")
	s.Git("add", "a.txt")
	s.Write("a.txt", numberedLines("a", 30))
	s.rewrite("a.txt", 20, "on disk")
	rows := s.unexplained()
	same(t, "staged rows", []bool{rows[0].Staged, rows[1].Staged}, []bool{true, false})

	req := rows[0].Request()
	req.Title, req.Explanation = "Stage it", "Needed."
	_, err := s.w.Record(t.Context(), req)
	noError(t, err)
	rows = s.unexplained()
	same(t, "rows left", []int{len(rows), rows[0].LineStart}, []int{1, 20})
	mentions(t, s.plan(true).Commits[0].Warnings, "differs from the files on disk")
	same(t, "notices", s.commitAll().Notices, nil)
	same(t, "the commit", s.changedLines("show"), []string{"-a line 5;", "+staged"})
	same(t, "where the disk now differs", s.unexplained()[0].String(), "a.txt:5")
	same(t, "still staged", s.Git("diff", "--cached"), "")

	s.rewrite("b.txt", 5, "one text")
	s.Git("add", "b.txt")
	s.Replace("b.txt", "one text", "another")
	req.Files = []capture.FileRequest{{Path: "b.txt", Staged: true}}
	_, err = s.w.Record(t.Context(), req)
	mentions(t, err, "b.txt", "in another way", "git restore")
}

func TestAFlaggedFileKeepsItsLocalValueAndItsFlag(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.Git("update-index", "--assume-unchanged", "a.txt")
	s.rewrite("a.txt", 3, "local value")
	s.rewrite("b.txt", 3, "shared value")
	s.record("Configure", "a.txt", "b.txt")
	s.Git("update-index", "--skip-worktree", "b.txt")
	mentions(t, s.plan(true).Commits[0].Obstacles, "b.txt", "git update-index --no-skip-worktree -- b.txt")
	_, err := s.tryCommit()
	same(t, "refused", errors.Is(err, advisor.ErrNotAddable), true)

	s.Git("update-index", "--no-skip-worktree", "b.txt")
	s.commitAll()
	same(t, "the commit", s.changedLines("show"), []string{"-b line 3;", "+shared value"})
	same(t, "flags", s.Git("ls-files", "-v"), "h a.txt\nH b.txt")
}

func TestThePreviewSaysWhichFilesGitWouldNotTake(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.Write("out.log", "noise\n")
	s.Write("dev.env", "A=1\n")
	s.Git("add", "dev.env")
	s.record("Add two", "out.log", "dev.env")
	s.Write("inner/x.txt", "x\n")
	s.record("Jump inside", "inner/x.txt")
	s.Write(".git/info/exclude", "*.log\n")
	s.Git("init", "-q", "inner")
	plan := s.plan(true)
	mentions(t, plan.Commits[0].Warnings, "Left out because git ignores them: out.log")
	mentions(t, plan.Commits[1].Obstacles, "belongs to the repository")

	noError(t, os.RemoveAll(s.Path("inner/.git")))
	s.commitAll()
	same(t, "the commits", s.Git("ls-tree", "-r", "--name-only", "HEAD"), "a.txt\nb.txt\ndev.env\ninner/x.txt")
}

func TestWhatGitAddRefusesIsRefusedUntilItIsStaged(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		setUp        [][]string
		text, advice string
		stage        []string
	}{
		"outside a sparse checkout": {
			[][]string{{"sparse-checkout", "set", "--cone", "near"}}, "new\n", "git add --sparse -- far/new.txt", []string{"add", "--sparse"},
		},
		"unsafe line endings": {
			[][]string{{"config", "core.autocrlf", "input"}, {"config", "core.safecrlf", "true"}}, "new\r\n", "core.safecrlf", []string{"-c", "core.safecrlf=false", "add"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t)
			for _, command := range c.setUp {
				s.Git(command...)
			}
			s.Write("far/new.txt", c.text)
			s.rewrite("a.txt", 3, "fine")
			s.record("Add one", "a.txt", "far/new.txt")
			obstacles := s.plan(true).Commits[0].Obstacles
			same(t, "obstacles", len(obstacles), 1)
			mentions(t, obstacles, "far/new.txt", c.advice)
			same(t, "staged by the trial", s.Git("diff", "--cached", "--name-only"), "")

			s.Git(append(c.stage, "far/new.txt")...)
			s.commitAll()
			same(t, "the commit", s.Git("show", "--format=", "--name-only"), "a.txt\nfar/new.txt")
		})
	}
}
