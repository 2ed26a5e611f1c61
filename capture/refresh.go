package capture

import (
	"context"

	"code-timeline/store"
)

// Refresh returns the index after looking for what ct did not write itself, such as hand edits.
func (w *Workspace) Refresh(ctx context.Context) (*store.Index, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return w.Timeline.Scan()
}
