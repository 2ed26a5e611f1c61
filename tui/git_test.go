package tui

import (
	"os"
	"testing"

	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/tui/config"
)

func TestCommittingEachTopicWithAnEditedMessage(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	first := s.record("Round once", "cart/total.txt", "total 10", "ten")
	s.record("Log orders", "cart/total.txt", "total 40", "forty", jump("On to logging"))
	s.Replace("cart/tax.txt", "tax 05", "stray")
	r := s.review().resize(160, 40).shows("→ This is 2 commits").press("4").shows("1 » Round once", "2 » Log orders")
	contains(t, r.press("y").clipboard(), "ct commit")

	r.press("c").shows("+ ten", "Left for later").hides("forty", "stray").press("esc")
	r.press("C").shows("Commit 1 of 2").press("e", "ctrl+x", "Round at the end", "enter").shows("│ Round at the end")
	r.press("y").shows("Commit 2 of 2", "+ forty")
	equal(t, "the log before the last yes", s.Git("log", "--format=%s"), "Start")

	r.press("y").shows("Committed").press("esc").hides("To commit")
	equal(t, "the log", s.Git("log", "--format=%s"), "Log orders\nRound at the end\nStart")
	equal(t, "what is left", s.Git("status", "--porcelain"), " M cart/tax.txt")
	equal(t, "the stamp", s.entry(first).Commit, s.Git("rev-parse", "HEAD~"))
}

func TestAFinishedCommitMakesWayForTheNextKey(t *testing.T) {
	t.Parallel()
	s, remote := newShop(t), t.TempDir()
	s.Git("init", "-q", "--bare", remote)
	s.Git("remote", "add", "origin", remote)
	s.record("Round once", "cart/total.txt", "total 10", "ten")
	r := s.review().press("4", "c", "y").shows("Committed", "p push")
	r.press("p").shows("Push?").press("n", "ctrl+o").shows("Committed")
	r.press("2").shows("─ History").hides("Committed")
}

func TestARefusingHookIsShownAndTheMessageKept(t *testing.T) {
	needsShell(t)
	t.Parallel()
	s := newShop(t)
	s.record("Round once", "cart/total.txt", "total 10", "ten")
	s.Write(".git/hooks/pre-commit", "#!/bin/sh\necho lint says no\nexit 1\n")
	if err := os.Chmod(s.Path(".git/hooks/pre-commit"), 0o755); err != nil {
		t.Fatal(err)
	}
	r := s.review().press("4", "c", "e", "ctrl+x", "My words", "enter", "y").shows("lint says no")
	equal(t, "the log", s.Git("log", "--format=%s"), "Start")
	r.press("esc", "c").shows("You began another message").press("e").shows("My words")
}

func TestATeammatesEntryShowsItsAuthor(t *testing.T) {
	t.Parallel()
	s, clone := newShop(t), t.TempDir()
	s.w = must(capture.Link(t.Context(), s.store, store.Project{RepoPath: s.Dir, StorageMode: store.StorageVersioned}))
	s.record("Round once", "cart/total.txt", "total 10", "ten")
	s.review().hides("@Tester")
	s.Commit("Share it")
	s.Git("clone", "-q", ".", clone)

	theirs := store.Open(t.TempDir())
	r := openReviewer(t, theirs, must(capture.Open(theirs, "", clone)), config.Default())
	r.shows("@Tester", "by Tester").press("enter").cursorOn("10 + ten")
}

func TestStampPullRequestAndPush(t *testing.T) {
	t.Parallel()
	s, remote := newShop(t), t.TempDir()
	s.Git("init", "-q", "--bare", remote)
	s.Git("remote", "add", "origin", remote)
	s.Git("push", "-qu", "origin", "main")
	s.Git("checkout", "-qb", "rounding")
	id := s.record("Round once", "cart/total.txt", "total 10", "ten")
	commit := s.Commit("By hand")

	r := s.review().press(":", "stamp", "enter").shows("─ Advice")
	equal(t, "the stamp", s.entry(id).Commit, commit)
	contains(t, r.press("Y").clipboard(), "Round once", "Because of round once.")

	r.press("p").shows("Push?", "git push").press("n")
	equal(t, "the remote's branches before consent", s.Git("ls-remote", "origin", "rounding"), "")
	r.press("p", "y").shows("Pushed 1 commit")
	contains(t, s.Git("ls-remote", "origin", "rounding"), commit)

	s.Git("commit", "-q", "--amend", "-m", "Rewritten")
	r.notice().press("p").shows("will refuse").press("y").shows("the push failed", "rejected")
	contains(t, s.Git("ls-remote", "origin", "rounding"), commit)
}
