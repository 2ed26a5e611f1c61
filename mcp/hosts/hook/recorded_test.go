package hook_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"code-timeline/capture"
	"code-timeline/capture/repo/repotest"
	"code-timeline/mcp/hosts/hook"
	"code-timeline/store"
)

// recordedEvent is a line of a fixture, as cmd/hosts writes it with -record.
type recordedEvent struct {
	Arguments []string
	Files     map[string]string
	Payload   json.RawMessage
}

// replay sends a real host's events to the hooks, with the files as they then were, and records an entry
// at each call of add_change. It returns each entry's added lines and each request of the stop hook, in order.
func replay(t *testing.T, fixture string) (story []string) {
	s := scene{t: t, repo: repotest.New(t)}
	s.repo.Write("list.txt", "one\ntwo\nthree\nfour\nfive\n")
	s.repo.Commit("Start")
	var err error
	s.w, err = capture.Link(t.Context(), store.Open(t.TempDir()), store.Project{RepoPath: s.repo.Dir})
	s.must(err)
	data, err := os.ReadFile(filepath.Join("testdata", fixture+".jsonl"))
	s.must(err)
	answers := map[string]hook.Func{
		"start": hook.Start, "prompt": hook.Prompt, "before": hook.BeforeTool, "after": hook.AfterTool, "stop": hook.Stop, "end": hook.End,
	}
	for line := range strings.Lines(strings.ReplaceAll(string(data), "$WORLD/repo", filepath.ToSlash(s.repo.Dir))) {
		var recorded recordedEvent
		s.must(json.Unmarshal([]byte(line), &recorded))
		ev, err := hook.ReadEvent(t.Context(), bytes.NewReader(recorded.Payload), recorded.Arguments[len(recorded.Arguments)-1])
		s.must(err)
		if _, err := os.Stat(ev.Cwd); err != nil {
			s.repo.Git("worktree", "add", "-q", ev.Cwd)
		}
		for name, text := range recorded.Files {
			if old, _ := os.ReadFile(filepath.Join(ev.Cwd, name)); string(old) != text {
				s.must(os.WriteFile(filepath.Join(ev.Cwd, name), []byte(text), 0o644))
			}
		}
		out, err := answers[recorded.Arguments[0]](t.Context(), s.w.Store, ev)
		s.must(err)
		if strings.Contains(out.Reason+out.Context.Text, "Rename this.") {
			story = append(story, fmt.Sprintf("comment at %s (%s)", ev.Name, out.Decision))
		} else if out.GoesOn() {
			_, asked, _ := strings.Cut(out.Reason+out.Context.Text, `changes: "`)
			asked, _, _ = strings.Cut(asked, `". `)
			story = append(story, fmt.Sprintf("asked for %s (%s)", asked, out.Decision))
		}
		if recorded.Arguments[0] == "before" && ev.Tool.Kind == hook.Recording {
			story = append(story, s.recordAsServer(ev, bytes.Contains(recorded.Payload, []byte(`"files"`))))
			if strings.HasPrefix(fixture, "turnend") && len(story) == 1 {
				index, err := s.w.Timeline.Index()
				s.must(err)
				s.comments(index.All()[0].ID, "Rename this.")
			}
		}
	}
	return story
}

func (s scene) recordAsServer(ev hook.Event, namesFile bool) string {
	caller, err := hook.CallerOf(s.w.Store, hook.Call{Subject: ev.Tool.Subject})
	s.must(err)
	w, err := capture.Open(s.w.Store, "", caller.Dir)
	s.must(err)
	req := capture.Request{Title: ev.Tool.Subject, Explanation: "Why.", Agent: caller.Agent}
	if namesFile {
		req.Files = []capture.FileRequest{{Path: "list.txt"}}
	}
	recorded, err := w.Record(s.t.Context(), req)
	s.must(err)
	f := recorded.Entry.Files[0]
	return fmt.Sprintf("%s by %s: %d in %d-%d", req.Title, recorded.Entry.Agent.Host, f.Added, f.LineStart, f.LineEnd)
}

func TestEventsRecordedFromRealHosts(t *testing.T) {
	const interleaved, delegated = "First by HOST: 2 in 1-4; Second by HOST: 2 in 2-5", "Helper by HOST: 1 in 2-2; Parent by HOST: 1 in 1-1"
	for fixture, want := range map[string]string{
		"interleaved-claude": interleaved, "interleaved-codex": interleaved, "interleaved-gemini": interleaved, "interleaved-opencode": interleaved,
		"subagent-claude": delegated, "subagent-codex": delegated,
		"reminder-claude":   "asked for list.txt:6 (); Late by claude: 1 in 6-6",
		"reminder-codex":    "asked for list.txt:6 (block); Late by codex: 1 in 6-6",
		"worktree-claude":   "Named by claude: 1 in 1-1; Unnamed by claude: 1 in 6-6",
		"turnend-claude":    "First by claude: 1 in 1-1; comment at Stop (); Fix by claude: 1 in 1-1",
		"turnend-codex":     "First by codex: 1 in 1-1; comment at Stop (block); Fix by codex: 1 in 1-1",
		"background-claude": "Slow by claude: 1 in 6-6",
	} {
		t.Run(fixture, func(t *testing.T) {
			t.Parallel()
			_, host, _ := strings.Cut(fixture, "-")
			if got, want := strings.Join(replay(t, fixture), "; "), strings.ReplaceAll(want, "HOST", host); got != want {
				t.Errorf("got  %s\nwant %s", got, want)
			}
		})
	}
}

func TestToolsAreReadFromEachHostsInput(t *testing.T) {
	for _, c := range []struct{ host, event, want string }{
		{"codex", `{"tool_name":"apply_patch","tool_input":{"command":"*** Update File: a b\n*** Move to: c\n+*** Add File: d\n"}}`, "codex 1 [a b c] false"},
		{"claude", `{"tool_name":"Bash","tool_input":{"command":"make && echo 'a & b' 2>&1 <<E\n&\nE"}}`, "claude 2 [] false"},
		{"claude", `{"tool_name":"Bash","tool_input":{"command":"serve >log 2>&1 &"}}`, "claude 2 [] true"},
		{"claude", `{"tool_name":"mcp__files__write","tool_input":{"path":7}}`, "claude 2 [] false"},
		{"claude", `{"tool_name":"mcp__code-timeline__status"}`, "claude 0 [] false"},
		{"claude", `{"cursor_version":"2","tool_name":"StrReplace","tool_input":{"file_path":"a"}}`, "cursor 1 [a] false"},
		{"claude", `{"sessionId":"s","tool_name":"read_file","tool_input":{"filePath":"a"}}`, "vscode 0 [] false"},
	} {
		ev, err := hook.ReadEvent(t.Context(), strings.NewReader(c.event), c.host)
		if got := fmt.Sprintf("%s %d %v %v", ev.Host.Name, ev.Tool.Kind, ev.Tool.Files, ev.Tool.Background); err != nil || got != c.want {
			t.Errorf("%s gave %s and %v, want %s", c.event, got, err, c.want)
		}
	}
}
