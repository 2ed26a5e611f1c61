// Package delta turns a change in the journal into the file that an entry stores: its hunks, its hashes and its
// snapshots. Recording and reverting both make their entries from deltas.
package delta

import (
	"slices"
	"time"

	"code-timeline/capture/diff"
	"code-timeline/capture/journal"
	"code-timeline/store"
)

// KindOf says whether a change adds, deletes, renames or modifies its file.
func KindOf(c journal.Change) store.FileKind {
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

// Delta is one file of an entry, with the change in the journal that it was made from. A typed, proposed or ignored
// file has only File.
type Delta struct {
	store.File
	Change journal.Change
	// Result is the file with only the delta's edits made, and Edits holds those edits.
	Result *journal.Version
	Edits  []diff.Edit
	// Committed says that the change is a commit's, and not the working tree's.
	Committed bool
}

// Cut makes the delta of some of a change's edits, and of whatever the change does to the file as a whole, such as a
// rename.
func Cut(c journal.Change, edits []diff.Edit) *Delta {
	d := Describe(c, edits)
	d.Approximate, d.Overlaps = c.State().Unsure, len(edits) > 0 && c.Overlaps(d.Edits)
	return d
}

// Describe is like Cut, but leaves Approximate and Overlaps unset. Those depend on the journal's other steps, so
// Describe works for a change between any two versions.
func Describe(c journal.Change, edits []diff.Edit) *Delta {
	d := &Delta{Change: c, Result: c.After}
	d.File = store.File{
		Path: c.Path, OldPath: c.OldPath, Kind: KindOf(c), Content: journal.ContentOf(c.Before, c.After),
		OldMode: c.Before.Mode, Mode: c.After.Mode, BeforeHash: c.Before.Hash, HeadHash: c.InBase, Filter: c.State().Filter(c.Path),
	}
	if len(edits) > 0 {
		var lines []string
		if lines, d.Edits = diff.Select(c.Before.Lines, c.After.Lines, edits); !slices.Equal(lines, c.After.Lines) {
			d.Result = journal.Text(c.After.Mode, lines)
		}
		d.describe(d.Edits)
	}
	d.AfterHash, d.Size = d.Result.Hash, d.Result.Size
	return d
}

func (d *Delta) describe(edits []diff.Edit) {
	d.Hunks = diff.Hunks(d.Change.Before.Lines, d.Result.Lines, edits)
	d.Added, d.Removed = diff.Count(d.Hunks)
	d.LineStart, _ = edits[0].Span(len(d.Result.Lines))
	_, d.LineEnd = edits[len(edits)-1].Span(len(d.Result.Lines))
}

// Explanation returns the explanation of the lines that the delta leaves, and adds an empty one if there is none.
func (d *Delta) Explanation() *store.Explanation {
	if d.Explanations.After == nil {
		d.Explanations.After = &store.Explanation{Lines: []store.LineNote{}, Date: time.Now().UTC()}
	}
	return d.Explanations.After
}
