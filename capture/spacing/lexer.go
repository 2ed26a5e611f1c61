package spacing

import (
	"strings"
	"unicode"
)

const byteOrderMark = "\ufeff"

// unreadable is what the functions that measure a token return when they cannot be sure where it ends.
const unreadable = -1

// A lexer collects the tokens of a text. Each language drives it with the methods that suit it.
type lexer struct {
	text    string
	pos     int
	line    int
	tokens  []token
	stopped bool
}

// tokenize returns the tokens of text, with an edge token at each end. If some of the text cannot be read, the last
// token is a pinned one that covers everything from there on.
func tokenize(lang *language, text string) []token {
	l := &lexer{text: text, tokens: []token{{kind: edge, start: -1, end: -1, line: -1, endLine: -1}}}
	// Languages disagree on whether a lone carriage return ends a line.
	if strings.Count(text, "\r") == strings.Count(text, "\r\n") {
		if l.at(byteOrderMark) {
			l.take(pinned, len(byteOrderMark))
		}
		if l.at("#!") && !l.at("#![") {
			l.take(pinned, len(l.restOfLine()))
		}
		lang.scan(l)
	}
	l.advance(skipSpace(text, l.pos) - l.pos)
	last := token{kind: edge, start: len(text) + 1, end: len(text) + 2, line: l.line + 1}
	if l.pos < len(text) {
		last.kind, last.start = pinned, l.pos
	}
	return append(l.tokens, last)
}

// more moves to the start of the next token, and reports whether there is one to read.
func (l *lexer) more() bool {
	l.advance(skipSpace(l.text, l.pos) - l.pos)
	return !l.stopped && l.pos < len(l.text)
}

func (l *lexer) advance(n int) {
	l.line += strings.Count(l.text[l.pos:l.pos+n], "\n")
	l.pos += n
}

func (l *lexer) stop()                 { l.stopped = true }
func (l *lexer) rest() string          { return l.text[l.pos:] }
func (l *lexer) at(prefix string) bool { return strings.HasPrefix(l.rest(), prefix) }
func (l *lexer) last() *token          { return &l.tokens[len(l.tokens)-1] }
func (l *lexer) atLineStart() bool     { return l.line > l.last().endLine }

// restOfLine leaves out the white space at the end of the line.
func (l *lexer) restOfLine() string {
	line, _, _ := strings.Cut(l.rest(), "\n")
	return strings.TrimRight(line, " \t\r")
}

// touchingWord returns the word that ends where the next token starts, such as the prefix of a string.
func (l *lexer) touchingWord() string {
	if last := l.last(); last.kind == word && last.end == l.pos {
		return last.text
	}
	return ""
}

// take makes a token of the next n bytes, or stops the lexer if n is unreadable.
func (l *lexer) take(k kind, n int) {
	if n == unreadable {
		l.stop()
		return
	}
	t := token{kind: k, text: l.rest()[:n], start: l.pos, end: l.pos + n, line: l.line, ownLine: l.atLineStart()}
	l.advance(n)
	t.endLine = l.line
	l.tokens = append(l.tokens, t)
}

// takeComment makes a token of each line of the next n bytes, so that a block comment may be indented anew.
func (l *lexer) takeComment(n int) {
	if n == unreadable {
		l.stop()
		return
	}
	for end := l.pos + n; l.pos < end && l.more(); {
		line, _, _ := strings.Cut(l.text[l.pos:end], "\n")
		l.take(comment, len(strings.TrimRight(line, " \t\r")))
	}
}

// takeCode reads a comment or a one-line string as C writes them, or else a word, a number or a symbol.
func (l *lexer) takeCode() {
	switch {
	case l.at("//"):
		l.take(comment, len(l.restOfLine()))
	case l.at("/*"):
		l.takeComment(through(l.rest(), 2, "*/"))
	case l.at(`"`), l.at("'"):
		l.take(literal, quoted(l.rest(), l.rest()[:1], false))
	default:
		l.takePlain()
	}
}

// takePlain reads a word, a number or a symbol.
func (l *lexer) takePlain() {
	rest := l.rest()
	n := 1
	switch {
	case isDigit(rest[0]) || rest[0] == '.' && len(rest) > 1 && isDigit(rest[1]):
		for n < len(rest) && (isWordByte(rest[n]) || rest[n] == '.' || isExponent(rest[n-1], rest[n])) {
			n++
		}
		l.take(number, n)
	case isWordByte(rest[0]):
		for n < len(rest) && isWordByte(rest[n]) {
			n++
		}
		if strings.ContainsFunc(rest[:n], unicode.IsSpace) {
			n = unreadable
		}
		l.take(word, n)
	case rest[0] < ' ':
		l.take(pinned, n)
	default:
		l.take(symbol, n)
	}
}

// takeContinuation reads a backslash together with the line ending that it cancels.
func (l *lexer) takeContinuation() {
	switch {
	case l.at("\\\n"):
		l.take(pinned, 2)
	case l.at("\\\r\n"):
		l.take(pinned, 3)
	default:
		l.stop()
	}
}
