package store

import (
	"slices"
	"time"
)

// Role is who wrote a message.
type Role string

// The two parties of a thread.
const (
	RoleReviewer Role = "reviewer"
	RoleAgent    Role = "agent"
)

// Thread is a reviewer's comment and the answers to it. Its ID is the comment id that agents reply to.
type Thread struct {
	ID string `json:"id"`
	// Anchor is zero for a comment on a whole entry.
	Anchor   Anchor    `json:"anchor,omitzero"`
	Messages []Message `json:"messages"`
	Resolved bool      `json:"resolved,omitempty"`
	Clock    Clock     `json:"clock,omitzero"`
}

// Message is one turn in a thread.
type Message struct {
	ID     string    `json:"id"`
	Role   Role      `json:"role"`
	Author string    `json:"author,omitempty"`
	Text   string    `json:"text"`
	Date   time.Time `json:"date"`
	// Deleted hides the message. It stays, so that no other copy brings it back.
	Deleted bool  `json:"deleted,omitempty"`
	Clock   Clock `json:"clock,omitzero"`
}

// Anchor pins a thread to lines by their content, so that it can follow them.
type Anchor struct {
	Path string `json:"file"`
	// Side is SideBefore for removed lines, which exist only in the recorded diff.
	Side Side `json:"side,omitempty"`
	// LineStart and LineEnd are the numbers that the lines had when the comment was written; 0 for a whole file.
	LineStart int `json:"lineStart"`
	LineEnd   int `json:"lineEnd"`
	// Quote is the commented lines; Above and Below are a few lines around them.
	Above []Text `json:"above,omitempty"`
	Quote []Text `json:"quote,omitempty"`
	Below []Text `json:"below,omitempty"`
}

// Answered reports whether the thread is unresolved and the agent spoke last.
func (th Thread) Answered() bool {
	for _, m := range slices.Backward(th.Messages) {
		if !m.Deleted {
			return !th.Resolved && m.Role == RoleAgent
		}
	}
	return false
}

// VisibleThreads returns the threads without their deleted messages, and without those left empty.
func (e *Entry) VisibleThreads() []Thread { return visibleThreads(e.Threads) }

func visibleThreads(threads []Thread) []Thread {
	var visible []Thread
	for _, th := range threads {
		if th = th.visible(); len(th.Messages) > 0 {
			visible = append(visible, th)
		}
	}
	return visible
}

func (th Thread) visible() Thread {
	th.Messages = slices.DeleteFunc(slices.Clone(th.Messages), func(m Message) bool { return m.Deleted })
	return th
}
