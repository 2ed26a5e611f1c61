package capture

import (
	"fmt"
	"slices"
	"strings"

	"code-timeline/capture/diff"
	"code-timeline/store"
)

// manyHunks is how many like hunks a file must have for Gather to make one change of them.
const manyHunks = 4

// hunkClass is what hunks must share to be one change, so that a key means the same for each.
type hunkClass struct {
	path, maker                   string
	rewrites                      *store.Summary
	staged, preexisting, keepable bool
}

func classOf(u *Unexplained) hunkClass {
	return hunkClass{u.Path, fmt.Sprint(u.Maker()), u.Entry, u.Staged, u.Preexisting, u.Keepable}
}

// Gather makes one change of a file's hunks where there are many that the same
// maker made. It takes the place of the first, and lists them all as its Parts.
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
	whole.parts = parts
	for _, part := range parts {
		whole.Keepable = whole.Keepable && part.Keepable && part.Entry == whole.Entry
	}
	return whole, true
}

// hunks returns the edits that the change is made of, from the top of the file down.
func (o openEdit) hunks() []openEdit {
	if o.parts != nil {
		return o.parts
	}
	return []openEdit{o}
}

// delta captures the change.
func (o openEdit) delta() *delta {
	if o.edit.Whole {
		change := o.edit.AsCreated()
		return cut(change, change.Edits())
	}
	var edits []diff.Edit
	for _, hunk := range o.hunks() {
		edits = append(edits, hunk.edit.Edit)
	}
	return cut(o.edit.Change, edits)
}

// numberAsOnDisk moves the delta's hunks past the file's other edits, which the delta leaves out.
func (o openEdit) numberAsOnDisk(d *delta) {
	hunks, at := o.hunks(), 0
	for i := range d.Hunks {
		for at+1 < len(hunks) && d.edits[at].OldEnd < d.Hunks[i].OldStart {
			at++
		}
		first := hunks[at]
		asStored, _ := first.edit.Edit.Span(len(first.edit.After.Lines))
		shift := first.edit.Edit.NewStart - d.edits[at].NewStart + first.LineStart - asStored
		d.Hunks[i].NewStart = max(d.Hunks[i].NewStart+shift, 1)
	}
	d.LineStart, d.LineEnd = hunks[0].LineStart, hunks[len(hunks)-1].LineEnd
}
