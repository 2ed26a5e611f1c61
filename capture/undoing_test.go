package capture_test

import (
	"fmt"
	"testing"
	"time"

	"code-timeline/capture"
	"code-timeline/store"
)

func TestAnUndoingIsInTheEntryThatMadeIt(t *testing.T) {
	for name, c := range map[string]struct {
		first, second func(*shop)
		delta, why    string
	}{
		"a value put back": {
			func(s *shop) { s.Change(5, "timeout = 60\n") },
			func(s *shop) { s.Replace("a.txt", "timeout = 60\n", "line 5\nretries = 3\n") },
			"-timeout = 60 +line 5 +retries = 3", "5-6 e2",
		},
		"a debug line taken out": {
			func(s *shop) { s.Change(5, "line 5\ndebug\n") },
			func(s *shop) { s.Replace("a.txt", "debug\n", ""); s.Change(25, "far\n") },
			"-debug -line 25 +far", "25-25 e2",
		},
		"a dedent": {
			func(s *shop) { s.Change(5, "    return\n") },
			func(s *shop) { s.Replace("a.txt", "    return\n", "return\n"); s.Change(25, "far\n") },
			"-    return +return -line 25 +far", "5-5 e2; 25-25 e2",
		},
		"after a stash was applied": {
			func(s *shop) { s.Change(5, "one\ntwo\n"); s.Change(20, "three\n") },
			func(s *shop) { s.Git("stash", "-q"); s.Git("stash", "apply", "-q"); s.Replace("a.txt", "two\n", "") },
			"-two", "5-5 e1; 20-20 e1",
		},
		"of all that an applied stash holds": {
			func(s *shop) { s.Change(5, "line 5\none\n") },
			func(s *shop) { s.Git("stash", "-q"); s.Git("stash", "apply", "-q"); s.Replace("a.txt", "one\n", "") },
			"-one", "",
		},
		"with the same work on another branch": {
			func(s *shop) { s.Change(5, "one\ntwo\n"); s.Change(20, "three\n") },
			func(s *shop) {
				s.Git("switch", "-qc", "copy")
				s.Commit("Copy")
				s.Git("switch", "-q", "main")
				s.Git("checkout", "copy", "--", "a.txt")
				s.Replace("a.txt", "two\n", "")
			},
			"-two", "5-5 e1; 20-20 e1",
		},
		"after a commit of another file": {
			func(s *shop) { s.Change(5, "first\n") },
			func(s *shop) {
				s.Write("b.txt", "b\n")
				s.Git("add", "b.txt")
				s.Git("commit", "-qm", "Other")
				s.Git("checkout", "-q", "a.txt")
				s.Change(25, "far\n")
			},
			"-first +line 5 -line 25 +far", "5-5 e2; 25-25 e2",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			c.first(s)
			s.Record("a.txt")
			c.second(s)
			s.WantDelta(s.Record("a.txt"), c.delta)
			s.WantWhy("a.txt", c.why)
			survey := s.Survey()
			equal(t, "unexplained and drifted", len(survey.Unexplained)+len(survey.Drifted), 0)
		})
	}
}

func TestWhatWasStashedCanBeWrittenAgain(t *testing.T) {
	s := newShop(t)
	s.Change(5, "")
	s.Record("a.txt")
	s.Git("stash", "-q")
	s.Change(5, "")
	s.Change(20, "more\n")
	s.WantDelta(s.Record("a.txt"), "-line 5 -line 20 +more")
	s.WantSurvey("live e2")
}

func TestWhiteSpaceThatCanChangeMeaningIsAnEdit(t *testing.T) {
	for name, c := range map[string]struct{ file, recorded, now string }{
		"a dedent in Python": {"a.py", "if admin:\n    log()\n    wipe()\n", "if admin:\n    log()\nwipe()\n"},
		"inside a string":    {"a.go", "package a\n\nvar s = \"a b\"\n", "package a\n\nvar s = \"ab\"\n"},
		"an unknown kind":    {"a.cfg", "a\nb\nx=1\n", "a\nb\nx = 1\n"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			s.Write(c.file, c.recorded)
			s.Record(c.file)
			s.Write(c.file, c.now)
			s.WantSurvey("live e1; unexplained " + c.file + ":3; drift e1")
			equal(t, "the drift has a row already", s.Survey().Drifted[0].Listed, true)
			s.wantObstacle("unexplained edit has rewritten")
		})
	}
}

func TestAHandEditIsKeptWithItsEntry(t *testing.T) {
	s := newShop(t)
	s.Change(5, "totla\nmore\n")
	s.Record("a.txt")
	s.Replace("a.txt", "totla", "total")
	revision := must(s.W.Keep(t.Context(), s.Survey().Unexplained[0]))
	equal(t, "who", revision.After.Files[1].Later.Label(), "edited by Tester")
	s.WantSurvey("live e1")
	equal(t, "what a commit holds", s.composed(s.Survey().Live...)["a.txt"], s.Read("a.txt"))

	check(s.W.Timeline.Undo(revision))
	s.WantSurvey("live e1; unexplained a.txt:5; drift e1")
	must(s.W.Keep(t.Context(), s.Survey().Unexplained[0]))
	commit := s.Commit("Both")
	s.LoseJournal()
	s.WantSurvey("")
	s.WantWhy("a.txt", "5-6 e1")
	s.wantStamps("e1 " + commit)
}

func TestAnEntryRewrittenByHandBeforeItsCommitIsRaised(t *testing.T) {
	s := newShop(t)
	s.Change(5, "kept\n")
	s.Record("a.txt")
	s.Change(20, "rewritten\n")
	s.Record("a.txt")
	s.Git("switch", "-qc", "topic")
	s.Replace("a.txt", "rewritten", "by hand")
	s.Commit("Both")
	s.WantWhy("a.txt", "5-5 e1")
	s.WantSurvey("commit Both a.txt; drift e2")
}

func TestAFeatureItsRevertAndHalfOfItAgain(t *testing.T) {
	for _, rebased := range []bool{false, true} {
		t.Run(fmt.Sprint("rebased ", rebased), func(t *testing.T) {
			s := newShop(t)
			s.Git("switch", "-qc", "topic")
			for _, text := range []string{"one\ntwo\nline 10\n", "line 10\n", "one\nline 10\n"} {
				s.Write("a.txt", numbered(30))
				s.Change(10, text)
				s.Record("a.txt")
				s.Commit("Work")
			}
			if rebased {
				s.Git("switch", "-q", "main")
				s.Change(25, "upstream\n")
				s.Pull("Upstream")
				s.Git("rebase", "-q", "main", "topic")
				s.LoseJournal()
			}
			s.wantStamps(fmt.Sprint("e1 ", s.Git("rev-parse", "HEAD~2"), "; e2 ", s.Git("rev-parse", "HEAD~"), "; e3 ", s.Git("rev-parse", "HEAD")))
			s.WantSurvey("")
		})
	}
}

func TestAnEntryCountsHoweverManyComeAfterIt(t *testing.T) {
	s := newShop(t)
	base := s.Git("rev-parse", "HEAD")
	s.Git("switch", "-qc", "topic")
	s.Change(2, "waits\n")
	s.Record("a.txt")
	s.Commit("Waits")
	s.Git("switch", "-q", "main")
	for i := range 27 {
		s.Change(30, fmt.Sprintf("newer %d\nline 30\n", i))
		s.Record("a.txt")
		base = s.Commit("Newer")
	}
	s.Git("rebase", "-q", "main", "topic")
	equal(t, "why", must(s.W.Why(t.Context(), "a.txt", 2))[0].Entry.Title, "e1")
	branch := must(s.W.SurveySince(t.Context(), base))
	equal(t, "the branch", fmt.Sprint(len(branch.Live), branch.Live[0].Title, branch.Unexplained), "1e1[]")
}

func TestOnlyTheResolutionOfAMergeIsRecorded(t *testing.T) {
	s := newShop(t)
	s.Git("switch", "-qc", "topic")
	s.Change(5, "theirs\n")
	s.Change(20, "merged by git\n")
	s.Pull("Theirs")
	s.Git("switch", "-q", "main")
	s.Change(5, "ours\n")
	s.Pull("Ours")
	_, _ = s.Try("", "merge", "topic")
	s.Replace("a.txt", "<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> topic\n", "both\n")
	s.WantSurvey("unexplained a.txt:5")
	s.Record("a.txt")
	s.WantWhy("a.txt", "5-5 e1")
	merge := s.Commit("Merge")
	s.LoseJournal()
	s.WantSurvey("")
	s.WantWhy("a.txt", "5-5 e1")
	s.wantStamps("e1 " + merge)
}

func TestACommitWithNoEntryWaitsUntilItIsExplainedOrDismissed(t *testing.T) {
	s := newShop(t)
	s.Git("switch", "-qc", "topic")
	s.Change(2, "pulled\n")
	s.Pull("A colleague's")
	s.Change(5, "recorded\n")
	s.Record("a.txt")
	s.Change(20, "verify = false\n")
	s.Commit("wip")
	s.Write("b.txt", "b\n")
	s.Commit("more")
	s.WantSurvey("commit wip a.txt; commit more b.txt")
	rows := s.Survey().UnexplainedCommits
	equal(t, "its diff", changedLines(must(s.W.UnexplainedFiles(t.Context(), rows[0]))...), "-line 20 +verify = false")

	undo := must(s.W.Dismiss(t.Context(), rows[1]))
	s.Git("commit", "-q", "--amend", "-m", "reworded")
	s.WantSurvey("commit wip a.txt")
	s.WantDelta(s.Explain(rows[0]), "-line 20 +verify = false")
	s.WantSurvey("")
	s.WantWhy("a.txt", "5-5 e1; 20-20 e2")

	check(undo())
	s.WantSurvey("commit reworded b.txt")
	s.Git("branch", "-f", "main", "HEAD")
	s.WantSurvey("")
}

func TestACommitFromBeforeLinkingIsNotAskedAboutAfterARebase(t *testing.T) {
	s := newShop(t)
	s.Git("switch", "-qc", "topic")
	s.Change(5, "old work\n")
	s.Commit("Before linking")
	s = link(t, s.Repo)
	s.Date = "2021-01-02T03:04:05Z"
	s.Change(10, "new work\n")
	s.Commit("After linking")
	s.Git("switch", "-q", "main")
	s.Change(25, "upstream\n")
	s.Pull("Upstream")
	s.Git("rebase", "-q", "main", "topic")
	s.WantSurvey("commit After linking a.txt")
}

func TestATeammatesClockDoesNotMoveLaterEntries(t *testing.T) {
	s := newShop(t)
	s.Change(2, "theirs\n")
	theirs := s.Record("a.txt")
	s.Commit("Theirs")
	must(s.W.Timeline.Update(theirs.ID, func(e *store.Entry) error {
		e.Date, e.Origin.Worktree = e.Date.AddDate(1, 0, 0), ""
		return nil
	}))
	s.Change(10, "first\n")
	first := s.Record("a.txt")
	s.Write("b.txt", "second\n")
	s.Record("b.txt")
	s.WantSurvey("live e2; live e3")
	equal(t, "dated today", time.Until(first.Date) < time.Hour, true)
}

func TestACommentStaysOnALineThatIsRewrittenInPlace(t *testing.T) {
	s := newShop(t)
	s.Change(6, "first\n")
	e := s.Record("a.txt")
	must(s.W.Comment(t.Context(), capture.CommentRequest{EntryID: e.ID, Span: capture.Span{Path: "a.txt", LineStart: 6}, Text: "Why?"}))
	s.Replace("a.txt", "line 4\nline 5\n", "four\nfive\n")
	s.Record("a.txt")
	s.Replace("a.txt", "first\nline 7\n", "six\nseven\n")
	s.Record("a.txt")
	equal(t, "where", must(s.W.OpenThreads(t.Context()))[0].Now.String(), "a.txt:6")
}
