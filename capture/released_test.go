package capture_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"code-timeline/capture"
	"code-timeline/capture/capturetest"
	"code-timeline/capture/repo/repotest"
	"code-timeline/store"
)

// releasedShop opens testdata/released, which the first release wrote before there was a journal, beside the repository that it was written for.
func releasedShop(t *testing.T) *shop {
	t.Parallel()
	s := &shop{&capturetest.Shop{Repo: repotest.New(t), T: t}}
	s.Write("a.txt", numbered(30))
	s.Commit("Start")
	s.Change(3, "committed\n")
	s.Commit("By hand")
	s.Change(6, "stashed\n")
	s.Git("stash", "-q")
	s.Change(10, "second\n")
	s.Change(20, "dismissed\n")
	s.Change(25, "earlier\n")

	data := t.TempDir()
	check(os.CopyFS(data, os.DirFS("testdata/released")))
	project := filepath.Join(data, "projects", "shop")
	for _, name := range append(must(filepath.Glob(filepath.Join(project, "*.json"))), must(filepath.Glob(filepath.Join(project, "entries", "*")))...) {
		check(os.WriteFile(name, []byte(strings.ReplaceAll(string(must(os.ReadFile(name))), "/home/tester/shop", filepath.ToSlash(s.Dir))), 0o600))
	}
	s.W = must(capture.Open(store.Open(data), "", s.Dir))
	return s
}

func TestAReleasedStoreGoesOn(t *testing.T) {
	s := releasedShop(t)
	s.WantSurvey("live first; live second; preexisting a.txt:25")
	s.WantWhy("a.txt", "3-3 committed; 10-10 second")
	s.wantStamps("committed " + s.Git("rev-parse", "HEAD"))
	s.Change(11, "next\n")
	s.Replace("a.txt", "second\n", "line 10\n")
	s.WantDelta(s.Record("a.txt"), "-second -line 11 +line 10 +next")
	equal(t, "what a commit holds", s.composed(s.Survey().Live...)["a.txt"], strings.NewReplacer("line 3\n", "committed\n", "line 11\n", "next\n").Replace(numbered(30)))

	s.Git("stash", "-q")
	s.Git("stash", "pop", "-q", "stash@{1}")
	s.WantSurvey("live stashed")
	s.WantWhy("a.txt", "3-3 committed; 6-6 stashed")
}

// withoutStep records an entry and puts the journal back as it was, which is what an earlier release's server or a killed writer leaves.
func (s *shop) withoutStep(files ...string) *store.Entry {
	journal, kept := filepath.Join(s.W.Timeline.Dir(), "journal"), s.T.TempDir()
	check(os.CopyFS(kept, os.DirFS(journal)))
	e := s.Record(files...)
	check(os.RemoveAll(journal))
	check(os.CopyFS(journal, os.DirFS(kept)))
	return e
}

func TestAnEntryCanArriveWithNoStep(t *testing.T) {
	s := newShop(t)
	s.Change(5, "first\n")
	s.Record("a.txt")
	s.Change(10, "one\ntwo\n")
	s.Write("b.txt", "new\n")
	s.withoutStep("a.txt", "b.txt")
	s.WantSurvey("live e1; live e2")
	s.Replace("a.txt", "one\ntwo\n", "other\n")
	s.WantDelta(s.Record("a.txt"), "-one -two +other")
	s.Replace("a.txt", "first\n", "line 5\n")
	s.withoutStep("a.txt")
	s.Change(20, "last\n")
	s.WantDelta(s.Record("a.txt"), "-line 20 +last")
	s.WantWhy("a.txt", "5-5 e4; 10-10 e3; 20-20 e5")
}

func TestADamagedJournalLosesNoEntry(t *testing.T) {
	s := newShop(t)
	s.Change(5, "first\n")
	s.Record("a.txt")
	s.Commit("First")
	s.Change(10, "second\n")
	s.Record("a.txt")
	s.Survey()
	pages := must(filepath.Glob(filepath.Join(s.W.Timeline.Dir(), "journal", "*", "*", "*")))
	equal(t, "there are pages", len(pages) > 2, true)
	for _, page := range pages {
		check(os.Truncate(page, must(os.Stat(page)).Size()/2))
	}
	s = s.in(s.Dir)
	s.WantSurvey("live e2")
	s.WantWhy("a.txt", "5-5 e1; 10-10 e2")
}

// journalHolds reports whether any page of the journal has a text.
func (s *shop) journalHolds(text string) bool {
	for _, page := range must(filepath.Glob(filepath.Join(s.W.Timeline.Dir(), "journal", "*", "*", "*"))) {
		if strings.Contains(string(must(os.ReadFile(page))), text) {
			return true
		}
	}
	return false
}

func TestTheJournalHoldsNoSecretIgnoredOrForgottenLines(t *testing.T) {
	s := newShop(t)
	s.Write(".git/info/exclude", "local.cfg\n")
	s.Write("local.cfg", "hunter2 ignored\n")
	s.Write(".env", "hunter2 secret\n")
	s.Change(20, "earlier\n")
	check(s.W.NotePreexisting(t.Context()))
	s.Record("local.cfg")
	s.Change(5, "hunter2 pasted\n")
	pasted := s.Record("a.txt")
	equal(t, "before forgetting", s.journalHolds("hunter2 pasted"), true)

	must(s.W.Forget(t.Context(), pasted.ID))
	equal(t, "after forgetting", s.journalHolds("hunter2"), false)
	s.WantSurvey("preexisting .env; unexplained a.txt:5; preexisting a.txt:20")
}
