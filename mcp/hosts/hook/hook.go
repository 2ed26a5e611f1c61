// Package hook answers the hooks of the hosts that run coding agents: at the start and the end
// of a conversation, at each prompt, around each tool call and at the end of each turn.
//
// It has nothing to say outside a linked repository, it never denies a tool call, and it cannot
// make an agent loop: the same lines are asked about once, and only after that fact is saved.
package hook

import (
	"cmp"
	"context"
	"errors"
	"time"

	"code-timeline/capture"
	"code-timeline/store"
)

// Timeout is how long a hook may take. It is below the limit in the hosts' settings, so that ct stops
// before a host kills it.
const Timeout = 25 * time.Second

// maxNamed is how many items a message names; the status tool has the rest.
const maxNamed = 5

// Func answers one event. The output is to be sent even if there is an error.
type Func func(context.Context, *store.Store, Event) (Output, error)

// linkedEvent is an event in a linked working tree, with the stored record of its conversation.
type linkedEvent struct {
	Event
	w            *capture.Workspace
	conversation store.Conversation
	// left is the root of the working tree that the conversation was in before this event, if that was another.
	left string
}

// open finds the event's project and brings the record of its conversation up to date. Outside a
// linked repository, where the hooks must be silent, it returns nil and no error.
func open(st *store.Store, ev Event, change func(*store.Conversation)) (*linkedEvent, error) {
	w, err := openLinked(st, ev.Cwd)
	if w == nil {
		return nil, err
	}
	return join(w, ev, change)
}

func openLinked(st *store.Store, dir string) (*capture.Workspace, error) {
	w, err := capture.Open(st, "", dir)
	if errors.Is(err, capture.ErrUnlinked) || errors.Is(err, capture.ErrNoRepository) || err == nil && w.Repo == nil {
		return nil, nil
	}
	return w, err
}

func join(w *capture.Workspace, ev Event, change func(*store.Conversation)) (*linkedEvent, error) {
	s := &linkedEvent{Event: ev, w: w}
	if ev.Conversation == "" {
		return s, nil
	}
	var err error
	s.conversation, err = w.Timeline.UpdateConversation(ev.Conversation, func(c *store.Conversation) {
		if c.Worktree != w.Repo.Root {
			s.left, c.Worktree = c.Worktree, w.Repo.Root
		}
		ev.describe(c)
		change(c)
	})
	if err != nil {
		return nil, err
	}
	// Some start and stop hooks are installed without --host. Use the host that the conversation's other hooks named.
	if ev.Host.Name == "" {
		s.Host = HostNamed(s.conversation.Host)
	}
	return s, nil
}

func (ev Event) describe(c *store.Conversation) {
	c.Host, c.Model, c.Parent = cmp.Or(ev.Host.Name, c.Host), cmp.Or(ev.Model, c.Model), cmp.Or(ev.Parent, c.Parent)
}

func (ev Event) agent() store.Agent {
	return store.Agent{Host: ev.Host.Name, Model: ev.Model, Conversation: ev.Conversation}
}

func running(c *store.Conversation) { c.Ended = false }
func watched(c *store.Conversation) { c.Ended, c.Watched, c.PromptsOnly = false, true, false }
func prompted(c *store.Conversation) {
	c.Ended, c.Watched, c.PromptsOnly = false, true, !c.ReportsCalls()
}
func ended(c *store.Conversation) { c.Ended = true }
