package spacing

import "strings"

// A source is a file that has been split into tokens. Its edits must be judged in order.
type source struct {
	lang       *language
	lineStarts []int
	tokens     []token // The first and the last stand for the edges of the file.
	next       int     // The first token that ends after the change judged last.
}

func readSource(lang *language, lines []string) *source {
	text := strings.Join(lines, "")
	s := &source{lang: lang, lineStarts: make([]int, len(lines)+1), next: 1}
	for i, line := range lines {
		s.lineStarts[i+1] = s.lineStarts[i] + len(line)
	}
	s.tokens = tokenize(lang, text)
	return s
}

// allows reports whether all the changes of an edit that starts on the given line are harmless.
func (s *source) allows(line int, changes []change) bool {
	for _, c := range changes {
		start := s.lineStarts[line] + c.offset
		for s.tokens[s.next].end <= start {
			s.next++
		}
		prev, next := &s.tokens[s.next-1], &s.tokens[s.next]
		if next.start < start+len(c.old) {
			return false // The white space is part of a token, such as a string.
		}
		if !s.lang.allows(newGap(prev, next, c)) {
			return false
		}
	}
	return true
}

// A gap is all the white space between two tokens, before and after a change to some of it.
type gap struct {
	prev, next           *token
	oldBreaks, newBreaks int
	oldBytes, newBytes   int
	reindented           bool // The white space between the start of its line and next differs.
}

func newGap(prev, next *token, c change) gap {
	g := gap{prev: prev, next: next, oldBreaks: next.line - prev.endLine, oldBytes: next.start - prev.end}
	g.newBreaks = g.oldBreaks - strings.Count(c.old, "\n") + strings.Count(c.new, "\n")
	g.newBytes = g.oldBytes - len(c.old) + len(c.new)
	g.reindented = !c.last && g.oldBreaks > 0 && lastLine(c.old) != lastLine(c.new)
	return g
}

// rewrapped reports whether the change puts the two tokens on the same line, or on different lines where they shared
// one.
func (g gap) rewrapped() bool { return (g.oldBreaks == 0) != (g.newBreaks == 0) }

// opensOrCloses reports whether the change makes the two tokens touch, or separates tokens that touched.
func (g gap) opensOrCloses() bool { return (g.oldBytes == 0) != (g.newBytes == 0) }

func lastLine(text string) string { return text[strings.LastIndexByte(text, '\n')+1:] }
