package tui

import (
	"testing"

	"code-timeline/capture"
	"code-timeline/store"
)

// as opens the shop afresh for another git identity.
func (s *shop) as(name string) {
	s.Git("config", "user.name", name)
	s.Git("config", "user.email", name+"@example.invalid")
	s.w = must(capture.Open(s.store, "", s.Dir))
}

func TestATickIsYoursOnlyIfYouMadeIt(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.as("Author")
	s.Git("switch", "-q", "-c", "feature")
	id := s.record("Round once", "cart/total.txt", "total 10", "ten")
	s.review().press("space").shows("Pending 0")

	s.as("Colleague")
	r := s.review().shows("Pending 1", "Reviewed by others", "reviewed by Author, not by you").cursorOn("◐ Round once")
	r.press("space").shows("Pending 0").press("u").cursorOn("◐ Round once").press("space")
	r.press("2").cursorOn("✓ Round once").shows("reviewed by you and Author")
	r.press("space").cursorOn("◐ Round once")
	equal(t, "the reviewers left", len(s.entry(id).ReviewedBy()), 1)
}

func TestOneRunCoversATopicUntilTheCodeChanges(t *testing.T) {
	needsShell(t)
	t.Parallel()
	s := newShop(t)
	first := s.record("First", "cart/total.txt", "total 10", "ten", testedBy("true"))
	second := s.record("Second", "cart/total.txt", "total 30", "thirty")
	other := s.record("Other", "cart/tax.txt", "tax 05", "five", jump("On to tax"))
	states := func() [3]store.TestStatus {
		return [3]store.TestStatus{s.entry(first).Test.Status, s.entry(second).Test.Status, s.entry(other).Test.Status}
	}
	r := s.review().press("j", "T", "f", "Off by a cent", "enter", "k")
	r.press("T", "t").shows("all 2 entries").press("y").shows("Test passed").press("esc").shows("✓ true").hides("failing")
	equal(t, "the test states", states(), [3]store.TestStatus{store.TestAuto, store.TestAuto, store.TestUntested})
	r.press("j").hides("Off by a cent")

	s.record("Later", "cart/total.txt", "total 50", "fifty")
	r.notice().shows("≠ stale: true", "has changed since this result: cart/total.txt").hides("✓ true")
	r.press("u")
	equal(t, "the test states after one undo", states(), [3]store.TestStatus{store.TestUntested, store.TestFailing, store.TestUntested})
}

func TestTheCommitPreviewWarnsOfOpenThreads(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.record("Round once", "cart/total.txt", "total 10", "ten")
	r := s.review().press("4", "c").hides("1 comment thread is still open").press("esc")
	r.press("1", "c", "Why ten?", "enter", "4", "c").shows("Commit this?", "1 comment thread is still open")
}
