package capture_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"code-timeline/capture"
	"code-timeline/store"
)

// talker is a conversation whose hooks report to a shop.
type talker struct {
	*shop
	agent store.Agent
}

func (s *shop) conversation(id, parent string) talker {
	c, err := s.w.Timeline.UpdateConversation(id, func(c *store.Conversation) {
		c.Host, c.Parent, c.Worktree, c.Watched = id, parent, s.w.Repo.Root, true
	})
	check(err)
	check(s.w.BeginTurn(s.t.Context(), id))
	return talker{s, c.Agent()}
}

// begin starts a call that edits the paths, or a command if there are none, and returns the function that ends it.
func (c talker) begin(background bool, paths ...string) func() {
	call := capture.ToolCall{Agent: c.agent, ID: fmt.Sprint(paths, background), Paths: paths, Background: background}
	check(c.w.BeginCall(c.t.Context(), call))
	return func() { check(c.w.EndCall(c.t.Context(), call)) }
}

func (c talker) rewrite(from, to string) {
	defer c.begin(false, "a.txt")()
	c.typeOver(from, to)
}

func (s *shop) typeOver(from, to string) {
	data, err := os.ReadFile(filepath.Join(s.Dir, "a.txt"))
	check(err)
	s.Write("a.txt", strings.Replace(string(data), from+"\n", to+"\n", 1))
}

func (c talker) try(files ...string) (capture.Recorded, error) {
	req := c.request(files...)
	req.Agent = c.agent
	return c.w.Record(c.t.Context(), req)
}

// records checks what an entry of the conversation's takes.
func (c talker) records(want string, files ...string) capture.Recorded {
	c.t.Helper()
	recorded, err := c.try(files...)
	if err != nil {
		c.t.Fatal(err)
	}
	var got []string
	for _, f := range recorded.Entry.Files {
		if f.Kind != store.FileModified {
			got = append(got, string(f.Kind)+" "+f.Path)
			continue
		}
		for _, h := range f.Hunks {
			for _, line := range h.Lines {
				if line[0] != ' ' {
					got = append(got, strings.TrimSpace(string(line)))
				}
			}
		}
	}
	if strings.Join(got, ", ") != want {
		c.t.Errorf("%s recorded %q, want %q", c.agent.Host, got, want)
	}
	return recorded
}

func (c talker) refuses(want string, files ...string) {
	c.t.Helper()
	if _, err := c.try(files...); err == nil || !strings.Contains(err.Error(), want) {
		c.t.Errorf("%s got %v, want %q", c.agent.Host, err, want)
	}
}

func (s *shop) makersAre(want string) {
	s.t.Helper()
	survey, err := s.w.Survey(s.t.Context())
	check(err)
	var got []string
	for _, u := range survey.Unexplained {
		got = append(got, u.String()+" "+u.Maker().String())
	}
	if strings.Join(got, "; ") != want {
		s.t.Errorf("the unexplained edits are %q, want %q", got, want)
	}
}

func TestAdjacentLinesKeepTheirActors(t *testing.T) {
	s := newShop(t)
	a, b := s.conversation("a", ""), s.conversation("b", "")
	a.rewrite("line 1", "a1")
	b.rewrite("line 2", "b2")
	s.typeOver("line 3", "hand3")
	done := a.begin(false)
	s.typeOver("line 4", "a4\na5")
	done()
	check(s.w.NotePreexisting(t.Context()))
	s.makersAre("a.txt:1 a; a.txt:2 b; a.txt:3 person; a.txt:4-5 a")

	b.records("-line 2, +b2", "a.txt")
	b.refuses("by hand or by another conversation", "a.txt")
	s.typeOver("line 5", "hand6")
	a.records("-line 1, +a1, -line 4, +a4, +a5")
	a.refuses("changed no file")
	s.makersAre("a.txt:3 person; a.txt:6 person")
}

func TestAnEntryHoldsWhatItsAgentWroteBeforeAnotherRewroteIt(t *testing.T) {
	s := newShop(t)
	a, b := s.conversation("a", ""), s.conversation("b", "")
	a.rewrite("line 1", "first")
	b.rewrite("first", "second")
	a.records("-line 1, +first")
	s.makersAre("a.txt:1 b")
	b.records("-first, +second")
	s.makersAre("")
}

func TestOverlappingCallsLeaveTheEditOpenToBoth(t *testing.T) {
	s := newShop(t)
	a, b := s.conversation("a", ""), s.conversation("b", "")
	endA := a.begin(false)
	s.typeOver("line 1", "alone")
	endB := b.begin(false, "a.txt")
	s.typeOver("line 9", "either")
	endB()
	endA()
	s.makersAre("a.txt:1 a; a.txt:9 a,b")
	if recorded := b.records("-line 9, +either"); len(recorded.Shared) != 1 {
		t.Errorf("the overlap was not reported: %+v", recorded)
	}
	a.records("-line 1, +alone")
}

func TestABackgroundCommandsEditIsTakenOnlyByName(t *testing.T) {
	s := newShop(t)
	a, b := s.conversation("a", ""), s.conversation("b", "")
	a.begin(true)()
	s.typeOver("line 1", "late")
	b.rewrite("line 9", "b9")
	b.records("-line 9, +b9", "a.txt")
	a.refuses("background command wrote a.txt")
	a.records("-line 1, +late", "a.txt")

	check(s.w.EndTurn(t.Context(), "a", true))
	s.typeOver("line 20", "hand")
	a.refuses("by hand", "a.txt")
}

func TestTheEndOfATurnClosesACallWithNoAfterHook(t *testing.T) {
	s := newShop(t)
	a := s.conversation("a", "")
	a.begin(false, "a.txt")
	s.typeOver("line 1", "a1")
	check(s.w.EndTurn(t.Context(), "a", false))
	s.typeOver("line 9", "hand")
	check(s.w.BeginTurn(t.Context(), "a"))
	s.makersAre("a.txt:1 a; a.txt:9 person")
}

func TestAParentAnswersForASubAgentOnceThatHasEnded(t *testing.T) {
	s := newShop(t)
	parent, helper := s.conversation("parent", ""), s.conversation("helper", "parent")
	helper.rewrite("line 1", "helped")
	parent.refuses("changed no file")
	_, err := s.w.Timeline.UpdateConversation("helper", func(c *store.Conversation) { c.Ended = true })
	check(err)
	parent.records("-line 1, +helped")
}

func TestWithoutFilesAnEntryTakesRenamesNewFilesAndItsOwnCommit(t *testing.T) {
	s := newShop(t)
	a := s.conversation("a", "")
	done := a.begin(false)
	check(os.Rename(filepath.Join(s.Dir, "a.txt"), filepath.Join(s.Dir, "b.txt")))
	s.Write("c.txt", "new\n")
	done()
	a.records("renamed b.txt, added c.txt")
	s.Commit("Rename")

	done = a.begin(false)
	s.Write("c.txt", "newer\n")
	s.Commit("Renew")
	done()
	if a.records("-new, +newer").Entry.Commit == "" {
		t.Error("the entry has no stamp")
	}
}

func TestACallerWithoutHooksStillRecordsBesideOneWithThem(t *testing.T) {
	s := newShop(t)
	a := s.conversation("a", "")
	s.typeOver("line 1", "unhooked")
	a.rewrite("line 2", "a2")
	talker{shop: s}.refuses("files: missing")
	talker{shop: s}.records("-line 1, +unhooked", "a.txt")
	s.makersAre("a.txt:2 a")
}

func TestActorsOutliveWhatGitDoesToOtherLines(t *testing.T) {
	s := newShop(t)
	a, b := s.conversation("a", ""), s.conversation("b", "")
	a.rewrite("line 1", "a1")
	s.Git("add", "a.txt")
	a.records("-line 1, +a1")
	b.rewrite("line 9", "b9")
	s.typeOver("line 20", "hand")
	a.rewrite("line 25", "a25")
	const want = "a.txt:9 b; a.txt:20 person; a.txt:25 a"
	done := a.begin(false)
	s.Git("commit", "-q", "-m", "First line")
	done()
	s.makersAre(want)

	done = a.begin(false)
	s.Git("stash", "-q")
	s.Git("stash", "pop", "-q")
	done()
	s.makersAre(want)
	b.records("-line 9, +b9")
}

func TestANewFileIsRecordedWithoutWhatOthersPutIntoIt(t *testing.T) {
	for name, finish := range map[string]func(s *shop, creator talker){
		"by its creator":  func(_ *shop, creator talker) { must(creator.try()) },
		"by the reviewer": func(s *shop, _ talker) { s.explain(s.survey().Unexplained[0]) },
		"in two ranges": func(s *shop, creator talker) {
			for _, line := range []int{3, 1} {
				req := s.request("new.txt")
				req.Agent, req.Files[0].LineStart, req.Files[0].LineEnd = creator.agent, line, line
				equal(s.t, "lines taken", s.save(req).Files[0].Added, 1)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			a, b := s.conversation("a", ""), s.conversation("b", "")
			for _, edit := range []struct {
				by   talker
				text string
			}{{a, "first\nlast\n"}, {b, "first\nmiddle\nlast\n"}} {
				done := edit.by.begin(false, "new.txt")
				s.Write("new.txt", edit.text)
				done()
			}
			middle := b.records("+middle").Entry
			finish(s, a)
			s.makersAre("")
			equal(t, "drifted entries", len(s.survey().Drifted), 0)
			for _, origin := range must(s.w.Why(t.Context(), "new.txt", 0)) {
				equal(t, fmt.Sprint("line ", origin.LineStart, " is b's"), origin.Entry.ID == middle.ID, origin.LineStart == 2)
			}
		})
	}
}
