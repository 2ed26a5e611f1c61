package pane

import (
	"context"

	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/tui/code"
)

// Decoder returns the decoder for one background load. It reads a file in the encoding that git's encoding attribute
// names, and asks git only about files that are not UTF-8.
func Decoder(ctx context.Context, w *capture.Workspace) code.Decoder { return decoder{ctx, w} }

type decoder struct {
	ctx       context.Context
	workspace *capture.Workspace
}

func (d decoder) Lines(path string, lines []string) []string {
	return d.workspace.LinesToShow(d.ctx, path, lines)
}

func (d decoder) File(f store.File) store.File { return d.workspace.FileToShow(d.ctx, f) }
