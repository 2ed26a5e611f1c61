package store

import "time"

// LayerKind says why an edit is known not to be the agent's.
type LayerKind string

const (
	// LayerDismissed is an unexplained edit that the reviewer put aside.
	LayerDismissed LayerKind = "dismissed"
	// LayerPreexisting is an edit that was there when an agent's conversation began.
	LayerPreexisting LayerKind = "preexisting"
)

// Layer is an edit that is part of a worktree's baseline but belongs to no entry.
type Layer struct {
	ID     string    `json:"id"`
	Kind   LayerKind `json:"kind"`
	Date   time.Time `json:"date"`
	Origin Origin    `json:"origin"`
	File   File      `json:"delta"`
}
