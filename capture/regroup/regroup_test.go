package regroup_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"code-timeline/capture"
	"code-timeline/capture/capturetest"
	"code-timeline/capture/regroup"
	"code-timeline/capture/repo/repotest"
	"code-timeline/capture/revert"
	"code-timeline/store"
)

func (s *shop) squash(entries ...*store.Entry) (*store.Entry, error) {
	var ids []string
	for _, e := range entries {
		ids = append(ids, e.ID)
	}
	result, err := regroup.Squash(s.T.Context(), s.W, ids, "", "")
	return result.Entry, err
}

// split takes spans as FILE or FILE:A-B, and returns what is left and the new entry.
func (s *shop) split(e *store.Entry, spans ...string) (kept, moved *store.Entry, err error) {
	req, named := regroup.SplitRequest{ID: e.ID}, s.Request(spans...)
	for _, f := range named.Files {
		req.At = append(req.At, capture.Span{Path: f.Path, LineStart: f.LineStart, LineEnd: f.LineEnd})
	}
	plan, err := regroup.PrepareSplit(s.T.Context(), s.W, req)
	if err != nil {
		return nil, nil, err
	}
	result := must(regroup.Split(s.T.Context(), s.W, plan, named.Title, named.Explanation))
	return result.Others[0], result.Entry, nil
}

func TestASquashIsOnePatchAndTheOtherIDFindsIt(t *testing.T) {
	s := newShop(t)
	first, second := s.Edited("line 3", "draft"), s.Edited("draft", "final")
	s.WantDelta(must(s.squash(first, second)), "-line 3 +final")
	equal(t, "the squashed id", must(s.W.Timeline.Get(store.ShortID(second.ID))).ID, first.ID)
	s.WantSurvey("live e1")
	s.WantWhy("a.txt", "3-3 e1")

	must(regroup.Undo(t.Context(), s.W, second.ID))
	s.WantDelta(s.Again(first), "-line 3 +draft")
	s.WantSurvey("live e1; live e2")
	s.WantWhy("a.txt", "3-3 e2")
}

func TestASquashGoesAfterAnEntryThatItBuildsOn(t *testing.T) {
	s := newShop(t)
	first, between, last := s.Edited("line 3", "three"), s.Edited("line 5", "draft"), s.Edited("draft", "five")
	s.WantDelta(must(s.squash(first, last)), "-line 3 +three -draft +five")
	s.WantDelta(s.Again(between), "-line 5 +draft")
	s.WantSurvey("live e2; live e1")
}

func TestASquashAroundAnEntryOnTheSameLinesIsRefused(t *testing.T) {
	s := newShop(t)
	first, between, last := s.Edited("line 3", "one"), s.Edited("one", "two"), s.Edited("two", "three")
	_, err := s.squash(first, last)
	wantError(t, err, store.ShortID(between.ID)+" (e2) changed a.txt:3 between them")
	s.WantSurvey("live e1; live e2; live e3")
	s.WantDelta(must(s.squash(last, first, between)), "-line 3 +three")
}

func TestASquashLeavesThePersonsEditsTheirs(t *testing.T) {
	s := newShop(t)
	first := s.Edited("line 3", "three")
	s.Change(5, "by hand\n")
	must(s.W.Dismiss(t.Context(), s.Survey().Unexplained[0]))
	last := s.Edited("line 7", "seven")
	s.Change(20, "not yet explained\n")
	s.WantDelta(must(s.squash(first, last)), "-line 3 +three -line 7 +seven")
	for range 2 {
		s.WantSurvey("live e1; unexplained a.txt:20")
		s.WantWhy("a.txt", "3-3 e1; 7-7 e1")
		s.LoseJournal()
	}
}

func TestEntriesOfDifferentCommitsAreNotSquashed(t *testing.T) {
	s := newShop(t)
	first := s.Edited("line 3", "three")
	commit := s.Commit("First")
	_, err := s.squash(first, s.Edited("line 9", "nine"))
	wantError(t, err, "is in commit "+commit[:8]+" and")
}

func TestASquashJoinsWhatHappenedToWholeFiles(t *testing.T) {
	s := newShop(t)
	s.Write("logo.png", "\x00one")
	s.Write("scratch.txt", "temporary\n")
	s.Write("notes.txt", "first\r\nno newline")
	s.Git("mv", "a.txt", "b.txt")
	first := s.Record("logo.png", "scratch.txt", "notes.txt", "a.txt", "b.txt")
	s.Write("logo.png", "\x00two")
	s.Remove("scratch.txt")
	s.Write("notes.txt", "first\r\nno newline\r\nstill none")
	s.Replace("b.txt", "line 2\n", "two\n")
	check(os.Chmod(s.Path("b.txt"), 0o755))
	squashed := must(s.squash(first, s.Record("logo.png", "scratch.txt", "notes.txt", "b.txt")))
	equal(t, "files", len(squashed.Files), 3)
	s.WantSurvey("live e1")

	patch := s.W.Patch(t.Context(), squashed)
	s.Git("add", "-A")
	want := s.Git("write-tree")
	s.Git("read-tree", "HEAD")
	must(s.Try(patch, "apply", "--cached"))
	equal(t, "the tree after the patch", s.Git("write-tree"), want)
}

func TestUnreadLinesDoNotBecomeReviewedByASquash(t *testing.T) {
	s := newShop(t)
	read, unread := s.Edited("line 3", "three"), s.Edited("line 9", "nine")
	must(s.W.Review(t.Context(), read.ID, true, new("Fine.")))
	must(s.W.Timeline.SetNote(unread.ID, "Later."))
	must(s.W.SetTest(t.Context(), read.ID, store.TestUpdate{Status: store.TestManual}))
	state := func(e *store.Entry) string { return fmt.Sprintf("%v %s %q", e.Verified, e.Test.Status, e.Note) }
	equal(t, "squashed", state(must(s.squash(read, unread))), `false untested "Fine.\n\nLater."`)
	must(regroup.Undo(t.Context(), s.W, read.ID))
	equal(t, "undone", state(s.Again(read)), `true manual "Fine."`)
	must(s.W.Review(t.Context(), unread.ID, true, nil))
	equal(t, "reviewed when both were", must(s.squash(read, unread)).HasMarkOf(s.W.Person(t.Context())), true)
}

func TestCommentsAndExplanationsFollowTheirLines(t *testing.T) {
	s := newShop(t)
	s.Change(3, "three\nthree more\n")
	s.Change(20, "twenty\n")
	req := s.Request("a.txt")
	req.LineNotes = []capture.LineNote{{Line: 4, Text: "On three more."}, {Line: 21, Text: "On twenty."}}
	e := s.Save(req)
	for _, line := range []int{0, 4, 21} {
		must(s.W.Comment(t.Context(), capture.CommentRequest{EntryID: e.ID, Span: capture.Span{Path: "a.txt", LineStart: line}, Text: fmt.Sprint("At ", line)}))
	}
	remarks := func(e *store.Entry) string {
		var texts []string
		for _, th := range must(s.W.Threads(t.Context(), s.Again(e))) {
			texts = append(texts, fmt.Sprint(th.Thread.Messages[0].Text, " in ", th.Recorded.LineStart))
		}
		return fmt.Sprint(strings.Join(texts, ", "), s.Again(e).Files[0].Explanations.After.Lines)
	}
	kept, moved, err := s.split(e, "a.txt:3-4")
	check(err)
	equal(t, "kept", remarks(kept), "At 0 in 0, At 21 in 20[{20 On twenty.}]")
	equal(t, "moved", remarks(moved), "At 4 in 4[{4 On three more.}]")
	reply := must(s.W.Timeline.Reply(moved.Threads[0].ID, store.Message{Text: "Done."}))
	equal(t, "the entry of a reply", reply.EntryID, moved.ID)

	joined := must(s.squash(moved, kept))
	equal(t, "joined again", remarks(joined), "At 0 in 0, At 4 in 4, At 21 in 21[{4 On three more.} {21 On twenty.}]")
	equal(t, "open threads", len(must(s.W.OpenThreads(t.Context()))), 3)
}

func TestASplitTakesTheLinesAsTheyAreNumberedToday(t *testing.T) {
	s := newShop(t)
	s.Replace("a.txt", "line 10\nline 11\nline 12\n", "ten\neleven\ntwelve\n")
	s.Change(20, "")
	e := s.Record("a.txt")
	s.Edited("line 1", "one\nmore")
	must(s.W.Review(t.Context(), e.ID, true, nil))

	_, _, err := s.split(e, "a.txt:5-6")
	wantError(t, err, "touches no edit of "+store.ShortID(e.ID)+"; today those are at lines 11-13, 21")
	_, _, err = s.split(e, "b.txt")
	wantError(t, err, "does not change b.txt")
	_, _, err = s.split(e, "a.txt:1-99")
	wantError(t, err, "nothing would be left")

	kept, moved, err := s.split(e, "a.txt:12-12", "a.txt:21-21")
	check(err)
	s.WantDelta(kept, "-line 10 +ten -line 12 +twelve")
	s.WantDelta(moved, "-line 11 +eleven -line 20")
	equal(t, "both are reviewed", kept.Verified && moved.Verified, true)
	s.WantWhy("a.txt", "1-2 e2; 11-11 e1; 12-12 e6; 13-13 e1")
	s.WantSurvey("live e1; live e6; live e2")

	must(regroup.Undo(t.Context(), s.W, moved.ID))
	s.WantSurvey("live e1; live e2")
	equal(t, "the new entry's id, and the mark", fmt.Sprint(s.Again(moved).ID, s.Again(e).Verified), fmt.Sprint(e.ID, true))
}

func TestSquashingEachIntoTheOtherLeavesOneEntry(t *testing.T) {
	t.Parallel()
	r := repotest.New(t)
	r.Write("a.txt", numbered(30))
	r.Commit("Start")
	s := &shop{&capturetest.Shop{Repo: r, T: t, W: must(capture.Link(t.Context(), store.Open(t.TempDir()), store.Project{RepoPath: r.Dir, StorageMode: store.StorageVersioned}))}}
	a, b := s.Edited("line 3", "three"), s.Edited("line 9", "nine")
	s.Commit("Work")
	mate, reader := s.teammate("mate"), s.teammate("reader")
	must(s.squash(a, b))
	must(mate.squash(b, a))
	must(reader.W.Review(t.Context(), b.ID, true, nil))
	all := func() bool { return true }
	for _, clone := range []*shop{s, mate, reader} {
		for _, other := range []*shop{reader, s, mate} {
			clone.takeRecords(other, all)
		}
		entries := clone.changes()
		equal(t, "entries", len(entries), 1)
		equal(t, "the entry, and a mark that saw half of it", fmt.Sprint(entries[0].ID, entries[0].Verified), fmt.Sprint(b.ID, false))
		clone.WantDelta(entries[0], "-line 3 +three -line 9 +nine")
	}
}

func TestForgettingASquashedEntryForgetsAllOfIt(t *testing.T) {
	s := newShop(t)
	first, second := s.Edited("line 3", "the first private line"), s.Edited("line 9", "the second private line")
	must(s.squash(first, second))
	equal(t, "other places", fmt.Sprint(must(s.W.Forget(t.Context(), first.ID)).AlsoIn), "[]")
	left, _ := s.Try("", "-C", s.W.Timeline.Dir(), "grep", "--no-index", "-l", "private line")
	equal(t, "files that hold its lines", left, "")
}

func TestAKeptHandEditOnOtherLinesDoesNotStopASplit(t *testing.T) {
	s := newShop(t)
	s.Change(3, "three\n")
	s.Change(20, "twenty\n")
	e := s.Record("a.txt")
	s.Replace("a.txt", "twenty\n", "twenty, by hand\n")
	must(s.W.Keep(t.Context(), s.Survey().Unexplained[0]))

	kept, moved, err := s.split(e, "a.txt:3-3")
	check(err)
	s.WantDelta(kept, "-line 20 +twenty -twenty +twenty, by hand")
	s.WantDelta(moved, "-line 3 +three")
	s.WantWhy("a.txt", "3-3 e2; 20-20 e1")
	s.WantDelta(must(s.squash(kept, moved)), "-line 3 +three -line 20 +twenty, by hand")
	s.WantSurvey("live e1")
}

func TestSquashedAndSplitEntriesAreRevertedAndRestored(t *testing.T) {
	s := newShop(t)
	first, _, last := s.Edited("line 3", "three"), s.Edited("line 5", "five"), s.Edited("line 7", "seven")
	must(s.squash(first, last))
	all := s.Read("a.txt")
	revertAndRestore := func(req revert.Request, want string) {
		t.Helper()
		reverted := must(revert.Apply(t.Context(), s.W, must(revert.Prepare(t.Context(), s.W, req)), "No."))
		s.WantWhy("a.txt", want)
		check(revert.Undo(t.Context(), s.W, reverted.ID))
		equal(t, "the file", s.Read("a.txt"), all)
		equal(t, "unexplained edits and drift", len(s.Survey().Unexplained)+len(s.Survey().Drifted), 0)
	}
	revertAndRestore(revert.Request{ID: last.ID}, "5-5 e2")
	revertAndRestore(revert.Request{ID: first.ID, At: []capture.Span{{Path: "a.txt", LineStart: 7, LineEnd: 7}}}, "3-3 e1; 5-5 e2")
	_, moved, err := s.split(first, "a.txt:3-3")
	check(err)
	revertAndRestore(revert.Request{ID: moved.ID}, "5-5 e2; 7-7 e1")
	s.WantWhy("a.txt", "3-3 e4; 5-5 e2; 7-7 e1")
}

func TestASquashTakesNoLineThatNeitherEntryTouched(t *testing.T) {
	s := newShop(t)
	// Compared end to end, it would be "line 3" that moves.
	s.Replace("a.txt", "line 3\nline 4\nline 5\n", "line 3\n")
	first := s.Record("a.txt")
	s.Replace("a.txt", "line 3\n", "line 4\nline 5\nline 3\n")
	s.WantDelta(must(s.squash(first, s.Record("a.txt"))), "+line 4 +line 5 -line 4 -line 5")
	s.WantWhy("a.txt", "3-4 e1")
	s.Commit("Work")
	s.WantWhy("a.txt", "3-4 e1")
}

func TestASquashKeepsItsLinesWhereARevertHasChangedThoseAroundThem(t *testing.T) {
	s := newShop(t)
	s.Change(5, "")
	removal := s.Record("a.txt")
	s.Edited("line 4", "line 4\nline 5")
	first, second := s.Edited("line 2", "two"), s.Edited("line 5", "line 5\nbelow five")
	must(revert.Apply(t.Context(), s.W, must(revert.Prepare(t.Context(), s.W, revert.Request{ID: removal.ID, WithDependents: true})), ""))
	must(s.squash(first, second))
	s.WantSurvey("live e3")
	must(regroup.Undo(t.Context(), s.W, first.ID))
	s.WantSurvey("live e3; live e4")
}
