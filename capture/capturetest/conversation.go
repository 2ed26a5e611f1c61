package capturetest

import (
	"fmt"
	"strings"

	"code-timeline/capture"
	"code-timeline/store"
)

// Conversation is a conversation whose hooks report to a shop.
type Conversation struct {
	*Shop
	Agent store.Agent
}

// StartConversation begins the first turn of a conversation. parent is empty unless it is a sub-agent.
func (s *Shop) StartConversation(id, parent string) Conversation {
	c, err := s.W.Timeline.UpdateConversation(id, func(c *store.Conversation) {
		c.Host, c.Parent, c.Worktree, c.Watched = id, parent, s.W.Repo.Root, true
	})
	Check(err)
	Check(s.W.BeginTurn(s.T.Context(), id))
	return Conversation{s, c.Agent()}
}

// Begin starts a call that edits the paths, or a command if there are none, and returns the function that ends it.
func (c Conversation) Begin(background bool, paths ...string) func() {
	call := capture.ToolCall{Agent: c.Agent, ID: fmt.Sprint(paths, background), Paths: paths, Background: background}
	Check(c.W.BeginCall(c.T.Context(), call))
	return func() { Check(c.W.EndCall(c.T.Context(), call)) }
}

// Rewrite replaces a line of a.txt inside a tool call.
func (c Conversation) Rewrite(from, to string) {
	defer c.Begin(false, "a.txt")()
	c.TypeOver(from, to)
}

// TryRecord asks for an entry as this conversation.
func (c Conversation) TryRecord(files ...string) (capture.Recorded, error) {
	req := c.Request(files...)
	req.Agent = c.Agent
	return c.W.Record(c.T.Context(), req)
}

// Records checks what an entry of the conversation's takes.
func (c Conversation) Records(want string, files ...string) capture.Recorded {
	c.T.Helper()
	recorded, err := c.TryRecord(files...)
	if err != nil {
		c.T.Fatal(err)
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
		c.T.Errorf("%s recorded %q, want %q", c.Agent.Host, got, want)
	}
	return recorded
}

// Refuses fails the test unless recording is an error that holds want.
func (c Conversation) Refuses(want string, files ...string) {
	c.T.Helper()
	if _, err := c.TryRecord(files...); err == nil || !strings.Contains(err.Error(), want) {
		c.T.Errorf("%s got %v, want %q", c.Agent.Host, err, want)
	}
}
