package github

import (
	"fmt"
	"strings"
	"testing"

	"code-timeline/advisor/netdiff"
	"code-timeline/capture"
	"code-timeline/capture/diff"
	"code-timeline/capture/repo/repotest"
	"code-timeline/store"
)

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Two colleagues' branches change one file, and neither is checked out.
func TestReviewOfABranchThatIsNotCheckedOut(t *testing.T) {
	r := repotest.New(t)
	const before = "one\ntwo\nthree\nfour\nfive\nsix\nseven\neight\n"
	r.Write("old.txt", before)
	r.Write("gone.txt", "farewell\n")
	r.Commit("Start")
	r.Git("switch", "-qc", "theirs")
	after := strings.Replace(before, "two\n", "2\n2.5\n", 1)
	r.Git("rm", "-q", "old.txt", "gone.txt")
	r.Write("new.txt", after)
	theirs := r.Commit("Rename")
	r.Git("switch", "-qc", "another", "main")
	r.Replace("old.txt", "eight", "8")
	another := r.Commit("Shorten")
	r.Git("switch", "-q", "main")

	w, err := capture.Link(t.Context(), store.Open(t.TempDir()), store.Project{RepoPath: r.Dir})
	noError(t, err)
	for _, c := range []struct {
		commit, path, file string
		side               store.Side
		line               int
	}{
		{theirs, "new.txt", before, store.SideBefore, 2},
		{theirs, "new.txt", after, store.SideAfter, 3},
		{theirs, "gone.txt", "farewell\n", store.SideBefore, 1},
		{another, "old.txt", before, store.SideBefore, 8},
	} {
		_, err := w.Comment(t.Context(), capture.CommentRequest{
			Span: capture.Span{Path: c.path, LineStart: c.line}, Side: c.side, Lines: diff.Lines(c.file), Commit: c.commit, Text: "Why?",
		})
		noError(t, err)
	}
	expect := func(scope netdiff.Scope, want string) {
		t.Helper()
		p, err := Prepare(t.Context(), w, scope)
		noError(t, err)
		if got := fmt.Sprint(p.Review.Comments, p.InBody); got != want {
			t.Errorf("%+v:\n got %s\nwant %s", scope, got, want)
		}
	}
	const all = "[{new.txt 2 LEFT 0  Why?} {new.txt 3 RIGHT 0  Why?} {gone.txt 1 LEFT 0  Why?}] 0"
	expect(netdiff.Scope{Kind: netdiff.Range, Range: "main...theirs"}, all)
	expect(netdiff.Scope{}, "[] 0")

	// After a force-push the comments follow their lines.
	r.Git("switch", "-q", "theirs")
	r.Write("new.txt", "zero\n"+after)
	r.Git("commit", "-qam", "Rename", "--amend")
	r.Git("switch", "-q", "main")
	expect(netdiff.Scope{Kind: netdiff.Range, Range: "main...theirs"}, strings.Replace(all, "3 RIGHT", "4 RIGHT", 1))
}

func TestAnnotationsKeepTextAsText(t *testing.T) {
	got := annotation(capture.Span{Path: "a:b,c%0A\n.go", LineStart: 3}, "Open thread", "50%\r\n::warning::\x1b[2J")
	if want := "::error file=a%3Ab%2Cc%250A%0A.go,line=3,endLine=3,title=Open thread::50%25%0D%0A::warning::␛[2J"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(`[{"id": 1, "path": "a", "body": "b", "side": "LEFT", "original_line": 9, "original_start_line": 2, "diff_hunk": "@@ -8,3 +8,2 @@\n x\n-y\n\\ No newline"}][]`)
	f.Add(`{"id": 1, "path": "a", "body": "b", "side": "LEFT", "diff_hunk": "@@ -0,0 +1 @@\n+y"}`)
	f.Fuzz(func(t *testing.T, list string) {
		comments, _ := Decode(strings.NewReader(list))
		for _, c := range comments {
			a, found := quoteHunk(c.DiffHunk, c.span(c.OriginalStartLine, c.OriginalLine))
			if err := store.CheckThreads([]store.Thread{{ID: "a", Anchor: a}}); found && err != nil {
				t.Error(err)
			}
		}
	})
}
