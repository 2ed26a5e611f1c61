package store

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// NoteVersions is the history of a note. A version is replaced only by one whose writer had seen it. Versions that were
// written independently are all kept, and are shown together as one note.
type NoteVersions struct {
	Current  []NoteVersion `json:"current,omitempty"`
	Replaced []string      `json:"replaced,omitempty"`
}

// NoteVersion is one version of a note.
type NoteVersion struct {
	ID    string `json:"id"`
	Clock Clock  `json:"clock"`
	// Text is left out of an entry's file while this is its only current version.
	Text string `json:"text,omitempty"`
}

// Rewritten returns the same version with its secrets masked, or with its exact text put back.
func (v NoteVersion) Rewritten(text string, masked bool) NoteVersion {
	return NoteVersion{ID: v.ID, Clock: Clock{Tick: v.Clock.Tick, Sum: digest(text), Masked: masked}, Text: text}
}

// IsZero reports whether the note was never written.
func (n NoteVersions) IsZero() bool { return len(n.Current) == 0 && len(n.Replaced) == 0 }

// Text returns the note as it is read.
func (n NoteVersions) Text() string {
	var texts []string
	for _, v := range n.Current {
		if !slices.Contains(texts, v.Text) {
			texts = append(texts, v.Text)
		}
	}
	return strings.Join(texts, "\n\n")
}

// Describe reports whether the current versions add up to text. They do not after an edit made by hand.
func (n NoteVersions) Describe(text string) bool {
	if len(n.Current) == 1 {
		return n.Current[0].Clock.Sum == digest(text)
	}
	return n.Text() == text
}

// forText returns the versions, each with its text, of a note that now reads text. If it was edited by hand, that is a
// new version.
func (n NoteVersions) forText(text string) NoteVersions {
	if !n.Describe(text) {
		// Every copy that finds this note must give it the same id.
		seen := n.replace("", "", 0).Replaced
		return n.replace(text, digest(append(seen, text)), 1)
	}
	if len(n.Current) == 1 {
		n.Current = []NoteVersion{{ID: n.Current[0].ID, Clock: n.Current[0].Clock, Text: text}}
	}
	return n
}

// written returns the versions after the note was set to text at a given moment.
func (n NoteVersions) written(text string, at time.Time) NoteVersions {
	if n.Text() == text {
		return n
	}
	return n.replace(text, fmt.Sprintf("%.13s", NewID()), tickOf(at))
}

func (n NoteVersions) replace(text, id string, tick int64) NoteVersions {
	next := NoteVersions{Replaced: slices.Clone(n.Replaced)}
	for _, v := range n.Current {
		next.Replaced = append(next.Replaced, v.ID)
	}
	slices.Sort(next.Replaced)
	if text != "" {
		next.Current = []NoteVersion{{ID: id, Clock: Clock{Tick: tick, Sum: digest(text)}, Text: text}}
	}
	return next
}

// stored returns the versions as the entry's file holds them. A single version has no text there, since the note's own
// field has it.
func (n NoteVersions) stored() NoteVersions {
	if len(n.Current) == 1 {
		only := n.Current[0].Rewritten(n.Current[0].Text, n.Current[0].Clock.Masked)
		only.Text = ""
		n.Current = []NoteVersion{only}
	}
	return n
}

func (n NoteVersions) merge(other NoteVersions) NoteVersions {
	replaced := slices.Concat(n.Replaced, other.Replaced)
	slices.Sort(replaced)
	replaced = slices.Compact(replaced)

	current := slices.DeleteFunc(slices.Concat(n.Current, other.Current), func(v NoteVersion) bool {
		_, gone := slices.BinarySearch(replaced, v.ID)
		return gone
	})
	slices.SortFunc(current, func(a, b NoteVersion) int { return cmp.Or(cmp.Compare(a.ID, b.ID), b.Clock.compare(a.Clock)) })
	current = slices.CompactFunc(current, func(a, b NoteVersion) bool { return a.ID == b.ID })
	slices.SortStableFunc(current, func(a, b NoteVersion) int { return cmp.Compare(a.Clock.Tick, b.Clock.Tick) })
	if len(current) == 0 {
		current = nil
	}
	return NoteVersions{Current: current, Replaced: replaced}
}

func (n NoteVersions) beyond(known NoteVersions) NoteVersions {
	if digest(known.merge(n)) == digest(known.merge(NoteVersions{})) {
		return NoteVersions{}
	}
	return n
}

func (n NoteVersions) has(id string) bool {
	return slices.ContainsFunc(n.Current, func(v NoteVersion) bool { return v.ID == id })
}

// keepNotes puts back the local notes that an import, already merged into p, has replaced. A note that an earlier
// import brought is not put back, or the order of imports would matter.
func (p *Parts) keepNotes(local Parts) {
	p.ImportedNotes = slices.Clone(local.ImportedNotes)
	keep := func(merged *NoteVersions, own NoteVersions) {
		var kept NoteVersions
		for _, v := range own.Current {
			if slices.Contains(local.ImportedNotes, v.ID) {
				continue
			}
			// The note gets a new id, so that the copy which replaced it accepts it again. The id is derived from the
			// old one, so that imports in any order agree.
			for slices.Contains(merged.Replaced, v.ID) {
				v.ID = digest(v.ID)
			}
			kept.Current = append(kept.Current, v)
		}
		*merged = merged.merge(kept)
		for _, v := range merged.Current {
			if !kept.has(v.ID) && !own.has(v.ID) {
				p.ImportedNotes = append(p.ImportedNotes, v.ID)
			}
		}
	}
	keep(&p.Note, local.Note)
	keep(&p.DecisionNote, local.DecisionNote)
}
