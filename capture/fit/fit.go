// Package fit finds where proposed code goes in a file as it is on disk. It reads files, and writes none.
package fit

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"code-timeline/capture/diff"
	"code-timeline/capture/journal"
	"code-timeline/capture/repo"
	"code-timeline/store"
)

// File is a file as it is on disk, byte for byte.
type File struct {
	Path    string
	Exists  bool
	Content string
}

// Read returns the file at a path, which need not exist. It fails for a file that no proposal may change.
func Read(r *repo.Repo, path string) (File, error) {
	stat := r.Stat(path)
	switch {
	case !r.Inside(path):
		return File{}, fmt.Errorf("%s leads outside the repository or into .git; propose a change to a file of the project", path)
	case journal.IsSecret(path):
		return File{}, fmt.Errorf("%s looks like a file of secrets, whose content ct never stores; ask the user to edit it", path)
	case !stat.Exists():
		return File{Path: path}, nil
	case !stat.Mode.IsRegular():
		return File{}, fmt.Errorf("%s is a folder or a link; propose a change to a plain file", path)
	case stat.Size > store.MaxFileBytes:
		return File{}, fmt.Errorf("%s is over the limit of 5 MiB for a file that is diffed; describe the change instead", path)
	}
	data, err := os.ReadFile(r.Abs(path))
	if err == nil && (repo.Blob{Data: data}).Binary() {
		err = fmt.Errorf("%s is a binary file; only text can be proposed", path)
	}
	return File{path, true, string(data)}, err
}

// Splice replaces one run of a File's bytes with proposed code.
type Splice struct {
	from, to int
	text     string
}

// With returns the content after the splices, which must be in order.
func (d File) With(splices ...Splice) string {
	var out strings.Builder
	at := 0
	for _, s := range splices {
		out.WriteString(d.Content[at:s.from] + s.text)
		at = s.to
	}
	return out.String() + d.Content[at:]
}

// WithLineEndings gives typed code the line endings that most of the file's lines have.
func (d File) WithLineEndings(code string) string {
	if !d.Exists {
		return code
	}
	code = strings.ReplaceAll(code, "\r\n", "\n")
	if 2*strings.Count(d.Content, "\r\n") > strings.Count(d.Content, "\n") {
		return strings.ReplaceAll(code, "\n", "\r\n")
	}
	return code
}

func (d File) lineAt(offset int) int { return strings.Count(d.Content[:offset], "\n") + 1 }

// offsetOf returns where a line starts, or the end of the file for one past the last.
func (d File) offsetOf(line int) int {
	lines := diff.Lines(d.Content)
	return len(strings.Join(lines[:max(min(line-1, len(lines)), 0)], ""))
}

// occurrences returns where before stands, as given or else with the file's line endings.
func (d File) occurrences(before string) (found []Splice) {
	const most = 1000
	for _, text := range slices.Compact([]string{before, d.WithLineEndings(before)}) {
		for at := 0; text != "" && len(found) < most; at++ {
			i := strings.Index(d.Content[at:], text)
			if i < 0 {
				break
			}
			at += i
			found = append(found, Splice{from: at, to: at + len(text)})
		}
		if len(found) > 0 {
			break
		}
	}
	return found
}

// replacing puts after in the place of a match, keeping lines whole where the match is whole lines.
func (d File) replacing(match Splice, after string) Splice {
	match.text = d.WithLineEndings(after)
	if match.from > 0 && d.Content[match.from-1] != '\n' {
		return match
	}
	newline := d.WithLineEndings("\n")
	switch endsLine := strings.HasSuffix(d.Content[match.from:match.to], "\n"); {
	case endsLine && after != "" && !strings.HasSuffix(after, "\n"):
		match.text += newline
	case !endsLine && strings.HasPrefix(d.Content[match.to:], newline) && (after == "" || strings.HasSuffix(after, "\n")):
		match.to += len(newline)
	}
	return match
}

// inserting puts after, as whole lines, above a line.
func (d File) inserting(line int, after string) Splice {
	at := d.offsetOf(line)
	s := Splice{at, at, d.WithLineEndings(after)}
	if after != "" && !strings.HasSuffix(after, "\n") {
		s.text += d.WithLineEndings("\n")
	}
	if at > 0 && d.Content[at-1] != '\n' {
		s.text = d.WithLineEndings("\n") + s.text
	}
	return s
}

// Code is a piece of proposed code, and what its author said of its place. A line number of 0 was not given.
type Code struct {
	Before, After      string
	LineStart, LineEnd int
}

// Place finds where newly proposed code goes.
func (d File) Place(c Code) (Splice, error) {
	before, after := c.Before, c.After
	lines := len(diff.Lines(d.Content))
	switch {
	case before != "" && !d.Exists:
		return Splice{}, fmt.Errorf("%s does not exist, so before is not in it; check the path, or leave before out for a new file", d.Path)
	case before != "":
		match, err := d.choose(d.occurrences(before), c.LineStart)
		return d.replacing(match, after), err
	case !d.Exists:
		return d.inserting(1, after), nil
	case c.LineStart > lines+1:
		return Splice{}, fmt.Errorf("%s has %d lines, so there is no line %d; read the file again", d.Path, lines, c.LineStart)
	case c.LineEnd > 0 && c.LineStart <= lines:
		return d.replacing(Splice{from: d.offsetOf(c.LineStart), to: d.offsetOf(c.LineEnd + 1)}, after), nil
	case c.LineStart > 0:
		return d.inserting(c.LineStart, after), nil
	case diff.Similarity(diff.Lines(d.Content), diff.Lines(d.WithLineEndings(after))) > 0.5:
		return d.replacing(Splice{to: len(d.Content)}, after), nil
	}
	return d.inserting(lines+1, after), nil
}

func (d File) listMatches(matches []Splice) string {
	const most = 20
	var lines []string
	for _, m := range matches[:min(len(matches), most)] {
		lines = append(lines, strconv.Itoa(d.lineAt(m.from)))
	}
	if len(matches) > most {
		lines = append(lines, fmt.Sprintf("and %d more", len(matches)-most))
	}
	return strings.Join(lines, ", ")
}

func (d File) choose(matches []Splice, line int) (Splice, error) {
	switch {
	case len(matches) == 0:
		return Splice{}, fmt.Errorf("%s: before was not found in the file as it is now; read the file again and copy the lines exactly", d.Path)
	case len(matches) > 1 && line == 0:
		return Splice{}, fmt.Errorf("%s: before is in the file more than once, at lines %s; give lineStart, or more of the code around it", d.Path, d.listMatches(matches))
	}
	distance := func(m Splice) int { return max(d.lineAt(m.from)-line, line-d.lineAt(max(m.from, m.to-1)), 0) }
	return slices.MinFunc(matches, func(a, b Splice) int { return distance(a) - distance(b) }), nil
}

// Hunks returns the diff that the splices make.
func (d File) Hunks(splices ...Splice) []store.Hunk {
	before, after := diff.Lines(d.Content), diff.Lines(d.With(splices...))
	return diff.Hunks(before, after, diff.Edits(before, after))
}

// Sort sorts a file's splices and refuses any that overlap.
func (d File) Sort(splices []Splice) error {
	slices.SortStableFunc(splices, func(a, b Splice) int { return a.from - b.from })
	for i := 1; i < len(splices); i++ {
		if splices[i].from < splices[i-1].to {
			return fmt.Errorf("%s: two pieces of the proposal overlap at line %d; join them into one", d.Path, d.lineAt(splices[i].from))
		}
	}
	return nil
}
