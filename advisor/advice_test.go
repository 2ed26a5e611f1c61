package advisor_test

import (
	"os/exec"
	"strings"
	"testing"

	"code-timeline/advisor"
	"code-timeline/capture"
	"code-timeline/capture/repo/repotest"
	"code-timeline/store"
)

func TestAdviceFollowsTheWork(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.withRemote()
	s.advised()

	first := s.change("Round once, on the total", "a.txt", 3)
	items := s.advised(advisor.ItemCommit, advisor.ItemUnreviewed)
	same(t, "message", items[advisor.ItemCommit].Message, "Round once, on the total\n\nThe reason for it.")
	_, err := s.w.Timeline.Mark(first, "", true, nil)
	noError(t, err)
	s.advised(advisor.ItemCommit)

	s.change("Jump to logging", "a.txt", 9)
	_, err = s.w.Timeline.SetTest(s.change("More logging", "b.txt", 9), store.TestUpdate{Status: store.TestFailing})
	noError(t, err)
	s.rewrite("b.txt", 20, "stray")
	items = s.advised(advisor.ItemSplit, advisor.ItemCommit, advisor.ItemFailing, advisor.ItemUnreviewed, advisor.ItemUnexplained, advisor.ItemBranch)
	same(t, "split", items[advisor.ItemSplit].Title, "This is 2 commits, one for each topic")
	mentions(t, items[advisor.ItemSplit].Detail, "can be separated, though they share a.txt")
	same(t, "unexplained", items[advisor.ItemUnexplained].Detail, "b.txt:20")
	same(t, "branch", items[advisor.ItemBranch].Command, "git switch -c round-once-on-the-total")

	s.commitAll()
	same(t, "push", s.advised(advisor.ItemUnexplained, advisor.ItemPush)[advisor.ItemPush].Title, "2 commits are not pushed to origin/main")
}

func TestAdviceSaysWhenGroupsCannotBeSeparated(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.change("Free", "b.txt", 3)
	s.rewrite("a.txt", 3, "one\ntwo\nthree")
	s.record("Jump into a tangle", "a.txt")
	s.Replace("a.txt", "two", "by hand")
	items := s.advised(advisor.ItemSplit, advisor.ItemInseparable, advisor.ItemCommit, advisor.ItemUnreviewed, advisor.ItemUnexplained, advisor.ItemDrift)
	mentions(t, items[advisor.ItemSplit].Detail, "cannot all be separated")
	mentions(t, items[advisor.ItemInseparable].Detail, "a.txt:4")
}

func TestAnotherBranchsEntriesDoNotLeakIn(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.Git("switch", "-qc", "other")
	s.change("Elsewhere", "a.txt", 3)
	s.Commit("By hand")
	s.Git("switch", "-q", "main")
	s.advised()
	s.change("Here", "a.txt", 9)
	same(t, "message", s.plan(true).Commits[0].Message, "Here\n\nThe reason for it.\n")
}

func TestDriftOfOneLineIsRaisedUntilAcknowledged(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.rewrite("a.txt", 3, numberedLines("new", 10))
	id := s.record("Entry", "a.txt")
	s.commitAll()
	s.Replace("a.txt", "new line 5;\n", "")
	s.Pull("By a colleague")
	item := s.advised(advisor.ItemDrift)[advisor.ItemDrift]
	mentions(t, item, "1 line of", "a.txt:7", "ct advice --acknowledge "+id[:8])
	_, err := advisor.Acknowledge(t.Context(), s.w, id[:8])
	noError(t, err)
	s.advised()
	_, err = advisor.Acknowledge(t.Context(), s.w, id)
	mentions(t, err, "no drift")
}

func TestAdviceNamesAcceptedProposals(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	code := "new\n"
	p, err := s.w.Propose(t.Context(), capture.Request{Title: "Idea", Explanation: "Why not.", Files: []capture.FileRequest{{Path: "c.txt", After: &code}}})
	noError(t, err)
	s.advised()
	_, err = s.w.Timeline.Decide(p.Entry.ID, store.Decision{Accept: true})
	noError(t, err)
	same(t, "command", s.advised(advisor.ItemAccepted)[advisor.ItemAccepted].Command, "ct apply "+p.Entry.ID[:8])
}

func TestAdviceSaysWhatStateTheRepositoryIsIn(t *testing.T) {
	t.Parallel()
	linkSite(t, repotest.New(t)).advised(advisor.ItemUnborn)

	s := newSite(t)
	s.rewrite("a.txt", 3, "ours")
	s.Commit("Ours")
	s.Git("switch", "-q", "--detach", "HEAD~")
	s.advised(advisor.ItemDetached)
	s.rewrite("a.txt", 3, "theirs")
	s.Pull("Theirs")
	for _, operation := range []string{"rebase", "merge"} {
		if out, err := s.Try("", operation, "main"); err == nil {
			t.Fatalf("no conflict: %s", out)
		}
		mentions(t, s.advised(advisor.ItemOperation)[advisor.ItemOperation], operation+" is under way", "a.txt")
		_, err := advisor.PlanCommits(t.Context(), s.w, nil, advisor.CommitChoice{All: true})
		mentions(t, err, "git "+operation+" --continue")
		s.Git(operation, "--abort")
	}
}

func TestCommandsSurviveAShell(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	const name = "-it's $(echo x) `a`  \"b\";.txt"
	s.Write(name, "one\n")
	command := s.advised(advisor.ItemUnexplained)[advisor.ItemUnexplained].Command
	out, err := exec.Command("sh", "-c", `ct() { printf '%s\n' "$@"; }; `+command).Output()
	noError(t, err)
	same(t, "arguments", string(out), "add\n--title\nTITLE\n--why\nREASON\n--\n"+name+"\n")

	s.record("Title \x1b]0;x\a \u202e", name)
	s.Write("bell\a\n.txt", "one\n")
	s.change("Jump \x1b[2J", "a.txt", 3)
	for _, item := range s.advise().Items {
		if text := item.Title + item.Detail + item.Message + item.Command; strings.ContainsAny(text, "\x1b\a\u202e") {
			t.Errorf("control characters in %q", text)
		}
	}
}

func TestMessagesFollowAConventionalLog(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.Commit("feat(a): start")
	s.change("Fix the rounding.", "a.txt", 3)
	same(t, "subject", s.commitAll().Commits[0].Subject, "fix(a): fix the rounding")
}

func TestTheAdvisedBranchNameIsFree(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.Git("branch", "round")
	s.Git("branch", "round-2/old")
	for i, title := range []string{"Round", "Second", "Third"} {
		s.change(title, "a.txt", 3+5*i)
	}
	items := s.advised(advisor.ItemCommit, advisor.ItemUnreviewed, advisor.ItemBranch)
	same(t, "command", items[advisor.ItemBranch].Command, "git switch -c round-3")
}
