package fold

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"code-timeline/capture/diff"
)

// search is the state of one call of Find.
type search struct {
	load  func(i int) (Source, error)
	files []fileState
	lines changedLines
}

// fileState is all that is kept of a file.
type fileState struct {
	path  string
	sum   uint64
	edits []diff.Edit
	// spacing, left and arrived are the parts found so far, each in order. Those of a move are not yet cut to the
	// edits.
	spacing, left, arrived []Part
}

func (s *search) read(ctx context.Context, i int) (Source, error) {
	if err := ctx.Err(); err != nil {
		return Source{}, err
	}
	return s.load(i)
}

// add folds a file's white space, and notes its other changed lines for the search for moves.
func (s *search) add(i int, source Source) {
	edits := source.edits()
	if len(edits) == 0 {
		return
	}
	stretches := source.stretches(edits)
	s.files[i] = fileState{
		path: source.Delta.Path, sum: checksum(source.Before, source.After), edits: edits,
		spacing: source.spacingParts(stretches),
	}
	s.lines.add(i, source, stretches, s.files[i].spacing)
}

func (s Source) oldPath() string { return cmp.Or(s.Delta.OldPath, s.Delta.Path) }

// edits returns the edits of the hunks, or nothing if they do not turn Before into After.
func (s Source) edits() []diff.Edit {
	if s.Delta == nil {
		return nil
	}
	var edits []diff.Edit
	var last diff.Edit
	unchangedUpTo := func(oldEnd, newEnd int) bool {
		return last.OldEnd <= oldEnd && oldEnd <= len(s.Before) && last.NewEnd <= newEnd && newEnd <= len(s.After) &&
			slices.Equal(s.Before[last.OldEnd:oldEnd], s.After[last.NewEnd:newEnd])
	}
	for _, h := range s.Delta.Hunks {
		_, _, inHunk := diff.Split(h)
		for _, e := range inHunk {
			e = shifted(e, max(h.OldStart-1, 0), max(h.NewStart-1, 0))
			if !unchangedUpTo(e.OldStart, e.NewStart) {
				return nil
			}
			edits, last = append(edits, e), e
		}
	}
	if !unchangedUpTo(len(s.Before), len(s.After)) {
		return nil
	}
	return edits
}

func shifted(e diff.Edit, oldBy, newBy int) diff.Edit {
	return diff.Edit{OldStart: e.OldStart + oldBy, OldEnd: e.OldEnd + oldBy, NewStart: e.NewStart + newBy, NewEnd: e.NewEnd + newBy}
}

// A stretch is edits with only wordless lines between them. A diff matches blank lines and braces by chance, so
// such edits are looked at as one.
type stretch []diff.Edit

// whole returns the one edit that covers the stretch.
func (s stretch) whole() diff.Edit {
	first, last := s[0], s[len(s)-1]
	return diff.Edit{OldStart: first.OldStart, OldEnd: last.OldEnd, NewStart: first.NewStart, NewEnd: last.NewEnd}
}

func (s Source) stretches(edits []diff.Edit) []stretch {
	var stretches []stretch
	start := 0
	for i := 1; i <= len(edits); i++ {
		if i == len(edits) || hasWords(s.Before[edits[i-1].OldEnd:edits[i].OldStart]) {
			stretches, start = append(stretches, edits[start:i]), i
		}
	}
	return stretches
}

func hasWords(lines []string) bool {
	return slices.ContainsFunc(lines, func(line string) bool { return letters(line) > 0 })
}

// letters counts the bytes of a line that belong to letters and digits.
func letters(line string) (n int) {
	for _, b := range []byte(line) {
		if 'a' <= b|0x20 && b|0x20 <= 'z' || '0' <= b && b <= '9' || b >= 0x80 {
			n++
		}
	}
	return n
}

// appendSqueezed appends a line without any of its white space.
func appendSqueezed(to []byte, line string) []byte {
	for _, b := range []byte(line) {
		if b != ' ' && b != '\t' && b != '\r' && b != '\n' {
			to = append(to, b)
		}
	}
	return to
}

func squeezed(lines []string) []string {
	out := make([]string, len(lines))
	var buffer []byte
	for i, line := range lines {
		buffer = appendSqueezed(buffer[:0], line)
		out[i] = string(buffer)
	}
	return out
}

func sameWhenJoined(a, b []string) bool { return strings.Join(a, "") == strings.Join(b, "") }
