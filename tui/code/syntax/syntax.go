// Package syntax classifies code with Chroma, a few lines at a time, so that
// nobody has to wait for a whole file. Classes are independent of any theme.
package syntax

import (
	"strings"

	"github.com/alecthomas/chroma/v2"
)

// Class is a kind of token that has a colour of its own.
type Class uint8

// The classes. Names, operators and punctuation are Plain.
const (
	Plain Class = iota
	Keyword
	Type
	Function
	String
	Number
	Comment
)

// maxLine is the longest line that is classified. Longer ones are minified
// code or data, on which a lexer's patterns can take seconds.
const maxLine = 2000

// Span is a run of a line's bytes that is not Plain.
type Span struct {
	Start, End uint16
	Class      Class
}

// Scanner classifies consecutive lines, carrying the lexer's state from each
// to the next. It is not safe for concurrent use.
type Scanner struct {
	tokens chroma.Iterator
	rest   chroma.Token // what the last line left of a token
}

// Scan starts on lines, which have no line endings.
func (l Language) Scan(lines []string) *Scanner {
	s := &Scanner{tokens: chroma.Literator()}
	if l.lexer == nil {
		return s
	}
	size := len(lines)
	for _, line := range lines {
		size += min(len(line), maxLine)
	}
	var source strings.Builder
	source.Grow(size)
	for _, line := range lines {
		if len(line) <= maxLine {
			source.WriteString(line)
		}
		source.WriteByte('\n')
	}
	if tokens, err := l.lexer.Tokenise(&chroma.TokeniseOptions{State: "root"}, source.String()); err == nil {
		s.tokens = tokens
	}
	return s
}

// Next returns the spans of the next line.
func (s *Scanner) Next() (spans []Span) {
	// Chroma panics when a lexer's own rules are inconsistent. That costs the colour, not the review.
	defer func() {
		if recover() != nil {
			s.tokens, spans = chroma.Literator(), nil
		}
	}()
	for offset := 0; ; {
		if s.rest.Value == "" {
			if s.rest = s.tokens(); s.rest == chroma.EOF {
				return spans
			}
		}
		piece, rest, ended := strings.Cut(s.rest.Value, "\n")
		s.rest.Value = rest
		spans = extend(spans, Span{uint16(offset), uint16(offset + len(piece)), classOf(s.rest.Type)})
		if ended {
			return spans
		}
		offset += len(piece)
	}
}

func extend(spans []Span, next Span) []Span {
	if next.Class == Plain || next.Start == next.End {
		return spans
	}
	if n := len(spans); n > 0 && spans[n-1].Class == next.Class && spans[n-1].End == next.Start {
		spans[n-1].End = next.End
		return spans
	}
	return append(spans, next)
}

func classOf(t chroma.TokenType) Class {
	switch t {
	case chroma.KeywordType, chroma.NameClass, chroma.NameException, chroma.NameBuiltin, chroma.NameBuiltinPseudo, chroma.NameAttribute:
		return Type
	case chroma.NameFunction, chroma.NameFunctionMagic, chroma.NameDecorator, chroma.NameTag, chroma.GenericHeading, chroma.GenericSubheading:
		return Function
	case chroma.KeywordConstant, chroma.NameConstant, chroma.LiteralStringEscape:
		return Number
	case chroma.OperatorWord, chroma.CommentPreproc:
		return Keyword
	}
	switch {
	case t.InCategory(chroma.Keyword):
		return Keyword
	case t.InCategory(chroma.Comment):
		return Comment
	case t.InSubCategory(chroma.LiteralNumber):
		return Number
	case t.InSubCategory(chroma.LiteralString):
		return String
	default:
		return Plain
	}
}
