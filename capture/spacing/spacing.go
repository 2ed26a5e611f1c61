// Package spacing tells edits that only lay code out differently from edits that may change its meaning.
//
// It splits a file into tokens once. A gap is the white space between two tokens. An edit is harmless if it changes
// nothing but gaps, and none of those changes matters in the file's language. Whatever the package cannot read with
// certainty is not harmless. Line numbers, and source text that a macro quotes, do not count as meaning. The package
// does no I/O.
//
// Start with Harmless in spacing.go, and then language.go. Each language has a file of its own, and java.go is a short
// example.
package spacing

import (
	"strings"

	"code-timeline/capture/diff"
)

// Harmless reports, for each edit between before and after, whether it changes only white space that cannot change the
// file's meaning. The path names the language. Lines keep their endings. The edits are in order and do not overlap, and
// each is judged as if it alone were made in before. The time taken is linear in the file.
func Harmless(path string, before, after []string, edits []diff.Edit) []bool {
	harmless := make([]bool, len(edits))
	lang := languageOf(path)
	if lang == nil {
		return harmless
	}
	var file *source
	for i, edit := range edits {
		removed := strings.Join(before[edit.OldStart:edit.OldEnd], "")
		added := strings.Join(after[edit.NewStart:edit.NewEnd], "")
		changes, ok := spaceChanges(removed, added)
		if !ok {
			continue
		}
		if added != "" && !strings.HasSuffix(added, "\n") && edit.OldEnd < len(before) {
			continue // Made alone, this edit would run into the line after it.
		}
		if file == nil {
			file = readSource(lang, before)
		}
		harmless[i] = file.allows(edit.OldStart, changes)
	}
	return harmless
}

// A change replaces one run of white space with another. Either may be empty.
type change struct {
	offset   int // Where the old run starts in the removed text.
	old, new string
	last     bool // No code follows the run within the edit.
}

// spaceChanges lists the runs of white space in which two texts differ. It returns false if they differ in anything
// else.
func spaceChanges(removed, added string) ([]change, bool) {
	var changes []change
	for i, j := 0, 0; ; i, j = i+1, j+1 {
		oldStart, newStart := i, j
		i, j = skipSpace(removed, i), skipSpace(added, j)
		last := i == len(removed) || j == len(added)
		if c := (change{oldStart, removed[oldStart:i], added[newStart:j], last}); c.old != c.new {
			changes = append(changes, c)
		}
		if last {
			return changes, i == len(removed) && j == len(added)
		}
		if removed[i] != added[j] {
			return nil, false
		}
	}
}

// skipSpace returns the end of the run of spaces, tabs and line endings that starts at i.
func skipSpace(text string, i int) int {
	for i < len(text) && (text[i] == ' ' || text[i] == '\t' || text[i] == '\n' || strings.HasPrefix(text[i:], "\r\n")) {
		i++
	}
	return i
}
