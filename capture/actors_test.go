package capture_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"code-timeline/capture/capturetest"
	"code-timeline/store"
)

func (s *shop) makersAre(want string) {
	s.T.Helper()
	survey, err := s.W.Survey(s.T.Context())
	check(err)
	var got []string
	for _, u := range survey.Unexplained {
		got = append(got, u.String()+" "+u.Attribution().String())
	}
	if strings.Join(got, "; ") != want {
		s.T.Errorf("the unexplained edits are %q, want %q", got, want)
	}
}

func TestAdjacentLinesKeepTheirActors(t *testing.T) {
	s := newShop(t)
	a, b := s.StartConversation("a", ""), s.StartConversation("b", "")
	a.Rewrite("line 1", "a1")
	b.Rewrite("line 2", "b2")
	s.TypeOver("line 3", "hand3")
	done := a.Begin(false)
	s.TypeOver("line 4", "a4\na5")
	done()
	check(s.W.NotePreexisting(t.Context()))
	s.makersAre("a.txt:1 a; a.txt:2 b; a.txt:3 person; a.txt:4-5 a")

	b.Records("-line 2, +b2", "a.txt")
	b.Refuses("by hand or by another conversation", "a.txt")
	s.TypeOver("line 5", "hand6")
	a.Records("-line 1, +a1, -line 4, +a4, +a5")
	a.Refuses("changed no file")
	s.makersAre("a.txt:3 person; a.txt:6 person")
}

func TestAnEntryHoldsWhatItsAgentWroteBeforeAnotherRewroteIt(t *testing.T) {
	s := newShop(t)
	a, b := s.StartConversation("a", ""), s.StartConversation("b", "")
	a.Rewrite("line 1", "first")
	b.Rewrite("first", "second")
	a.Records("-line 1, +first")
	s.makersAre("a.txt:1 b")
	b.Records("-first, +second")
	s.makersAre("")
}

func TestOverlappingCallsLeaveTheEditOpenToBoth(t *testing.T) {
	s := newShop(t)
	a, b := s.StartConversation("a", ""), s.StartConversation("b", "")
	endA := a.Begin(false)
	s.TypeOver("line 1", "alone")
	endB := b.Begin(false, "a.txt")
	s.TypeOver("line 9", "either")
	endB()
	endA()
	s.makersAre("a.txt:1 a; a.txt:9 a,b")
	if recorded := b.Records("-line 9, +either"); len(recorded.Shared) != 1 {
		t.Errorf("the overlap was not reported: %+v", recorded)
	}
	a.Records("-line 1, +alone")
}

func TestABackgroundCommandsEditIsTakenOnlyByName(t *testing.T) {
	s := newShop(t)
	a, b := s.StartConversation("a", ""), s.StartConversation("b", "")
	a.Begin(true)()
	s.TypeOver("line 1", "late")
	b.Rewrite("line 9", "b9")
	b.Records("-line 9, +b9", "a.txt")
	a.Refuses("background command wrote a.txt")
	a.Records("-line 1, +late", "a.txt")

	check(s.W.EndTurn(t.Context(), "a", true))
	s.TypeOver("line 20", "hand")
	a.Refuses("by hand", "a.txt")
}

func TestTheEndOfATurnClosesACallWithNoAfterHook(t *testing.T) {
	s := newShop(t)
	a := s.StartConversation("a", "")
	a.Begin(false, "a.txt")
	s.TypeOver("line 1", "a1")
	check(s.W.EndTurn(t.Context(), "a", false))
	s.TypeOver("line 9", "hand")
	check(s.W.BeginTurn(t.Context(), "a"))
	s.makersAre("a.txt:1 a; a.txt:9 person")
}

func TestAParentAnswersForASubAgentOnceThatHasEnded(t *testing.T) {
	s := newShop(t)
	parent, helper := s.StartConversation("parent", ""), s.StartConversation("helper", "parent")
	helper.Rewrite("line 1", "helped")
	parent.Refuses("changed no file")
	_, err := s.W.Timeline.UpdateConversation("helper", func(c *store.Conversation) { c.Ended = true })
	check(err)
	parent.Records("-line 1, +helped")
}

func TestWithoutFilesAnEntryTakesRenamesNewFilesAndItsOwnCommit(t *testing.T) {
	s := newShop(t)
	a := s.StartConversation("a", "")
	done := a.Begin(false)
	check(os.Rename(filepath.Join(s.Dir, "a.txt"), filepath.Join(s.Dir, "b.txt")))
	s.Write("c.txt", "new\n")
	done()
	a.Records("renamed b.txt, added c.txt")
	s.Commit("Rename")

	done = a.Begin(false)
	s.Write("c.txt", "newer\n")
	s.Commit("Renew")
	done()
	if a.Records("-new, +newer").Entry.Commit == "" {
		t.Error("the entry has no stamp")
	}
}

func TestACallerWithoutHooksStillRecordsBesideOneWithThem(t *testing.T) {
	s := newShop(t)
	a := s.StartConversation("a", "")
	s.TypeOver("line 1", "unhooked")
	a.Rewrite("line 2", "a2")
	capturetest.Conversation{Shop: s.Shop}.Refuses("files: missing")
	capturetest.Conversation{Shop: s.Shop}.Records("-line 1, +unhooked", "a.txt")
	s.makersAre("a.txt:2 a")
}

func TestActorsOutliveWhatGitDoesToOtherLines(t *testing.T) {
	s := newShop(t)
	a, b := s.StartConversation("a", ""), s.StartConversation("b", "")
	a.Rewrite("line 1", "a1")
	s.Git("add", "a.txt")
	a.Records("-line 1, +a1")
	b.Rewrite("line 9", "b9")
	s.TypeOver("line 20", "hand")
	a.Rewrite("line 25", "a25")
	const want = "a.txt:9 b; a.txt:20 person; a.txt:25 a"
	done := a.Begin(false)
	s.Git("commit", "-q", "-m", "First line")
	done()
	s.makersAre(want)

	done = a.Begin(false)
	s.Git("stash", "-q")
	s.Git("stash", "pop", "-q")
	done()
	s.makersAre(want)
	b.Records("-line 9, +b9")
}

func TestANewFileIsRecordedWithoutWhatOthersPutIntoIt(t *testing.T) {
	for name, finish := range map[string]func(s *shop, creator capturetest.Conversation){
		"by its creator":  func(_ *shop, creator capturetest.Conversation) { must(creator.TryRecord()) },
		"by the reviewer": func(s *shop, _ capturetest.Conversation) { s.Explain(s.Survey().Unexplained[0]) },
		"in two ranges": func(s *shop, creator capturetest.Conversation) {
			for _, line := range []int{3, 1} {
				req := s.Request("new.txt")
				req.Agent, req.Files[0].LineStart, req.Files[0].LineEnd = creator.Agent, line, line
				equal(s.T, "lines taken", s.Save(req).Files[0].Added, 1)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			a, b := s.StartConversation("a", ""), s.StartConversation("b", "")
			for _, edit := range []struct {
				by   capturetest.Conversation
				text string
			}{{a, "first\nlast\n"}, {b, "first\nmiddle\nlast\n"}} {
				done := edit.by.Begin(false, "new.txt")
				s.Write("new.txt", edit.text)
				done()
			}
			middle := b.Records("+middle").Entry
			finish(s, a)
			s.makersAre("")
			equal(t, "drifted entries", len(s.Survey().Drifted), 0)
			for _, origin := range must(s.W.Why(t.Context(), "new.txt", 0)) {
				equal(t, fmt.Sprint("line ", origin.LineStart, " is b's"), origin.Entry.ID == middle.ID, origin.LineStart == 2)
			}
		})
	}
}
