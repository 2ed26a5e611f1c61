package weave

import (
	"slices"
	"strconv"
	"strings"

	"code-timeline/capture/diff"
)

// A file's name, its mode and any content that is not text are woven as lines
// too, above its text. Creating, deleting, renaming and replacing a file are then
// edits like any other. Such a line is a fact. It starts with a newline, which
// no line of text does unless that is all of it.
const (
	FactName    = "\nname "
	FactMode    = "\nmode "
	FactContent = "\nblob "
)

// IsFact reports whether a line is about the file as a whole.
func IsFact(line string) bool { return len(line) > 1 && line[0] == '\n' }

// Facts counts the facts that lines start with.
func Facts(lines []string) int {
	n := 0
	for n < len(lines) && IsFact(lines[n]) {
		n++
	}
	return n
}

// Fact returns the value of one kind of fact among lines, or "".
func Fact(lines []string, kind string) string {
	for _, line := range lines[:Facts(lines)] {
		if value, ok := strings.CutPrefix(line, kind); ok {
			return value
		}
	}
	return ""
}

// Edits compares two versions, so that no edit holds both facts and text.
func Edits(before, after []string) []diff.Edit {
	return WithFacts(before, after, diff.Edits(before[Facts(before):], after[Facts(after):]))
}

// WithFacts returns the edits between two versions, given those between their texts.
func WithFacts(before, after []string, text []diff.Edit) []diff.Edit {
	above, below := Facts(before), Facts(after)
	edits := slices.Grow(diff.Edits(before[:above], after[:below]), len(text))
	for _, e := range text {
		edits = append(edits, diff.Edit{OldStart: e.OldStart + above, OldEnd: e.OldEnd + above, NewStart: e.NewStart + below, NewEnd: e.NewEnd + below})
	}
	return edits
}

// EditsByPlace compares two views of one weave by the identity of their lines. No edit holds both facts and text.
func EditsByPlace(before, after View) []diff.Edit {
	named := func(v View) []string {
		lines := make([]string, len(v.Lines))
		for i, text := range v.Lines {
			if lines[i] = text; !IsFact(text) {
				lines[i] = strconv.Itoa(v.At[i]) + " " + text
			}
		}
		return lines
	}
	return Edits(named(before), named(after))
}
