package capture

import (
	"slices"

	"code-timeline/capture/diff"
	"code-timeline/capture/journal"
	"code-timeline/store"
)

func kindOf(c journal.Change) store.FileKind {
	switch {
	case c.OldPath != "":
		return store.FileRenamed
	case !c.Before.Exists():
		return store.FileAdded
	case !c.After.Exists():
		return store.FileDeleted
	}
	return store.FileModified
}

// delta is a captured file, with the change that it was cut from. Typed, proposed and ignored files have only File.
type delta struct {
	store.File
	change journal.Change
	// after is the file with only the delta's edits made, and edits those edits.
	after *journal.Version
	edits []diff.Edit
	// committed says that the change is a commit's, and not the working tree's.
	committed bool
}

// cutByRanges makes the delta of the edits that the ranges select.
func cutByRanges(c journal.Change, ranges []Span) (*delta, error) {
	edits := c.Edits()
	if len(edits) == 0 || !c.After.Exists() {
		return cut(c, edits), nil
	}
	edits, err := selectEdits(c, edits, ranges)
	if err != nil {
		return nil, err
	}
	return cut(c, edits), nil
}

// cut makes the delta of some of a change's edits, and of whatever it does to the file as a whole.
func cut(c journal.Change, edits []diff.Edit) *delta {
	d := describeChange(c, edits)
	d.Approximate, d.Overlaps = c.State().Unsure, len(edits) > 0 && c.Overlaps(d.edits)
	return d
}

// describeChange is cut without what it says of other steps, and so serves for a change between any two versions.
func describeChange(c journal.Change, edits []diff.Edit) *delta {
	d := &delta{change: c, after: c.After}
	d.File = store.File{
		Path: c.Path, OldPath: c.OldPath, Kind: kindOf(c), Content: journal.ContentOf(c.Before, c.After),
		OldMode: c.Before.Mode, Mode: c.After.Mode, BeforeHash: c.Before.Hash, HeadHash: c.InBase, Filter: c.State().Filter(c.Path),
	}
	if len(edits) > 0 {
		var lines []string
		if lines, d.edits = diff.Select(c.Before.Lines, c.After.Lines, edits); !slices.Equal(lines, c.After.Lines) {
			d.after = journal.Text(c.After.Mode, lines)
		}
		d.describe(d.edits)
	}
	d.AfterHash, d.Size = d.after.Hash, d.after.Size
	return d
}

func (d *delta) describe(edits []diff.Edit) {
	d.Hunks = diff.Hunks(d.change.Before.Lines, d.after.Lines, edits)
	d.Added, d.Removed = diff.Count(d.Hunks)
	d.LineStart, _ = edits[0].Span(len(d.after.Lines))
	_, d.LineEnd = edits[len(edits)-1].Span(len(d.after.Lines))
}

// remaining lists the lines on top that the delta leaves unexplained.
func (d *delta) remaining() []Span {
	if d.after == nil || d.after.Hash == d.change.After.Hash {
		return nil
	}
	return spansOnDisk(d.change.State(), d.Path, diff.Edits(d.after.Lines, d.change.After.Lines))
}

// keepSnapshots stores what the hunks cannot give back: the text after the
// delta, from which the text before follows, or both sides of a binary file.
func (d *delta) keepSnapshots(timeline *store.Timeline) error {
	var sides []*journal.Version
	switch d.Content {
	case store.ContentBinary, store.ContentLarge:
		sides = []*journal.Version{d.change.Before, d.after}
	case store.ContentText:
		sides = []*journal.Version{d.after}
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
	if journal.IsSecret(path) {
		d.Content, d.Before, d.After = store.ContentSecret, "", ""
	}
	d.Added, d.Removed = diff.Count(diff.FileHunks(&d.File))
	return d
}
