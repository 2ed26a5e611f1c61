package capture

import (
	"context"
	"slices"
	"strings"
	"time"

	"code-timeline/capture/ledger"
	"code-timeline/store"
)

// Dismiss puts an unexplained change aside until its lines change again. It
// joins the baseline as a layer that belongs to no entry and is never committed.
func (w *Workspace) Dismiss(ctx context.Context, u Unexplained) (layerID string, err error) {
	err = w.exclusively(ctx, "", func(m *ledger.Moment) error {
		d, err := unexplainedDelta(ctx, m, u)
		if err != nil {
			return err
		}
		layers, err := w.layersOf(m, store.LayerDismissed, []*delta{d})
		if err != nil {
			return err
		}
		layerID = layers[0].ID
		return w.Timeline.UpdateLayers(func(all []store.Layer) []store.Layer {
			return append(slices.DeleteFunc(all, func(l store.Layer) bool { return spent(ctx, m, l) }), layers...)
		})
	})
	return layerID, err
}

// Undismiss takes a dismissal back.
func (w *Workspace) Undismiss(layerID string) error {
	return w.Timeline.UpdateLayers(func(all []store.Layer) []store.Layer {
		return slices.DeleteFunc(all, func(l store.Layer) bool { return l.ID == layerID })
	})
}

const (
	// A dismissal that is not in the working tree is kept this long, in case it is only stashed.
	dismissalLife = 30 * 24 * time.Hour
	// maxPreexistingFiles and maxPreexistingBytes keep a hook quick in a tree full of untracked files.
	maxPreexistingFiles = 500
	maxPreexistingBytes = 8 << 20
)

// spent reports whether one of this working tree's layers no longer has any use.
func spent(ctx context.Context, m *ledger.Moment, l store.Layer) bool {
	if m.Sibling(l.Origin.Worktree) != nil || l.Kind == store.LayerDismissed && time.Since(l.Date) < dismissalLife {
		return false
	}
	account, err := m.Account(ctx, m.Group(l.File.Path), ledger.ForBaseline)
	return err == nil && !slices.ContainsFunc(account.Outcomes, func(o *ledger.Outcome) bool {
		return o.Layer != nil && o.Layer.ID == l.ID && o.Fate == ledger.Live
	})
}

// NotePreexisting notes the edits that are unexplained now, so that the agent
// whose conversation is starting does not get them under its reasons. They stay unexplained.
func (w *Workspace) NotePreexisting(ctx context.Context) error {
	survey, err := w.Survey(ctx)
	if err != nil {
		return err
	}
	// Edits to tracked files come first: they are the ones that an agent's can mix with.
	list := slices.DeleteFunc(slices.Clone(survey.Unexplained), func(u Unexplained) bool { return u.Preexisting || u.Content == store.ContentLarge })
	list = slices.CompactFunc(list, func(a, b Unexplained) bool { return a.Path == b.Path })
	slices.SortStableFunc(list, func(a, b Unexplained) int { return strings.Compare(string(b.Kind), string(a.Kind)) })
	return w.exclusively(ctx, "", func(m *ledger.Moment) error {
		deltas, err := preexistingDeltas(ctx, m, list[:min(len(list), maxPreexistingFiles)])
		if err != nil {
			return err
		}
		layers, err := w.layersOf(m, store.LayerPreexisting, deltas)
		if err != nil {
			return err
		}
		known, err := w.Timeline.Layers()
		if err != nil {
			return err
		}
		kept := slices.DeleteFunc(slices.Clone(known), func(l store.Layer) bool { return spent(ctx, m, l) })
		if len(layers) == 0 && len(kept) == len(known) {
			return nil
		}
		return w.Timeline.UpdateLayers(func([]store.Layer) []store.Layer { return append(kept, layers...) })
	})
}

func preexistingDeltas(ctx context.Context, m *ledger.Moment, list []Unexplained) ([]*delta, error) {
	var deltas []*delta
	budget := int64(maxPreexistingBytes)
	for _, u := range list {
		if budget -= m.Repo.Stamp(u.Path).Size; budget < 0 && u.Kind == store.FileAdded {
			continue
		}
		account, err := m.Account(ctx, m.Group(u.Path), ledger.ForBaseline)
		if err != nil {
			continue // The survey has named a file that cannot be read.
		}
		c := changeOf(account, u.Path, ledger.NoLayer)
		d, err := c.cut(nil)
		if u.OldPath != "" {
			d, err = unexplainedDelta(ctx, m, u)
		}
		if err == nil && !c.empty() {
			deltas = append(deltas, d)
		}
	}
	return deltas, ctx.Err()
}

func (w *Workspace) layersOf(m *ledger.Moment, kind store.LayerKind, deltas []*delta) ([]store.Layer, error) {
	found := captured{deltas: deltas}
	date := found.date(m, time.Time{})
	layers := make([]store.Layer, len(deltas))
	for i, d := range deltas {
		layers[i] = store.Layer{ID: store.NewID(), Kind: kind, Date: date, Origin: m.Origin(), File: d.File}
	}
	return layers, found.prepareToSave(w.Timeline)
}
