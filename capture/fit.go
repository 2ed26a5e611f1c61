package capture

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"code-timeline/capture/diff"
	"code-timeline/capture/journal"
	"code-timeline/capture/repo"
	"code-timeline/capture/weave"
	"code-timeline/store"
)

// draft is a file as it is on disk, byte for byte, that proposed code is fitted into.
type draft struct {
	path    string
	exists  bool
	content string
}

func readDraft(r *repo.Repo, path string) (draft, error) {
	stamp := r.Stamp(path)
	switch {
	case !r.Inside(path):
		return draft{}, fmt.Errorf("%s leads outside the repository or into .git; propose a change to a file of the project", path)
	case journal.IsSecret(path):
		return draft{}, fmt.Errorf("%s looks like a file of secrets, whose content ct never stores; ask the user to edit it", path)
	case !stamp.Exists():
		return draft{path: path}, nil
	case !stamp.Mode.IsRegular():
		return draft{}, fmt.Errorf("%s is a folder or a link; propose a change to a plain file", path)
	case stamp.Size > store.MaxFileBytes:
		return draft{}, fmt.Errorf("%s is over the limit of 5 MiB for a file that is diffed; describe the change instead", path)
	}
	data, err := os.ReadFile(r.Abs(path))
	if err == nil && (repo.Blob{Data: data}).Binary() {
		err = fmt.Errorf("%s is a binary file; only text can be proposed", path)
	}
	return draft{path, true, string(data)}, err
}

// splice replaces content[from:to] of a draft.
type splice struct {
	from, to int
	text     string
}

func (d draft) with(splices ...splice) string {
	var out strings.Builder
	at := 0
	for _, s := range splices {
		out.WriteString(d.content[at:s.from] + s.text)
		at = s.to
	}
	return out.String() + d.content[at:]
}

// native gives typed code the file's own line endings.
func (d draft) native(code string) string {
	if !d.exists {
		return code
	}
	code = strings.ReplaceAll(code, "\r\n", "\n")
	if 2*strings.Count(d.content, "\r\n") > strings.Count(d.content, "\n") {
		return strings.ReplaceAll(code, "\n", "\r\n")
	}
	return code
}

func (d draft) lineAt(offset int) int { return strings.Count(d.content[:offset], "\n") + 1 }

// offsetOf returns where a line starts, or the end of the file for one past the last.
func (d draft) offsetOf(line int) int {
	lines := diff.Lines(d.content)
	return len(strings.Join(lines[:max(min(line-1, len(lines)), 0)], ""))
}

// occurrences returns where before stands, as given or else with the file's line endings.
func (d draft) occurrences(before string) (found []splice) {
	const most = 1000
	for _, text := range slices.Compact([]string{before, d.native(before)}) {
		for at := 0; text != "" && len(found) < most; at++ {
			i := strings.Index(d.content[at:], text)
			if i < 0 {
				break
			}
			at += i
			found = append(found, splice{from: at, to: at + len(text)})
		}
		if len(found) > 0 {
			break
		}
	}
	return found
}

// replacing puts after in the place of a match, keeping lines whole where the match is whole lines.
func (d draft) replacing(match splice, after string) splice {
	match.text = d.native(after)
	if match.from > 0 && d.content[match.from-1] != '\n' {
		return match
	}
	newline := d.native("\n")
	switch endsLine := strings.HasSuffix(d.content[match.from:match.to], "\n"); {
	case endsLine && after != "" && !strings.HasSuffix(after, "\n"):
		match.text += newline
	case !endsLine && strings.HasPrefix(d.content[match.to:], newline) && (after == "" || strings.HasSuffix(after, "\n")):
		match.to += len(newline)
	}
	return match
}

// inserting puts after, as whole lines, above a line.
func (d draft) inserting(line int, after string) splice {
	at := d.offsetOf(line)
	s := splice{at, at, d.native(after)}
	if after != "" && !strings.HasSuffix(after, "\n") {
		s.text += d.native("\n")
	}
	if at > 0 && d.content[at-1] != '\n' {
		s.text = d.native("\n") + s.text
	}
	return s
}

// fitRequest finds where a newly proposed piece of code goes.
func (d draft) fitRequest(f FileRequest) (splice, error) {
	before, after := text(f.Before), text(f.After)
	lines := len(diff.Lines(d.content))
	switch {
	case before != "" && !d.exists:
		return splice{}, fmt.Errorf("%s does not exist, so before is not in it; check the path, or leave before out for a new file", d.path)
	case before != "":
		match, err := d.choose(d.occurrences(before), f.LineStart)
		return d.replacing(match, after), err
	case !d.exists:
		return d.inserting(1, after), nil
	case f.LineStart > lines+1:
		return splice{}, fmt.Errorf("%s has %d lines, so there is no line %d; read the file again", d.path, lines, f.LineStart)
	case f.LineEnd > 0 && f.LineStart <= lines:
		return d.replacing(splice{from: d.offsetOf(f.LineStart), to: d.offsetOf(f.LineEnd + 1)}, after), nil
	case f.LineStart > 0:
		return d.inserting(f.LineStart, after), nil
	case diff.Similarity(diff.Lines(d.content), diff.Lines(d.native(after))) > 0.5:
		return d.replacing(splice{to: len(d.content)}, after), nil
	}
	return d.inserting(lines+1, after), nil
}

func (d draft) choose(matches []splice, line int) (splice, error) {
	switch {
	case len(matches) == 0:
		return splice{}, fmt.Errorf("%s: before was not found in the file as it is now; read the file again and copy the lines exactly", d.path)
	case len(matches) > 1 && line == 0:
		places := make([]Span, len(matches))
		for i, m := range matches {
			places[i].LineStart = d.lineAt(m.from)
		}
		return splice{}, fmt.Errorf("%s: before is in the file more than once, at lines %s; give lineStart, or more of the code around it", d.path, listLines(places))
	}
	distance := func(m splice) int { return max(d.lineAt(m.from)-line, line-d.lineAt(max(m.from, m.to-1)), 0) }
	return slices.MinFunc(matches, func(a, b splice) int { return distance(a) - distance(b) }), nil
}

var errAlreadyWritten = errors.New("already holds the proposed code; mark the proposal applied instead")

// fitProposed finds where stored proposed code goes in the file as it is now.
func (d draft) fitProposed(f *store.File) (splice, error) {
	before, after := string(f.Before), string(f.After)
	found := findProposed(f, diff.Lines(d.content))
	switch {
	case f.Withheld:
		return splice{}, fmt.Errorf("%s: git hides or encrypts this file, so the proposed code was not shared; apply it in the clone where it was proposed", d.path)
	case f.Masked:
		return splice{}, fmt.Errorf("%s: secrets in the proposed code were masked, so it cannot be written as it stands", d.path)
	case d.exists && found.written:
		return splice{}, fmt.Errorf("%s %w", d.path, errAlreadyWritten)
	case f.Kind == store.FileAdded && d.exists && before == "":
		return splice{}, fmt.Errorf("%s has been created since it was proposed", d.path)
	case !d.exists && (before != "" || f.Kind != store.FileAdded && len(f.Hunks) > 0):
		return splice{}, fmt.Errorf("%s no longer exists", d.path)
	case len(f.Hunks) == 0:
		return d.fitRequest(FileRequest{LineStart: f.LineStart, Before: &before, After: &after})
	case !d.exists:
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
	return splice{}, fmt.Errorf("%s has changed around line %d since the proposal was made", d.path, max(min(line, len(diff.Lines(d.content))), 1))
}

// proposedPlace is what a file says of the hunks of a proposal.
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

// standsAt returns where some lines of an excerpt are in a file, or -1, and whether they
// are all there, in a row and next to a line that they were next to.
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

// hunks returns the diff that the splices make.
func (d draft) hunks(splices ...splice) []store.Hunk {
	before, after := diff.Lines(d.content), diff.Lines(d.with(splices...))
	return diff.Hunks(before, after, diff.Edits(before, after))
}

// inOrder sorts a file's splices and refuses any that overlap.
func (d draft) inOrder(splices []splice) error {
	slices.SortStableFunc(splices, func(a, b splice) int { return a.from - b.from })
	for i := 1; i < len(splices); i++ {
		if splices[i].from < splices[i-1].to {
			return fmt.Errorf("%s: two pieces of the proposal overlap at line %d; join them into one", d.path, d.lineAt(splices[i].from))
		}
	}
	return nil
}
