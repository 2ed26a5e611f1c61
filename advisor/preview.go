package advisor

import (
	"slices"

	"code-timeline/capture"
	"code-timeline/capture/diff"
	"code-timeline/capture/journal"
	"code-timeline/store"
)

// formerNames maps the new path of each file that the entries renamed to its path before the first of them.
func formerNames(entries []*store.Summary) map[string]string {
	former := map[string]string{}
	for _, e := range entries {
		for _, f := range e.Files {
			if f.OldPath == "" {
				continue
			}
			source, movedBefore := former[f.OldPath]
			if delete(former, f.OldPath); !movedBefore {
				source = f.OldPath
			}
			former[f.Path] = source
		}
	}
	return former
}

// preview turns a commit's changes into a diff. A file that the entries renamed shows as a rename, and
// a secret file shows by name only.
func preview(changes []capture.ComposedFile, entries []*store.Summary) []store.File {
	deleted := map[string]capture.ComposedFile{}
	for _, c := range changes {
		if !c.After.Exists() {
			deleted[c.Path] = c
		}
	}
	former, moved := formerNames(entries), map[string]bool{}
	var files []store.File
	for _, c := range changes {
		f := store.File{Path: c.Path, Kind: store.FileModified}
		switch source, renamed := deleted[former[c.Path]]; {
		case !c.After.Exists():
			f.Kind = store.FileDeleted
		case !c.Before.Exists() && renamed:
			f.Kind, f.OldPath, moved[source.Path], c.Before = store.FileRenamed, source.Path, true, source.Before
		case !c.Before.Exists():
			f.Kind = store.FileAdded
		}
		describe(&f, c)
		files = append(files, f)
	}
	return slices.DeleteFunc(files, func(f store.File) bool { return moved[f.Path] })
}

func describe(f *store.File, c capture.ComposedFile) {
	f.OldMode, f.Mode, f.Size, f.Content = c.Before.Mode, c.After.Mode, c.After.Size, journal.ContentOf(c.Before, c.After)
	if f.Content != store.ContentText {
		return
	}
	before, after := c.Before.Lines, c.After.Lines
	edits := diff.Edits(before, after)
	f.Hunks = diff.Hunks(before, after, edits)
	f.Added, f.Removed = diff.Count(f.Hunks)
	if len(edits) > 0 {
		f.LineStart, _ = edits[0].Span(len(after))
		_, f.LineEnd = edits[len(edits)-1].Span(len(after))
	}
}
