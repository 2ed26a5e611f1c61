package tui

import (
	"testing"

	"code-timeline/advisor/delivery"
	"code-timeline/capture"
	"code-timeline/store"
)

func TestAThreadGoesFromWaitingToDeliveredToFixed(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	id := s.record("Round once", "cart/total.txt", "total 10", "ten")
	r := s.review().press("c", "Spell it out", "enter").shows("waiting", "No agent can be reached now. Y copies it.")
	contains(t, r.press("S").shows("No agent with ct's hooks is running").press("y").clipboard(), "Spell it out")

	c := must(s.w.Timeline.UpdateConversation("s1", func(c *store.Conversation) { c.Host, c.Worktree, c.Watched = "claude", s.w.Repo.Root, true }))
	r.press("S").shows("Sent 1 comment to Claude Code", "waiting").hides("No agent")
	contains(t, must(delivery.AtToolCall(t.Context(), s.w, c)), "Spell it out")
	r.notice().shows("delivered").hides("waiting")

	thread := s.entry(id).Threads[0].ID
	fix := s.record("Use more words", "cart/total.txt", "ten", "ten in all", func(req *capture.Request) { req.Fixes = thread[:8] })
	r.notice().shows("answered", "Fixed by entry "+fix[:8], "│ - ten ", "│ + ten in all")
	equal(t, "what the entry fixes", s.entry(fix).Fixes, thread)
}

func TestACommentOnRewrittenLinesWarnsBeforeItIsTyped(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.record("Split it", "cart/total.txt", "total 10\n", "first\nsecond\n")
	s.record("Shout", "cart/total.txt", "second\n", "SECOND\n")
	r := s.review().press("tab", "/", "first", "enter", "esc").cursorOn("first")
	r.press("c").shows("Comment on").hides("already rewritten")
	r.press("esc", "j", "c").shows("already rewritten these lines: “Shout”").press("Why?", "enter").shows("Commented on")
}
