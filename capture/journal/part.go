package journal

import (
	"cmp"
	"context"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"time"

	"code-timeline/capture/diff"
	"code-timeline/capture/weave"
	"code-timeline/store"
	"code-timeline/store/mask"
)

// Part is what owns steps: one file of an entry, or one store.Layer. A layer is an edit that the reviewer dismissed, or
// that was there before a conversation began. This package calls both kinds dismissals.
type Part struct {
	weave.Owner
	store.FileSummary
	// Entry is nil for a dismissal.
	Entry  *store.Summary
	Origin store.Origin
	// layer is set instead of Entry for a dismissal.
	layer *store.Layer
}

// OwnerOf returns the owner that stands for the file at an index of an entry or a dismissal.
func OwnerOf(id string, index int, f store.FileSummary) weave.Owner {
	sum := crc32.ChecksumIEEE([]byte(f.Path+f.Shape)) + uint32(f.Added)*1_000_003 + uint32(f.Removed)*10_007 + uint32(f.LineStart)
	return weave.Owner{ID: id, File: index, Sum: sum}
}

// PartOf returns one of an entry's files as a part.
func PartOf(e *store.Summary, index int) *Part {
	return &Part{Owner: OwnerOf(e.ID, index, e.Files[index]), FileSummary: e.Files[index], Entry: e, Origin: e.Origin}
}

// PartOfDismissal returns a dismissed edit as a part.
func PartOfDismissal(layer *store.Layer) *Part {
	f := layer.File.Summary()
	return &Part{Owner: OwnerOf(layer.ID, 0, f), FileSummary: f, Origin: layer.Origin, layer: layer}
}

// Tracked reports whether an entry's file is one that git could commit, which an ignored file and proposed code are
// not.
func Tracked(f store.FileSummary) bool {
	return f.Content != store.ContentIgnored && f.Content != store.ContentProposed
}

// source returns the file's name before the part.
func (p *Part) source() string { return cmp.Or(p.OldPath, p.Path) }

// typed reports whether the part's code was typed in by its author, rather than captured from git.
func (p *Part) typed() bool { return p.Content == store.ContentTyped }

func (p *Part) date() time.Time {
	if p.Entry != nil {
		return p.Entry.Date
	}
	return p.layer.Date
}

// step returns a new step that the part owns.
func (p *Part) step(seq int) *weave.Step {
	step := &weave.Step{Seq: seq, Status: weave.Recorded, Owner: p.Owner}
	switch {
	case p.Entry != nil:
	case p.layer.Kind == store.LayerPreexisting:
		step.Status, step.Actor.Kind = weave.Open, weave.Person
	default:
		step.Status = weave.Dismissed
	}
	return step
}

// Group is the paths that renames connect, with all the parts that were recorded for them. Most groups have one path.
type Group struct {
	Paths []string
	Parts []*Part
}

// Groups returns the group of each path, without repeats. It skips the paths that are in done, and adds to done the
// paths of the groups that it returns.
func (l *Look) Groups(ctx context.Context, paths []string, done map[string]bool) ([]*Group, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	anc, err := l.ancestryOf(ctx, l.Head.Commit)
	if err != nil {
		return nil, err
	}
	return l.groupsIn(anc, paths, done), nil
}

func (l *Look) groupsIn(anc *ancestry, paths []string, done map[string]bool) []*Group {
	var groups []*Group
	for _, path := range paths {
		g := &Group{}
		for waiting := []string{path}; len(waiting) > 0; waiting = waiting[1:] {
			if path := waiting[0]; !done[path] && path != "" {
				done[path], g.Paths = true, append(g.Paths, path)
				waiting = append(append(waiting, l.addParts(g, path)...), anc.renamed[path]...)
			}
		}
		if len(g.Paths) > 0 {
			slices.Sort(g.Paths)
			slices.SortStableFunc(g.Parts, func(a, b *Part) int {
				return cmp.Or(a.date().Compare(b.date()), cmp.Compare(a.ID, b.ID), cmp.Compare(a.File, b.File))
			})
			groups = append(groups, g)
		}
	}
	return groups
}

// addParts adds the parts of one path to a group, and returns the other names that they give the file.
func (l *Look) addParts(g *Group, path string) (names []string) {
	add := func(id string, index int, f store.FileSummary, p Part) {
		if names = append(names, f.Path, f.OldPath); f.Path == path {
			p.Owner, p.FileSummary = OwnerOf(id, index, f), f
			g.Parts = append(g.Parts, &p)
		}
	}
	for _, e := range l.Index.Touching(path) {
		for i := range e.Files {
			if f := &e.Files[i]; (f.Path == path || f.OldPath == path) && e.Status == store.StatusChange && Tracked(*f) {
				add(e.ID, i, *f, Part{Entry: e, Origin: e.Origin})
			}
		}
	}
	for _, layer := range l.dismissals[path] {
		add(layer.ID, 0, layer.File.Summary(), Part{Origin: layer.Origin, layer: layer})
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == path || name == "" })
}

// maxKeptEntries bounds the entries that a look keeps in memory.
const maxKeptEntries = 2000

func (l *Look) entry(id string) *store.Entry {
	l.entries.limit(maxKeptEntries)
	// An entry that cannot be read is reported when the index is checked. Here it is skipped, so that the others still
	// show.
	e, _ := l.entries.get(id, func() (*store.Entry, error) { return l.timeline.Get(id) })
	return e
}

// DriftSeen returns the key of the drift that the reviewer acknowledged in an entry.
func (l *Look) DriftSeen(id string) string { return cmp.Or(l.entry(id), &store.Entry{}).DriftSeen }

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
		} else if e := l.entry(p.ID); e != nil && p.File < len(e.Files) && e.Files[p.File].Path == p.Path {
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

// shortSum returns a short hash of some texts.
func shortSum(texts ...string) string {
	return store.Hash(fmt.Appendf(nil, "%q", texts))[:16]
}
