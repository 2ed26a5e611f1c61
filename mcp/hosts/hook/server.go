package hook

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"

	"code-timeline/store"
)

// ServerInput is the input that a host fills in when it calls the running server in place of starting a hook.
// Its members are in alphabetical order, which is the order that Codex hashes them in.
type ServerInput struct {
	// AgentID is left out for Codex, which drops a call that names a field the event lacks.
	AgentID string `json:"agent_id,omitempty"`
	Cwd     string `json:"cwd"`
	// Hook is the subcommand of ct hook that the call stands for, and Host its --host.
	Hook      string `json:"hook"`
	Event     string `json:"hook_event_name"`
	Host      string `json:"host"`
	Model     string `json:"model"`
	SessionID string `json:"session_id"`
	ToolInput string `json:"tool_input"`
	ToolName  string `json:"tool_name"`
	ToolUseID string `json:"tool_use_id"`
}

// ServerInputFor returns the input that stands for ct hook before or ct hook after, or nil if the host cannot call the server.
func (h Host) ServerInputFor(subcommand string) *ServerInput {
	if !h.callsServer {
		return nil
	}
	in := &ServerInput{
		Hook: subcommand, Host: h.Name, Cwd: "${cwd}", Event: "${hook_event_name}", Model: "${model}", SessionID: "${session_id}",
		ToolInput: "${tool_input}", ToolName: "${tool_name}", ToolUseID: "${tool_use_id}",
	}
	if h.threadKey == "" {
		in.AgentID = "${agent_id}"
	}
	return in
}

// AnswerCall answers a hook that came as a call to the server, with what the command would print. That holds beside an error.
func AnswerCall(ctx context.Context, st *store.Store, arguments json.RawMessage, call Call) (string, error) {
	var in struct {
		payload
		Hook string `json:"hook"`
		Host string `json:"host"`
	}
	if err := json.Unmarshal(arguments, &in); err != nil {
		return "", fmt.Errorf("the arguments are not a hook's event: %w", err)
	}
	host := HostNamed(in.Host)
	if thread, _ := call.Meta[host.threadKey].(string); thread != "" && thread != in.SessionID {
		in.AgentID = thread
	}
	answer := BeforeTool
	switch {
	case !filepath.IsAbs(in.Cwd) || in.Hook != "before" && in.Hook != "after":
		return "", errors.New("a hook's call needs an absolute cwd, and before or after as its hook; run ct init again")
	case in.Hook == "after":
		answer = AfterTool
	}
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	out, err := answer(ctx, st, in.event(host))
	if out == (Output{}) {
		return "", err
	}
	text, encodeErr := json.Marshal(out)
	return string(text), errors.Join(err, encodeErr)
}
