package capture_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"code-timeline/capture"
	"code-timeline/store"
)

func TestAParkedEntryIsNotDriftAndComesBack(t *testing.T) {
	s := newShop(t)
	s.change(5, "first\n")
	s.Write("new.txt", "new\n")
	e := s.record("a.txt", "new.txt")
	s.Git("stash", "-qu")
	s.wantSurvey("")
	equal(t, "state", s.survey().State(e.ID), capture.StateParked)
	s.change(20, "second\n")
	s.record("a.txt")
	s.Commit("Second")
	s.Git("stash", "pop", "-q")
	s.wantSurvey("live e1")
	s.Git("stash", "-qu")
	s.wantSurvey("")
	s.Git("stash", "drop", "-q")
	s.wantSurvey("drift e1")
	equal(t, "state", s.survey().State(e.ID), capture.StateDropped)
}

func TestDriftIsRaisedDownToOneLineAndCanBeAcknowledged(t *testing.T) {
	s := newShop(t)
	s.change(5, "one\ntwo\nthree\nfour\n")
	e := s.record("a.txt")
	s.Commit("Recorded")
	s.Replace("a.txt", "two\n", "TWO\n")
	s.wantSurvey("unexplained a.txt:6; drift e1")
	s.Pull("By a colleague")
	drift := s.survey().Drifted[0]
	equal(t, "drift", fmt.Sprint(drift.Spans, drift.Lines), "[a.txt:6] 1")
	must(s.w.AcknowledgeDrift(t.Context(), drift))
	s.wantSurvey("")
	equal(t, "when opened", must(s.w.DriftOf(t.Context(), e)).Key, drift.Key)
	s.Replace("a.txt", "four\n", "")
	s.wantSurvey("unexplained a.txt:8; drift e1")
	s.record("a.txt")
	s.wantSurvey("live e2")
}

func TestAnotherBranchsEntriesDoNotDrift(t *testing.T) {
	s := newShop(t)
	s.Git("switch", "-qc", "topic")
	s.change(5, "topic\n")
	s.record("a.txt")
	s.Commit("Topic")
	s.Git("switch", "-q", "main")
	s.wantSurvey("")
	s.wantWhy("a.txt", "")
}

func TestAPartialCommitDoesNotHideTheRest(t *testing.T) {
	s := newShop(t)
	s.change(5, "top\n")
	half := s.Read("a.txt")
	s.change(25, "bottom\n")
	all := s.Read("a.txt")
	s.record("a.txt")
	s.Write("a.txt", half)
	s.Commit("Half")
	s.Write("a.txt", all)
	s.wantSurvey("live e1")
	s.wantStamps("")
	s.wantStamps("e1 " + s.Commit("The rest"))
}

func TestAFormatterLeavesLinesWithTheirEntry(t *testing.T) {
	s := newShop(t)
	s.Write("a.go", "package a\n\nfunc f() {\n\tfirst()\n\tlast()\n}\n")
	s.Pull("Go")
	s.Replace("a.go", "\tlast()", "if x{\ncall(a,b)\n}\n\tlast()")
	e := s.record("a.go")
	s.Replace("a.go", "if x{\ncall(a,b)\n}\n", "\tif x {\n\t\tcall(\n\t\t\ta, b)\n\t}\n\n")
	s.wantSurvey("live e1")
	s.wantWhy("a.go", "5-9 e1")
	equal(t, "reformatted", s.survey().Reformatted(e.ID) && s.w.Reformatted(t.Context(), e), true)
	equal(t, "what a commit would hold", s.composed(s.survey().Live...)["a.go"], s.Read("a.go"))

	s.Replace("a.go", "\tfirst()", "\tfirst( )")
	s.wantSurvey("live e1; unexplained a.go:4")
	s.Replace("a.go", "\tfirst( )", "\tfirst()")
	s.wantStamps("e1 " + s.Commit("Formatted"))
	s.loseJournal()
	s.wantSurvey("")
	s.wantWhy("a.go", "5-9 e1")
	equal(t, "reformatted in the commit", s.survey().Reformatted(e.ID), true)
}

func TestADismissedEditStaysOutUntilItChanges(t *testing.T) {
	s := newShop(t)
	s.change(5, "debug\n")
	s.change(20, "stray\n")
	first := s.survey().Unexplained[0]
	equal(t, "its diff", changedLines(must(s.w.UnexplainedFiles(t.Context(), first))...), "-line 5 +debug")
	undo := must(s.w.Dismiss(t.Context(), first))
	s.wantSurvey("unexplained a.txt:20")
	check(undo())
	s.change(1, "line 1\npushed down\n")
	equal(t, "its key", s.survey().Unexplained[1].Key(), first.Key())
	must(s.w.Dismiss(t.Context(), first))

	s.wantDelta(s.record("a.txt"), "+pushed down -line 20 +stray")
	equal(t, "committed with it", strings.Contains(s.composed(s.survey().Live...)["a.txt"], "debug"), false)
	s.Replace("a.txt", "debug\n", "debug more\n")
	s.wantSurvey("live e1; unexplained a.txt:6")
	equal(t, "overlaps", s.record("a.txt").Files[0].Overlaps, true)
	s.wantObstacle("no entry explains")
}

func TestEditsFromBeforeAConversationAreNotTheAgents(t *testing.T) {
	s := newShop(t)
	s.change(5, "mine\n")
	s.Write("notes.txt", "mine\n")
	check(s.w.NotePreexisting(t.Context()))
	s.refuse("before this conversation", s.request("a.txt"))
	s.change(6, "agent\n")
	s.wantDelta(s.record("a.txt"), "-line 6 +agent")
	s.wantSurvey("live e2; preexisting a.txt:5; preexisting notes.txt:1")

	s.wantDelta(s.explain(s.survey().Unexplained[0]), "-line 5 +mine")
	must(s.w.Dismiss(t.Context(), s.survey().Unexplained[0]))
	s.wantSurvey("live e2; live e3")
}

func TestLargeAndManyFilesAreListed(t *testing.T) {
	s := newShop(t)
	s.Write("huge.log", "")
	check(os.Truncate(s.Path("huge.log"), 100<<20))
	s.Write(".code-timeline/entry.json", "{}")
	for i := range 2000 {
		s.Write(fmt.Sprintf("many/%d.txt", i), fmt.Sprintln(i))
	}
	list := s.survey().Unexplained
	equal(t, "listed", len(list), 2001)
	equal(t, "content", must(s.w.UnexplainedFiles(t.Context(), list[0]))[0].Content, store.ContentLarge)
}

func TestWithoutSnapshotsTheHunksDo(t *testing.T) {
	s := newShop(t)
	s.change(5, "first\nand more\n")
	s.record("a.txt")
	s.Replace("a.txt", "and more\n", "second\n")
	s.change(20, "")
	s.record("a.txt")
	check(os.RemoveAll(filepath.Join(s.w.Timeline.Dir(), "snapshots")))
	s.change(1, "third\nline 1\n")
	s.wantSurvey("live e1; live e2; unexplained a.txt:1")
	s.wantWhy("a.txt", "6-6 e1; 7-7 e2")
	s.wantDelta(s.record("a.txt"), "+third")
}

func TestABranchIsAccountedForAgainstItsBase(t *testing.T) {
	s := newShop(t)
	s.change(2, "on main\n")
	s.record("a.txt")
	base := s.Commit("Main")
	s.Git("switch", "-qc", "topic")
	s.change(10, "recorded\n")
	s.record("a.txt")
	s.change(20, "not recorded\n")
	s.Commit("Topic")
	survey := must(s.w.SurveySince(t.Context(), base))
	equal(t, "branch", fmt.Sprint(len(survey.Live), survey.Live[0].Title, survey.Unexplained), "1e2[a.txt:20]")
}
