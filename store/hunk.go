package store

import "iter"

// Hunk is a run of changed lines with their context.
type Hunk struct {
	// OldStart and NewStart number the hunk's first line on each side, from 1.
	// On a side with no lines they number the line that would follow.
	OldStart int        `json:"oldStart"`
	NewStart int        `json:"newStart"`
	Lines    []HunkLine `json:"lines"`
}

// LineKind says what a diff does to a line. Its value is the sign that a patch puts before the line.
type LineKind byte

// The kinds of line in a hunk.
const (
	LineContext LineKind = ' '
	LineRemoved LineKind = '-'
	LineAdded   LineKind = '+'
)

// Sign returns the character that a patch puts before such a line.
func (k LineKind) Sign() string { return string(rune(k)) }

// HunkLine is a line as a patch writes it: a sign, then the text. The text keeps
// its line ending, so CRLF and a missing final newline need no marker.
type HunkLine Text

// NewHunkLine joins a kind and a text.
func NewHunkLine(kind LineKind, text string) HunkLine { return HunkLine(kind.Sign() + text) }

// Valid reports whether the line begins with one of the three signs.
func (l HunkLine) Valid() bool { return l != "" && l.Kind() == LineKind(l[0]) }

// Kind says whether the line is added, removed or context.
func (l HunkLine) Kind() LineKind {
	if l != "" && (LineKind(l[0]) == LineAdded || LineKind(l[0]) == LineRemoved) {
		return LineKind(l[0])
	}
	return LineContext
}

// Changed reports whether the line is added or removed.
func (l HunkLine) Changed() bool { return l.Kind() != LineContext }

// Text returns the line without its sign.
func (l HunkLine) Text() string { return string(l[min(1, len(l)):]) }

// On reports whether that side of the diff has the line.
func (l HunkLine) On(side Side) bool {
	if side == SideBefore {
		return l.Kind() != LineAdded
	}
	return l.Kind() != LineRemoved
}

// MarshalJSON implements json.Marshaler.
func (l HunkLine) MarshalJSON() ([]byte, error) { return Text(l).MarshalJSON() }

// UnmarshalJSON implements json.Unmarshaler.
func (l *HunkLine) UnmarshalJSON(data []byte) error { return (*Text)(l).UnmarshalJSON(data) }

// NumberedLine is a hunk's line with its number on each side. On a side that
// does not have the line, the number is that of the next line there.
type NumberedLine struct {
	HunkLine
	Old, New int
}

// Number returns the line's number on one side.
func (l NumberedLine) Number(side Side) int {
	if side == SideBefore {
		return l.Old
	}
	return l.New
}

// Numbered yields the hunk's lines in order, each with its index in h.Lines.
func (h Hunk) Numbered() iter.Seq2[int, NumberedLine] {
	return func(yield func(int, NumberedLine) bool) {
		oldLine, newLine := h.OldStart, h.NewStart
		for i, line := range h.Lines {
			if !yield(i, NumberedLine{line, oldLine, newLine}) {
				return
			}
			if line.On(SideBefore) {
				oldLine++
			}
			if line.On(SideAfter) {
				newLine++
			}
		}
	}
}
