package capture_test

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"code-timeline/capture"
	"code-timeline/capture/repo/repotest"
	"code-timeline/store"
)

func TestEachEntryHoldsOnlyItsOwnLines(t *testing.T) {
	s := newShop(t)
	s.Change(5, "first\n")
	s.WantDelta(s.Record("a.txt"), "-line 5 +first")
	s.Change(20, "second\n")
	s.WantDelta(s.Record("a.txt"), "-line 20 +second")
	s.Replace("a.txt", "first\n", "third\n")
	s.WantDelta(s.Record("a.txt"), "-first +third")
	s.WantSurvey("live e1; live e2; live e3")
	s.WantWhy("a.txt", "5-5 e3; 20-20 e2")
}

func TestABlankLineBesideAnEarlierEntryGoesWithTheEditThatBroughtIt(t *testing.T) {
	s := newShop(t)
	s.Change(5, "first\n")
	s.Record("a.txt")
	s.Replace("a.txt", "first\n", "first\n\n")
	s.Change(20, "second\n")
	s.WantDelta(s.Record("a.txt"), "+ -line 20 +second")
}

func TestRangesSelectEdits(t *testing.T) {
	s := newShop(t)
	s.Change(3, "top\n")
	s.Change(25, "bottom\nand more\n")
	s.Refuse("a.txt:10-12 touches no unrecorded edit; those are at lines 3, 25-26", s.Request("a.txt:10-12"))
	recorded := must(s.W.Record(t.Context(), s.Request("a.txt:26-26")))
	s.WantDelta(recorded.Entry, "-line 25 +bottom +and more")
	equal(t, "remaining", fmt.Sprint(recorded.Remaining), "[a.txt:3]")
	s.WantDelta(s.Record("a.txt:1-4"), "-line 3 +top")
}

func TestAnInsertionIsCutByARange(t *testing.T) {
	s := newShop(t)
	s.Change(9, "line 9\none\ntwo\nthree\nfour\n")
	s.WantDelta(s.Record("a.txt:11-12"), "+two +three")
	s.WantSurvey("live e1; unexplained a.txt:10; unexplained a.txt:13")
	s.WantDelta(s.Record("a.txt"), "+one +four")

	s.Write("new.txt", "one\ntwo\nthree\n")
	s.WantDelta(s.Record("new.txt:1-2"), "+one +two")
	s.WantDelta(s.Record("new.txt:3-3"), "+three")
}

func TestALoneLineTakesTheNearbyEditOrElseAll(t *testing.T) {
	s := newShop(t)
	s.Change(3, "top\n")
	s.Change(15, "middle\n")
	s.Change(28, "")
	s.WantDelta(s.Record("a.txt:18"), "-line 15 +middle")
	s.WantDelta(s.Record("a.txt:9"), "-line 3 +top -line 28")
}

func TestNothingToRecordIsAnError(t *testing.T) {
	s := newShop(t)
	s.Refuse("a.txt has nothing to record", s.Request("a.txt"))
	s.Refuse("b.txt does not exist", s.Request("b.txt"))
	s.Change(1, "one\n")
	s.Refuse("b.txt does not exist", s.Request("a.txt", "b.txt"))
	first := s.Record("a.txt")
	s.Refuse("already in entry "+store.ShortID(first.ID), s.Request("a.txt"))
	s.Write("dir/c.txt", "c\n")
	s.Refuse("dir is a folder", s.Request("dir"))
	if os.WriteFile(s.Path("caf\xe9"), nil, 0o600) == nil {
		s.Refuse("not UTF-8", s.Request("caf\xe9"))
	}
}

func TestGuardsNameTheField(t *testing.T) {
	s := newShop(t)
	s.Change(1, "one\n")
	for want, spoil := range map[string]func(*capture.Request){
		"title":        func(r *capture.Request) { r.Title = " " },
		"explanation":  func(r *capture.Request) { r.Explanation = "" },
		"relationNote": func(r *capture.Request) { r.Relation.Type = store.RelationJump },
		"command":      func(r *capture.Request) { r.Test.Status = store.TestAuto },
		"files":        func(r *capture.Request) { r.Files = nil },
		"2,000 files":  func(r *capture.Request) { r.Files = make([]capture.FileRequest, store.MaxFiles+1) },
		"not a range":  func(r *capture.Request) { r.Files[0].LineStart, r.Files[0].LineEnd = 5, 2 },
		"no line 99":   func(r *capture.Request) { r.LineNotes = []capture.LineNote{{Path: "a.txt", Line: 99, Text: "x"}} },
	} {
		req := s.Request("a.txt")
		spoil(&req)
		s.Refuse(want, req)
	}
}

func TestPathsStayInsideTheRepository(t *testing.T) {
	s := newShop(t)
	outside := t.TempDir()
	check(os.WriteFile(outside+"/x", []byte("x\n"), 0o600))
	check(os.Symlink(outside, s.Path("out")))
	check(os.Symlink(".git", s.Path("in")))
	for name, want := range map[string]string{"../x": "outside", outside + "/x": "outside", "out/x": "outside", ".git/config": ".git", "in/config": ".git"} {
		s.Refuse(want, s.Request(name))
	}
	s.Change(1, "one\n")
	equal(t, "an absolute path", s.Record(s.Path("a.txt")).Files[0].Path, "a.txt")
}

func TestTheSameCallTwiceMakesOneEntry(t *testing.T) {
	s := newShop(t)
	s.Change(3, "top\n")
	s.Change(25, "bottom\n")
	req := s.Request("a.txt:3")
	ids := make([]string, 4)
	var calls sync.WaitGroup
	for i := range ids {
		calls.Go(func() { ids[i] = must(s.W.Record(t.Context(), req)).Entry.ID })
	}
	calls.Wait()
	s.Record("a.txt")
	equal(t, "the ids", strings.Join(ids, ""), strings.Repeat(s.Save(req).ID, len(ids)))
	s.WantSurvey("live e1; live e2")
}

func TestGitBetweenTwoEntries(t *testing.T) {
	for name, between := range map[string]func(*shop){
		"commit":        func(s *shop) { s.Commit("Hand") },
		"amend":         func(s *shop) { s.Git("commit", "-qa", "--amend", "-m", "Again") },
		"stash":         func(s *shop) { s.Git("stash", "-q") },
		"stash and pop": func(s *shop) { s.Git("stash", "-q"); s.Git("stash", "pop", "-q") },
		"new branch":    func(s *shop) { s.Git("switch", "-qc", "topic") },
		"other branch":  func(s *shop) { s.Git("switch", "-qc", "topic"); s.Commit("Topic"); s.Git("switch", "-q", "main") },
		"soft reset":    func(s *shop) { s.Commit("Hand"); s.Git("reset", "-q", "--soft", "HEAD~") },
		"pull": func(s *shop) {
			s.Git("stash", "-q")
			s.Change(1, "upstream\nlines\n")
			s.Commit("Upstream")
			s.Git("stash", "pop", "-q")
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			s.Change(10, "first\n")
			s.Record("a.txt")
			between(s)
			s.Change(11, "second\n")
			s.WantDelta(s.Record("a.txt"), "-line 11 +second")
			equal(t, "unexplained", len(s.Survey().Unexplained), 0)
		})
	}
}

func TestAParkedEntryIsNotRewritten(t *testing.T) {
	s := newShop(t)
	s.Change(10, "stashed\n")
	s.Record("a.txt")
	s.Git("stash", "-q")
	s.Change(10, "instead\n")
	s.WantDelta(s.Record("a.txt"), "-line 10 +instead")
}

func TestTheSameEditCanBeRecordedOnTwoBranches(t *testing.T) {
	s := newShop(t)
	s.Git("switch", "-qc", "topic")
	s.Change(10, "same\n")
	s.Record("a.txt")
	s.Commit("Topic")
	s.Git("switch", "-q", "main")
	s.Change(10, "same\n")
	s.WantDelta(s.Record("a.txt"), "-line 10 +same")
	s.WantSurvey("live e2")
}

func TestAnUnobservedCheckoutIsAnUndoing(t *testing.T) {
	s := newShop(t)
	s.Change(10, "dropped\n")
	s.Record("a.txt")
	s.Git("checkout", "-q", ".")
	s.Change(20, "elsewhere\n")
	s.WantDelta(s.Record("a.txt"), "-dropped +line 10 -line 20 +elsewhere")
	s.Change(10, "later\n")
	s.WantDelta(s.Record("a.txt"), "-line 10 +later")
}

func TestAnEntryCanAccountForAReversal(t *testing.T) {
	s := newShop(t)
	s.Change(10, "tried\n")
	s.Record("a.txt")
	s.Git("checkout", "-q", ".")
	s.WantSurvey("drift e1")
	s.WantDelta(s.Record("a.txt"), "-tried +line 10")
	s.WantSurvey("live e1; live e2")
	s.Commit("Something else")
	s.WantSurvey("")
}

func TestAnEntryAfterAConflictWithHeadStartsFromHead(t *testing.T) {
	s := newShop(t)
	s.Change(10, "ours\n")
	s.Record("a.txt")
	s.Replace("a.txt", "ours\n", "theirs\n")
	s.Commit("Upstream")
	s.Replace("a.txt", "theirs\n", "both\n")
	second := s.Record("a.txt")
	s.WantDelta(second, "-theirs +both")
	equal(t, "approximate", second.Files[0].Approximate, false)
}

func TestTheAgentCommitsAndThenRecords(t *testing.T) {
	s := newShop(t)
	s.Change(2, "old work\n")
	old := s.Commit("Years ago")
	s.Refuse("nothing to record", s.Request("a.txt"))

	s.Change(5, "recorded first\n")
	s.Record("a.txt")
	s.Change(10, "fresh\n")
	s.Write("b.txt", "b\n")
	s.Date = ""
	fresh := s.Commit("Just now")
	e := s.Record("a.txt")
	s.WantDelta(e, "-line 10 +fresh")
	equal(t, "stamp", e.Commit, fresh)
	s.Refuse("nothing to record", s.Request("a.txt"))

	s.Git("update-ref", "refs/remotes/origin/main", "HEAD")
	s.Refuse("nothing to record", s.Request("b.txt"))

	req := s.Request("a.txt")
	req.Commit = old[:8]
	e = s.Save(req)
	s.WantDelta(e, "-line 2 +old work")
	equal(t, "named stamp", e.Commit, old)
	req.Commit = old + "..HEAD"
	s.Refuse("is not in this repository", req)
	req.Commit = "--all"
	s.Refuse("is not in this repository", req)
}

func TestAFirstCommitIsOnlyTheAgentsIfTheProjectCameFirst(t *testing.T) {
	t.Parallel()
	r := repotest.New(t)
	r.Date = ""
	early := link(t, r)
	r.Write("a.txt", "one\n")
	r.Commit("First")
	late := link(t, r)
	late.Refuse("nothing to record", late.Request("a.txt"))
	early.WantDelta(early.Record("a.txt"), "+one")
}

func TestWhatHappensToAFile(t *testing.T) {
	for name, c := range map[string]struct {
		do         func(*shop)
		file, want string
	}{
		"new":                {func(s *shop) { s.Write("b.txt", "b\n") }, "b.txt", "added  +1 -0"},
		"new and empty":      {func(s *shop) { s.Write("b.txt", "") }, "b.txt", "added  +0 -0"},
		"deleted":            {func(s *shop) { s.Remove("a.txt") }, "a.txt", "deleted  +0 -30"},
		"emptied":            {func(s *shop) { s.Write("a.txt", "") }, "a.txt", "modified  +0 -30"},
		"made executable":    {func(s *shop) { check(os.Chmod(s.Path("a.txt"), 0o755)) }, "a.txt", "modified  +0 -0"},
		"renamed":            {func(s *shop) { s.Git("mv", "a.txt", "b.txt") }, "b.txt", "renamed a.txt +0 -0"},
		"renamed and edited": {func(s *shop) { s.Remove("a.txt"); s.Write("b.txt", numbered(31)) }, "b.txt", "renamed a.txt +1 -0"},
		"no final newline":   {func(s *shop) { s.Change(30, "line 30") }, "a.txt", "modified  +1 -1"},
		"odd bytes":          {func(s *shop) { s.Change(1, "\xef\xbb\xbfcaf\xe9 \xd6\xd0\r\n--- x\n++i\n") }, "a.txt", "modified  +3 -1"},
		"odd name":           {func(s *shop) { s.Write("-a \"b\" 中🙂*.txt", "b\n") }, "-a \"b\" 中🙂*.txt", "added  +1 -0"},
		"binary":             {func(s *shop) { s.Write("a.txt", strings.Repeat("\x00\x01\xff\x7f", 99)) }, "a.txt", "modified  +0 -0"},
		"link to nothing":    {func(s *shop) { check(os.Symlink("nowhere", s.Path("link"))) }, "link", "added  +1 -0"},
		"turned into a link": {func(s *shop) { s.Remove("a.txt"); check(os.Symlink("b", s.Path("a.txt"))) }, "a.txt", "modified  +1 -30"},
		"link to a folder":   {func(s *shop) { check(os.Symlink("..", s.Path("link"))) }, "link", "added  +1 -0"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			c.do(s)
			equal(t, "unexplained changes", len(s.Survey().Unexplained), 1)
			e := must(s.W.Timeline.Get(s.Record(c.file).ID))
			f := e.Files[0]
			equal(t, "delta", fmt.Sprintf("%s %s +%d -%d", f.Kind, f.OldPath, f.Added, f.Removed), c.want)
			s.WantSurvey("live e1")

			s.Git("add", "-A")
			s.WantSurvey("live e1")
			want := s.Git("write-tree")
			s.Git("reset", "-q", "--hard")
			if out, err := s.Try(s.W.Patch(t.Context(), e), "apply", "--index"); err != nil {
				t.Fatalf("git apply: %s\n%s", out, s.W.Patch(t.Context(), e))
			}
			equal(t, "the tree that the patch gives", s.Git("write-tree"), want)

			s.Commit("Hand")
			s.WantSurvey("")
			equal(t, "state", s.Survey().State(e.ID), capture.StateCommitted)
		})
	}
}

func TestARenameCarriesEarlierEntries(t *testing.T) {
	s := newShop(t)
	s.Change(5, "first\n")
	s.Write("new.txt", "alpha\nbeta\ngamma\n")
	s.Record("a.txt", "new.txt")
	check(os.Rename(s.Path("a.txt"), s.Path("b.txt")))
	check(os.Rename(s.Path("new.txt"), s.Path("newer.txt")))
	s.Replace("b.txt", "line 20\n", "second\n")
	e := s.Record("a.txt", "b.txt", "newer.txt")
	s.WantDelta(e, "-line 20 +second")
	equal(t, "files", fmt.Sprint(len(e.Files), e.Files[0].OldPath, e.Files[1].OldPath), "2a.txtnew.txt")
	s.WantSurvey("live e1; live e2")
	s.WantWhy("b.txt", "5-5 e1; 20-20 e2")
}

func TestSomeFilesAreRecordedByNameOnly(t *testing.T) {
	s := newShop(t)
	s.Write(".git/info/exclude", "build/\n")
	s.Write("build/out.txt", "hunter2\n")
	s.Write(".env", "PASSWORD=hunter2\n")
	s.Write("big.log", strings.Repeat("hunter2\n", store.MaxFileBytes/8+1))
	e := s.Record("build/out.txt", ".env", "big.log")
	equal(t, "contents", fmt.Sprint(e.Files[0].Content, " ", e.Files[1].Content, " ", e.Files[2].Content), "ignored secret large")
	equal(t, "code kept", strings.Contains(fmt.Sprint(e), "hunter2"), false)
	_, err := s.W.Timeline.Snapshot(store.Hash([]byte(s.Read(".env"))))
	wantError(t, err, "")
	s.WantSurvey("live e1")
	s.Write("big.log", s.Read("big.log")+"more")
	s.wantObstacle("unexplained edit")
	check(os.Truncate(s.Path("big.log"), e.Files[2].Size))

	s.Git("add", "big.log")
	s.Git("commit", "-qm", "Without the secret")
	s.wantStamps("e1 " + s.Git("rev-parse", "HEAD"))
	s.WantSurvey("")
	s.Write(".env", "PASSWORD=other\n")
	s.WantSurvey("unexplained .env")
}

func TestTypedCodeIsKeptOnlyWhereGitSeesNone(t *testing.T) {
	s := newShop(t)
	before, after := "old", "typed"
	req := s.Request("server/config")
	req.Files[0].Before, req.Files[0].After = &before, &after
	f := s.Save(req).Files[0]
	equal(t, "typed", fmt.Sprint(f.Content, " ", f.Before, " ", f.After), "typed old typed")
	s.WantSurvey("")

	s.Change(3, "typed\n")
	req = s.Request("a.txt")
	req.Files[0].After = &after
	s.WantDelta(s.Save(req), "-line 3 +typed")
}

func TestLineNotesAreRenumberedForTheDelta(t *testing.T) {
	s := newShop(t)
	s.Change(2, "line 2\nnot\nthese\n")
	s.Change(20, "noted\n")
	req := s.Request("a.txt:22-22")
	req.LineNotes = []capture.LineNote{{Path: "a.txt", Line: 22, Text: "Here."}}
	equal(t, "note", s.Save(req).Files[0].Explanations.After.Lines[0], store.LineNote{Line: 20, Text: "Here."})
}
