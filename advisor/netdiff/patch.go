package netdiff

import (
	"bytes"
	"context"
	"io"
	"strings"

	"code-timeline/capture/diff"
	"code-timeline/capture/journal"
	"code-timeline/store"
)

// Patch writes the diff as git apply takes it. A secret file is only named, in a comment at the top.
func (d *Diff) Patch(ctx context.Context, out io.Writer) error {
	// A comment between two files would be read as part of a binary hunk, so the secret ones go first.
	for _, secret := range []bool{true, false} {
		for _, f := range d.Files {
			if secret != (journal.IsSecret(f.Path) || journal.IsSecret(f.before.path)) {
				continue
			}
			parts := []*File{f}
			if diff.ChangesType(f.OldMode, f.Mode) && !secret {
				parts = []*File{newFile(f.before, side{}), newFile(side{}, f.after)}
			}
			for _, part := range parts {
				text, err := d.patchOf(ctx, part)
				if err != nil {
					return err
				}
				if _, err := io.WriteString(out, text); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (d *Diff) patchOf(ctx context.Context, f *File) (string, error) {
	c, err := d.Load(ctx, f)
	if err != nil {
		return "", err
	}
	var binary *diff.Binary
	switch {
	case c.Delta.BeforeHash == c.Delta.AfterHash:
		c.Delta.Content = store.ContentText // A new name or mode needs no content.
	case c.Delta.Content == store.ContentBinary || c.Delta.Content == store.ContentLarge:
		binary, err = d.binary(ctx, c)
	}
	return diff.PatchWith([]store.File{c.Delta}, func(*store.File) *diff.Binary { return binary }), err
}

// binary returns what a patch needs of a file that is not text, or nil if one of its versions was never kept.
func (d *Diff) binary(ctx context.Context, c *Content) (*diff.Binary, error) {
	oldID, err := d.blobID(ctx, c.before.Version)
	if err != nil {
		return nil, err
	}
	b := &diff.Binary{OldID: oldID, Content: c.after.Version.Bytes()}
	if b.NewID, err = d.blobID(ctx, c.after.Version); err != nil || b.OldID == "" || b.NewID == "" {
		return nil, err
	}
	if c.after.Version.Content == store.ContentLarge {
		b.Content, err = d.look().Repo.ReadLarge(ctx, b.NewID, c.after.Path)
	}
	return b, err
}

// blobID returns git's id of a version, which is all zeros if there is no file. It is empty if the content is not at hand.
func (d *Diff) blobID(ctx context.Context, v *journal.Version) (string, error) {
	switch {
	case v.Content == store.ContentLarge:
		return strings.TrimPrefix(v.Hash, "git:"), nil
	case v.Opaque() && v.Data == nil:
		return "", nil
	}
	data := v.Bytes()
	id, err := d.look().Repo.BlobID(ctx, bytes.NewReader(data), int64(len(data)))
	if !v.Exists() {
		id = strings.Repeat("0", len(id))
	}
	return id, err
}
