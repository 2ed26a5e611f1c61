package capture_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"code-timeline/capture"
	"code-timeline/store"
)

// wantStamps saves the stamps that are found, and compares them with a summary such as "e1 COMMIT; e2 unsure".
func (s *shop) wantStamps(want string) {
	s.T.Helper()
	stamps, _, err := s.W.FindStamps(s.T.Context())
	check(err)
	var parts []string
	for _, stamp := range stamps {
		if stamp.Doubt != "" {
			stamp.Commit += "unsure"
		}
		parts = append(parts, stamp.Entry.Title+" "+stamp.Commit)
	}
	equal(s.T, "stamps", strings.Join(parts, "; "), want)
	check(s.W.SaveStamps(stamps))
}

// composed returns the content of each file that a commit of the entries would change.
func (s *shop) composed(entries ...*store.Summary) map[string]string {
	s.T.Helper()
	c := must(s.Survey().Series().Add(s.T.Context(), entries))
	equal(s.T, "obstacles", fmt.Sprint(c.Obstacles), "[]")
	files := map[string]string{}
	for _, f := range c.Files {
		files[f.Path] = string(f.After.Bytes())
	}
	return files
}

func (s *shop) wantObstacle(want string) {
	s.T.Helper()
	survey := s.Survey()
	obstacles := must(survey.Series().Add(s.T.Context(), survey.Live)).Obstacles
	if len(obstacles) != 1 || !strings.Contains(obstacles[0].Reason, want) {
		s.T.Fatalf("obstacles %+v, want one with %q", obstacles, want)
	}
}

func TestWhyAndStampsSurviveRewrittenHistory(t *testing.T) {
	s := newShop(t)
	s.Git("switch", "-qc", "topic")
	s.Change(10, "first\nsecond\n")
	s.Record("a.txt")
	s.wantStamps("e1 " + s.Commit("One"))
	s.Git("commit", "-q", "--amend", "-m", "One, reworded")
	s.wantStamps("e1 " + s.Git("rev-parse", "HEAD"))
	s.Replace("a.txt", "second\n", "third\n")
	s.Record("a.txt")
	s.wantStamps("e2 " + s.Commit("Two"))

	s.Git("switch", "-q", "main")
	s.Change(1, "above\nline 1\n")
	s.Pull("Upstream")
	s.wantStamps("")
	s.Git("rebase", "-q", "main", "topic")
	s.WantWhy("a.txt", "11-11 e1; 12-12 e2")
	s.wantStamps("e1 " + s.Git("rev-parse", "HEAD~") + "; e2 " + s.Git("rev-parse", "HEAD"))

	s.Git("switch", "-q", "main")
	s.Git("merge", "-q", "--squash", "topic")
	squash := s.Commit("Squash")
	s.wantStamps("e1 " + squash + "; e2 " + squash)

	s.Git("mv", "a.txt", "b.txt")
	s.WantWhy("b.txt", "11-11 e1; 12-12 e2")
	s.WantSurvey("unexplained a.txt>b.txt")
	s.Commit("Rename")
	s.WantWhy("b.txt", "11-11 e1; 12-12 e2")
	s.WantSurvey("commit Rename b.txt")
}

func TestAStampIsLeftEmptyWhenUnsure(t *testing.T) {
	s := newShop(t)
	s.Change(10, "one\ntwo\nthree\n")
	s.Record("a.txt")
	s.Replace("a.txt", "two\n", "tweaked\n")
	s.Commit("Tweaked")
	s.wantStamps("e1 unsure")
}

func TestAnUndoneCommitMakesItsEntriesLiveAgain(t *testing.T) {
	s := newShop(t)
	s.Change(10, "one\n")
	s.Record("a.txt")
	s.wantStamps("e1 " + s.Commit("One"))
	s.Git("reset", "-q", "HEAD~")
	s.WantSurvey("live e1")
	s.wantStamps("e1 unsure")
	s.wantStamps("")
}

func TestTwoTopicsInOneFileComposeApart(t *testing.T) {
	s := newShop(t)
	s.Change(10, "first\n")
	first := s.Record("a.txt").Summary()
	s.Change(11, "second\n")
	second := s.Record("a.txt").Summary()
	s.Change(12, "stray\n")
	equal(t, "the second alone", s.composed(second)["a.txt"], strings.Replace(numbered(30), "line 11\n", "second\n", 1))
	equal(t, "both", s.composed(first, second)["a.txt"], strings.Replace(s.Read("a.txt"), "stray", "line 12", 1))

	s.Replace("a.txt", "first\n", "third\n")
	third := s.Record("a.txt:10-10").Summary()
	equal(t, "rests on the first", must(s.Survey().Series().Add(t.Context(), []*store.Summary{third})).Obstacles[0].Unselected, true)
	s.Replace("a.txt", "second\n", "by hand\n")
	s.wantObstacle("unexplained edit has rewritten")
}

func TestTheViewFindsLinesWhereTheyAreNow(t *testing.T) {
	s := newShop(t)
	s.Change(10, "first\nsecond\n")
	e := s.Record("a.txt")
	show := func() string {
		v := must(s.W.View(t.Context(), e, "a.txt"))
		return fmt.Sprint(v.Path, " ", v.Source == capture.ViewDisk, v.Own, v.Removed, v.Now[11], v.Gone)
	}
	s.Change(1, "above\nline 1\n")
	equal(t, "after an edit", show(), "a.txt true [11 12] [{11 10 [line 10\n]}] 12 false")

	block := "line 9\nfirst\nsecond\nline 11\n"
	s.Write("a.txt", strings.Replace(s.Read("a.txt"), block, "", 1)+block)
	moved := "a.txt true [30 31] [{30 10 [line 10\n]}] 31 false"
	equal(t, "after a move", show(), moved)
	s.Record("a.txt")
	equal(t, "after a recorded move", show(), moved)

	check(os.Rename(s.Path("a.txt"), s.Path("b.txt")))
	equal(t, "after a rename", show(), "b"+moved[1:])
	s.Record("b.txt")
	s.Replace("b.txt", "first\nsecond\n", "other\n")
	equal(t, "gone", must(s.W.View(t.Context(), e, "a.txt")).Gone, true)
	s.Remove("b.txt")
	equal(t, "with the file gone", show(), "b.txt false [10 11] [{10 10 [line 10\n]}] 11 false")
}

func TestRemovedLinesStayAboveWhatLaterReplacedTheirs(t *testing.T) {
	s := newShop(t)
	s.Change(10, "first\n")
	e := s.Record("a.txt")
	s.Replace("a.txt", "first\n", "second\n")
	s.Record("a.txt")
	equal(t, "above", must(s.W.View(t.Context(), e, "a.txt")).Removed[0].Above, 10)
}

func TestCommentsFollowTheirLines(t *testing.T) {
	s := newShop(t)
	s.Change(10, "first\nsecond\n")
	e := s.Record("a.txt")
	s.Change(1, "above\nline 1\n")
	comment := func(req capture.CommentRequest) error {
		req.EntryID, req.Text = e.ID, "Why?"
		_, err := s.W.Comment(t.Context(), req)
		return err
	}
	check(comment(capture.CommentRequest{Span: capture.Span{Path: "a.txt", LineStart: 11, LineEnd: 12}}))
	check(comment(capture.CommentRequest{Span: capture.Span{Path: "a.txt", LineStart: 10}, Side: store.SideBefore, Recorded: true}))
	wantError(t, comment(capture.CommentRequest{Span: capture.Span{Path: "a.txt", LineStart: 99}}), "no line 99")
	places := func() string {
		var out string
		for _, p := range must(s.W.OpenThreads(t.Context())) {
			out += fmt.Sprint(p.Now, p.Recorded, p.Outdated, "; ")
		}
		return out
	}
	s.Change(2, "more\nline 2\n")
	s.Git("mv", "a.txt", "b.txt")
	equal(t, "moved", places(), "b.txt:12-13 a.txt:10-11 false; b.txt:12 a.txt:10 false; ")
	s.Replace("b.txt", "first\nsecond\n", "rewritten\n")
	equal(t, "rewritten", places(), "b.txt:12 a.txt:10-11 true; b.txt:12 a.txt:10 false; ")
}

func TestACommentNeverQuotesASecretFile(t *testing.T) {
	s := newShop(t)
	s.Write(".env", "PASSWORD=hunter2\n")
	thread := must(s.W.Comment(t.Context(), capture.CommentRequest{Span: capture.Span{Path: ".env", LineStart: 1}, Text: "Why?"}))
	equal(t, "quoted lines", len(thread.Anchor.Quote), 0)
}

// The journal's last step holds every line of the first entry, and must not be taken for that entry's rebased commit.
func TestWorkThatIsRemovedAndRestoredKeepsItsCommitsThroughARebase(t *testing.T) {
	s := newShop(t)
	s.Git("switch", "-qc", "topic")
	const block, guarded = "line 20\nline 21\n", "line 20\nguard\nline 21\n"
	for _, edit := range [][2]string{{block, guarded}, {guarded, ""}, {"line 22\n", guarded + "line 22\n"}} {
		s.Replace("a.txt", edit[0], edit[1])
		s.Commit(s.Record("a.txt").Title)
	}
	s.Git("switch", "-q", "main")
	s.Change(2, "upstream\n")
	s.Commit("Upstream")
	s.Git("rebase", "-q", "main", "topic")

	s.WantWhy("a.txt", "20-22 e3")
	stamps, _, err := s.W.FindStamps(t.Context())
	check(err)
	equal(t, "stamps", len(stamps), 3)
	for _, stamp := range stamps {
		equal(t, "the commit of "+stamp.Entry.Title, s.Git("log", "-1", "--format=%s", stamp.Commit), stamp.Entry.Title)
	}
}
