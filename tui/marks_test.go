package tui

import (
	"os"
	"testing"

	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/tui/config"
)

func TestFirstFrameShowsTheDiffBeforeAnyLookAtGit(t *testing.T) {
	s := newShop(t)
	s.record("Round once", "cart/total.txt", "total 10", "rounded")
	t.Setenv("PATH", "")
	r := loadReviewer(t, s.store, must(capture.Open(s.store, "", s.Dir)), config.Default())
	r.shows("Pending 1", "Because of round once.", "- total 10", "+ rounded")
}

func TestReviewingMovesOnAndUndoComesBack(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	first := s.record("First", "cart/total.txt", "total 10", "ten")
	second := s.record("Second", "cart/total.txt", "total 30", "thirty")
	third := s.record("Third", "cart/tax.txt", "tax 05", "five", jump("On to tax"))
	r := s.review().shows("Pending 3", "» Third")

	r.press("space", "space").cursorOn("Third").shows("Pending 1", "+ five")
	equal(t, "the marks", [3]bool{s.entry(first).Verified, s.entry(second).Verified, s.entry(third).Verified}, [3]bool{true, true, false})
	r.press("u").cursorOn("Second").shows("Undone", "+ thirty")
	equal(t, "the undone mark", s.entry(second).Verified, false)

	r.press("space", "space").shows("Nothing waits for you")
	r.press("2", "g", "space").cursorOn("○ First")
	equal(t, "the mark toggled in History", s.entry(first).Verified, false)
}

func TestAProposalFromDecisionToHistory(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	id := s.propose("Cache rates", "cart/tax.txt", "tax 05\n", "cached\n")
	r := s.review().shows("To decide", "proposal, not written", "History 0")

	r.press("space").shows("Only written code")
	r.press("m").shows("Only an accepted proposal")
	r.press("x", "Zu früh: 税 🙂", "enter").shows("Rejected 1")
	equal(t, "the reason", s.entry(id).DecisionNote, "Zu früh: 税 🙂")
	r.press("3").shows("└ Zu früh: 税 🙂").press("U").shows("Nothing is rejected")

	r.press("1", "a").shows("To write", "History 0").cursorOn("Cache rates")
	r.press("m").shows("not in the working tree yet")
	equal(t, "the status with nothing written", s.entry(id).Status, store.StatusAccepted)
	s.Replace("cart/tax.txt", "tax 05", "cached lazily")
	r.press("m").shows("To review", "History 1", "+ cached lazily", "as proposed").hides("Unexplained")

	r.press("u")
	equal(t, "the status after one undo", s.entry(id).Status, store.StatusAccepted)
	r.press("uu")
	equal(t, "the reason after undoing the reopening", s.entry(id).DecisionNote, "Zu früh: 税 🙂")
}

func TestNotesAndTestStates(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	id := s.record("Round once", "cart/total.txt", "total 10", "ten")
	r := s.review()

	r.press("C", "Check with", "ctrl+j", "finance", "enter").shows("Your note: Check with")
	equal(t, "the note", s.entry(id).Note, "Check with\nfinance")
	r.press("T", "f", "Off by a cent", "enter").shows("✗ 1 failing", "Test: Off by a cent")
	r.press("space").shows("Failing").cursorOn("Round once")
	r.press("T", "a", "make check", "enter").hides("failing")
	equal(t, "the command", s.entry(id).Test.Command, "make check")
	r.press("uuuu").hides("Your note", "failing")
	equal(t, "the entry after undoing it all", s.entry(id).Note+string(s.entry(id).Test.Status), "untested")
	r.press("u").shows("Nothing to undo")
}

func TestUnexplainedChangesAreDismissedOrGivenAReason(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.Replace("cart/total.txt", "total 10", "stray")
	s.Replace("cart/total.txt", "total 50", "meant")
	r := s.review().cursorOn("cart/total.txt:10").shows("+ stray")

	r.press("space").cursorOn("cart/total.txt:50").shows("Pending 1")
	r.press("u").cursorOn("cart/total.txt:10").press("space")

	// The lines move while the reason is being typed.
	r.press("r", "Mean it", "ctrl+j", "It was asked for.")
	s.Replace("cart/total.txt", "total 30\n", "total 30\na\nb\nc\nd\ne\n")
	r.notice().press("enter").cursorOn("Mean it")
	entry := s.entry(must(s.w.Timeline.Index()).All()[0].ID)
	equal(t, "the reason", entry.Explanation, "It was asked for.")
	equal(t, "the lines recorded", entry.Files[0].Added, 1)
	r.shows("+ meant").press("u").shows("History 0", "cart/total.txt:55")

	s.Replace("cart/total.txt", "stray", "stray again")
	r.notice().shows("cart/total.txt:10")
}

func TestDriftIsFlaggedUntilAcknowledged(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	id := s.record("Round once", "cart/total.txt", "total 10", "ten")
	r := s.review().press("space")
	s.Replace("cart/total.txt", "ten\n", "total 10\n")
	r.notice().shows("Drifted", "≠ Drift: 1 line", "space acknowledge")
	r.press("space").hides("Drifted")
	equal(t, "acknowledged", s.entry(id).DriftSeen != "", true)
	r.press("2").hides("≠ Drift").press("1", "u").shows("Drifted")
}

func TestATeammatesEntryThatDriftedBeforeLinkingSaysSoWhenOpened(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	id := s.record("Round once", "cart/total.txt", "total 10", "ten")
	must(s.w.Timeline.Mark(id, "", true, nil))
	s.Commit("Round")
	s.Replace("cart/total.txt", "ten\n", "by hand\n")
	s.Pull("Undo it")
	must(s.w.Timeline.Update(id, func(e *store.Entry) error {
		e.Origin.Worktree = ""
		return nil
	}))

	r := s.review().shows("Nothing waits").press("2", "g").shows("≠ Drift: 1 line")
	r.press("space", "g").hides("≠ Drift")
	equal(t, "acknowledged and still reviewed", s.entry(id).DriftSeen != "" && s.entry(id).Verified, true)
}

func TestWhatArrivesMovesNeitherCursorNorDraft(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	id := s.record("Round once", "cart/total.txt", "total 50", "fifty")
	r := s.review().press("enter").cursorOn("fifty").press("c", "Why fifty")

	s.propose("Cache rates", "cart/tax.txt", "tax 05\n", "cached\n")
	s.Replace("cart/total.txt", numbered("total", 20), "")
	r.notice().shows("Why fifty").cursorOn("fifty")
	r.press("?", "enter", "esc").cursorOn("Round once").shows("Cache rates")

	anchor := s.entry(id).Threads[0].Anchor
	equal(t, "the commented line", string(anchor.Quote[0]), "fifty\n")
	equal(t, "the comment", s.entry(id).Threads[0].Messages[0].Text, "Why fifty?")
}

func TestAnUnlinkedRepositoryIsLinkedByTheFirstMark(t *testing.T) {
	t.Parallel()
	s := newUnlinkedShop(t)
	s.Replace("cart/tax.txt", "tax 05", "five")
	r := s.review().shows("not linked", "cart/tax.txt:5", "+ five")
	r.press("enter", "esc")
	equal(t, "projects after only reading", len(must(s.store.Projects())), 0)

	r.press("r", "Use five", "enter").shows("Linked this repository", "History 1").hides("not linked")
	equal(t, "projects", len(must(s.store.Projects())), 1)
}

func TestProjectsAreListedWithTheirCounts(t *testing.T) {
	t.Parallel()
	openReviewer(t, store.Open(t.TempDir()), nil, config.Default()).shows("No project is linked yet", "ct init").press("1").shows("Open a project first")

	s, other := newShop(t), newUnlinkedShop(t)
	other.store = s.store
	other.w = must(capture.Link(t.Context(), s.store, store.Project{Name: "Warehouse", RepoPath: other.Dir}))
	other.record("Count stock", "cart/tax.txt", "tax 05", "five")

	r := openReviewer(t, s.store, nil, config.Default()).shows("Warehouse", "1 pending", "0 pending")
	r.press("/", "wareh", "enter", "enter").shows("Count stock", "+ five")
	r.press("P", "esc", "g", "enter").shows("Nothing is recorded yet")
}

func TestAMovedRepositoryStillOpensAndIsRelinked(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.record("Round once", "cart/total.txt", "total 10", "ten")
	moved, running := s.Dir+"-moved", s.review()
	if err := os.Rename(s.Dir, moved); err != nil {
		t.Fatal(err)
	}
	running.notice().shows("repository not found", "+ ten")
	r := openReviewer(t, s.store, must(capture.Open(s.store, s.w.Project.ID, "")), config.Default())
	r.shows("repository not found", "+ ten", "relink").press("enter").shows("total 11").press("4").shows("not found")
	r.press("L", moved+"-not", "enter").shows("no git repository", "Where is")
	r.press("ctrl+x", moved, "enter").hides("not found")
	equal(t, "the path", must(s.store.Project(s.w.Project.ID)).RepoPath, moved)
}

func TestADamagedEntryIsNamedAndTheRestOpen(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	broken := s.record("Broken", "cart/total.txt", "total 10", "ten")
	s.record("Whole", "cart/tax.txt", "tax 05", "five")
	if err := os.WriteFile(s.w.Timeline.Dir()+"/entries/"+broken+".json", []byte(`{"format":1,`), 0o600); err != nil {
		t.Fatal(err)
	}
	r := s.review().shows("Whole", "⚠ 1")
	r.press("M").shows(store.ShortID(broken)).press("esc").hides("⚠ 1")
}

func TestListSearchAndHistoryFilters(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.record("Alpha", "cart/total.txt", "total 10", "ten")
	s.record("Beta", "cart/tax.txt", "tax 05", "five")
	s.record("Gamma", "cart/total.txt", "total 40", "forty")
	r := s.review().press("space", "T", "m")

	r.press("2", "/", "TAX.txt", "enter").cursorOn("Beta").hides("Alpha", "Gamma")
	r.press("/", "because gamma", "enter").cursorOn("Gamma").hides("Beta")
	r.press("esc", "f", "n").shows("Beta", "Gamma").hides("Alpha")
	r.press("f", "f", "total", "enter").shows("cart/total.txt · not reviewed", "Gamma").hides("Beta")
	r.press("f", "m").shows("Nothing matches")
	r.press("esc", "f", "m").shows("Beta").hides("Alpha", "Gamma")
}

func TestKeysTypedAtLaunchWaitForTheRowsTheyAimAt(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	atLaunch := func(words ...string) *reviewer {
		r := loadReviewer(t, s.store, s.w, config.Default())
		r.send(keyMessages(words...)...)
		r.run(r.m.Init())
		r.settle()
		return r
	}
	s.Write("stray.txt", "stray\n")
	atLaunch("space").shows("Dismissed stray.txt")

	s.record("Round once", "cart/total.txt", "total 10", "ten")
	s.Write("other.txt", "other\n")
	atLaunch("j").cursorOn("other.txt").close()
	atLaunch("space").shows("Dismissed other.txt")
}

func TestTheProjectListAgreesWithTheHeader(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.record("Round once", "cart/total.txt", "total 10", "ten")
	r := s.review().press("P").shows("1 pending")
	s.Write("stray.txt", "stray\n")
	r.notice().shows("Pending 2", "2 pending")
}
