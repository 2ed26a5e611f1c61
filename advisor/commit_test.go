package advisor_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"code-timeline/advisor"
	"code-timeline/capture"
	"code-timeline/capture/repo"
	"code-timeline/capture/repo/repotest"
	"code-timeline/store"
)

func TestCommitTakesTheFirstTopicOutOfASharedFile(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	first, second := s.change("Round once", "a.txt", 3), s.change("Jump to logging", "a.txt", 4)
	s.rewrite("a.txt", 20, "stray")

	plan := s.plan(false)
	same(t, "topics left", plan.Later, 1)
	same(t, "preview", plan.Commits[0].Files[0].Added, 1)
	done, err := advisor.Commit(t.Context(), s.w, plan, nil)
	noError(t, err)

	same(t, "commit", s.changedLines("show"), []string{"-a line 3;", "+Round once"})
	same(t, "stamps", []string{s.stampOf(first), s.stampOf(second)}, []string{done.Commits[0].Commit, ""})
	same(t, "status", s.Git("status", "--short"), " M a.txt")
	s.commitAll()
	same(t, "second commit", s.changedLines("show"), []string{"-a line 4;", "+Jump to logging"})
	same(t, "left over", s.changedLines("diff", "HEAD"), []string{"-a line 20;", "+stray"})
}

func TestStagedWorkStaysStaged(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		play   func(s *site)
		staged []string
	}{
		"in another file": {func(s *site) {
			s.rewrite("b.txt", 1, "mine")
			s.Git("add", "b.txt")
			s.change("Entry", "a.txt", 3)
		}, []string{"-b line 1;", "+mine"}},
		"on the next line, and edited again since": {func(s *site) {
			s.rewrite("a.txt", 4, "mine")
			s.Git("add", "a.txt")
			s.Replace("a.txt", "mine", "a line 4;")
			s.change("Entry", "a.txt", 3)
		}, []string{"-a line 4;", "+mine"}},
		"together with the entry": {func(s *site) {
			s.change("Entry", "a.txt", 3)
			s.rewrite("a.txt", 4, "mine")
			s.Git("add", "a.txt")
			s.rewrite("a.txt", 20, "not staged")
		}, []string{"-a line 4;", "+mine"}},
		"a draft that a later entry rewrote": {func(s *site) {
			s.change("Draft", "a.txt", 3)
			s.rewrite("a.txt", 20, "mine")
			s.Git("add", "a.txt")
			s.Replace("a.txt", "Draft", "Final")
			s.recordFiles("Jump to the final form", capture.FileRequest{Path: "a.txt", LineStart: 3, LineEnd: 3})
		}, []string{"-a line 20;", "+mine"}},
		"git mv after an edit": {func(s *site) {
			s.change("Entry", "a.txt", 3)
			s.Git("mv", "a.txt", "c.txt")
			s.Replace("c.txt", "a line 9;", "moved")
			s.record("Jump and move", "a.txt", "c.txt")
		}, []string{}},
		"intent to add": {func(s *site) {
			s.Write("new.txt", "one\ntwo\n")
			s.Git("add", "-N", "new.txt")
			s.record("Add a file", "new.txt")
		}, []string{}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t)
			test.play(s)
			done := s.commitAll()
			same(t, "staged", s.changedLines("diff", "--cached"), test.staged)
			same(t, "notices", done.Notices, nil)
			if log := s.Git("log", "-p"); strings.Contains(log, "mine") {
				t.Errorf("staged work was committed:\n%s", log)
			}
		})
	}
}

func TestOtherTextStagedForACommittedLineIsKeptAndNamed(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.rewrite("a.txt", 3, "only in the index")
	s.Git("add", "a.txt")
	s.Replace("a.txt", "only in the index", "a line 3;")
	s.change("Entry", "a.txt", 3)
	mentions(t, s.commitAll().Notices, "still staged: a.txt")
	same(t, "staged", s.changedLines("diff", "--cached"), []string{"-Entry", "+only in the index"})
}

func TestATangledTopicIsSkippedAndItsLinesNamed(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.rewrite("a.txt", 3, "one\ntwo\nthree")
	tangled := s.record("Tangled", "a.txt")
	s.Replace("a.txt", "two", "by hand")
	free := s.change("Jump free", "b.txt", 3)

	done, err := advisor.Commit(t.Context(), s.w, s.plan(false), nil)
	same(t, "commits of the first topic", len(done.Commits), 0)
	mentions(t, err, "a.txt:4", "Tangled")

	done, err = s.tryCommit()
	same(t, "inseparable", errors.Is(err, advisor.ErrInseparable), true)
	same(t, "stamps", []string{s.stampOf(tangled), s.stampOf(free)}, []string{"", done.Commits[0].Commit})
	same(t, "commit", s.changedLines("show"), []string{"-b line 3;", "+Jump free"})
}

func TestEntriesThatCancelOutMakeNoCommit(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.change("Try", "a.txt", 3)
	s.Replace("a.txt", "Try", "a line 3;")
	s.record("Take it back", "a.txt")
	_, err := advisor.PlanCommits(t.Context(), s.w, nil, advisor.CommitChoice{All: true})
	same(t, "nothing to commit", errors.Is(err, advisor.ErrNothingToCommit), true)

	s.change("Jump on", "a.txt", 9)
	_, err = advisor.Commit(t.Context(), s.w, s.plan(false), nil)
	noError(t, err)
	same(t, "log", s.Git("log", "--format=%s"), "Jump on\nStart")
	s.advised()
}

func TestAJumpCommittedByHandStillDividesItsNeighbours(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.change("Pricing", "a.txt", 3)
	s.change("Jump to logging", "b.txt", 3)
	s.Git("commit", "-qm", "By hand", "b.txt")
	s.change("More logging", "b.txt", 9)
	same(t, "commits", len(s.plan(true).Commits), 2)
}

func TestTopicsInAFileThatACommitHasRenamed(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.change("Before the move", "a.txt", 3)
	s.Git("mv", "a.txt", "a2.txt")
	s.Git("commit", "-qm", "Move")
	s.change("Jump elsewhere", "b.txt", 3)
	s.change("Jump after the move", "a2.txt", 20)
	s.commitAll()
	same(t, "commits", s.changedLines("log", "-p", "-3", "--reverse"),
		[]string{"-a line 3;", "+Before the move", "-b line 3;", "+Jump elsewhere", "-a line 20;", "+Jump after the move"})
	same(t, "status", s.Git("status", "--short"), "")
}

func TestALineRevertedByHandIsLeftOutOnceAcknowledged(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.rewrite("a.txt", 3, "kept")
	s.rewrite("a.txt", 20, "reverted")
	id := s.record("Entry", "a.txt")
	s.Replace("a.txt", "reverted", "a line 20;")
	_, err := s.tryCommit()
	mentions(t, err, "a.txt:20")
	_, err = advisor.Acknowledge(t.Context(), s.w, id)
	noError(t, err)
	s.commitAll()
	same(t, "commit", s.changedLines("show"), []string{"-a line 3;", "+kept"})
}

func TestAFormatterPassIsCommittedWithItsEntry(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.Write("a.go", "package a\n\nvar   n=1\n")
	s.record("Entry", "a.go")
	s.Replace("a.go", "var   n=1", "var n = 1")
	s.commitAll()
	same(t, "status", s.Git("status", "--short"), "")
}

func TestCommitInOtherKindsOfRepository(t *testing.T) {
	t.Parallel()
	for name, open := range map[string]func(t *testing.T) *site{
		"SHA-256": func(t *testing.T) *site { return newSite(t, "--object-format=sha256") },
		"split index": func(t *testing.T) *site {
			s := newSite(t)
			s.Git("config", "core.splitIndex", "true")
			s.Git("update-index", "--split-index")
			return s
		},
		"sparse checkout": func(t *testing.T) *site {
			s := newSite(t)
			s.Write("far/away.txt", "out of sight\n")
			s.Commit("Far")
			s.Git("sparse-checkout", "set", "--cone", "--sparse-index", "near")
			return s
		},
		"linked worktree": func(t *testing.T) *site {
			dir := filepath.Join(t.TempDir(), "second")
			newSite(t).Git("worktree", "add", "-q", "-b", "second", dir)
			return linkSite(t, repotest.At(t, dir))
		},
		"autocrlf": func(t *testing.T) *site {
			s := newSite(t)
			s.Git("config", "core.autocrlf", "true")
			s.Remove("a.txt")
			s.Git("checkout", "a.txt")
			return s
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := open(t)
			s.change("Entry", "a.txt", 3)
			s.Remove("b.txt")
			s.record("Delete", "b.txt")
			before := s.tree()
			s.commitAll()
			same(t, "commit", s.Git("show", "--format=", "--numstat"), "1\t1\ta.txt\n0\t30\tb.txt")
			same(t, "status", s.Git("status", "--short"), "")
			same(t, "working tree", s.tree(), before)
		})
	}
}

func TestCommitOfModesLinksLargeAndSecretFiles(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	noError(t, os.Chmod(s.Path("a.txt"), 0o755))
	noError(t, os.Symlink("nowhere", s.Path("link")))
	s.Write("large.log", strings.Repeat("x", store.MaxFileBytes+1))
	s.Write("empty", "")
	s.Write(".env", "KEY=1\n")
	s.record("All sorts", "a.txt", "link", "large.log", "empty", ".env")
	mentions(t, s.plan(true).Commits[0].Warnings, "secrets: .env")
	s.commitAll()
	same(t, "status", s.Git("status", "--short"), "?? .env")
}

func TestCommitDoesNotTakeAnUnexplainedDeletionAlong(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.Remove("b.txt")
	s.Write("b.txt/inner", "a folder now\n")
	s.record("Add inner", "b.txt/inner")
	_, err := s.tryCommit()
	mentions(t, err, "would also delete b.txt")
	same(t, "log", s.Git("log", "--format=%s"), "Start")
}

func TestWhatIsCommittedIsWhatWasPreviewed(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.change("Entry", "a.txt", 3)
	plan := s.plan(true)
	s.change("Later", "a.txt", 9)
	plan.Commits[0].Message = "#12 Mine\r\n\r\n# not a comment \x1b[2J\nhttps://me:hunter2secret@example.invalid/\n"
	s.Git("config", "commit.cleanup", "strip")
	done, err := advisor.Commit(t.Context(), s.w, plan, nil)
	noError(t, err)
	same(t, "commit", s.changedLines("show", "--format="), []string{"-a line 3;", "+Entry"})
	same(t, "message", s.Git("log", "-1", "--format=%B"), "#12 Mine\n\n# not a comment ␛[2J\nhttps://me:[masked]@example.invalid/\n")
	mentions(t, done.Notices, "1 secret is masked")
}

func TestCommitRefusesAStalePlan(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	id := s.change("Entry", "a.txt", 3)
	for _, move := range [][]string{{"commit", "-q", "--allow-empty", "-m", "Meanwhile"}, {"switch", "-qc", "other"}} {
		plan := s.plan(true)
		s.Git(move...)
		_, err := advisor.Commit(t.Context(), s.w, plan, nil)
		same(t, "HEAD moved", errors.Is(err, repo.ErrHeadMoved), true)
	}
	plan := s.plan(true)
	plan.Commits[0].Message = " \n"
	_, err := advisor.Commit(t.Context(), s.w, plan, nil)
	mentions(t, err, "message is empty")

	plan = s.plan(true)
	_, err = s.w.Timeline.Forget(id)
	noError(t, err)
	_, err = advisor.Commit(t.Context(), s.w, plan, nil)
	mentions(t, err, "entries have changed")
	same(t, "log", s.Git("log", "--format=%s"), "Meanwhile\nStart")
}
