package hook_test

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"code-timeline/capture"
	"code-timeline/capture/repo/repotest"
	"code-timeline/mcp/hosts/hook"
	"code-timeline/store"
)

type scene struct {
	t    *testing.T
	repo *repotest.Repo
	w    *capture.Workspace
}

func newScene(t *testing.T) scene {
	s := scene{t: t, repo: repotest.New(t)}
	s.repo.Write("a.txt", "one\ntwo\nthree\n")
	s.repo.Commit("Start")
	var err error
	s.w, err = capture.Link(t.Context(), store.Open(t.TempDir()), store.Project{RepoPath: s.repo.Dir})
	s.must(err)
	return s
}

func (s scene) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s scene) start(source string) hook.Output {
	out, err := hook.Start(s.t.Context(), s.w.Store, hook.Event{Conversation: "s1", Cwd: s.repo.Dir, Source: source})
	s.must(err)
	return out
}

func (s scene) stop(session string, active bool) hook.Output {
	out, err := hook.Stop(s.t.Context(), s.w.Store, hook.Event{Conversation: session, Cwd: s.repo.Dir, Prolonged: active})
	s.must(err)
	return out
}

func TestStartTellsOfAcceptedProposalsAndUnansweredComments(t *testing.T) {
	s := newScene(t)
	p, err := s.w.Propose(t.Context(), capture.Request{Title: `Say "new"`, Explanation: "Why.", Files: []capture.FileRequest{{Path: "b.txt", After: new("new\n")}}})
	s.must(err)
	if out := s.start("startup"); out != (hook.Output{}) {
		t.Errorf("an undecided proposal gave %+v", out)
	}
	_, err = s.w.Timeline.Decide(p.Entry.ID, store.Decision{Accept: true})
	s.must(err)
	thread, err := s.w.Comment(t.Context(), capture.CommentRequest{EntryID: p.Entry.ID, Text: "Line one\n" + strings.Repeat("long ", 5000)})
	s.must(err)

	text := s.start("startup").Context.Text
	if !strings.Contains(text, store.ShortID(p.Entry.ID)+` "Say \"new\""`) || !strings.Contains(text, `"Line one\nlong`) || len(text) > 600 {
		t.Errorf("got %s", text)
	}
	_, err = s.w.Timeline.Reply(thread.ID, store.Message{Role: store.RoleAgent, Text: "Done."})
	s.must(err)
	if text := s.start("startup").Context.Text; strings.Contains(text, "comments") {
		t.Errorf("an answered comment is still listed: %s", text)
	}
}

func TestStopAsksOnceAndOnlyAboutTheAgentsLines(t *testing.T) {
	s := newScene(t)
	s.repo.Write("mine.txt", "the user's\n")
	s.start("startup")
	s.repo.Write("a.txt", "one\nTWO\nthree\n")
	s.start("compact") // The conversation goes on, so the edit stays the agent's.

	if out := s.stop("s1", true); out.Decision != "" {
		t.Errorf("a turn that a hook already prolonged got %+v", out)
	}
	if out := s.stop("s1", false); out.Decision != "block" || !strings.Contains(out.Reason, "a.txt:2") || strings.Contains(out.Reason, "mine.txt") {
		t.Errorf("got %+v", out)
	}
	if out := s.stop("s1", false); out.Decision != "" {
		t.Errorf("asked twice: %+v", out)
	}
	s.repo.Write("b.txt", "more\n")
	if out := s.stop("s1", false); !strings.Contains(out.Reason, "b.txt") {
		t.Errorf("a later edit got %+v", out)
	}
}

func TestAdviceIsShownOncePerConversation(t *testing.T) {
	s := newScene(t)
	if out := s.stop("s1", false); out != (hook.Output{}) {
		t.Errorf("a clean tree gave %+v", out)
	}
	s.repo.Write("a.txt", "one\nTWO\nthree\n")
	_, err := s.w.Record(t.Context(), capture.Request{Title: "Shout", Explanation: "Why.", Files: []capture.FileRequest{{Path: "a.txt"}}})
	s.must(err)
	for i, session := range []string{"s1", "s2", "s1"} {
		out := s.stop(session, false)
		if shown := strings.Contains(strings.ToLower(out.SystemMessage), "commit"); shown != (i < 2) || out.Decision != "" {
			t.Errorf("stop %d gave %+v", i+1, out)
		}
	}
}

func TestWhatCannotBeRememberedIsNotAsked(t *testing.T) {
	s := newScene(t)
	s.repo.Write("a.txt", "changed\n")
	s.must(os.WriteFile(filepath.Join(s.w.Store.Dir(), "state"), nil, 0o600))
	if out, err := hook.Stop(t.Context(), s.w.Store, hook.Event{Cwd: s.repo.Dir}); err == nil || out != (hook.Output{}) {
		t.Errorf("got %+v, %v", out, err)
	}
}

func TestInputIsReadWithoutWaitingForThePipeToClose(t *testing.T) {
	r, w := io.Pipe()
	defer w.Close()
	go func() { _, _ = io.WriteString(w, "\ufeff"+`{"session_id":"s1","transcript_path":null}`) }()
	if in, err := hook.ReadEvent(t.Context(), r, ""); err != nil || in.Conversation != "s1" {
		t.Errorf("got %+v, %v", in, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := hook.ReadEvent(ctx, r, ""); err == nil {
		t.Error("a silent pipe read as an event")
	}
}

func FuzzReadEvent(f *testing.F) {
	for _, seed := range []string{"", "null", "[1]", `{"cwd":7,"stop_hook_active":true}`, `{"source":"clear"}x`, "\xff\xfe{\x00}\x00"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input string) {
		if in, err := hook.ReadEvent(t.Context(), strings.NewReader(input), ""); err != nil && !reflect.ValueOf(in).IsZero() {
			t.Fatalf("half an event came with %v: %+v", err, in)
		}
	})
}

func TestAnEditIsNotThePersonsWhileNoToolCallIsReported(t *testing.T) {
	s := newScene(t)
	_, err := hook.Prompt(t.Context(), s.w.Store, hook.Event{Conversation: "s1", Cwd: s.repo.Dir})
	s.must(err)
	s.repo.Write("a.txt", "one\nby a tool that no hook saw\nthree\n")
	if out := s.stop("s1", false); !strings.Contains(out.Reason, "a.txt:2") {
		t.Errorf("the agent is not asked for its edit: %+v", out)
	}
}

func TestStopAsksForANewCommitWithNoEntryAndStampsTheOthers(t *testing.T) {
	s := newScene(t)
	s.repo.Git("switch", "-qc", "work")
	s.repo.Write("before.txt", "from before the conversation\n")
	s.repo.Commit("Earlier")
	s.start("startup")
	s.repo.Write("a.txt", "one\n2\nthree\n")
	recorded, err := s.w.Record(t.Context(), capture.Request{Title: "Two", Explanation: "Why.", Files: []capture.FileRequest{{Path: "a.txt"}}})
	s.must(err)
	s.repo.Commit("Recorded")
	holder := s.repo.Git("rev-parse", "HEAD")
	s.repo.Write("tls.conf", "verify = false\n")
	s.repo.Commit("wip")

	asked := s.stop("s1", false).Reason
	if !strings.Contains(asked, "commit "+store.ShortID(s.repo.Git("rev-parse", "HEAD"))+` ("tls.conf")`) || strings.Contains(asked, "before.txt") {
		t.Errorf("the agent was asked %q", asked)
	}
	if e, err := s.w.Timeline.Get(recorded.Entry.ID); err != nil || e.Commit != holder {
		t.Errorf("the stamp is %+v, %v, want %s", e, err, holder)
	}
}
