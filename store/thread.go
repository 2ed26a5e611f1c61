package store

import "time"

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
}

// Message is one turn in a thread.
type Message struct {
	ID     string    `json:"id"`
	Role   Role      `json:"role"`
	Author string    `json:"author,omitempty"`
	Text   string    `json:"text"`
	Date   time.Time `json:"date"`
}

// Anchor pins a thread to lines by their content, so that it can follow them.
type Anchor struct {
	Path string `json:"file"`
	// Side is SideBefore for removed lines, which exist in the recorded diff alone.
	Side Side `json:"side,omitempty"`
	// LineStart and LineEnd are the numbers that the lines had when the comment was written; 0 for a whole file.
	LineStart int `json:"lineStart"`
	LineEnd   int `json:"lineEnd"`
	// Quote is the commented lines; Above and Below are a few lines around them.
	Above []Text `json:"above,omitempty"`
	Quote []Text `json:"quote,omitempty"`
	Below []Text `json:"below,omitempty"`
}
