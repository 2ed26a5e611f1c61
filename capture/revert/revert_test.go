package revert_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"code-timeline/capture"
	"code-timeline/capture/journal"
	"code-timeline/capture/proposal"
	"code-timeline/capture/revert"
	"code-timeline/store"
)

func (s *shop) revert(req revert.Request) revert.Result {
	s.T.Helper()
	return s.carryOut(s.plan(req))
}

func (s *shop) undoRevert(id string) {
	s.T.Helper()
	if err := revert.Undo(s.T.Context(), s.W, id); err != nil {
		s.T.Fatal(err)
	}
}

// refuseRevert fails unless planning is an error that holds want.
func (s *shop) refuseRevert(want string, req revert.Request) {
	s.T.Helper()
	_, err := revert.Prepare(s.T.Context(), s.W, req)
	wantError(s.T, err, want)
}

// wantText compares a.txt with its first version, in which each of the pairs has been replaced.
func (s *shop) wantText(pairs ...string) {
	s.T.Helper()
	equal(s.T, "a.txt", s.Read("a.txt"), strings.NewReplacer(pairs...).Replace(numbered(30)))
}

func whole(e *store.Entry) revert.Request { return revert.Request{ID: e.ID} }

func at(path string, lineStart, lineEnd int) []capture.Span {
	return []capture.Span{{Path: path, LineStart: lineStart, LineEnd: lineEnd}}
}

func TestRevertKeepsLaterWorkAndHandEditsRightNextToIt(t *testing.T) {
	s := newShop(t)
	s.Change(10, "first\n")
	e := s.Record("a.txt")
	s.Change(11, "second\n")
	s.Record("a.txt")
	s.Change(9, "by hand\n")

	done := s.revert(whole(e))
	s.wantText("line 9\n", "by hand\n", "line 11\n", "second\n")
	s.WantSurvey("live e2; unexplained a.txt:9")
	rejected := done.Rejected[0]
	equal(t, "the entry", [3]string{rejected.ID, string(rejected.Status), rejected.DecisionNote}, [3]string{e.ID, "rejected", "No."})
	s.WantDelta(rejected, "-line 10 +first")
	s.refuseRevert("already reverted", whole(e))

	// The undoing keeps what has been written since, too.
	s.Change(1, "third\nand more\n")
	s.Record("a.txt:1-2")
	s.undoRevert(e.ID)
	s.WantWhy("a.txt", "1-2 e3; 11-11 e1; 12-12 e2")
	s.WantSurvey("live e1; live e2; live e3; unexplained a.txt:10")
}

func TestEntriesThatBuildOnTheLinesGoOnlyOnRequest(t *testing.T) {
	for name, build := range map[string]func(s *shop) string{
		"rewrites a line":       func(s *shop) string { s.Replace("a.txt", "open\n", "opened\n"); return "a.txt" },
		"writes between two":    func(s *shop) string { s.Replace("a.txt", "open\n", "open\ninside\n"); return "a.txt" },
		"puts a line back":      func(s *shop) string { s.Replace("a.txt", "close\n", "close\nline 10\n"); return "a.txt" },
		"adds to its new file":  func(s *shop) string { s.Write("new.txt", "new\nnewer\n"); return "new.txt" },
		"takes a name it freed": func(s *shop) string { s.Write("old.txt", "another file\n"); return "old.txt" },
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			s.Write("old.txt", "old\n")
			s.Record("old.txt")
			s.Commit("Add old.txt")
			start := filesOn(s.Repo)
			s.Change(10, "open\nclose\n")
			s.Write("new.txt", "new\n")
			s.Remove("old.txt")
			e := s.Record("a.txt", "new.txt", "old.txt")
			s.Write("other.txt", "goes with it\n")
			later := s.Record(build(s), "other.txt")
			built := filesOn(s.Repo)

			_, err := revert.Prepare(t.Context(), s.W, whole(e))
			if named, is := errors.AsType[*revert.DependentsError](err); !is || len(named.Dependents) != 1 || named.Dependents[0].ID != later.ID {
				t.Fatalf("got %v, want e3 named", err)
			}
			s.revert(revert.Request{ID: e.ID, WithDependents: true})
			wantFiles(t, "reverted", filesOn(s.Repo), start)
			s.WantSurvey("")
			s.undoRevert(later.ID)
			wantFiles(t, "restored", filesOn(s.Repo), built)
			s.WantSurvey("live e2; live e3")
		})
	}
}

func TestAnUnrecordedEditInTheWayStopsARevert(t *testing.T) {
	s := newShop(t)
	s.Change(10, "agent\n")
	e := s.Record("a.txt")
	s.Replace("a.txt", "agent\n", "person\n")
	s.refuseRevert("in the way at a.txt:10", revert.Request{ID: e.ID, WithDependents: true})
	s.Replace("a.txt", "person\n", "agent\n")
	s.Commit("The agent's")
	s.Replace("a.txt", "agent\n", "person\n")
	s.Commit("By hand")
	s.refuseRevert("in the way at a.txt:10", revert.Request{ID: e.ID, WithDependents: true})
}

func TestNothingIsWrittenIfAFileChangedAfterThePreview(t *testing.T) {
	s := newShop(t)
	s.Change(10, "agent\n")
	s.Write("z.txt", "new\n")
	e := s.Record("a.txt", "z.txt")
	plan := s.plan(whole(e))
	s.Change(30, "far away\n")
	before := filesOn(s.Repo)
	_, err := revert.Apply(t.Context(), s.W, plan, "")
	wantError(t, err, "a.txt changed after the preview")
	wantFiles(t, "after the refusal", filesOn(s.Repo), before)
	s.WantSurvey("live e1; unexplained a.txt:30")

	s.revert(whole(e))
	restore := must(revert.PrepareRestore(t.Context(), s.W, e.ID))
	s.Write("z.txt", "mine\n")
	_, err = revert.Restore(t.Context(), s.W, restore)
	wantError(t, err, "z.txt changed after the preview")
	wantError(t, revert.Undo(t.Context(), s.W, e.ID), "z.txt changed in the same place")
	equal(t, "z.txt", s.Read("z.txt"), "mine\n")
}

func TestPartOfAnEntryIsReverted(t *testing.T) {
	s := newShop(t)
	s.Replace("a.txt", "line 3\nline 4\nline 5\n", "three\nfour\nfive\n")
	s.Change(20, "")
	s.Write("b.txt", "one\ntwo\n")
	e := s.Record("b.txt", "a.txt")
	before := s.everything()
	s.refuseRevert("has no edit at a.txt:10", revert.Request{ID: e.ID, At: at("a.txt", 10, 10)})

	for _, c := range []struct {
		at         []capture.Span
		gone, kept string
	}{
		{at("a.txt", 4, 4), "-line 4 +four", "+one +two -line 3 +three -line 5 +five -line 20"},
		{at("a.txt", 20, 20), "-line 20", "+one +two -line 3 -line 4 -line 5 +three +four +five"},
		{at("b.txt", 2, 2), "+two", "+one -line 3 -line 4 -line 5 +three +four +five -line 20"},
		{at("b.txt", 1, 2), "+one +two", "-line 3 -line 4 -line 5 +three +four +five -line 20"},
	} {
		done := s.revert(revert.Request{ID: e.ID, At: c.at})
		s.WantDelta(done.Rejected[0], c.gone)
		s.WantDelta(must(s.W.Timeline.Get(e.ID)), c.kept)
		s.WantSurvey("live e1")
		s.undoRevert(done.ID)
		equal(t, "after the undo", s.everything(), before)
	}

	// Once the rest is committed, the part comes back as a change of its own.
	done := s.revert(revert.Request{ID: e.ID, At: at("a.txt", 4, 4)})
	s.wantText("line 3\n", "three\n", "line 5\n", "five\n", "line 20\n", "")
	s.Commit("The rest")
	s.WantSurvey("")
	s.undoRevert(done.ID)
	s.WantSurvey("live Part of e1")
}

func TestAnUnexplainedEditIsReverted(t *testing.T) {
	s := newShop(t)
	s.Change(20, "recorded\n")
	e := s.Record("a.txt")
	s.Change(3, "stray\n")
	s.Change(10, "wanted\n")
	s.refuseRevert("name it: "+store.ShortID(e.ID), revert.Request{At: at("a.txt", 20, 20)})

	done := s.revert(revert.Request{At: at("a.txt", 3, 3)})
	s.WantDelta(done.Rejected[0], "-line 3 +stray")
	s.WantSurvey("live e1; unexplained a.txt:10")
	s.undoRevert(done.ID)
	s.WantSurvey("live e1; unexplained a.txt:3; unexplained a.txt:10")

	s.Commit("wip")
	done = s.revert(revert.Request{Unexplained: &s.Survey().UnexplainedCommits[0]})
	equal(t, "title", done.Change.Title, `Revert "wip"`)
	s.wantText("line 20\n", "recorded\n")
	s.undoRevert(done.ID)
	s.wantText("line 3\n", "stray\n", "line 10\n", "wanted\n", "line 20\n", "recorded\n")

	before := filesOn(s.Repo)
	s.Write("moved.txt", s.Read("a.txt"))
	s.Remove("a.txt")
	s.revert(revert.Request{At: at("moved.txt", 0, 0)})
	wantFiles(t, "after reverting a rename", filesOn(s.Repo), before)
}

func TestCommittedCodeIsUndoneByANewChange(t *testing.T) {
	s := newShop(t)
	s.Git("switch", "--quiet", "--create", "side")
	s.Change(10, "agent\n")
	s.Change(15, "")
	e := s.Record("a.txt")
	s.Commit("Agent's work")
	s.Git("switch", "--quiet", "-")
	s.Change(25, "later\n")
	s.Record("a.txt")
	s.Commit("Later work")
	s.Git("merge", "--quiet", "--no-edit", "side")
	s.Replace("a.txt", "agent\n", "agent again\n")
	s.Record("a.txt")

	done := s.revert(revert.Request{ID: e.ID, WithDependents: true})
	s.wantText("line 25\n", "later\n")
	s.WantDelta(done.Change, "-agent +line 10 +line 15")
	equal(t, "what it reverts", strings.Join(done.Change.Reverts, ""), e.ID)
	equal(t, "the uncommitted dependent", done.Rejected[0].Title, "e3")
	s.WantSurvey(`live Revert "e1"`)
	s.refuseRevert("already reverted by "+store.ShortID(done.ID), whole(e))

	s.Commit("Revert")
	s.WantSurvey("")
	s.undoRevert(e.ID)
	s.wantText("line 10\n", "agent again\n", "line 15\n", "", "line 25\n", "later\n")
	s.WantSurvey(`live e3; live Reapply "e1"`)
}

func TestRevertingARenameKeepsLaterEditsUnderTheOldName(t *testing.T) {
	s := newShop(t)
	s.Write("dir/b.txt", s.Read("a.txt"))
	s.Remove("a.txt")
	e := s.Record("dir/b.txt")
	s.Replace("dir/b.txt", "line 5\n", "later\n")
	s.Record("dir/b.txt")
	s.revert(whole(e))
	s.wantText("line 5\n", "later\n")
	if _, err := os.Stat(s.Path("dir")); err == nil {
		t.Error("the empty folder stayed")
	}
	s.LoseJournal()
	s.WantSurvey("live e2")
}

func TestARevertIsUndoneWithoutItsJournal(t *testing.T) {
	s := newShop(t)
	s.Change(10, "agent\n")
	s.Write("logo.bin", "\x00logo")
	e := s.Record("a.txt", "logo.bin")
	s.Change(12, "later\n")
	s.Record("a.txt")
	before := filesOn(s.Repo)
	s.revert(whole(e))
	s.LoseJournal()
	s.WantSurvey("live e2")

	s.Change(10, "mine\n")
	wantError(t, revert.Undo(t.Context(), s.W, e.ID), "a.txt changed in the same place")
	s.Replace("a.txt", "mine\n", "line 10\n")
	s.undoRevert(e.ID)
	wantFiles(t, "restored", filesOn(s.Repo), before)
	s.WantSurvey("live e1; live e2")
}

func TestTheUndoingOfARevertCanBeUndone(t *testing.T) {
	s := newShop(t)
	s.Change(10, "kept\n")
	s.Change(20, "cut\n")
	done := s.revert(revert.Request{ID: s.Record("a.txt").ID, At: at("a.txt", 20, 20)})
	reverted := s.everything()
	again := must(revert.Restore(t.Context(), s.W, must(revert.PrepareRestore(t.Context(), s.W, done.ID))))
	check(again(t.Context()))
	equal(t, "reverted again", s.everything(), reverted)
}

func TestARevertedChangeIsNoProposal(t *testing.T) {
	s := newShop(t)
	s.Change(10, "agent\n")
	e := s.Record("a.txt")
	s.revert(whole(e))
	_, accept := s.W.Timeline.Decide(e.ID, store.Decision{Accept: true})
	_, reopen := s.W.Timeline.Reopen(e.ID)
	_, apply := proposal.Prepare(t.Context(), s.W, e.ID)
	for _, err := range []error{accept, reopen, apply} {
		wantError(t, err, "--undo` brings its code back")
	}
	equal(t, "a better reason", must(s.W.Timeline.Decide(e.ID, store.Decision{Note: "Slow."})).After.DecisionNote, "Slow.")
	s.undoRevert(e.ID)
	s.WantSurvey("live e1")
}

func TestCodeComesBackIntoItsOwnFileOrNotAtAll(t *testing.T) {
	s := newShop(t)
	s.Write("b.txt", "b\n")
	s.Pull("Add b.txt")
	s.Write("b.txt", "heading\nb\n")
	s.Change(10, "agent\n")
	e := s.Record("a.txt", "b.txt")
	s.revert(whole(e))
	s.Git("mv", "a.txt", "renamed.txt")
	s.Pull("Rename a.txt")
	s.Git("rm", "--quiet", "b.txt")
	s.Pull("Remove b.txt")
	wantError(t, revert.Undo(t.Context(), s.W, e.ID), "b.txt changed in the same place")

	s.Write("b.txt", "b\n")
	s.Pull("Add b.txt again")
	s.undoRevert(e.ID)
	s.WantWhy("renamed.txt", "10-10 e1")
	s.WantSurvey("live e1")
}

func TestWhatWasReformattedOrKeptWithAnEntryGoesWithIt(t *testing.T) {
	s := newShop(t)
	const start = "package a\n\nvar a = 1\n\nvar b = 2\n\nvar c = 3\n"
	s.Write("a.go", start)
	s.Pull("Add a.go")
	s.Write("a.go", "package a\n\nvar a=10\n\nvar b = 20\n\nvar c = 30\n")
	e := s.Record("a.go")
	s.Replace("a.go", "b = 20", "b = 21")
	must(s.W.Keep(t.Context(), s.Survey().Unexplained[0]))
	s.Replace("a.go", "a=10", "a = 10")
	written, before := s.Read("a.go"), s.everything()

	s.revert(whole(e))
	equal(t, "reverted", s.Read("a.go"), start)
	s.WantSurvey("")
	s.undoRevert(e.ID)
	equal(t, "after the undo", s.everything(), before)

	done := s.revert(revert.Request{ID: e.ID, InDiff: []journal.DiffLines{{Side: store.SideAfter, LineStart: 3}}})
	s.WantDelta(must(s.W.Timeline.Get(e.ID)), "-var b = 2 +var b = 21 -var c = 3 +var c = 30")
	s.WantSurvey("live e1")
	s.undoRevert(done.ID)
	equal(t, "restored", s.Read("a.go"), written)
	equal(t, "unaccounted", s.unaccounted(), "")
}

func TestADismissedEditIsRevertedAndItsCommentsAreKept(t *testing.T) {
	s := newShop(t)
	s.Change(3, "local\n")
	must(s.W.Dismiss(t.Context(), s.Survey().Unexplained[0]))
	s.undoRevert(s.revert(revert.Request{At: at("a.txt", 3, 3)}).ID)
	s.wantText("line 3\n", "local\n")
	s.WantSurvey("")

	done := s.revert(revert.Request{At: at("a.txt", 3, 3)})
	s.wantText()
	must(s.W.Comment(t.Context(), capture.CommentRequest{EntryID: done.ID, Text: "We may want this."}))
	s.undoRevert(done.ID)
	s.WantSurvey("live Unexplained edit in a.txt")
}

func TestCommittedLinesComeBackAboveTheHandEditThatFollowedThem(t *testing.T) {
	s := newShop(t)
	s.Change(10, "line 10\nagent\n")
	e := s.Record("a.txt")
	s.Commit("The agent's")
	s.Replace("a.txt", "agent\n", "agent\nperson\n")
	s.revert(whole(e))
	s.Change(1, "elsewhere\n")
	s.undoRevert(e.ID)
	s.wantText("line 1\n", "elsewhere\n", "line 10\n", "line 10\nagent\nperson\n")
	s.WantSurvey("unexplained a.txt:1; unexplained a.txt:12")
}

func TestCodeThatIsNotHereCannotBeReverted(t *testing.T) {
	s := newShop(t)
	s.Change(10, "agent\n")
	e := s.Record("a.txt")
	s.Git("stash", "--quiet")
	s.refuseRevert("apply the stash", whole(e))
	s.Git("stash", "pop", "--quiet")
	s.Replace("a.txt", "agent\n", "person\n")
	s.Commit("Something else")
	s.refuseRevert("already undone or replaced", whole(e))
}

func TestAnEntryThatCancelledAnotherInItsCommitIsReverted(t *testing.T) {
	s := newShop(t)
	s.Change(10, "line 10\ndebug\n")
	first := s.Record("a.txt")
	s.Replace("a.txt", "debug\n", "")
	second := s.Record("a.txt")
	s.Write("b.txt", "b\n")
	s.Record("b.txt")
	s.Commit("All three")
	s.refuseRevert("already undone", whole(first))
	done := s.revert(whole(second))
	s.wantText("line 10\n", "line 10\ndebug\n")
	s.WantSurvey(`live Revert "e2"`)
	s.undoRevert(done.ID)
	s.wantText()
}
