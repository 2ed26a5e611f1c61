package capture

import (
	"slices"

	"code-timeline/capture/diff"
	"code-timeline/capture/ledger"
	"code-timeline/store"
)

// change is one file between its baseline and the top, before any range is applied.
type change struct {
	path, oldPath string
	before        ledger.Baseline
	top           *ledger.Version
	// inBase is the key of the base's version of the file, under its old name if it has one.
	inBase      string
	approximate bool
}

func changeOf(a *ledger.Account, path string, hidden ledger.Hidden) change {
	return change{path: path, before: a.Baseline(path, hidden), top: a.OnTop(path), inBase: a.InBase(path).Key(), approximate: a.Approximate}
}

func (c change) empty() bool { return c.oldPath == "" && c.before.Key() == c.top.Key() }

func (c change) opaque() bool { return c.before.Opaque() || c.top.Opaque() }

// renamedFrom makes an added file the continuation of a deleted one.
func (c change) renamedFrom(source change) change {
	source.path, source.oldPath, source.top = c.path, source.path, c.top
	return source
}

func (c change) kind() store.FileKind {
	switch {
	case c.oldPath != "":
		return store.FileRenamed
	case !c.before.Exists():
		return store.FileAdded
	case !c.top.Exists():
		return store.FileDeleted
	}
	return store.FileModified
}

// content is the most guarded of what the two sides hold.
func (c change) content() store.Content {
	for _, content := range []store.Content{store.ContentSecret, store.ContentLarge, store.ContentBinary} {
		if c.before.Content == content || c.top.Content == content {
			return content
		}
	}
	return store.ContentText
}

func (c change) edits() []diff.Edit {
	if c.opaque() {
		return nil
	}
	if diff.ChangesType(c.before.Mode, c.top.Mode) {
		return []diff.Edit{{OldEnd: len(c.before.Lines), NewEnd: len(c.top.Lines)}}
	}
	return diff.Edits(c.before.Lines, c.top.Lines)
}

// delta is a captured file, with the versions that it was made from.
type delta struct {
	store.File
	before, after, top *ledger.Version
}

// cut makes the delta of the edits that the ranges select.
func (c change) cut(ranges []Span) (*delta, error) {
	d := &delta{before: c.before.Version, after: c.top, top: c.top}
	d.File = store.File{
		Path: c.path, OldPath: c.oldPath, Kind: c.kind(), Content: c.content(),
		OldMode: c.before.Mode, Mode: c.top.Mode, BeforeHash: c.before.Hash, HeadHash: c.inBase, Approximate: c.approximate,
	}
	if edits := c.edits(); len(edits) > 0 {
		if c.top.Exists() && len(ranges) > 0 {
			selected, err := selectEdits(c.before.Lines, c.top.Lines, edits, ranges)
			if err != nil {
				return nil, err
			}
			var lines []string
			lines, edits = diff.Select(c.before.Lines, c.top.Lines, selected)
			d.after = ledger.Text(c.top.Mode, lines)
		}
		d.describe(edits)
		d.Overlaps = slices.ContainsFunc(edits, func(e diff.Edit) bool { return c.before.Layered(e.OldStart, e.OldEnd) })
	}
	d.AfterHash, d.Size = d.after.Hash, d.after.Size
	return d, nil
}

func (d *delta) describe(edits []diff.Edit) {
	d.Hunks = diff.Hunks(d.before.Lines, d.after.Lines, edits)
	d.Added, d.Removed = diff.Count(d.Hunks)
	d.LineStart, _ = edits[0].Span(len(d.after.Lines))
	_, d.LineEnd = edits[len(edits)-1].Span(len(d.after.Lines))
}

// remaining lists the lines on top that the delta leaves unexplained.
func (d *delta) remaining() []Span {
	if d.after == nil || d.after.Hash == d.top.Hash {
		return nil
	}
	return spansOf(d.Path, diff.Edits(d.after.Lines, d.top.Lines), len(d.top.Lines))
}

// keepSnapshots stores what the hunks cannot give back: the text after the
// delta, from which the text before follows, or both sides of a binary file.
func (d *delta) keepSnapshots(timeline *store.Timeline) error {
	var sides []*ledger.Version
	switch d.Content {
	case store.ContentBinary, store.ContentLarge:
		sides = []*ledger.Version{d.before, d.after}
	case store.ContentText:
		sides = []*ledger.Version{d.after}
	}
	for _, v := range sides {
		if v.Content != store.ContentText && v.Data == nil {
			continue
		}
		if _, err := timeline.PutSnapshot(v.Bytes()); err != nil {
			return err
		}
	}
	return nil
}

// typedDelta keeps code that was given by hand.
func typedDelta(path string, f FileRequest) *delta {
	d := &delta{File: store.File{
		Path: path, Kind: store.FileModified, Content: store.ContentTyped,
		Before: store.Text(text(f.Before)), After: store.Text(text(f.After)), LineStart: f.LineStart, LineEnd: max(f.LineStart, f.LineEnd),
	}}
	if ledger.IsSecret(path) {
		d.Content, d.Before, d.After = store.ContentSecret, "", ""
	}
	d.Added, d.Removed = diff.Count(diff.FileHunks(&d.File))
	return d
}
