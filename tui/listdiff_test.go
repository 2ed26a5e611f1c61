package tui

import "testing"

func TestPendingOffersWhatIsNewSinceYouLooked(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.Git("switch", "-q", "-c", "feature")
	s.record("First", "cart/total.txt", "total 10", "ten")
	r := s.review().hides("New since you looked").press("5", "space", "1").shows("Pending 0").hides("New since you looked")

	s.record("Second", "cart/total.txt", "total 40", "forty")
	r.notice().press("g").cursorOn("New since you looked").shows("You have read some of feature since main")
	r.press("enter").shows("+ forty").hides("+ ten")
	r.press("space", "1").shows("Pending 0").hides("New since you looked")
}

func TestDOpensTheNetDiffOfTheRowsTopic(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.record("Debug print", "cart/total.txt", "total 10\n", "ten\ndebugging\n")
	s.record("Take it out", "cart/total.txt", "debugging\n", "")
	s.record("Other topic", "cart/tax.txt", "tax 05", "five", jump("On to tax"))
	s.Write("stray.txt", "stray line\n")
	r := s.review().resize(120, 50).press("j", "D").shows("+ ten").hides("debugging", "five", "stray")
	r.press("1", "G", "D").shows("+ stray line")
}

func TestAnEmptyListPointsToTheDiffTab(t *testing.T) {
	t.Parallel()
	newShop(t).review().press("2").shows("Nothing is recorded yet", "5 shows the Diff tab")
}
