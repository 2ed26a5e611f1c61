package capture

import (
	"context"

	"code-timeline/capture/journal"
)

// Look starts a look at the workspace's working tree, for a caller that asks the journal its own questions.
// It also returns what the commits under HEAD hold of each change, by the entry's id.
func (w *Workspace) Look(ctx context.Context) (*journal.Look, map[string]journal.EntrySummary, error) {
	l, err := w.LookIn(ctx, "")
	if err != nil || len(l.Index.All()) == 0 {
		return l, nil, err
	}
	summary, err := w.summary(ctx, l)
	if err != nil {
		return nil, nil, err
	}
	held := make(map[string]journal.EntrySummary, len(summary.Entries))
	for _, row := range summary.Entries {
		held[row.ID] = row
	}
	return l, held, nil
}
