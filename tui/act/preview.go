package act

import (
	"context"

	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/tui/code"
	"code-timeline/tui/pane"
)

// PreparePreview prepares the page for dialog.Review: the diffs that an action would write, under an optional header.
// It belongs in the background.
func PreparePreview(ctx context.Context, w *capture.Workspace, header code.Rows, deltas []store.File) *code.Page {
	files := make([]code.File, len(deltas))
	for i := range deltas {
		files[i].Delta = &deltas[i]
	}
	return code.Prepare(code.Document{Header: header, Files: files, Decoder: pane.Decoder(ctx, w)})
}
