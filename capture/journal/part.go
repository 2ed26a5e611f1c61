package journal

import (
	"cmp"
	"hash/crc32"
	"time"

	"code-timeline/capture/weave"
	"code-timeline/store"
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
