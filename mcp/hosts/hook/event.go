package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"code-timeline/mcp/hosts"
	"code-timeline/store/jsonfile"
)

const maxEventBytes = 64 << 20

// Event is what a host says happened, in terms that hold for every host.
type Event struct {
	Host hosts.Dialect
	// Name is the host's own name for the event.
	Name string
	// Conversation is the id of the conversation that sent the event. For a sub-agent, Parent is the id of
	// the one that started it.
	Conversation, Parent string
	Model                string
	Cwd                  string
	// Source says why a conversation starts: startup, clear, resume, compact or fork.
	Source string
	// Prompt is the text that starts a turn. It is not always a person's.
	Prompt string
	// Prolonged says that the turn already went on once because of a stop hook.
	Prolonged bool
	// BackgroundDone says that the host lists its background commands, and that none is running.
	BackgroundDone bool
	Tool           Tool
}

// payload holds the fields that the hooks read, under each name that some host gives them.
type payload struct {
	Name           string   `json:"hook_event_name"`
	CamelName      string   `json:"hookEventName"`
	SessionID      string   `json:"session_id"`
	CamelSessionID string   `json:"sessionId"`
	ConversationID string   `json:"conversation_id"`
	AgentID        string   `json:"agent_id"`
	Model          string   `json:"model"`
	Cwd            string   `json:"cwd"`
	Roots          []string `json:"workspace_roots"`
	CursorVersion  string   `json:"cursor_version"`
	Source         string   `json:"source"`
	Prompt         string   `json:"prompt"`
	StopHookActive bool     `json:"stop_hook_active"`
	LoopCount      int      `json:"loop_count"`
	// Tasks is nil if the host does not list them.
	Tasks     []backgroundTask `json:"background_tasks"`
	ToolName  string           `json:"tool_name"`
	ToolUseID string           `json:"tool_use_id"`
	ToolInput json.RawMessage  `json:"tool_input"`
}

type backgroundTask struct {
	Type   string `json:"type"`
	Status string `json:"status"`
}

// ReadEvent reads one event of the named host, without waiting for it to close r. No input is an empty event.
func ReadEvent(ctx context.Context, r io.Reader, host string) (Event, error) {
	var p payload
	done := make(chan error, 1)
	go func() { done <- json.NewDecoder(jsonfile.NewReader(io.LimitReader(r, maxEventBytes))).Decode(&p) }()
	select {
	case <-ctx.Done():
		return Event{}, fmt.Errorf("no event came on standard input: %w", ctx.Err())
	case err := <-done:
		if err != nil && !errors.Is(err, io.EOF) {
			return Event{}, fmt.Errorf("standard input is not a hook's event: %w", err)
		}
		return p.event(senderOf(&p, host)), nil
	}
}

func (p *payload) event(host hosts.Dialect) Event {
	ev := Event{
		Host: host, Name: cmp.Or(p.Name, p.CamelName), Conversation: cmp.Or(p.ConversationID, p.SessionID, p.CamelSessionID),
		Model: p.Model, Cwd: p.Cwd, Source: p.Source, Prompt: p.Prompt, Prolonged: p.StopHookActive || p.LoopCount > 0,
		Tool: toolOf(host, p.ToolName, p.ToolUseID, p.ToolInput),
	}
	if ev.Cwd == "" && len(p.Roots) > 0 {
		ev.Cwd = p.Roots[0]
	}
	if p.AgentID != "" {
		ev.Conversation, ev.Parent = p.AgentID, ev.Conversation
	}
	ev.BackgroundDone = p.Tasks != nil && !slices.ContainsFunc(p.Tasks, func(t backgroundTask) bool {
		return t.Status == "running" && t.Type != "subagent"
	})
	return ev
}
