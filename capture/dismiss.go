package capture

import (
	"context"
	"slices"
	"time"

	"code-timeline/capture/delta"
	"code-timeline/capture/journal"
	"code-timeline/store"
)

// dismissedState names the stored keys of the dismissed edits that are not in the working tree: those of commits and of the index.
const dismissedState = "dismissed"

// dismissalLife is how long a dismissal is kept once its edit has left the working tree, in case that is only stashed.
const dismissalLife = 30 * 24 * time.Hour

// Dismiss puts an unexplained change aside until its lines change again. It belongs
// to no entry, and ct never commits it. The function that is returned takes the dismissal back.
func (w *Workspace) Dismiss(ctx context.Context, u Unexplained) (undo func() error, err error) {
	switch {
	case u.Commit != nil:
		return w.dismissKeys(u.Commit.keys)
	case u.Staged:
		var keys []string
		for _, hunk := range u.Hunks() {
			keys = append(keys, hunk.Key())
		}
		return w.dismissKeys(keys)
	}
	id := store.NewID()
	err = w.Exclusively(ctx, "", func(l *journal.Look) error {
		now, err := findAgain(ctx, l, u)
		if err != nil {
			return err
		}
		d := now.delta()
		found := captured{deltas: []*delta.Delta{d}}
		if err := delta.CheckNames(found.deltas); err != nil {
			return err
		}
		spent, err := spentDismissals(ctx, w, l)
		if err != nil {
			return err
		}
		layer := store.Layer{ID: id, Kind: store.LayerDismissed, Date: delta.Date(l, found.deltas, time.Time{}), Origin: l.Origin(), File: d.File}
		if err := w.Timeline.UpdateLayers(func(all []store.Layer) []store.Layer {
			return append(slices.DeleteFunc(all, func(old store.Layer) bool { return spent[old.ID] }), layer)
		}); err != nil {
			return err
		}
		d.Change.Take(d.Result, d.Edits, journal.PartOfDismissal(&layer))
		w.save(d.Change.State())
		return nil
	})
	return func() error {
		return w.Timeline.UpdateLayers(func(all []store.Layer) []store.Layer {
			return slices.DeleteFunc(all, func(l store.Layer) bool { return l.ID == id })
		})
	}, err
}

// spentDismissals returns the old dismissals of this working tree whose edits are neither in it nor in a commit.
func spentDismissals(ctx context.Context, w *Workspace, l *journal.Look) (map[string]bool, error) {
	layers, err := w.Timeline.Layers()
	spent := map[string]bool{}
	for _, layer := range layers {
		if l.Local(layer.Origin) && time.Since(layer.Date) > dismissalLife {
			states, err := l.OpenAll(ctx, []string{layer.File.Path})
			spent[layer.ID] = err == nil && !states[0].Has(layer.ID)
		}
	}
	return spent, err
}

func (w *Workspace) dismissKeys(keys []string) (undo func() error, err error) {
	update := func(add []string) error {
		return store.UpdateState(w.Timeline, dismissedState, func(all *[]string) {
			*all = append(slices.DeleteFunc(*all, func(key string) bool { return slices.Contains(keys, key) }), add...)
		})
	}
	return func() error { return update(nil) }, update(keys)
}

func (w *Workspace) dismissedKeys() (map[string]bool, error) {
	keys, err := store.ReadState[[]string](w.Timeline, dismissedState)
	dismissed := make(map[string]bool, len(keys))
	for _, key := range keys {
		dismissed[key] = true
	}
	return dismissed, err
}
