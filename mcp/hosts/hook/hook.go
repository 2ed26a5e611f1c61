// Package hook answers the SessionStart and Stop hooks of Claude Code and Codex.
//
// It has nothing to say outside a linked repository, and it cannot make an
// agent loop: the same lines are asked about once, and only after that fact is saved.
package hook

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/store/jsonfile"
)

const (
	maxInputBytes = 16 << 20
	// maxNamed is how many items a message names; the status tool has the rest.
	maxNamed = 5
)

// Input is the part of a host's event that the hooks use.
type Input struct {
	SessionID string `json:"session_id"`
	Cwd       string `json:"cwd"`
	// Source says why a session starts: startup, clear, resume, compact or fork.
	Source string `json:"source"`
	// StopHookActive says that the turn already went on once because of a Stop hook.
	StopHookActive bool `json:"stop_hook_active"`
}

// Output is a hook's answer, in keys that both hosts accept. The zero value is silence.
type Output struct {
	// Decision is "block" to have the agent go on, with Reason as its instruction.
	Decision string `json:"decision,omitempty"`
	Reason   string `json:"reason,omitempty"`
	// SystemMessage is shown to the user, and starts no model turn.
	SystemMessage string  `json:"systemMessage,omitempty"`
	Context       Context `json:"hookSpecificOutput,omitzero"`
}

// Context is text added to the agent's conversation.
type Context struct {
	Event string `json:"hookEventName"`
	Text  string `json:"additionalContext"`
}

// ReadInput reads one event, without waiting for the host to close r. No input is an empty event.
func ReadInput(ctx context.Context, r io.Reader) (Input, error) {
	type result struct {
		in  Input
		err error
	}
	done := make(chan result, 1)
	go func() {
		var res result
		res.err = json.NewDecoder(jsonfile.NewReader(io.LimitReader(r, maxInputBytes))).Decode(&res.in)
		done <- res
	}()
	select {
	case <-ctx.Done():
		return Input{}, fmt.Errorf("no event came on standard input: %w", ctx.Err())
	case res := <-done:
		if res.err != nil && !errors.Is(res.err, io.EOF) {
			return Input{}, fmt.Errorf("standard input is not a hook's event: %w", res.err)
		}
		return res.in, nil
	}
}

// open gives nil, and no error, where the hooks must be silent.
func open(st *store.Store, in Input) (*capture.Workspace, error) {
	w, err := capture.Open(st, "", in.Cwd)
	if errors.Is(err, capture.ErrUnlinked) || errors.Is(err, capture.ErrNoRepository) || err == nil && w.Repo == nil {
		return nil, nil
	}
	return w, err
}

// list names the first few items and counts the rest.
func list[Item any](items []Item, name func(Item) string) string {
	var names []string
	for _, item := range items[:min(len(items), maxNamed)] {
		names = append(names, name(item))
	}
	if rest := len(items) - len(names); rest > 0 {
		names = append(names, fmt.Sprintf("and %d more", rest))
	}
	return strings.Join(names, ", ")
}

// quoted keeps a title, comment or path short, on one line and recognisable as data.
func quoted(text string) string {
	const limit = 120
	if short := fmt.Sprintf("%.*s", limit, text); len(short) < len(text) {
		text = short + "…"
	}
	return fmt.Sprintf("%q", text)
}
