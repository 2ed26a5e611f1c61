package ledger

import (
	"cmp"
	"slices"
	"strings"

	"code-timeline/capture/diff"
	"code-timeline/capture/trace"
	"code-timeline/store"
)

// Path is the name that the record's file has today.
func (o *Outcome) Path() string {
	if o.onTop == nil {
		return o.path
	}
	return o.onTop.sheet.name
}

// OutcomeOf returns what was found of an entry's delta to a path, or nil.
func (a *Account) OutcomeOf(entryID, path string) *Outcome {
	for _, o := range a.Outcomes {
		if o.Entry != nil && o.Entry.ID == entryID && o.File.Path == path {
			return o
		}
	}
	return nil
}

// Today returns the name that the file once at path has now.
func (a *Account) Today(path string) string {
	path = a.Name(path)
	for _, o := range slices.Backward(a.Outcomes) {
		if o.Here() && o.source == path && !a.OnTop(path).Exists() {
			path = o.path
		}
	}
	return cmp.Or(a.carried[path], path)
}

// Settled reports whether the account went far enough to know the record's fate.
func (o *Outcome) Settled() bool { return o.Fate != unsettled }

// Here reports whether the record is part of this working tree's history.
func (o *Outcome) Here() bool { return o.Fate == Live || o.Fate == Committed || o.Fate == Void }

func (o *Outcome) edits() []trace.Placement {
	if o.onTop == nil || !o.onTop.sheet.Exists() || o.onTop.sheet.Opaque() {
		return nil
	}
	return o.onTop.trace.Edits
}

// Own returns, in order, today's numbers of the lines that the record added and that still stand.
func (o *Outcome) Own() []int {
	var own []int
	for _, edit := range o.edits() {
		if edit.State < trace.Partial {
			continue
		}
		for _, index := range edit.Standing() {
			if n := o.onTop.sheet.number(index); n > 0 {
				own = append(own, n)
			}
		}
	}
	slices.Sort(own)
	return own
}

// Superseded reports whether later entries rewrote every line that the record added.
func (o *Outcome) Superseded() bool {
	return o.Fate == Void || o.Here() && o.onTop != nil && o.File.Added > 0 && o.onTop.all(trace.Present) && len(o.Own()) == 0
}

// Now maps the lines of the record's after side to today's, where they still stand.
func (o *Outcome) Now() map[int]int {
	now := map[int]int{}
	if o.edits() == nil {
		return now
	}
	for line, index := range o.onTop.trace.Lines {
		if n := o.onTop.sheet.number(index); n > 0 {
			now[line] = n
		}
	}
	for _, edit := range o.edits() {
		for i := range edit.Added {
			if edit.State < trace.Partial || edit.Now(i) < 0 {
				delete(now, edit.NewStart+i)
			}
		}
	}
	return now
}

// Removal is lines that a record removed and that have not come back.
type Removal struct {
	// Above is today's number of the line that follows them: one past the last at the end of the file.
	Above    int
	OldStart int
	Lines    []string
}

// Removals returns the record's removed lines, in today's order.
func (o *Outcome) Removals() []Removal {
	var removals []Removal
	for _, edit := range o.edits() {
		if len(edit.Removed) == 0 || edit.State == trace.Reverted {
			continue
		}
		at := edit.At
		if standing := edit.Standing(); len(standing) > 0 {
			at = standing[0]
		}
		removals = append(removals, Removal{o.onTop.sheet.near(at), edit.OldStart, edit.Removed})
	}
	slices.SortStableFunc(removals, func(a, b Removal) int { return a.Above - b.Above })
	return removals
}

// Loss is work of an entry that is gone with no later entry to account for it.
type Loss struct {
	// Line is today's number of the place, and 0 for the file as a whole.
	Line int
	// Text is the lines that are gone, or that had been removed and are back.
	Text []string
}

// Losses returns the drift of each of the account's entry records that has any.
func (a *Account) Losses() map[*Outcome][]Loss {
	losses := map[*Outcome][]Loss{}
	later := laterWork{lines: map[string]bool{}}
	for _, o := range a.Outcomes {
		watched := o.Here() || o.Fate == Dropped && a.ours(o.origin())
		if o.Entry == nil || !watched {
			continue
		}
		if o.onTop != nil && !o.typed() && o.File.Content != store.ContentSecret {
			if lost := o.losses(&later); len(lost) > 0 {
				losses[o] = lost
			}
		}
		later.unread, later.any = append(later.unread, o.File), true
	}
	return losses
}

// laterWork is the lines that later entries added or removed, read only if some line turns out to be missing.
type laterWork struct {
	any    bool
	unread []*store.File
	lines  map[string]bool
}

func (w *laterWork) touched(line string) bool {
	for _, f := range w.unread {
		for _, h := range diff.FileHunks(f) {
			for _, l := range h.Lines {
				if !strings.HasPrefix(string(l), " ") {
					w.lines[trace.Squeeze(string(l[1:]))] = true
				}
			}
		}
	}
	w.unread = nil
	return w.lines[trace.Squeeze(line)]
}

func (o *Outcome) losses(later *laterWork) []Loss {
	var losses []Loss
	sheet := o.onTop.sheet
	for _, p := range o.onTop.parts {
		if p.edit == nil {
			if p.state != trace.Present && !later.any {
				losses = append(losses, Loss{Text: []string{o.File.Path}})
			}
			continue
		}
		lost := slices.DeleteFunc(missingLines(p, sheet), later.touched)
		switch {
		case len(lost) == 0:
		case len(sheet.Lines) == 0:
			losses = append(losses, Loss{Text: lost})
		default:
			losses = append(losses, Loss{Line: sheet.near(placeOfLoss(p.edit)), Text: lost})
		}
	}
	return losses
}

// missingLines returns what an edit added and the sheet lacks, or else what it removed and the sheet has.
func missingLines(p part, s *sheet) []string {
	var lines []string
	edit := p.edit
	for i, line := range edit.Added {
		at := edit.Now(i)
		if !edit.Rewrapped && (p.state < trace.Partial || at < 0 || s.number(at) == removedByLayer) {
			lines = append(lines, line)
		}
	}
	if len(edit.Added) == 0 && s.Exists() {
		for i, line := range edit.Removed {
			if edit.Old[i] >= 0 && s.number(edit.Old[i]) > 0 {
				lines = append(lines, line)
			}
		}
	}
	return slices.DeleteFunc(lines, func(line string) bool {
		return trace.Squeeze(line) == "" || p.state != trace.Reverted && !trace.Substantive(line)
	})
}

// placeOfLoss returns the index at which an edit's first missing line would be.
func placeOfLoss(edit *trace.Placement) int {
	at := edit.At
	for i := range edit.Added {
		if edit.Now(i) < 0 {
			break
		}
		at = edit.Now(i) + 1
	}
	return at
}
