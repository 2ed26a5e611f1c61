package tui

import (
	"path/filepath"
	"testing"

	"code-timeline/capture"
	"code-timeline/capture/repo/repotest"
	"code-timeline/store"
)

func by(host, conversation string) func(*capture.Request) {
	return func(r *capture.Request) { r.Agent = store.Agent{Host: host, Conversation: conversation} }
}

func TestRowsSayWhoMadeThemAndFilterByThat(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.record("First", "cart/total.txt", "total 10", "ten", by("claude", "talk-1111"))
	s.record("Second", "cart/total.txt", "total 30", "thirty", by("codex", "talk-2222"))
	s.Replace("cart/tax.txt", "tax 05", "five")
	equal(t, "the error", s.w.BeginTurn(t.Context(), "talk-1111"), nil)

	r := s.review().shows("claude 1111", "codex", "person")
	r.press("f", "p", "person", "enter").shows("It was made by hand").hides("First", "Second")
	r.press("f", "w", "2222", "enter").shows("History codex 2222").cursorOn("Second").hides("First")
}

func TestPendingSumsUpOtherWorktreesAndBranches(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	dir := filepath.Join(t.TempDir(), "side")
	s.Git("worktree", "add", "-q", dir)
	side := &shop{Repo: repotest.At(t, dir), t: t, store: s.store, w: must(capture.Open(s.store, "", dir))}
	side.record("Aside", "cart/tax.txt", "tax 05", "five")
	s.Git("switch", "-q", "-c", "parked")
	s.record("Parked", "cart/tax.txt", "tax 15", "fifteen")
	s.Commit("Park")
	s.record("Also parked", "cart/tax.txt", "tax 19", "nineteen")
	s.Commit("Park more")
	s.Git("switch", "-q", "-")
	s.record("Right here", "cart/total.txt", "total 10", "ten")

	r := s.review().shows("Pending 1", "1 on side", "2 on parked").hides("Aside", "Parked")
	r.press("B").shows("On side", "Also parked").cursorOn("Aside")
	r.press("B", "space").shows("Nothing waits on this branch", "1 on side")

	side.Commit("Aside")
	s.Git("merge", "-q", "side")
	r.press("R").shows("Pending 1").cursorOn("Aside")
}
