package advisor_test

import (
	"path/filepath"
	"testing"

	"code-timeline/advisor"
	"code-timeline/advisor/netdiff"
	"code-timeline/capture"
	"code-timeline/capture/repo/repotest"
	"code-timeline/store"
)

// These tests set the variable that CI would, so none of them is parallel.

func (s *site) check(base string) *advisor.Checked {
	s.t.Helper()
	checked, err := advisor.Check(s.t.Context(), s.w, base)
	noError(s.t, err)
	return checked
}

func TestCheckOfTheWorkingTreeAndOfABranch(t *testing.T) {
	t.Setenv("GITHUB_BASE_REF", "")
	s := newSite(t)
	s.Git("switch", "-qc", "topic")
	id := s.change("Entry", "a.txt", 3)
	same(t, "passes", s.check("").Passed(), true)

	s.rewrite("a.txt", 20, "stray")
	_, err := s.w.Timeline.SetTest(id, store.TestUpdate{Status: store.TestFailing})
	noError(t, err)
	same(t, "summary", s.check("").Summary(), "1 unexplained change and 1 entry with failing tests in the working tree.")

	s.Commit("By hand")
	same(t, "a clean tree passes", s.check("").Passed(), true)
	branch := s.check("main")
	same(t, "lines", branch.Unexplained[0].String(), "a.txt:20")
	same(t, "failing", branch.Failing[0].ID, id)
	t.Setenv("GITHUB_BASE_REF", "main")
	same(t, "in CI", s.check("").Summary(), "1 unexplained change and 1 entry with failing tests since main.")
}

func TestTheBaseIsWhereTheBranchLeftEitherMain(t *testing.T) {
	t.Setenv("GITHUB_BASE_REF", "")
	s := newSite(t)
	remote := s.withRemote()
	base := func() string {
		found, err := netdiff.FindBase(t.Context(), s.w, "")
		noError(t, err)
		return found.Commit
	}
	pushed, unpushed := s.Git("rev-parse", "HEAD"), s.Commit("Not pushed")
	same(t, "on main", base(), pushed)
	s.Git("switch", "-qc", "topic")
	s.Commit("Work")
	same(t, "the remote's main is behind", base(), unpushed)
	s.Git("push", "-q", "origin", "main", "topic")
	s.Git("branch", "-f", "main", pushed)
	same(t, "the local main is behind", base(), unpushed)

	for name, says := range map[string]string{"nowhere": "not in this repository", "--all": "not in this repository", "main..topic": "is a range"} {
		_, err := netdiff.FindBase(t.Context(), s.w, name)
		mentions(t, err, says)
	}
	s.Git("remote", "remove", "origin")
	s.Git("branch", "-D", "main")
	same(t, "with no main branch", base(), pushed)

	dir := filepath.Join(t.TempDir(), "shallow")
	s.Git("clone", "-q", "--depth=1", "--no-single-branch", "-b", "topic", "file://"+remote.Dir, dir)
	_, err := netdiff.FindBase(t.Context(), linkSite(t, repotest.At(t, dir)).w, "main")
	mentions(t, err, "fetch --unshallow")
}

func TestOnAMainBranchWithNoRemoteTheBaseIsWhereRecordingBegan(t *testing.T) {
	t.Setenv("GITHUB_BASE_REF", "")
	s := newSite(t)
	s.rewrite("b.txt", 3, "older work")
	before := s.Commit("Before any entry")
	s.change("Entry", "a.txt", 3)
	s.commitAll()
	branch, err := advisor.CheckBranch(t.Context(), s.w, "")
	noError(t, err)
	same(t, "summary", branch.Summary(), "Every change since "+before[:8]+" is explained (1 entry), and no test is failing.")
}

func TestAChangeThatGitCannotSeeBelongsToTheBranchItWasRecordedOn(t *testing.T) {
	t.Setenv("GITHUB_BASE_REF", "")
	s := newSite(t)
	s.Write(".git/info/exclude", "local.cfg\n")
	s.Write("local.cfg", "debug\n")
	s.Git("switch", "-qc", "topic")
	id := s.recordFiles("Ignored", capture.FileRequest{Path: "local.cfg"})
	_, err := s.w.Timeline.SetTest(id, store.TestUpdate{Status: store.TestFailing})
	noError(t, err)
	same(t, "failing in the working tree", len(s.check("").Failing), 1)
	s.Commit("Later work")
	same(t, "failing after a commit", []int{len(s.check("").Failing), len(s.check("main").Failing)}, []int{0, 1})
	s.Git("switch", "-q", "main")
	same(t, "on another branch", s.check("").Passed(), true)
}
