package advisor

import (
	"context"
	"fmt"
	"slices"

	"code-timeline/capture"
	"code-timeline/store"
)

// Acknowledge silences the warning about an entry's present drift. The warning returns if more of its lines go.
func Acknowledge(ctx context.Context, w *capture.Workspace, id string) (*capture.Drift, error) {
	e, err := w.Timeline.Get(id)
	if err != nil {
		return nil, err
	}
	s, err := w.Survey(ctx)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(s.Drifted, func(d capture.Drift) bool { return d.Entry.ID == e.ID })
	if i < 0 {
		return nil, fmt.Errorf("entry %s has no drift to acknowledge; `ct advice` lists those that do", store.ShortID(e.ID))
	}
	_, err = w.AcknowledgeDrift(ctx, s.Drifted[i])
	return &s.Drifted[i], err
}
