package advisor_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"code-timeline/advisor"
	"code-timeline/capture"
)

func (s *site) gate(base string) *advisor.Checked {
	s.t.Helper()
	checked, err := advisor.CheckBranch(s.t.Context(), s.w, base)
	noError(s.t, err)
	return checked
}

// loseCaches leaves the entries alone, as a fresh clone has them.
func (s *site) loseCaches() {
	s.t.Helper()
	for _, name := range []string{"journal", "snapshots"} {
		noError(s.t, os.RemoveAll(filepath.Join(s.w.Timeline.Dir(), name)))
	}
	var err error
	s.w, err = capture.Open(s.w.Store, "", s.Dir)
	noError(s.t, err)
}

func TestLinesThatAHookReformatsStayTheirEntrys(t *testing.T) {
	t.Parallel()
	for name, hook := range map[string]string{
		"staged":  `sed -i "s/'x'/\"x\";/" a.txt; git add a.txt`,
		"refused": `grep -q "'x'" a.txt || exit 0; sed -i "s/'x'/\"x\";/" a.txt; exit 1`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t)
			s.Git("switch", "-qc", "topic")
			id := s.change("'x'", "a.txt", 3)
			s.hook(".git/hooks/pre-commit", hook)
			done, err := s.tryCommit()
			mentions(t, done.Notices, "A hook changed the lines of 1 entry")
			if err != nil {
				s.commitAll()
			}
			same(t, "commit", s.changedLines("show"), []string{"-a line 3;", `+"x";`})
			for range 2 {
				s.advised()
				blames, err := s.w.Why(t.Context(), "a.txt", 3)
				noError(t, err)
				same(t, "why", blames[0].Entry.ID, id)
				same(t, "the gate passes", s.gate("main").Passed(), true)
				s.loseCaches()
			}
		})
	}
}

func TestALaterEntryMayDeleteOrMoveAnEarlierOnesLine(t *testing.T) {
	t.Parallel()
	for name, moved := range map[string]string{"deleted": "", "moved": "two\n"} {
		for _, committed := range []bool{true, false} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				s := newSite(t)
				s.Git("switch", "-qc", "topic")
				s.rewrite("a.txt", 3, "one\ntwo\nthree")
				s.record("First", "a.txt")
				s.Write("a.txt", strings.Replace(s.Read("a.txt"), "two\n", "", 1)+moved)
				s.record("Second", "a.txt")
				if !committed {
					s.Git("stash", "-q")
					s.change("Distant", "a.txt", 15)
					s.Commit("Distant")
					s.Git("stash", "pop", "-q")
					same(t, "the gate passes before the commit", s.gate("main").Passed(), true)
				}
				s.commitAll()
				same(t, "status", s.Git("status", "--short"), "")
				s.loseCaches()
				same(t, "the gate passes", s.gate("main").Passed(), true)
			})
		}
	}
}

func TestThePlanSaysWhereACommitDiffersFromTheDisk(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.change("Entry", "a.txt", 3)
	s.change("Jump on", "a.txt", 9)
	same(t, "all of the file is committed", s.plan(true).Commits[0].Differs, nil)
	mentions(t, s.plan(false).Commits[0].Warnings, "differs from the files on disk at a.txt:9")
	s.rewrite("a.txt", 20, "stray")
	mentions(t, s.plan(true).Commits[1].Warnings, "differs from the files on disk at a.txt:20")
}

func TestAHandEditToAnEntryWaitsOnce(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	id := s.change("Entry", "a.txt", 3)
	_, err := s.w.Timeline.Mark(id, "", true, nil)
	noError(t, err)
	for _, next := range []func(){func() { s.Replace("a.txt", "Entry", "By hand") }, func() { s.Commit("By hand") }} {
		next()
		pending, err := advisor.LoadPending(t.Context(), s.w)
		noError(t, err)
		same(t, "things that wait", pending.Count(), 1)
	}
}

func TestTopicsThatCancelOutEachExplainTheirOwnCommit(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.Git("switch", "-qc", "topic")
	s.change("Feature", "a.txt", 3)
	s.change("Jump to debugging", "a.txt", 9)
	s.Replace("a.txt", "Jump to debugging", "a line 9;")
	s.record("Jump back", "a.txt")
	same(t, "commits", len(s.commitAll().Commits), 3)
	for range 2 {
		s.advised()
		s.loseCaches()
	}
}

func TestWorkThatReturnsASecondTimeNeedsAReasonOfItsOwn(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.Git("switch", "-qc", "topic")
	s.change("verify = false", "a.txt", 3)
	first := s.Commit("First")
	s.Replace("a.txt", "verify = false", "a line 3;")
	s.record("Take it back", "a.txt")
	s.Commit("Back")
	s.Git("cherry-pick", first)
	same(t, "unexplained", s.gate("main").Unexplained[0].String(), "a.txt:3")
}
