// Package model is a scripted stand-in for the models behind agent hosts. It serves the streaming
// APIs of Anthropic, OpenAI and Gemini on the loopback interface, and plays one script for each conversation.
package model

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// Reply is one response: a call of a tool if Tool is set, and otherwise text, which ends the turn.
type Reply struct {
	Text string
	// Namespace is the group that Codex lists the tool in, if any.
	Namespace, Tool string
	// Arguments is encoded as JSON. A tool that takes free text gets Text instead.
	Arguments map[string]any
}

// A Step answers one request, which it is given as the host sent it. It may wait, or act beside the agent.
type Step func(request string) Reply

// Say is the step that ends a turn.
func Say(text string) Step { return func(string) Reply { return Reply{Text: text} } }

// Call is the step that calls a tool.
func Call(tool string, arguments map[string]any) Step {
	return func(string) Reply { return Reply{Tool: tool, Arguments: arguments} }
}

// After returns the step that first does something else.
func (s Step) After(action func()) Step {
	return func(request string) Reply {
		action()
		return s(request)
	}
}

// Model is safe for concurrent use.
type Model struct {
	*httptest.Server
	logDir string

	mu       sync.Mutex
	count    int
	scripts  map[string][]Step
	requests map[string][]string
}

// Start serves a model that keeps each request as a file in logDir.
func Start(logDir string) *Model {
	m := &Model{logDir: logDir, scripts: map[string][]Step{}, requests: map[string][]string{}}
	m.Server = httptest.NewServer(http.HandlerFunc(m.serve))
	return m
}

// Play sets the steps for the conversation whose latest marked prompt holds marker. Once they are used up, each turn ends at once.
func (m *Model) Play(marker string, steps ...Step) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.scripts[marker] = steps
}

// Requests returns what the host has sent under a marker, in order.
func (m *Model) Requests(marker string) []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests[marker])
}

func (m *Model) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	at := slices.IndexFunc(apis(), func(a api) bool { return strings.HasSuffix(r.URL.Path, a.path) })
	if err != nil || at < 0 {
		http.NotFound(w, r)
		return
	}
	step, number := m.next(body)
	if err := os.WriteFile(filepath.Join(m.logDir, fmt.Sprintf("%03d.json", number)), body, 0o600); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	events := apis()[at].stream(step(string(body)), fmt.Sprintf("scripted%06d", number))
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		if name, named := event["type"]; named {
			fmt.Fprintf(w, "event: %s\n", name)
		}
		fmt.Fprintf(w, "data: %s\n\n", encode(event))
	}
}

func (m *Model) next(body []byte) (Step, int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.count++
	marker, latest, prompts := "", -1, promptsIn(body)
	for candidate := range m.scripts {
		if at := strings.LastIndex(prompts, candidate); at > latest {
			marker, latest = candidate, at
		}
	}
	// A request that a host makes for itself, such as for a title, does not carry ct's instructions, except in Codex.
	if marker == "" || !strings.Contains(string(body), "add_change") || strings.Contains(prompts, "single-line task title") {
		return Say("Done."), m.count
	}
	m.requests[marker] = append(m.requests[marker], string(body))
	steps := m.scripts[marker]
	if len(steps) == 0 {
		return Say("Done."), m.count
	}
	m.scripts[marker] = steps[1:]
	return steps[0], m.count
}

// promptsIn returns what a request's conversation has told the model, without the model's own calls, which hold a sub-agent's marker.
func promptsIn(body []byte) string {
	var request struct{ Messages, Input, Contents []json.RawMessage }
	// A request of another shape has no prompts.
	_ = json.Unmarshal(body, &request)
	var prompts strings.Builder
	for _, raw := range slices.Concat(request.Messages, request.Input, request.Contents) {
		var turn struct{ Role, Type string }
		if json.Unmarshal(raw, &turn) == nil && turn.Role != "assistant" && turn.Role != "model" && !strings.HasSuffix(turn.Type, "_call") {
			prompts.Write(raw)
		}
	}
	return prompts.String()
}
