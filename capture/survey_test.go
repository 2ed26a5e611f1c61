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
	s.Change(5, "first\n")
	s.Write("new.txt", "new\n")
	e := s.Record("a.txt", "new.txt")
	s.Git("stash", "-qu")
	s.WantSurvey("")
	equal(t, "state", s.Survey().State(e.ID), capture.StateParked)
	s.Change(20, "second\n")
	s.Record("a.txt")
	s.Commit("Second")
	s.Git("stash", "pop", "-q")
	s.WantSurvey("live e1")
	s.Git("stash", "-qu")
	s.WantSurvey("")
	s.Git("stash", "drop", "-q")
	s.WantSurvey("drift e1")
	equal(t, "state", s.Survey().State(e.ID), capture.StateDropped)
}

func TestDriftIsRaisedDownToOneLineAndCanBeAcknowledged(t *testing.T) {
	s := newShop(t)
	s.Change(5, "one\ntwo\nthree\nfour\n")
	e := s.Record("a.txt")
	s.Commit("Recorded")
	s.Replace("a.txt", "two\n", "TWO\n")
	s.WantSurvey("unexplained a.txt:6; drift e1")
	s.Pull("By a colleague")
	drift := s.Survey().Drifted[0]
	equal(t, "drift", fmt.Sprint(drift.Spans, drift.Lines), "[a.txt:6] 1")
	must(s.W.AcknowledgeDrift(t.Context(), drift))
	s.WantSurvey("")
	equal(t, "when opened", must(s.W.DriftOf(t.Context(), e)).Key, drift.Key)
	s.Replace("a.txt", "four\n", "")
	s.WantSurvey("unexplained a.txt:8; drift e1")
	s.Record("a.txt")
	s.WantSurvey("live e2")
}

func TestAnotherBranchsEntriesDoNotDrift(t *testing.T) {
	s := newShop(t)
	s.Git("switch", "-qc", "topic")
	s.Change(5, "topic\n")
	s.Record("a.txt")
	s.Commit("Topic")
	s.Git("switch", "-q", "main")
	s.WantSurvey("")
	s.WantWhy("a.txt", "")
}

func TestAPartialCommitDoesNotHideTheRest(t *testing.T) {
	s := newShop(t)
	s.Change(5, "top\n")
	half := s.Read("a.txt")
	s.Change(25, "bottom\n")
	all := s.Read("a.txt")
	s.Record("a.txt")
	s.Write("a.txt", half)
	s.Commit("Half")
	s.Write("a.txt", all)
	s.WantSurvey("live e1")
	s.wantStamps("")
	s.wantStamps("e1 " + s.Commit("The rest"))
}

func TestAFormatterLeavesLinesWithTheirEntry(t *testing.T) {
	s := newShop(t)
	s.Write("a.go", "package a\n\nfunc f() {\n\tfirst()\n\tlast()\n}\n")
	s.Pull("Go")
	s.Replace("a.go", "\tlast()", "if x{\ncall(a,b)\n}\n\tlast()")
	e := s.Record("a.go")
	s.Replace("a.go", "if x{\ncall(a,b)\n}\n", "\tif x {\n\t\tcall(\n\t\t\ta, b)\n\t}\n\n")
	s.WantSurvey("live e1")
	s.WantWhy("a.go", "5-9 e1")
	equal(t, "reformatted", s.Survey().Reformatted(e.ID) && s.W.Reformatted(t.Context(), e), true)
	equal(t, "what a commit would hold", s.composed(s.Survey().Live...)["a.go"], s.Read("a.go"))

	s.Replace("a.go", "\tfirst()", "\tfirst( )")
	s.WantSurvey("live e1; unexplained a.go:4")
	s.Replace("a.go", "\tfirst( )", "\tfirst()")
	s.wantStamps("e1 " + s.Commit("Formatted"))
	s.LoseJournal()
	s.WantSurvey("")
	s.WantWhy("a.go", "5-9 e1")
	equal(t, "reformatted in the commit", s.Survey().Reformatted(e.ID), true)
}

func TestADismissedEditStaysOutUntilItChanges(t *testing.T) {
	s := newShop(t)
	s.Change(5, "debug\n")
	s.Change(20, "stray\n")
	first := s.Survey().Unexplained[0]
	equal(t, "its diff", changedLines(must(s.W.UnexplainedFiles(t.Context(), first))...), "-line 5 +debug")
	undo := must(s.W.Dismiss(t.Context(), first))
	s.WantSurvey("unexplained a.txt:20")
	check(undo())
	s.Change(1, "line 1\npushed down\n")
	equal(t, "its key", s.Survey().Unexplained[1].Key(), first.Key())
	must(s.W.Dismiss(t.Context(), first))

	s.WantDelta(s.Record("a.txt"), "+pushed down -line 20 +stray")
	equal(t, "committed with it", strings.Contains(s.composed(s.Survey().Live...)["a.txt"], "debug"), false)
	s.Replace("a.txt", "debug\n", "debug more\n")
	s.WantSurvey("live e1; unexplained a.txt:6")
	equal(t, "overlaps", s.Record("a.txt").Files[0].Overlaps, true)
	s.wantObstacle("no entry explains")
}

func TestEditsFromBeforeAConversationAreNotTheAgents(t *testing.T) {
	s := newShop(t)
	s.Change(5, "mine\n")
	s.Write("notes.txt", "mine\n")
	check(s.W.NotePreexisting(t.Context()))
	s.Refuse("before this conversation", s.Request("a.txt"))
	s.Change(6, "agent\n")
	s.WantDelta(s.Record("a.txt"), "-line 6 +agent")
	s.WantSurvey("live e2; preexisting a.txt:5; preexisting notes.txt:1")

	s.WantDelta(s.Explain(s.Survey().Unexplained[0]), "-line 5 +mine")
	must(s.W.Dismiss(t.Context(), s.Survey().Unexplained[0]))
	s.WantSurvey("live e2; live e3")
}

func TestLargeAndManyFilesAreListed(t *testing.T) {
	s := newShop(t)
	s.Write("huge.log", "")
	check(os.Truncate(s.Path("huge.log"), 100<<20))
	s.Write(".code-timeline/entry.json", "{}")
	for i := range 2000 {
		s.Write(fmt.Sprintf("many/%d.txt", i), fmt.Sprintln(i))
	}
	list := s.Survey().Unexplained
	equal(t, "listed", len(list), 2001)
	equal(t, "content", must(s.W.UnexplainedFiles(t.Context(), list[0]))[0].Content, store.ContentLarge)
}

func TestWithoutSnapshotsTheHunksDo(t *testing.T) {
	s := newShop(t)
	s.Change(5, "first\nand more\n")
	s.Record("a.txt")
	s.Replace("a.txt", "and more\n", "second\n")
	s.Change(20, "")
	s.Record("a.txt")
	check(os.RemoveAll(filepath.Join(s.W.Timeline.Dir(), "snapshots")))
	s.Change(1, "third\nline 1\n")
	s.WantSurvey("live e1; live e2; unexplained a.txt:1")
	s.WantWhy("a.txt", "6-6 e1; 7-7 e2")
	s.WantDelta(s.Record("a.txt"), "+third")
}

func TestABranchIsAccountedForAgainstItsBase(t *testing.T) {
	s := newShop(t)
	s.Change(2, "on main\n")
	s.Record("a.txt")
	base := s.Commit("Main")
	s.Git("switch", "-qc", "topic")
	s.Change(10, "recorded\n")
	s.Record("a.txt")
	s.Change(20, "not recorded\n")
	s.Commit("Topic")
	survey := must(s.W.SurveySince(t.Context(), base))
	equal(t, "branch", fmt.Sprint(len(survey.Live), survey.Live[0].Title, survey.Unexplained), "1e2[a.txt:20]")
}

func TestARenameThatComesBackFromAStashIsStillExplained(t *testing.T) {
	s := newShop(t)
	s.Git("mv", "a.txt", "moved.txt")
	s.Record("moved.txt")
	s.Git("stash", "-q")
	s.Git("stash", "pop", "-q") // The index now has both names.
	s.WantSurvey("live e1")
}

func TestDriftCountsOnlyTheLinesOfADeletedFile(t *testing.T) {
	s := newShop(t)
	s.Write("new.txt", "one\ntwo\n")
	s.Record("new.txt")
	s.Git("clean", "-qf", "new.txt")
	equal(t, "lines", s.Survey().Drifted[0].Lines, 2)
}

func TestANewSecretFileThatIsNotHereIsNotCalledParked(t *testing.T) {
	s := newShop(t)
	s.Write(".env", "KEY=1\n")
	e := s.Record(".env")
	s.Git("clean", "-qf", ".env")
	s.Change(5, "later\n")
	s.Commit("Later")
	must(s.W.Timeline.Update(e.ID, func(e *store.Entry) error {
		e.Origin.Worktree = "" // This is how a teammate's entry arrives.
		return nil
	}))
	equal(t, "state", s.Survey().State(e.ID), capture.StateUnknown)
}
