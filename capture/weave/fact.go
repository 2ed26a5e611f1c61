package weave

import (
	"slices"
	"strconv"
	"strings"

	"code-timeline/capture/diff"
)

// A fact is a line of a weave that holds the file's name, its mode, or the hash of content that is not text. The facts
// come before the text. Creating, deleting, renaming and replacing a file are therefore edits like any other. These are
// the prefixes of the three kinds. Each starts with a newline, and the only line of text that does so is the empty
// line.
const (
	FactName    = "\nname "
	FactMode    = "\nmode "
	FactContent = "\nblob "
)

// IsFact reports whether a line is a fact, as opposed to a line of the file's text.
func IsFact(line string) bool { return len(line) > 1 && line[0] == '\n' }

// Facts counts the facts at the start of a version's lines, which gives the index at which its text starts.
func Facts(lines []string) int {
	n := 0
	for n < len(lines) && IsFact(lines[n]) {
		n++
	}
	return n
}

// Fact returns the value of a version's fact of one kind, such as FactName, or "" if it has none.
func Fact(lines []string, kind string) string {
	for _, line := range lines[:Facts(lines)] {
		if value, ok := strings.CutPrefix(line, kind); ok {
			return value
		}
	}
	return ""
}

// Edits compares two versions. Their facts and their texts are compared separately, so no edit holds both.
func Edits(before, after []string) []diff.Edit {
	return WithFacts(before, after, diff.Edits(before[Facts(before):], after[Facts(after):]))
}

// WithFacts is Edits for a caller that has already compared the two texts. text holds those edits, counted without the
// facts.
func WithFacts(before, after []string, text []diff.Edit) []diff.Edit {
	above, below := Facts(before), Facts(after)
	edits := slices.Grow(diff.Edits(before[:above], after[:below]), len(text))
	for _, e := range text {
		edits = append(edits, diff.Edit{OldStart: e.OldStart + above, OldEnd: e.OldEnd + above, NewStart: e.NewStart + below, NewEnd: e.NewEnd + below})
	}
	return edits
}

// EditsByPlace is Edits for two views of one weave. Two lines of text match only if they are the same line of the
// weave, and not if they merely read the same.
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
