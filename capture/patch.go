package capture

import (
	"bytes"
	"context"
	"strings"

	"code-timeline/capture/diff"
	"code-timeline/store"
)

// Patch returns an entry's delta as git apply takes it, with the binary files whose snapshots are there.
func (w *Workspace) Patch(ctx context.Context, e *store.Entry) string {
	return diff.PatchWith(e.Files, func(f *store.File) *diff.Binary {
		if w.Repo == nil || f.Content != store.ContentBinary {
			return nil
		}
		_, oldID, okBefore := w.blob(ctx, f.BeforeHash)
		content, newID, okAfter := w.blob(ctx, f.AfterHash)
		if !okBefore || !okAfter {
			return nil
		}
		return &diff.Binary{OldID: oldID, NewID: newID, Content: content}
	})
}

// blob returns a snapshot and its git object id. No hash is no file, whose id is all zeros.
func (w *Workspace) blob(ctx context.Context, hash string) (content []byte, id string, ok bool) {
	if hash != "" {
		var err error
		if content, err = w.Timeline.Snapshot(hash); err != nil {
			return nil, "", false
		}
	}
	id, err := w.Repo.BlobID(ctx, bytes.NewReader(content), int64(len(content)))
	if hash == "" {
		id = strings.Repeat("0", len(id))
	}
	return content, id, err == nil
}
