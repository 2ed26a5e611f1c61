package store

import (
	"fmt"
	"time"
)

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

type layersFile struct {
	formatHeader
	Layers []Layer `json:"layers"`
}

func (f *layersFile) check() error {
	for i := range f.Layers {
		if err := checkFile(&f.Layers[i].File); err != nil {
			return fmt.Errorf("layers[%d].delta.%w", i, err)
		}
	}
	return nil
}

// Layers returns the layers of every worktree, in the order they were saved.
func (t *Timeline) Layers() ([]Layer, error) {
	f, err := load[layersFile](t.folder, layersName)
	return f.Layers, err
}

// UpdateLayers replaces the layers with what change makes of them, under the write lock.
func (t *Timeline) UpdateLayers(change func([]Layer) []Layer) error {
	return t.write(func() error {
		return rewrite(t.folder, layersName, func(f *layersFile) error {
			f.Layers = change(f.Layers)
			return nil
		})
	})
}
