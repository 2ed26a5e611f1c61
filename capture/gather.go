package capture

import (
	"fmt"
	"slices"
	"strings"

	"code-timeline/capture/diff"
	"code-timeline/store"
)

// manyHunks is how many hunks of one class a file must have for Gather to list them as one change.
const manyHunks = 4

// hunkClass is what hunks must have in common to be listed as one change, so that an action in the reviewer suits them
// all.
type hunkClass struct {
	path, actors                  string
	rewrites                      *store.Summary
	staged, preexisting, keepable bool
}

func classOf(u *Unexplained) hunkClass {
	return hunkClass{u.Path, fmt.Sprint(u.Attribution()), u.Entry, u.Staged, u.Preexisting, u.Keepable}
}

// Gather joins a file's hunks into one change where the same actors made many of them. That change takes the place of
// the first hunk in the list, and has them all as its Parts.
func Gather(changes []Unexplained) []Unexplained {
	classes, members := make([]hunkClass, len(changes)), map[hunkClass][]Unexplained{}
	for i := range changes {
		if u := &changes[i]; u.Kind == store.FileModified && u.LineStart > 0 {
			classes[i] = classOf(u)
			members[classes[i]] = append(members[classes[i]], *u)
		}
	}
	var gathered []Unexplained
	for i, u := range changes {
		switch parts := members[classes[i]]; {
		case len(parts) < manyHunks:
			gathered = append(gathered, u)
		case parts[0].digest == u.digest:
			gathered = append(gathered, join(parts))
		}
	}
	return gathered
}

func join(parts []Unexplained) Unexplained {
	whole := parts[0]
	whole.Parts, whole.LineEnd, whole.Added, whole.Removed = parts, parts[len(parts)-1].LineEnd, 0, 0
	var digests strings.Builder
	for _, part := range parts {
		whole.Added, whole.Removed = whole.Added+part.Added, whole.Removed+part.Removed
		digests.WriteString(part.digest + "\n")
	}
	whole.digest = store.Hash([]byte(digests.String()))
	return whole
}

// Hunks returns the Parts of a gathered change, and any other change by itself.
func (u Unexplained) Hunks() []Unexplained {
	if u.Parts != nil {
		return u.Parts
	}
	return []Unexplained{u}
}

// findParts picks a gathered change's hunks from those that are open now, and reports whether all are there.
func findParts(u Unexplained, open []openEdit) (openEdit, bool) {
	wanted := make(map[string]bool, len(u.Parts))
	for _, part := range u.Parts {
		wanted[part.digest] = true
	}
	parts := slices.DeleteFunc(open, func(now openEdit) bool { return now.Path != u.Path || !wanted[now.digest] })
	if len(parts) != len(u.Parts) {
		return openEdit{}, false
	}
	whole := parts[0]
	whole.parts, whole.LineEnd = parts, parts[len(parts)-1].LineEnd
	for _, part := range parts {
		whole.Keepable = whole.Keepable && part.Keepable && part.Entry == whole.Entry
	}
	return whole, true
}

// hunksOnDisk returns a gathered change's diff with the lines of the file on disk around it, and their numbers.
// Its older side is that file without the change, since other edits may lie between two of the hunks.
func (o openEdit) hunksOnDisk() []store.Hunk {
	var before []string
	var edits []diff.Edit
	after, at := o.edit.After.Lines, 0
	for _, part := range o.parts {
		e := part.edit.Edit
		before = append(before, after[at:e.NewStart]...)
		edits = append(edits, diff.Edit{OldStart: len(before), OldEnd: len(before) + e.Removed(), NewStart: e.NewStart, NewEnd: e.NewEnd})
		before, at = append(before, o.edit.Before.Lines[e.OldStart:e.OldEnd]...), e.NewEnd
	}
	hunks, first := diff.Hunks(append(before, after[at:]...), after, edits), 0
	// A clean filter makes the lines as stored differ from those on disk.
	for i := range hunks {
		for first+1 < len(edits) && edits[first].OldEnd < hunks[i].OldStart {
			first++
		}
		asStored, _ := edits[first].Span(len(after))
		hunks[i].NewStart = max(hunks[i].NewStart+o.parts[first].LineStart-asStored, 1)
	}
	return hunks
}
