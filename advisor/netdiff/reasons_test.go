package netdiff_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"code-timeline/advisor/netdiff"
	"code-timeline/capture"
	"code-timeline/store"
)

func TestReasonsAreTheSurvivingEditsBeforeAndAfterACommit(t *testing.T) {
	s := newSite(t)
	s.set("b5", "first", "debug")
	s.record("one", "b.txt")
	s.set("a20")
	s.Replace("b.txt", "debug\n", "")
	s.record("two", "a.txt", "b.txt")
	s.set("a3", "by hand")
	s.wantReasons(branch, "b.txt -b5[one] +first[one]; a.txt -a3? +by hand? -a20[two]")
	s.Commit("All of it")
	const committed = "b.txt -b5[one] +first[one]; a.txt -a3{All of it} +by hand{All of it} -a20[two]"
	s.wantReasons(branch, committed)

	s.onMain(func() { s.set("a12", "theirs") })
	s.Git("merge", "-q", "--no-edit", "main")
	s.wantReasons(branch, committed)
	s.Git("rebase", "-q", "main")
	s.Git("switch", "-q", "main")
	s.wantReasons(rangeOf("main..work"), committed)
}

func TestATopicIsShownAsItsCommitWouldBe(t *testing.T) {
	s := newSite(t)
	s.set("a5", "draft")
	first := s.record("one", "a.txt")
	s.Replace("a.txt", "draft\n", "final\n")
	s.record("two", "a.txt")
	s.Replace("a.txt", "final\n", "later\n")
	s.Git("mv", "b.txt", "c.txt")
	second := s.record("jump three", "a.txt", "c.txt")
	s.set("a20", "by hand")
	for range 2 {
		s.wantReasons(topicOf(first), "a.txt -a5[one] +final[two]")
		s.wantReasons(topicOf(second), "a.txt -final[three] +later[three]; b.txt>c.txt[three]")
		s.wantDiff(netdiff.Scope{Kind: netdiff.Topic, Topic: "one"}, "a.txt -a5 +final")
		s.Git("commit", "-qam", "Both topics", "--allow-empty")
	}
}

func TestAColleaguesBranchNeedsNoLinkAndNoCheckout(t *testing.T) {
	s := newSite(t)
	s.Write("go.sum", "sum\n")
	s.Write("made.txt", "made\n")
	s.set("b2", "one")
	s.Commit("First")
	s.set("a2", "two")
	s.Write("logo.png", "\x00\x01")
	s.Commit("Second")
	s.Git("switch", "-q", "main")
	s.Write(".gitattributes", "made.txt linguist-generated\n")
	s.w = must(capture.Browse(store.Open(t.TempDir()), s.Dir))

	scope := rangeOf("main...work")
	s.wantReasons(scope, "b.txt -b2{First} +one{First}; a.txt -a2{Second} +two{Second}; logo.png{Second}; go.sum +sum{First}; made.txt +made{First}")
	d := s.open(scope)
	equal(t, "sizes", fmt.Sprint(must(d.Sizes(t.Context()))), "[{1 1} {1 1} {0 0} {1 0} {1 0}]")
	commits := must(d.Commits(t.Context()))
	equal(t, "commits", len(commits), 2)
	s.wantDiff(d.Step(commits[1]), "a.txt -a2 +two; logo.png")
	equal(t, "projects after looking", len(must(s.w.Store.Projects())), 0)

	s.w = must(d.Mark(t.Context(), d.Files[:1])).Workspace
	equal(t, "projects after a mark", len(must(s.w.Store.Projects())), 1)
	equal(t, "progress", fmt.Sprint(must(d.Progress(t.Context()))), "[2 0 0 0 0]")
}

func TestWhatGitHidesStaysOutOfTheDiffAndTheStore(t *testing.T) {
	s := newSite(t)
	s.Write(".gitignore", "local.conf\nb.txt\n")
	s.Write("local.conf", "hunter2\n")
	s.Write(".env", "KEY=hunter2\n")
	s.Git("update-index", "--assume-unchanged", "a.txt")
	s.set("a2", "hunter2")
	s.Git("rm", "-q", "--cached", "b.txt")
	s.set("b2", "hunter2")
	d := s.open(branch)
	var patch strings.Builder
	equal(t, "withheld", fmt.Sprint(must(d.Patch(t.Context(), &patch))), "[.env]")
	equal(t, "files", len(d.Files), 3)
	equal(t, "the patch holds a secret", strings.Contains(patch.String(), "hunter2"), false)

	s.read(branch)
	for _, m := range must(s.w.Timeline.ReadMarks()) {
		text, _ := s.w.Timeline.ReadText(m.After.Hash)
		equal(t, "the mark on "+m.Path+" holds a secret", strings.Contains(string(text), "hunter2") || m.Path == ".env" && m.After.Blob != "", false)
	}
	s.wantDiff(unread, "")
	s.Write(".env", "KEY=other\n")
	s.wantDiff(unread, ".env")
}

func TestASubmoduleShowsItsCommitAndItsUncommittedFiles(t *testing.T) {
	s := newSite(t)
	s.Git("clone", "-q", ".", "sub")
	s.Git("-c", "advice.addEmbeddedRepo=false", "add", "sub")
	s.Git("commit", "-qm", "Add it")
	s.Replace("sub/a.txt", "a2\n", "inside\n")
	s.wantReasons(branch, "sub +Subproject commit "+s.Git("rev-parse", "main")+"{Add it}; sub/a.txt -a2? +inside?")
	s.read(branch)
	s.wantDiff(unread, "")
}

func TestAFileTooLargeToHoldIsNeverMarkedInAnotherVersion(t *testing.T) {
	s := newSite(t)
	for _, name := range []string{"x.bin", "y.bin"} {
		check(os.WriteFile(s.Path(name), make([]byte, 9<<19), 0o600))
	}
	d := s.open(branch)
	s.Write("y.bin", "changed")
	_, err := d.MarkAll(t.Context())
	equal(t, "refused", errors.Is(err, netdiff.ErrChanged), true)
}

func TestRewritesNameTheEntryThatTookTheVeryLine(t *testing.T) {
	s := newSite(t)
	s.set("a5", "a5", "retry()", "keep")
	first := s.record("one", "a.txt")
	s.set("a20", "a20", "retry()")
	s.record("two", "a.txt")
	s.Replace("a.txt", "a20\nretry()\n", "a20\n")
	s.record("takes the other", "a.txt")
	s.Replace("a.txt", "retry()\n", "retry(3)\n")
	s.record("takes it", "a.txt")
	for _, then := range []func(){func() {}, func() { s.Commit("All") }, func() { s.Git("mv", "a.txt", "z.txt"); s.Commit("Rename") }} {
		then()
		rewrites := must(s.w.Rewrites(t.Context(), first))[0]
		equal(t, "rewrites", len(rewrites), 1)
		equal(t, "rewrite", fmt.Sprint(rewrites[0].LineStart, rewrites[0].LineEnd, rewrites[0].By.Title), "6 6takes it")
	}
}

func TestALongRangeIsStillInTheOrderOfItsWork(t *testing.T) {
	s := newSite(t)
	var stream strings.Builder
	for i := range 330 {
		fmt.Fprintf(&stream, "commit refs/heads/long\ncommitter A <a@example.invalid> %d +0000\ndata 1\nc\n", i+1)
		if i == 0 {
			stream.WriteString("from refs/heads/main\n")
		}
		fmt.Fprintf(&stream, "M 100644 inline f%d\ndata 3\n%03d\n", 99-i/10, i)
	}
	must(s.Try(stream.String(), "fast-import", "--quiet"))
	files := s.open(rangeOf("main..long")).Files
	equal(t, "files", len(files), 33)
	for i, f := range files {
		equal(t, "file", f.Path, fmt.Sprint("f", 99-i))
	}
}
