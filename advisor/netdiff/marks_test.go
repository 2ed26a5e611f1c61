package netdiff_test

import (
	"fmt"
	"strings"
	"testing"

	"code-timeline/advisor/netdiff"
	"code-timeline/capture"
)

func TestUnreadIsWhatChangedSinceWithLinesTakenBackOut(t *testing.T) {
	s := newSite(t)
	s.set("a5", "one", "check")
	s.set("b5", "two")
	s.Write("c.txt", numbered("c", 9))
	s.Commit("Work")
	s.read(branch)
	s.wantDiff(unread, "")

	s.Replace("a.txt", "check\n", "")
	s.Git("checkout", "main", "b.txt")
	s.Git("mv", "c.txt", "d.txt")
	s.Git("commit", "-qa", "--amend", "--no-edit")
	s.Git("reflog", "expire", "--expire=now", "--all")
	s.Git("gc", "-q", "--prune=now")
	s.wantReasons(unread, "a.txt -check<; c.txt>d.txt{Work}; b.txt -two< +b5<")
	news := must(netdiff.SinceRead(t.Context(), s.w))
	equal(t, "files, added and removed lines", [3]int{news.Files, news.Added, news.Removed}, [3]int{3, 1, 2})

	marked := s.read(branch)
	s.wantDiff(unread, "")
	equal(t, "news", must(netdiff.SinceRead(t.Context(), s.w)), nil)
	check(marked.Undo())
	s.wantDiff(unread, "a.txt -check; c.txt>d.txt; b.txt -two +b5")

	s.read(unread)
	s.Replace("a.txt", "one\n", "one\ncheck\n")
	s.wantDiff(unread, "a.txt +check")
}

func TestARebaseBringsBackOnlyItsConflicts(t *testing.T) {
	s := newSite(t)
	s.set("a5", "mine")
	s.set("a20", "clean")
	s.set("b5", "moves along")
	s.Commit("Work")
	s.read(branch)
	s.onMain(func() {
		s.set("a5", "theirs")
		s.Git("mv", "b.txt", "z.txt")
	})
	s.Git("rebase", "-q", "-X", "ours", "main")
	s.wantDiff(unread, "a.txt -mine")
	for settled, want := range map[string]string{"mine": "-theirs +mine", "mine\ntheirs": "+mine", "theirs\nmine": "+mine", "new": "-theirs -mine +new"} {
		s.Git("checkout", "a.txt")
		s.Replace("a.txt", "theirs", settled)
		s.wantDiff(unread, "a.txt "+want)
	}
}

func TestAForcePushedRangeKeepsItsMarks(t *testing.T) {
	s := newSite(t)
	s.set("a5", "one", "two")
	s.Git("update-ref", "refs/remotes/origin/topic", s.Commit("Work"))
	scope := rangeOf("main..origin/topic")
	s.read(scope)
	s.onMain(func() { s.set("a20", "theirs") })
	s.Git("rebase", "-q", "main")
	s.Replace("a.txt", "two\n", "three\n")
	s.Git("commit", "-qa", "--amend", "--no-edit")
	s.Git("update-ref", "refs/remotes/origin/topic", "HEAD")
	s.Git("switch", "-q", "main")
	s.wantDiff(unreadOf(scope), "a.txt -two +three")
	s.wantDiff(must(netdiff.SinceRead(t.Context(), s.w)).Scope, "a.txt -two +three")
	s.read(scope)
	equal(t, "news", must(netdiff.SinceRead(t.Context(), s.w)), nil)
}

func TestCommitsReadInAnyOrderAddUpToTheBranch(t *testing.T) {
	s := newSite(t)
	s.set("a5", "debug", "one")
	first := s.Commit("First")
	s.Replace("a.txt", "debug\n", "")
	second := s.Commit("Second")
	s.set("a20", "three")
	s.Commit("Third")
	s.read(rangeOf(second))
	s.read(rangeOf(first))
	s.wantDiff(unread, "a.txt -a20 +three")
	s.onMain(func() { s.set("a12", "theirs") })
	s.Git("rebase", "-q", "main")
	s.wantDiff(unread, "a.txt -a20 +three")
	s.read(branch)
	s.read(rangeOf(first))
	s.wantDiff(unread, "")
}

func TestMarksFollowTheWorkAndNotOtherBranches(t *testing.T) {
	s := newSite(t)
	s.set("a5", "one", "two")
	s.Commit("Work")
	s.read(branch)
	s.Git("switch", "-qc", "unrelated", "main")
	s.set("a20", "other")
	s.Commit("Other")
	s.wantDiff(unread, "a.txt -a20 +other")

	s.Git("switch", "-qc", "renamed", "work")
	s.Replace("a.txt", "two\n", "")
	s.wantDiff(unread, "a.txt -two")
}

func TestWorkThatReachedTheBaseIsNotTakenBackOut(t *testing.T) {
	s := newSite(t)
	s.set("a5", "a5", "shipped")
	s.read(branch)
	s.Git("branch", "-f", "main", s.Commit("Work"))
	s.onMain(func() {
		s.Replace("a.txt", "shipped\n", "")
		s.set("a20", "theirs")
	})
	s.Git("merge", "-q", "main")
	s.wantDiff(unread, "")
}

func TestReadingATopicReviewsItsEntries(t *testing.T) {
	s := newSite(t)
	s.set("a5", "feature")
	s.set("b5", "its test")
	feature := s.record("feature", "a.txt", "b.txt")
	s.Write("debug.txt", "print\n")
	s.record("debug", "debug.txt")
	s.Remove("debug.txt")
	s.record("undebug", "debug.txt")
	s.set("a20", "next")
	s.record("jump next", "a.txt")

	s.read(topicOf(feature), "a.txt")
	s.wantWaiting("feature debug undebug next")
	s.read(topicOf(feature), "b.txt")
	s.wantWaiting("next")
	s.wantDiff(unread, "a.txt -a20 +next")

	d := s.open(topicOf(feature), "b.txt")
	must(d.Unmark(t.Context(), d.Files))
	s.wantWaiting("feature next")
	s.wantDiff(unread, "a.txt -a20 +next; b.txt -b5 +its test")

	s.Commit("All")
	s.read(branch)
	s.wantWaiting("")
}

func TestEntriesThatLeftNoTraceInACommitAreReviewedWithTheBranch(t *testing.T) {
	s := newSite(t)
	s.set("a5", "feature", "debug")
	s.record("feature", "a.txt")
	s.Write("debug.txt", "print\n")
	s.record("debug", "debug.txt")
	s.Remove("debug.txt")
	s.Replace("a.txt", "debug\n", "")
	s.record("undebug", "debug.txt", "a.txt")
	s.Commit("All")
	s.read(branch)
	s.wantWaiting("")
}

func TestAnEntryIsNotReviewedByReadingHalfOfIt(t *testing.T) {
	s := newSite(t)
	s.set("a5", "one")
	s.set("b5", "two")
	s.record("both", "a.txt", "b.txt")
	s.Git("commit", "-qm", "Half", "a.txt")
	s.read(rangeOf("HEAD"))
	s.wantWaiting("both")
	s.read(branch)
	s.wantWaiting("")
}

func TestReviewingAnEntryReadsItsLines(t *testing.T) {
	s := newSite(t)
	s.set("a5", "one", "check")
	first := s.record("one", "a.txt")
	s.Replace("a.txt", "check\n", "")
	s.set("a20", "two")
	second := s.record("two", "a.txt")
	s.review(first)
	s.wantReasons(unread, "a.txt -check[two] -a20[two] +two[two]")
	s.Commit("Both")
	s.wantReasons(unread, "a.txt -check[two] -a20[two] +two[two]")
	s.review(second)
	s.wantDiff(unread, "")

	s.set("a28", "by hand")
	s.read(branch)
	s.set("a12", "three")
	s.review(s.record("three", "a.txt"))
	s.wantDiff(unread, "")
	must(s.w.Review(t.Context(), second.ID, false, nil))
	equal(t, "unread again", strings.Contains(s.describe(unread, false), "+two"), true)
}

func TestAnEntryReviewedAfterAMarkReadsItsRemovalsToo(t *testing.T) {
	s := newSite(t)
	s.Write("c.go", "package c\n\nvar a = 1\n\nvar b = 2\n")
	s.record("one", "c.go")
	d := s.open(branch)
	s.Replace("c.go", "a = 1", "a = 3")
	second := s.record("two", "c.go")
	must(d.Mark(t.Context(), d.Files))
	s.wantDiff(unread, "c.go -var a = 1 +var a = 3")
	s.review(second)
	s.wantDiff(unread, "")
	s.Replace("c.go", "b = 2", "b  =  2")
	s.wantDiff(unread, "c.go -var b = 2 +var b  =  2")
}

func TestReadingAnEditToANewFileDoesNotReadTheRestOfIt(t *testing.T) {
	s := newSite(t)
	s.Write("c.txt", numbered("c", 3))
	s.Commit("Add")
	s.set("c2", "edit")
	s.Commit("Edit")
	s.read(rangeOf("HEAD"))
	s.wantDiff(unread, "c.txt +c1 +c3")
}

func TestMarksAreOnePersonsAndTheGateTakesAnybodys(t *testing.T) {
	s := newSite(t)
	s.set("a5", "one")
	s.set("b5", "two")
	s.read(branch, "a.txt")
	s.Git("config", "user.email", "other@example.invalid")
	s.w = must(capture.Open(s.w.Store, "", s.Dir))
	s.wantDiff(unread, "a.txt -a5 +one; b.txt -b5 +two")
	equal(t, "unread by all", fmt.Sprint(must(netdiff.UnreadByAll(t.Context(), s.w, branch))), "[b.txt:5]")
}

func TestAMarkIsOnTheVersionThatWasShown(t *testing.T) {
	s := newSite(t)
	s.set("a5", "shown")
	d := s.open(branch)
	s.set("a20", "not shown")
	must(d.Mark(t.Context(), d.Files))
	s.wantDiff(unread, "a.txt -a20 +not shown")
}

func TestForgettingAnEntryRemovesItsLinesFromTheMarks(t *testing.T) {
	s := newSite(t)
	s.set("a5", "password hunter2")
	e := s.record("leak", "a.txt")
	s.read(branch)
	s.Replace("a.txt", "password hunter2\n", "safe\n")
	must(s.w.Timeline.Forget(e.ID))
	s.wantDiff(unread, "a.txt -a5 +safe")
}
