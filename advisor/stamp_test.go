package advisor_test

import (
	"testing"

	"code-timeline/advisor"
)

func (s *site) stamp(dryRun bool) *advisor.Stamped {
	s.t.Helper()
	result, err := advisor.Stamp(s.t.Context(), s.w, dryRun)
	noError(s.t, err)
	return result
}

func TestStampsFollowRewrittenHistory(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		commands [][]string
		want     []string
	}{
		"amend":         {[][]string{{"commit", "--amend", "-m", "Reworded"}}, []string{"HEAD~", "HEAD"}},
		"rebase":        {[][]string{{"rebase", "main"}}, []string{"HEAD~", "HEAD"}},
		"cherry-pick":   {[][]string{{"switch", "main"}, {"cherry-pick", "topic~", "topic"}}, []string{"HEAD~", "HEAD"}},
		"squash merge":  {[][]string{{"switch", "main"}, {"merge", "--squash", "topic"}, {"commit", "-m", "Squashed"}, {"branch", "-D", "topic"}}, []string{"HEAD", "HEAD"}},
		"plain merge":   {[][]string{{"switch", "main"}, {"merge", "--no-edit", "topic"}}, []string{"topic~", "topic"}},
		"other branch":  {[][]string{{"switch", "main"}}, []string{"topic~", "topic"}},
		"one of a pair": {[][]string{{"switch", "main"}, {"cherry-pick", "topic"}}, []string{"topic~", "HEAD"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t)
			s.rewrite("a.txt", 28, "main moves on")
			s.Commit("Meanwhile")
			s.Git("switch", "-qc", "topic", "HEAD~")
			ids := []string{s.change("First", "a.txt", 3), s.change("Jump second", "a.txt", 15)}
			s.commitAll()
			for _, command := range test.commands {
				s.Git(command...)
			}
			same(t, "unsure", s.stamp(false).Unsure, []advisor.StampResult{})
			for i, id := range ids {
				same(t, "stamp", s.stampOf(id), s.Git("rev-parse", test.want[i]))
			}
			same(t, "a second run", s.stamp(false).Summary(), "Nothing to stamp.")
		})
	}
}

func TestStampFindsACommitMadeByHandAndNotTheRest(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	committed, left := s.change("Committed", "a.txt", 3), s.change("Left", "b.txt", 3)
	s.Git("commit", "-qm", "By hand", "a.txt")
	s.advised(advisor.ItemCommit, advisor.ItemUnreviewed, advisor.ItemStamp)

	same(t, "dry run", s.stamp(true).Summary(), "Would stamp 1 entry; 1 entry is not fully committed.")
	same(t, "stamp after a dry run", s.stampOf(committed), "")
	same(t, "brief", s.stamp(false).Brief().Stamped, []advisor.StampResult{{ID: committed[:8], Commit: s.Git("rev-parse", "HEAD")[:12]}})
	same(t, "stamps", []string{s.stampOf(committed), s.stampOf(left)}, []string{s.Git("rev-parse", "HEAD"), ""})
}

func TestAdviceNoticesAStaleStamp(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.change("Entry", "a.txt", 3)
	s.commitAll()
	s.Git("commit", "-q", "--amend", "-m", "Reworded")
	s.advised(advisor.ItemStamp)
	s.stamp(false)
	s.advised()
}

func TestStampIsLeftEmptyWhenUnsure(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.rewrite("a.txt", 3, "one\ntwo\nthree")
	id := s.record("Entry", "a.txt")
	s.Replace("a.txt", "two", "changed by hand")
	s.Commit("By hand")
	mentions(t, s.stamp(false).Unsure, id, "no commit holds all of its lines")
	same(t, "stamp", s.stampOf(id), "")
	s.advised(advisor.ItemUnexplainedCommit, advisor.ItemDrift) // It no longer asks for a stamp.
}

func TestAnUndoneCommitLosesItsStampAndIsCommittedAgain(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	id := s.change("Entry", "a.txt", 3)
	s.commitAll()
	s.Git("reset", "-q", "HEAD~")
	mentions(t, s.stamp(false).Unsure, "undone")
	same(t, "stamp", s.stampOf(id), "")
	same(t, "new stamp", s.commitAll().Commits[0].Commit, s.stampOf(id))
}

func TestStampNamesAnEntryThatNoCommitEverHeld(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	id := s.change("Entry", "a.txt", 3)
	s.Replace("a.txt", "Entry", "changed by hand")
	s.Commit("By hand")
	mentions(t, s.stamp(true).Unsure, id, "reverted or rewritten")
	mentions(t, s.stamp(false).Summary(), "unsure of 1 entry")
	same(t, "stamp", s.stampOf(id), "")
}
