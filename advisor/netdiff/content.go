package netdiff

import (
	"context"

	"code-timeline/capture/diff"
	"code-timeline/capture/journal"
	"code-timeline/capture/repo"
	"code-timeline/store"
)

// Content is one file of a diff with its hunks.
type Content struct {
	File  *File
	Delta store.File
	// Before and After are the two sides in full. A secret, binary or large file has neither.
	Before, After []string

	before, after journal.Named
}

// Load reads a file's two sides and compares them. It keeps nothing.
func (d *Diff) Load(ctx context.Context, f *File) (*Content, error) {
	before, after, err := d.readBoth(ctx, f)
	if err != nil {
		return nil, err
	}
	c := &Content{File: f, before: before, after: after, Delta: store.File{
		Path: f.Path, OldPath: f.OldPath, Kind: f.Kind, Content: journal.ContentOf(before.Version, after.Version),
		OldMode: before.Version.Mode, Mode: after.Version.Mode, Size: after.Version.Size, BeforeHash: before.Version.Hash, AfterHash: after.Version.Hash,
	}}
	if c.Delta.Content == store.ContentText {
		c.Before, c.After = before.Version.Lines, after.Version.Lines
	}
	if edits := textEdits(before.Version, after.Version); len(edits) > 0 {
		c.Delta.Hunks = diff.Hunks(c.Before, c.After, edits)
		c.Delta.Added, c.Delta.Removed = diff.Count(c.Delta.Hunks)
		c.Delta.LineStart, _ = edits[0].Span(len(c.After))
		_, c.Delta.LineEnd = edits[len(edits)-1].Span(len(c.After))
	}
	return c, nil
}

// ChangesWhole reports whether something changed that the hunks do not show: the file has a new name or mode, or has no
// hunks at all.
func (c *Content) ChangesWhole() bool {
	d := &c.Delta
	return len(d.Hunks) == 0 || d.OldPath != "" || d.Kind == store.FileModified && d.OldMode != d.Mode
}

func textEdits(before, after *journal.Version) []diff.Edit {
	return journal.Change{Before: before, After: after}.Edits()
}

// Size is how many lines a file's diff adds and removes.
type Size = repo.LineCount

// Sizes returns the size of each of the diff's files. A file that cannot be read has none.
func (d *Diff) Sizes(ctx context.Context) ([]Size, error) {
	sizes := make([]Size, len(d.Files))
	for i, f := range d.Files {
		if journal.IsSecret(f.Path) || journal.IsSecret(f.before.path) {
			continue
		}
		var counted map[string]Size
		if f.committed {
			var err error
			if counted, err = d.counts.get(func() (map[string]Size, error) { return d.look().Repo.LineCounts(ctx, d.from, d.tip) }); err != nil {
				return nil, err
			}
		}
		if size, ok := counted[f.Path]; ok {
			sizes[i] = size
		} else if c, err := d.Load(ctx, f); err == nil {
			sizes[i] = Size{Added: c.Delta.Added, Removed: c.Delta.Removed}
		}
	}
	return sizes, ctx.Err()
}
