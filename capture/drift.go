package capture

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"code-timeline/capture/ledger"
	"code-timeline/store"
)

// Drift is an entry's lines that are gone from the file, with no later entry to account for that.
type Drift struct {
	Entry *store.Summary
	// Spans is where the lines would be today.
	Spans []Span
	Lines int
	// Key identifies what is gone, so that acknowledging it does not hide later drift.
	Key string
}

func driftOf(entry *store.Summary, verdicts []verdict) *Drift {
	slices.SortFunc(verdicts, func(a, b verdict) int { return cmp.Compare(a.recorded, b.recorded) })
	d := &Drift{Entry: entry}
	var gone []string
	for _, v := range verdicts {
		for _, loss := range v.losses {
			d.Spans, gone = append(d.Spans, Span{v.path, loss.Line, loss.Line}), append(gone, loss.Text...)
		}
	}
	if len(gone) == 0 {
		return nil
	}
	d.Spans, d.Lines, d.Key = slices.Compact(d.Spans), len(gone), store.Hash([]byte(strings.Join(gone, "")))[:16]
	return d
}

// AcknowledgeDrift stops the drift from being raised, until more of the entry's lines go.
func (w *Workspace) AcknowledgeDrift(d Drift) (store.Revision, error) {
	return w.Timeline.Update(d.Entry.ID, func(e *store.Entry) error {
		e.DriftSeen = d.Key
		return nil
	})
}

// DriftOf returns the drift of a change of any age, acknowledged or not, or nil if it has none.
func (w *Workspace) DriftOf(ctx context.Context, e *store.Entry) (*Drift, error) {
	if e.Status != store.StatusChange || w.Repo == nil {
		return nil, nil
	}
	m, err := w.following(ctx, e)
	if err != nil {
		return nil, err
	}
	m.Focus = e.ID
	var paths []string
	for _, f := range e.Files {
		paths = append(paths, f.Path)
	}
	if err := m.Disk.Prepare(ctx, paths); err != nil {
		return nil, err
	}
	var verdicts []verdict
	for _, g := range m.Groups(paths, map[string]bool{}) {
		account, err := m.Account(ctx, g, ledger.ForBlame)
		if err != nil {
			return nil, err
		}
		verdicts = append(verdicts, slices.DeleteFunc(verdictsOf(account), func(v verdict) bool { return v.entryID != e.ID })...)
	}
	return driftOf(e.Summary(), verdicts), nil
}
