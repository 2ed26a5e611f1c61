package delta

import (
	"slices"
	"strings"

	"code-timeline/capture/diff"
	"code-timeline/store"
)

// RecordedSide returns the lines that hunks hold of one side, context included, and the number of each.
func RecordedSide(hunks []store.Hunk, side store.Side) (lines []string, numbers []int) {
	for _, h := range hunks {
		before, held, _ := diff.Split(h)
		start := h.NewStart
		if side == store.SideBefore {
			held, start = before, h.OldStart
		}
		for i, line := range held {
			lines, numbers = append(lines, line), append(numbers, start+i)
		}
	}
	return lines, numbers
}

// AddedLines returns the lines that a delta adds, with their numbers on its after side.
func AddedLines(f *store.File) (lines []string, numbers []int) {
	for _, h := range diff.FileHunks(f) {
		_, after, edits := diff.Split(h)
		for _, e := range edits {
			for i := e.NewStart; i < e.NewEnd; i++ {
				lines, numbers = append(lines, after[i]), append(numbers, h.NewStart+i)
			}
		}
	}
	return lines, numbers
}

// CarryNotes copies the line notes of earlier files, such as a proposal's, to those of a delta's lines that have the
// same text.
func CarryNotes(proposed []store.File, d *Delta) {
	written, numbers := RecordedSide(diff.FileHunks(&d.File), store.SideAfter)
	for i := range proposed {
		x := proposed[i].Explanations.After
		if x == nil || proposed[i].Path != d.Path {
			continue
		}
		lines, proposedNumbers := RecordedSide(diff.FileHunks(&proposed[i]), store.SideAfter)
		match := diff.Match(len(lines), diff.Edits(trimEach(lines), trimEach(written)))
		for _, note := range x.Lines {
			if at := slices.Index(proposedNumbers, note.Line); at >= 0 && match[at] >= 0 {
				carried := d.Explanation()
				carried.Summary, carried.Level, carried.Engine, carried.Model = x.Summary, x.Level, x.Engine, x.Model
				carried.Lines = append(carried.Lines, store.LineNote{Line: numbers[match[at]], Text: note.Text})
			}
		}
	}
}

func trimEach(lines []string) []string {
	trimmed := make([]string, len(lines))
	for i, line := range lines {
		trimmed[i] = strings.TrimSpace(line)
	}
	return trimmed
}

// TouchedEdits returns the indexes of the edits in a range of a file that has the given number of lines. A removal has
// no line of its own, so it counts as being at the line after it. If the range touches nothing else, the line before it
// will do too.
func TouchedEdits(edits []diff.Edit, lineStart, lineEnd, lines int) []int {
	var touched, following []int
	for i, e := range edits {
		first, last := e.Span(lines)
		switch {
		case lines == 0 || first <= lineEnd && last >= lineStart:
			touched = append(touched, i)
		case e.Added() == 0 && (e.NewStart == lineEnd || e.NewStart == lines && lineStart > lines):
			following = append(following, i)
		}
	}
	if len(touched) == 0 {
		return following
	}
	return touched
}
