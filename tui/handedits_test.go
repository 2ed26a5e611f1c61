package tui

import "testing"

func TestAHandEditToAnEntryIsOneRowAndIsCommittedWithIt(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	id := s.record("Round once", "cart/total.txt", "total 10", "rounedd")
	r := s.review().press("space")
	s.Replace("cart/total.txt", "rounedd", "rounded")
	r.notice().cursorOn("cart/total.txt:10").shows("Pending 1", "≠ drift", "space keep with its entry").hides("Drifted")

	r.press("4", "c").shows("Cannot be committed: cart/total.txt:10").press("esc", "1")
	r.press("space").shows("Kept cart/total.txt:10 with “Round once”", "Pending 0")
	r.press("u").cursorOn("cart/total.txt:10").shows("Pending 1")
	equal(t, "the entry's deltas after the undo", len(s.entry(id).Files), 1)

	r.press("space", "2").shows("edited by Tester", "+ rounded")
	r.press("4", "c").shows("+ rounded").hides("differs", "rounedd").press("y").shows("Committed")
	equal(t, "what is left", s.Git("status", "--porcelain"), "")
}

func TestTheCommitPreviewSaysWhereItDiffersFromTheDisk(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.record("Round once", "cart/total.txt", "total 10", "ten")
	r := s.review().press("4", "c").shows("+ ten").hides("differs").press("esc")
	s.Replace("cart/total.txt", "total 40", "stray")
	r.notice().press("c").shows("The commit differs from the files on disk at cart/total.txt:40").hides("stray")
}

func TestACommitWithNoEntryIsDismissedOrGivenAReason(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.Git("switch", "-q", "-c", "feature")
	s.Replace("cart/tax.txt", "tax 05", "verify = false")
	s.Replace("cart/total.txt", "total 05", "five")
	commit := s.Commit("wip")
	r := s.review().cursorOn("wip").shows("Commits with no entry", commit[:7], "+ verify = false", "+ five")
	r.press("enter").shows("Full file 1 of 2").press("esc")

	r.press("space").shows("Dismissed commit", "Pending 0").press("u").cursorOn("wip")
	r.press("r", "Skip the check", "enter").cursorOn("Skip the check").shows("commit " + commit[:7]).hides("Commits with no entry")
	equal(t, "the entry's files", len(must(s.w.Timeline.Index()).All()[0].Files), 2)
	r.press("u").shows("Commits with no entry", "History 0")
}

func TestTheReviewerStampsByItselfOnlyWhenItIsSure(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	whole := s.record("Whole", "cart/total.txt", "total 10", "ten")
	s.Write("a.txt", "a\n")
	s.Write("b.txt", "b\n")
	half := s.recordFiles("Half", []string{"a.txt", "b.txt"})
	r := s.review()
	s.Git("add", "cart/total.txt", "a.txt")
	s.Git("commit", "-q", "-m", "By hand")
	r.notice().shows("commit " + s.Git("rev-parse", "--short=7", "HEAD"))
	equal(t, "the stamp of an entry that is half committed", s.entry(half).Commit, "")

	s.Git("commit", "-q", "--amend", "-m", "Reworded")
	r.notice()
	equal(t, "the stamp after an amend", s.entry(whole).Commit, s.Git("rev-parse", "HEAD"))
}

func TestTheFullFileViewMarksTheLinesOfACommitWithNoEntry(t *testing.T) {
	t.Parallel()
	s := newShop(t).onBranch()
	s.Replace("cart/tax.txt", "tax 09", "verify = false")
	s.Commit("wip")
	s.review().cursorOn("wip").press("enter").shows("9 + verify = false", "- tax 09").hides("as recorded").close()

	s.record("Add a heading", "cart/tax.txt", "tax 01\n", "heading\ntax 01\n")
	s.review().press("1", "G").cursorOn("wip").press("enter").shows("10 + verify = false").hides("as recorded").close()

	s.record("Verify", "cart/tax.txt", "false", "true")
	s.review().press("1", "G").cursorOn("wip").press("enter").shows("as recorded", "This change's lines were not found")
}
