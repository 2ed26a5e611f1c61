package fit

import (
	"errors"
	"fmt"

	"code-timeline/capture/diff"
	"code-timeline/capture/repo"
	"code-timeline/capture/weave"
	"code-timeline/store"
)

// Proposed returns the file that a proposal stores for one splice. If git ignores the file, it has no hunks.
func (d File) Proposed(s Splice, c Code, ignored bool) store.File {
	file := store.File{
		Path: d.Path, Kind: store.FileModified, Content: store.ContentProposed,
		Before: store.Text(c.Before), After: store.Text(c.After), Hunks: d.Hunks(s), LineStart: d.lineAt(s.from),
	}
	if file.Before == "" {
		file.Before = store.Text(d.Content[s.from:s.to])
	}
	if s.from == s.to && s.from > 0 && d.Content[s.from-1] != '\n' {
		file.LineStart++
	}
	if !d.Exists {
		file.Kind = store.FileAdded
	}
	file.LineEnd = max(file.LineStart, d.lineAt(max(s.from, s.to-1)))
	file.Added, file.Removed = diff.Count(file.Hunks)
	if ignored {
		// The context lines of a file that git ignores are not ct's to keep.
		file.Hunks = nil
	}
	return file
}

// Proposal reads a file and places all of a proposal's code for it. The splices are in order.
func Proposal(r *repo.Repo, e *store.Entry, path string) (File, []Splice, error) {
	d, err := Read(r, path)
	if err != nil {
		return d, nil, err
	}
	var splices []Splice
	var written error
	for i := range e.Files {
		if e.Files[i].Path != path {
			continue
		}
		switch s, err := d.PlaceStored(&e.Files[i]); {
		case errors.Is(err, ErrAlreadyWritten):
			written = err
		case err != nil:
			return d, nil, err
		default:
			splices = append(splices, s)
		}
	}
	switch {
	case written != nil && len(splices) > 0:
		return d, nil, fmt.Errorf("%s holds some of the proposed code and not the rest", path)
	case written != nil:
		return d, nil, written
	}
	return d, splices, d.Sort(splices)
}

// ErrAlreadyWritten reports a file that already holds the proposed code.
var ErrAlreadyWritten = errors.New("already holds the proposed code; mark the proposal applied instead")

// PlaceStored finds where a stored proposal's code goes in the file as it is now.
func (d File) PlaceStored(f *store.File) (Splice, error) {
	before, after := string(f.Before), string(f.After)
	found := findProposed(f, diff.Lines(d.Content))
	switch {
	case f.Withheld:
		return Splice{}, fmt.Errorf("%s: git hides or encrypts this file, so the proposed code was not shared; apply it in the clone where it was proposed", d.Path)
	case f.Masked:
		return Splice{}, fmt.Errorf("%s: secrets in the proposed code were masked, so it cannot be written as it stands", d.Path)
	case d.Exists && found.written:
		return Splice{}, fmt.Errorf("%s %w", d.Path, ErrAlreadyWritten)
	case f.Kind == store.FileAdded && d.Exists && before == "":
		return Splice{}, fmt.Errorf("%s has been created since it was proposed", d.Path)
	case !d.Exists && (before != "" || f.Kind != store.FileAdded && len(f.Hunks) > 0):
		return Splice{}, fmt.Errorf("%s no longer exists", d.Path)
	case len(f.Hunks) == 0:
		return d.Place(Code{LineStart: f.LineStart, Before: before, After: after})
	case !d.Exists:
		return d.inserting(1, after), nil
	}
	line, matches := f.LineStart+found.shift, d.occurrences(before)
	switch {
	case before == "" && found.fits:
		return d.inserting(line, after), nil
	case before != "" && len(matches) > 0 && (found.fits || len(matches) == 1):
		match, err := d.choose(matches, max(line, 1))
		return d.replacing(match, after), err
	}
	return Splice{}, fmt.Errorf("%s has changed around line %d since the proposal was made", d.Path, max(min(line, len(diff.Lines(d.Content))), 1))
}

// proposedPlace is what was found of a proposal's hunks in a file.
type proposedPlace struct {
	// written says that the file has the proposed code, and fits that it has the lines which that code replaces or goes between.
	written, fits bool
	// shift is how many lines further down the place is than when the code was proposed.
	shift int
}

func findProposed(f *store.File, lines []string) proposedPlace {
	if len(f.Hunks) == 0 {
		return proposedPlace{}
	}
	found := proposedPlace{written: true, fits: true}
	for i, h := range f.Hunks {
		before, after, edits := diff.Split(h)
		asBefore, asAfter := weave.Locate(before, h.OldStart-1, lines), weave.Locate(after, h.NewStart-1, lines)
		for n, e := range edits {
			removed, fits := standsAt(asBefore, e.OldStart, e.OldEnd, len(lines))
			_, written := standsAt(asAfter, e.NewStart, e.NewEnd, len(lines))
			// At the edge of a file, or between repeated lines, one side can be a part of the other.
			found.written = found.written && written && (!fits || e.Added() > e.Removed())
			if found.fits = found.fits && fits; i == 0 && n == 0 && removed >= 0 {
				found.shift = removed - (h.OldStart - 1 + e.OldStart)
			}
		}
	}
	return found
}

// standsAt returns where the lines from start to end of an excerpt are in a file, or -1. match holds the place in the
// file of each line of the excerpt. whole says that the lines are all there, in a row, and still next to one of their
// old neighbours.
func standsAt(match []int, start, end, lines int) (at int, whole bool) {
	above, below := -1, lines
	if start > 0 {
		above = match[start-1]
	}
	if end < len(match) {
		below = match[end]
	}
	switch {
	case start < end:
		at = match[start]
	case above >= 0 || start == 0:
		at = above + 1
	default:
		at = below
	}
	for i := start; i < end; i++ {
		if at < 0 || match[i] != at+i-start {
			return at, false
		}
	}
	return at, at >= 0 && ((above >= 0 || start == 0) && above+1 == at || below == at+end-start)
}
