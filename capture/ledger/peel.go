package ledger

import (
	"cmp"
	"slices"

	"code-timeline/capture/diff"
	"code-timeline/capture/repo"
	"code-timeline/capture/trace"
	"code-timeline/store"
)

// A line that peeling brought back has no number today, only the kind of record that removed it.
const (
	removedByEntry = 0
	removedByLayer = -1
)

// sheet is a file with some records peeled off it.
type sheet struct {
	// Version's Hash is empty once peeling has been inexact.
	*Version
	// name is the path that the file has on the unpeeled side.
	name string
	// today numbers each line as it is before any peeling; nil means that there has been none.
	today []int
	set   map[string]bool
}

func (s *sheet) has(line string) bool {
	if s.set == nil {
		s.set = make(map[string]bool, len(s.Lines))
		for _, l := range s.Lines {
			s.set[l] = true
		}
	}
	return s.set[line]
}

func (s *sheet) number(index int) int {
	if s.today == nil {
		return index + 1
	}
	return s.today[index]
}

// near returns today's number for the line at index or, if it has none, for
// the place just after the nearest line above that has.
func (s *sheet) near(index int) int {
	if index < len(s.Lines) && s.number(index) > 0 {
		return s.number(index)
	}
	for at := min(index, len(s.Lines)) - 1; at >= 0; at-- {
		if n := s.number(at); n > 0 {
			return n + 1
		}
	}
	return 1
}

// peeler takes records off one side's files, newest first.
type peeler struct {
	timeline *store.Timeline
	read     func(path string) Named
	sheets   map[string]*sheet
	// changed marks the paths that held a record, and so are not as any older one found them.
	changed map[string]bool
	// owed holds records to peel before the next search; often none comes.
	owed []*Record
	// last is the text record that was searched for last.
	last *Record
}

func newPeeler(timeline *store.Timeline, read func(path string) Named) *peeler {
	return &peeler{timeline: timeline, read: read, sheets: map[string]*sheet{}, changed: map[string]bool{}}
}

func (p *peeler) sheet(path string) *sheet {
	if p.sheets[path] == nil {
		file := p.read(path)
		p.sheets[path] = &sheet{Version: file.Version, name: file.Path}
	}
	return p.sheets[path]
}

// untouched reports whether the file is still as HEAD had it when r was
// recorded, which settles without any search that r is not in it.
func (p *peeler) untouched(r *Record) bool {
	return !p.changed[r.source] && p.read(r.source).Version.Key() == r.File.HeadHash && (!r.renames() || !p.read(r.path).Version.Exists())
}

// part is one thing that a record does: an edit, or its work on the file as a whole.
type part struct {
	state        trace.State
	found, total int
	// edit is nil for work on the file as a whole.
	edit *trace.Placement
}

// finding is a record as found on one side. Every finding of a record has the same parts.
type finding struct {
	sheet *sheet
	trace trace.Trace
	parts []part
}

func whole(state trace.State) part {
	p := part{state: state, total: 1}
	if state == trace.Present {
		p.found = 1
	}
	return p
}

// share is how much of the record is there, from 0 to 1.
func (f *finding) share() float64 {
	found, total := 0, 0
	for _, p := range f.parts {
		found, total = found+p.found, total+p.total
	}
	return float64(found) / float64(max(total, 1))
}

func (f *finding) all(state trace.State) bool {
	return !slices.ContainsFunc(f.parts, func(p part) bool { return p.state != state })
}

// holds reports whether the record is there, if not to the last line.
func (f *finding) holds() bool { return f.all(trace.Present) || f.share() > 0.5 }

func (p *peeler) find(r *Record) *finding {
	owed := p.owed
	p.owed = nil
	for _, earlier := range owed {
		p.peel(earlier, p.find(earlier))
	}
	f := &finding{sheet: p.sheet(r.path)}
	if !r.opaque() {
		r.prepare(p.timeline, f.sheet.Version, p.last)
		p.last = r
		f.trace = r.delta.Find(f.sheet.Lines)
	}
	state, decides := p.fileState(r, f.sheet)
	if r.opaque() || r.File.Kind == store.FileDeleted {
		f.parts = []part{whole(state)}
		return f
	}
	if r.renames() || r.File.Kind != store.FileAdded && r.File.OldMode != r.File.Mode || len(f.trace.Edits) == 0 {
		f.parts = append(f.parts, whole(state))
	}
	for i := range f.trace.Edits {
		edit := &f.trace.Edits[i]
		found, total := edit.Evidence()
		if decides {
			f.parts = append(f.parts, part{state: state, total: total, edit: edit})
		} else {
			f.parts = append(f.parts, part{edit.State, found, total, edit})
		}
	}
	return f
}

// fileState judges a record by the file as a whole, and says whether that decides its edits too.
func (p *peeler) fileState(r *Record, s *sheet) (state trace.State, decides bool) {
	f := r.File
	switch {
	case !s.Exists() && f.Kind == store.FileDeleted:
		return trace.Present, true
	case !s.Exists() && (f.Kind == store.FileAdded || r.renames() && p.sheet(r.source).Exists()):
		return trace.Reverted, true
	case !s.Exists():
		return trace.Rewritten, true
	case f.Kind == store.FileDeleted:
		if s.Hash == f.BeforeHash || !r.opaque() && resembles(r.delta, s.Lines) {
			return trace.Reverted, true
		}
		return trace.Rewritten, true
	case r.opaque() && s.Hash == f.AfterHash && (s.Mode == f.Mode || f.AfterHash != f.BeforeHash):
		return trace.Present, true
	case r.opaque() && s.Hash == f.BeforeHash:
		return trace.Reverted, true
	case r.opaque() || s.Opaque() || f.Kind == store.FileAdded && len(s.Lines) == 0 && f.Added > 0:
		return trace.Rewritten, true
	case f.Kind == store.FileModified && f.OldMode != f.Mode && s.Mode != f.Mode:
		return trace.Reverted, false
	}
	return trace.Present, false
}

func resembles(d *trace.Delta, lines []string) bool {
	before, _, _ := d.Sides()
	return diff.Similarity(before, lines) >= renameSimilarity
}

// shown returns the finding without the parts that fall short of a state.
func (f *finding) shown(least trace.State) *finding {
	only := &finding{sheet: f.sheet, parts: slices.Clone(f.parts), trace: trace.Trace{Edits: slices.Clone(f.trace.Edits)}}
	for i := range only.parts {
		if only.parts[i].state < least {
			only.parts[i].state = trace.Reverted
		}
	}
	only.trace.Edits = slices.DeleteFunc(only.trace.Edits, func(edit trace.Placement) bool { return edit.State < least })
	return only
}

// peel takes a record off the side that holds it, where it was just found.
func (p *peeler) peel(r *Record, f *finding) {
	p.changed[r.path], p.changed[r.source] = true, true
	p.undo(r, f)
}

func (p *peeler) undo(r *Record, f *finding) {
	if f.all(trace.Reverted) {
		return
	}
	under := &sheet{Version: &Version{}, name: f.sheet.name}
	marker := removedByEntry
	if r.Layer != nil {
		marker = removedByLayer
	}
	switch {
	case r.File.Kind == store.FileAdded && !r.typed():
	case r.opaque():
		under.Version = r.side(p.timeline, r.File.OldMode, r.File.BeforeHash)
		under.today = slices.Repeat([]int{marker}, len(under.Lines))
	case r.File.Kind == store.FileDeleted || !f.sheet.Exists() || f.sheet.Opaque():
		before, _, _ := r.delta.Sides()
		under.Version = &Version{Mode: cmp.Or(r.File.OldMode, repo.ModeFile), Content: store.ContentText, Hash: r.File.BeforeHash, Lines: before}
		under.today = slices.Repeat([]int{marker}, len(before))
	default:
		lines, from := f.trace.Undo(f.sheet.Lines)
		for i, index := range from {
			if from[i] = marker; index >= 0 {
				from[i] = f.sheet.number(index)
			}
		}
		under.Version, under.today = &Version{Mode: cmp.Or(r.File.OldMode, f.sheet.Mode), Content: store.ContentText, Lines: lines}, from
		if f.sheet.Hash != "" && f.sheet.Hash == r.File.AfterHash && !r.File.Masked {
			under.Hash = r.File.BeforeHash
		}
	}
	p.sheets[r.path] = &sheet{Version: &Version{}, name: r.path}
	p.sheets[r.source] = under
}
