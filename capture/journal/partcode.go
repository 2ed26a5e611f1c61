package journal

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"code-timeline/capture/diff"
	"code-timeline/capture/weave"
	"code-timeline/store"
	"code-timeline/store/mask"
)

// maxKeptEntries bounds the entries that a look keeps in memory.
const maxKeptEntries = 2000

// Entry reads an entry once for the whole look. It returns nil if the entry cannot be read. The caller must not change it.
func (l *Look) Entry(id string) *store.Entry {
	l.entries.limit(maxKeptEntries)
	// An entry that cannot be read is reported when the index is checked. Here it is skipped, so that the others still
	// show.
	e, _ := l.entries.get(id, func() (*store.Entry, error) { return l.timeline.Get(id) })
	return e
}

// DriftSeen returns the key of the drift that the reviewer acknowledged in an entry.
func (l *Look) DriftSeen(id string) string { return cmp.Or(l.Entry(id), &store.Entry{}).DriftSeen }

// loadedPart is a part together with its code, which the index of entries does not hold.
type loadedPart struct {
	*Part
	file *store.File
}

// load returns the parts that can be read, in the order in which they were made.
func (l *Look) load(parts []*Part) []loadedPart {
	var all []loadedPart
	for _, p := range parts {
		if p.layer != nil {
			all = append(all, loadedPart{p, &p.layer.File})
		} else if e := l.Entry(p.ID); e != nil && p.File < len(e.Files) && e.Files[p.File].Path == p.Path {
			all = append(all, loadedPart{p, &e.Files[p.File]})
		}
	}
	made := func(p loadedPart) time.Time {
		if later := p.file.Later.Date; !later.IsZero() {
			return later
		}
		return p.date()
	}
	slices.SortStableFunc(all, func(a, b loadedPart) int { return made(a).Compare(made(b)) })
	return all
}

// keys returns the Version.Key of the part's file before and after the part. ok is false if the part does not record
// both.
func (p loadedPart) keys() (before, after string, ok bool) {
	f := p.file
	ok = !p.typed() && (f.OldMode == "") == (f.BeforeHash == "") && (f.Mode == "") == (f.AfterHash == "") && f.OldMode+f.Mode != ""
	return (&Version{Mode: f.OldMode, Hash: f.BeforeHash}).Key(), (&Version{Mode: f.Mode, Hash: f.AfterHash}).Key(), ok
}

// untrackedSecret reports whether the part is a secret file that git did not track. ct commits the entry without such a
// file.
func (p loadedPart) untrackedSecret() bool {
	return p.Content == store.ContentSecret && p.file.HeadHash == ""
}

// changedLines returns the lines that the part adds and removes.
func (p loadedPart) changedLines() (added, removed []string) {
	for _, h := range diff.FileHunks(p.file) {
		before, after, edits := diff.Split(h)
		for _, e := range edits {
			added, removed = append(added, after[e.NewStart:e.NewEnd]...), append(removed, before[e.OldStart:e.OldEnd]...)
		}
	}
	return added, removed
}

// changesFacts reports whether a part changes its file's name, its mode, or content that is not text.
func (p loadedPart) changesFacts() bool {
	return p.OldPath != "" || p.file.OldMode != p.file.Mode || len(p.file.Hunks) == 0
}

// delta converts a part into a delta that can be applied to a weave. The text of masked lines, and content that the
// part knows only by its hash, are looked up in the two trees.
func (l *Look) delta(p loadedPart, start, target Tree) weave.Delta {
	f := p.file
	d := weave.Delta{Hunks: diff.FileHunks(f)}
	creates := p.Kind == store.FileAdded || p.typed() && f.Before == "" && start[p.Path] == nil
	if creates || p.OldPath != "" {
		d.Facts = append(d.Facts, weave.FactName+p.Path)
	}
	if creates || f.Mode != f.OldMode && f.Mode != "" {
		d.Facts = append(d.Facts, weave.FactMode+cmp.Or(f.Mode, target.At(p.Path).Mode, "100644"))
	}
	switch {
	case p.Kind == store.FileDeleted:
		return weave.Delta{Replaces: true, Deletes: true}
	case p.Content == store.ContentText || p.typed():
		if f.Masked {
			d.Hunks = unmask(d.Hunks, start.At(p.source()).Lines, target.At(p.Path).Lines)
		}
		d.Before = func() []string {
			before, _, _ := Sides(l.timeline, f)
			return before
		}
	case f.AfterHash == "" || f.AfterHash == f.BeforeHash:
	case p.Content == store.ContentSecret && p.Origin.Worktree == "":
		// The entry comes from another clone, whose fingerprints have another salt. The target's content is taken
		// instead.
		d.Replaces, d.Facts = true, append(d.Facts, contentFact(p.Content, target.At(p.Path).Hash))
	default:
		after := l.find(f.Mode, p.Content, f.AfterHash, []Tree{target, start})
		if d.Replaces = true; after.Opaque() {
			d.Facts = append(d.Facts, contentFact(after.Content, after.Hash))
		} else {
			d.Hunks = diff.Hunks(nil, after.Lines, diff.Edits(nil, after.Lines))
		}
	}
	return d
}

// Sides returns the whole text of an entry's file before and after the entry. ok is false if the file is not text, or
// if its snapshot is gone or does not fit the hunks.
func Sides(timeline *store.Timeline, f *store.File) (before, after []string, ok bool) {
	switch {
	case f.Content != store.ContentText:
		return nil, nil, false
	case f.Kind == store.FileDeleted:
	case f.Kind == store.FileAdded && len(f.Hunks) == 1:
		_, after, _ = diff.Split(f.Hunks[0])
	default:
		data, err := timeline.Snapshot(f.AfterHash)
		if err != nil {
			return nil, nil, false
		}
		after = diff.Lines(string(data))
	}
	before, at := make([]string, 0, len(after)), 0
	for _, h := range f.Hunks {
		oldSide, newSide, _ := diff.Split(h)
		start := h.NewStart - 1
		if start < at || start > len(after)-len(newSide) || !slices.Equal(newSide, after[start:start+len(newSide)]) {
			return nil, nil, false
		}
		before, at = append(append(before, after[at:start]...), oldSide...), start+len(newSide)
	}
	return append(before, after[at:]...), after, true
}

// versionsOf returns a part's file before and after the part. If the text of a side is no longer stored, that version
// has only its hash.
func (s *State) versionsOf(p loadedPart, inIndex *Version) (before, after *Version) {
	beforeLines, afterLines, whole := Sides(s.timeline, p.file)
	side := func(mode, hash string, lines []string) *Version {
		switch {
		case mode == "":
			return &Version{}
		case whole:
			return Text(mode, lines)
		}
		return s.find(mode, store.ContentBinary, hash, []Tree{{p.Path: inIndex}, s.top, s.base})
	}
	return side(p.file.OldMode, p.file.BeforeHash, beforeLines), side(p.file.Mode, p.file.AfterHash, afterLines)
}

// unmask restores the lines in which a secret was masked. It takes a removed line from the file before, and any other
// line from the file after.
func unmask(hunks []store.Hunk, before, after []string) []store.Hunk {
	hunks = slices.Clone(hunks)
	for h := range hunks {
		hunks[h].Lines = slices.Clone(hunks[h].Lines)
		for i, line := range hunks[h].Numbered() {
			if text := line.Text(); strings.Contains(text, mask.Placeholder) {
				file, start := after, line.New-1
				if line.Kind() == store.LineRemoved {
					file, start = before, line.Old-1
				}
				hunks[h].Lines[i] = store.NewHunkLine(line.Kind(), cmp.Or(nearestUnmasked(text, file, start), text))
			}
		}
	}
	return hunks
}

// nearestUnmasked returns the line of a file that matches a masked line and is closest to start, or "". The distance
// matters because a line that is nothing but a placeholder matches every line.
func nearestUnmasked(masked string, file []string, start int) string {
	for distance := range max(len(file), start) + 1 {
		for _, at := range [...]int{start - distance, start + distance} {
			if at >= 0 && at < len(file) && mask.Matches(masked, file[at]) {
				return file[at]
			}
		}
	}
	return ""
}

// EachEntry reads some entries on all processors, and calls visit there with each that can be read and its index in ids.
func (l *Look) EachEntry(ids []string, visit func(int, *store.Entry)) error {
	return inParallel(len(ids), func(i int) error {
		if e := l.Entry(ids[i]); e != nil {
			visit(i, e)
		}
		return nil
	})
}
