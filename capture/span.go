package capture

import (
	"fmt"
	"strings"

	"code-timeline/capture/diff"
	"code-timeline/capture/journal"
)

// Span is a run of lines in a file, counted from 1. Zeros stand for the whole file.
type Span struct {
	Path               string
	LineStart, LineEnd int
}

// String writes the span as FILE, FILE:A or FILE:A-B.
func (s Span) String() string {
	if s.LineStart == 0 {
		return s.Path
	}
	return s.Path + ":" + s.lines()
}

func (s Span) lines() string {
	if s.LineEnd <= s.LineStart {
		return fmt.Sprint(s.LineStart)
	}
	return fmt.Sprintf("%d-%d", s.LineStart, s.LineEnd)
}

// SpansOf returns where each edit is in the version that it leads to, which has the given number of lines.
func SpansOf(path string, edits []diff.Edit, lines int) []Span {
	spans := make([]Span, len(edits))
	for i, e := range edits {
		spans[i].Path = path
		spans[i].LineStart, spans[i].LineEnd = e.Span(lines)
	}
	return spans
}

// spansOnDisk is spansOf for edits that lead to a state's top version, numbered as on disk.
func spansOnDisk(s *journal.State, path string, edits []diff.Edit) []Span {
	spans, disk := SpansOf(path, edits, len(s.OnTop(path).Lines)), s.DiskLines(path)
	for i := range spans {
		spans[i] = SpanOnDisk(disk, spans[i])
	}
	return spans
}

// SpanOnDisk turns the line numbers of a file as git stores it into those of the file on disk.
func SpanOnDisk(disk *journal.DiskLines, s Span) Span {
	return Span{s.Path, disk.OnDisk(s.LineStart), disk.OnDisk(s.LineEnd)}
}

// ListLines writes the spans' lines for a message, such as "3, 7-9". It names at most 20.
func ListLines(spans []Span) string {
	const most = 20
	var list []string
	for _, s := range spans[:min(len(spans), most)] {
		list = append(list, s.lines())
	}
	if len(spans) > most {
		list = append(list, fmt.Sprintf("and %d more", len(spans)-most))
	}
	return strings.Join(list, ", ")
}
