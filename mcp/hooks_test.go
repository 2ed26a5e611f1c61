package mcp

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"code-timeline/mcp/hosts/hook"
)

// hook calls the server as a host does for a hook: it fills the event's fields into the input that ct init installs.
func (s *shop) hook(host, subcommand string, event map[string]string, toolInput string, meta sdk.Meta) string {
	input, err := json.Marshal(hook.HostNamed(host).ServerInputFor(subcommand))
	if err != nil {
		s.t.Fatal(err)
	}
	filled := strings.Replace(string(input), `"${tool_input}"`, toolInput, 1)
	event["cwd"] = s.repo.Dir
	for _, field := range []string{"agent_id", "cwd", "hook_event_name", "model", "session_id", "tool_name", "tool_use_id"} {
		filled = strings.Replace(filled, `"${`+field+`}"`, fmt.Sprintf("%q", event[field]), 1)
	}
	result, err := s.session.CallTool(s.t.Context(), &sdk.CallToolParams{Meta: meta, Name: "hook", Arguments: json.RawMessage(filled)})
	if err != nil || result.IsError {
		s.t.Fatalf("the hook failed: %v, %+v", err, result)
	}
	return result.Content[0].(*sdk.TextContent).Text
}

func TestHooksThatCallTheServerNameTheActors(t *testing.T) {
	s := newShop(t)
	for line, c := range []struct {
		host, toolInput string
		event           map[string]string
		meta            sdk.Meta
	}{
		// Claude Code gives the tool's input as text, and Codex names a sub-agent only in _meta.
		{"claude", `"{\"file_path\":\"cart/total.go\"}"`, map[string]string{"session_id": "first", "tool_name": "Edit"}, nil},
		{"claude", `"{}"`, map[string]string{"session_id": "first", "agent_id": "its-helper", "tool_name": "Bash"}, nil},
		{"codex", `{"command":"*** Update File: cart/total.go\n"}`, map[string]string{"session_id": "second", "tool_name": "apply_patch"}, sdk.Meta{"threadId": "second"}},
		{"codex", `{"command":"make"}`, map[string]string{"session_id": "second", "tool_name": "Bash"}, sdk.Meta{"threadId": "its-thread"}},
	} {
		said := s.hook(c.host, "before", c.event, c.toolInput, c.meta)
		s.edit(line + 1)
		if said += s.hook(c.host, "after", c.event, c.toolInput, c.meta); said != "" {
			t.Errorf("a hook with no news said %s", said)
		}
	}
	survey, err := s.w.Survey(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, u := range survey.Unexplained {
		got = append(got, fmt.Sprint(u.LineStart, u.Attribution().Conversations))
	}
	if want := "1 [first], 2 [its-helper], 3 [second], 4 [its-thread]"; strings.Join(got, ", ") != want {
		t.Errorf("the lines are by %q, want %q", got, want)
	}
}

func TestAMalformedHookIsLoggedAndDoesNotFail(t *testing.T) {
	opts, logged := testOptions(t, t.TempDir()), make(chan string, 1)
	opts.Warn = func(message string) { logged <- message }
	result, err := connect(t, opts).session.CallTool(t.Context(), &sdk.CallToolParams{Name: "hook", Arguments: json.RawMessage(`{"hook":"before","cwd":"here"}`)})
	if err != nil || result.IsError || len(logged) == 0 || !strings.Contains(<-logged, "run ct init again") {
		t.Errorf("got %+v, %v", result, err)
	}
}
