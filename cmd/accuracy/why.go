package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
)

// A whySpan is one row of ct why.
type whySpan struct {
	LineStart, LineEnd int
	Title              string
}

func (t *trial) checkWhy(files blamedFiles) error {
	added := map[string]map[string]bool{}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		var spans []whySpan
		if err := t.repo.JSON(&spans, "why", "--", path); err != nil {
			t.note(failed, path, err.Error())
		}
		for _, d := range t.scoreWhy(path, files[path], spans) {
			if added[d.title] == nil {
				lines, err := t.addedLines(d.title)
				if err != nil {
					return err
				}
				added[d.title] = lines
			}
			if !added[d.title][d.text] {
				t.note(impossibleLine, d.place, "ct names "+d.title+", which adds no such line")
			}
		}
	}
	return nil
}

// A dispute is a line that ct gives to another entry than git does.
type dispute struct{ place, title, text string }

// scoreWhy compares the lines of a file that hold a word. Blank lines and braces can be blamed on several commits with
// equal right, so they are left out.
func (r *result) scoreWhy(path string, lines []blamedLine, spans []whySpan) []dispute {
	answers := map[int]string{}
	for _, span := range spans {
		for number := span.LineStart; number <= span.LineEnd; number++ {
			answers[number] = span.Title
		}
	}
	var disputes []dispute
	for i, line := range lines {
		answer := answers[i+1]
		if !strings.ContainsFunc(line.text, isWordRune) || answer == "" && line.title == "" {
			continue
		}
		if answer == line.title {
			r.rightLines++
			continue
		}
		k, place := wrongLine, fmt.Sprintf("%s:%d", path, i+1)
		if answer == "" {
			k = missingLine
		} else if line.title == "" {
			k = extraLine
		}
		r.note(k, place, fmt.Sprintf("git=%s ct=%s %.80s", line.title, answer, line.text))
		if answer != "" {
			disputes = append(disputes, dispute{place, answer, line.text})
		}
	}
	return disputes
}

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// addedLines returns the trimmed lines that the real commit behind an entry adds.
func (t *trial) addedLines(title string) (map[string]bool, error) {
	patch, err := t.repo.Git("diff", "--no-renames", "--unified=0", title+"^", title, "--")
	lines := map[string]bool{}
	for row := range strings.Lines(patch) {
		if text, ok := strings.CutPrefix(row, "+"); ok {
			lines[strings.TrimSpace(text)] = true
		}
	}
	return lines, err
}
