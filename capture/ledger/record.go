package ledger

import (
	"slices"
	"strings"

	"code-timeline/capture/diff"
	"code-timeline/capture/repo"
	"code-timeline/capture/trace"
	"code-timeline/store"
	"code-timeline/store/mask"
)

// Record is one delta of an entry or of a layer.
type Record struct {
	// Exactly one of Entry and Layer is set.
	Entry *store.Summary
	Layer *store.Layer
	File  *store.File
	// DriftSeen is the entry's own.
	DriftSeen string
	// path and source are File's two paths under the names that commits have since given them.
	path, source string
	delta        *trace.Delta
}

func (r *Record) origin() store.Origin {
	if r.Entry != nil {
		return r.Entry.Origin
	}
	return r.Layer.Origin
}

func (r *Record) stamp() string {
	if r.Entry != nil {
		return r.Entry.Commit
	}
	return ""
}

func (r *Record) typed() bool { return r.File.Content == store.ContentTyped }

// opaque records are found by their hashes alone.
func (r *Record) opaque() bool { return r.File.Content != store.ContentText && !r.typed() }

// LeftOut reports a secret file that git does not track. ct commits its entry without it.
func (r *Record) LeftOut() bool {
	return r.File.Content == store.ContentSecret && r.File.HeadHash == ""
}

func (r *Record) renames() bool { return r.source != r.path }

// records loads a holder's deltas to the group's paths, in the order they are peeled.
func (m *Moment) records(h holder, g *Group) []*Record {
	if h.layer != nil {
		f := &h.layer.File
		return []*Record{{Layer: h.layer, File: f, path: m.Name(f.Path), source: m.Name(f.SourcePath())}}
	}
	// An entry that cannot be read is named when the index is checked, and must not hide the others.
	loaded, _ := m.load(h.entry)
	var records []*Record
	for i := len(loaded.files) - 1; i >= 0; i-- {
		f := &loaded.files[i]
		if f.Content != store.ContentIgnored && f.Content != store.ContentProposed && slices.Contains(g.Paths, m.Name(f.Path)) {
			records = append(records, &Record{
				Entry: h.entry, File: f, path: m.Name(f.Path), source: m.Name(f.SourcePath()), DriftSeen: loaded.driftSeen,
			})
		}
	}
	return records
}

// prepare builds the record's delta. If the file as seen, or as the next record
// found it, is the record's after side, no snapshot is read.
func (r *Record) prepare(timeline *store.Timeline, seen *Version, next *Record) {
	switch {
	case r.delta != nil:
		return
	case r.File.Masked:
		r.delta = trace.Sparse(unmask(diff.FileHunks(r.File), seen.Lines))
	case r.File.AfterHash == "":
	case seen.Hash == r.File.AfterHash:
		r.delta = trace.Whole(seen.Lines, r.File.Hunks)
	case next != nil && next.File.BeforeHash == r.File.AfterHash:
		if before, _, whole := next.delta.Sides(); whole {
			r.delta = trace.Whole(before, r.File.Hunks)
		}
	}
	if r.delta == nil {
		r.delta = Delta(timeline, r.File)
	}
}

// Delta returns a file's delta: whole if its snapshot is there, else its hunks alone.
func Delta(timeline *store.Timeline, f *store.File) *trace.Delta {
	var whole *trace.Delta
	switch {
	case f.Content != store.ContentText:
	case f.Kind == store.FileDeleted:
		whole = trace.Whole(nil, f.Hunks)
	case f.Kind == store.FileAdded && len(f.Hunks) == 1:
		_, after, _ := diff.Split(f.Hunks[0])
		whole = trace.Whole(after, f.Hunks)
	default:
		if data, err := timeline.Snapshot(f.AfterHash); err == nil {
			whole = trace.Whole(diff.Lines(string(data)), f.Hunks)
		}
	}
	if whole != nil {
		return whole
	}
	return trace.Sparse(diff.FileHunks(f))
}

// Sides returns a text file whole, before and after a delta, if its snapshot is there.
func Sides(timeline *store.Timeline, f *store.File) (before, after []string, ok bool) {
	return Delta(timeline, f).Sides()
}

// unmask gives masked lines their text back from a file that has it.
func unmask(hunks []store.Hunk, file []string) []store.Hunk {
	hunks = slices.Clone(hunks)
	for h := range hunks {
		hunks[h].Lines = slices.Clone(hunks[h].Lines)
		taken := map[int]bool{}
		for i, line := range hunks[h].Lines {
			if !strings.Contains(string(line), mask.Placeholder) {
				continue
			}
			// A line that is all placeholder matches any other, so the search starts at the line's own place.
			start := hunks[h].NewStart - 1 + i - removedAbove(hunks[h].Lines[:i])
			for n := range 2 * len(file) {
				at := start + (n+1)/2*(1-n%2*2)
				if at >= 0 && at < len(file) && !taken[at] && mask.Matches(string(line[1:]), file[at]) {
					hunks[h].Lines[i], taken[at] = line[:1]+store.Text(file[at]), line[0] != '-'
					break
				}
			}
		}
	}
	return hunks
}

func removedAbove(lines []store.Text) int {
	_, removed := diff.Count([]store.Hunk{{Lines: lines}})
	return removed
}

// side returns one side of an opaque record, with its content if a snapshot holds it.
func (r *Record) side(timeline *store.Timeline, mode, hash string) *Version {
	if mode == "" {
		return &Version{}
	}
	if data, err := timeline.Snapshot(hash); err == nil {
		return versionOf(repo.Blob{Mode: mode, Size: int64(len(data)), Data: data})
	}
	return &Version{Mode: mode, Content: r.File.Content, Hash: hash, Size: r.File.Size}
}
