package netdiff

import (
	"bytes"
	"context"
	"io"
	"strings"

	"code-timeline/capture/diff"
	"code-timeline/capture/journal"
	"code-timeline/capture/repo"
	"code-timeline/store"
)

// Patch writes the diff in the form that git apply takes. A secret file's content is included if git diff would print
// it too. If git neither holds nor tracks the file, the patch only names it, and its path is returned in withheld.
func (d *Diff) Patch(ctx context.Context, out io.Writer) (withheld []string, err error) {
	var named, whole []*File
	for _, f := range d.Files {
		before, knownBefore := d.reveal(ctx, f.before)
		after, knownAfter := d.reveal(ctx, f.after)
		switch {
		case !knownBefore || !knownAfter:
			named, withheld = append(named, f), append(withheld, f.Path)
		case diff.ChangesType(f.OldMode, f.Mode):
			whole = append(whole, newFile(before, side{}), newFile(side{}, after))
		default:
			whole = append(whole, newFile(before, after))
		}
	}
	// A comment between two files would be read as part of a binary hunk, so the files that are only named go first.
	for _, f := range append(named, whole...) {
		text, err := d.patchOf(ctx, f)
		if err == nil {
			_, err = io.WriteString(out, text)
		}
		if err != nil {
			return nil, err
		}
	}
	return withheld, nil
}

// reveal returns a side with its content, even if the file is secret. It reports false for a secret version that is in
// neither of the scope's two commits and is not a tracked file on disk.
func (d *Diff) reveal(ctx context.Context, s side) (side, bool) {
	if !s.exists() || !journal.IsSecret(s.path) {
		return s, true
	}
	l := d.look()
	wanted, err := d.read(ctx, s)
	if err != nil {
		return s, true // Loading it gives the error.
	}
	sources := []func(context.Context, string) (repo.Blob, error){d.base.Read, l.Repo.Tree(d.tip).Read}
	if staged, err := l.Disk.Staged(ctx, s.path); d.disk && err == nil && staged.Tracked() {
		sources = append(sources, l.ToCommit)
	}
	for _, read := range sources {
		if blob, err := read(ctx, s.path); err == nil && l.VersionOf(s.path, blob).Hash == wanted.Version.Hash {
			blob.Mode = s.Mode
			return sideOf(journal.Named{Path: s.path, Version: journal.Revealed(blob)}), true
		}
	}
	return s, false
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

// blobID returns git's id of a version, which is all zeros if there is no file. It is empty if the content is not at
// hand.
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
