package spacing

import (
	"regexp"
	"strings"
)

// cFamily covers C and C++, which share the extension of their headers.
var cFamily = &language{
	scan:      scanC,
	operators: "<<= >>= += -= *= /= %= &= |= ^= == != <=> && || ++ -- ->* .* ... :: ## <: :> <% %> %: ??",
	matters:   mattersInDirective,
}

// textDirective matches the preprocessor lines that hold text instead of tokens.
var textDirective = regexp.MustCompile(`^#\s*(include|import|embed|error|warning|pragma)`)

func scanC(l *lexer) {
	if strings.Contains(l.text, "??/") {
		return // Some compilers read this trigraph as a backslash.
	}
	inDirective := false
	for l.more() {
		opens := l.at("#") && (!inDirective || l.atLineStart())
		inDirective = opens || inDirective && !l.atLineStart()
		first := len(l.tokens)
		if opens && textDirective.MatchString(l.restOfLine()) {
			takeTextDirective(l)
		} else {
			takeC(l)
		}
		for i := first; i < len(l.tokens); i++ {
			l.tokens[i].inDirective = inDirective
		}
	}
}

func takeTextDirective(l *lexer) {
	line := l.restOfLine()
	if strings.HasSuffix(line, `\`) || strings.LastIndex(line, "/*") > strings.LastIndex(line, "*/") {
		l.stop()
		return
	}
	l.take(literal, len(line))
}

func takeC(l *lexer) {
	switch {
	case l.at("//") && strings.HasSuffix(l.restOfLine(), `\`), l.at("%:"), l.at("__asm") && !l.at("__asm__"), l.at("_asm"):
		l.stop() // A continued comment, a digraph and inline assembly each have rules of their own for lines.
	case l.at(`\`):
		touches := l.last().end == l.pos && !l.last().isSymbol(";,(){}")
		l.takeContinuation()
		if touches && skipSpace(l.text, l.pos) == l.pos {
			l.stop() // The two lines may hold the halves of one token.
		}
	case l.at(`"`) && isRawPrefix(l.touchingWord()):
		l.take(literal, rawCString(l.rest()))
	case l.at("'") && l.last().kind == number && l.last().end == l.pos:
		n := 1 // The quote separates digits.
		for n < len(l.rest()) && isWordByte(l.rest()[n]) {
			n++
		}
		l.take(number, n)
	default:
		l.takeCode()
	}
}

func isRawPrefix(prefix string) bool {
	return prefix == "R" || prefix == "LR" || prefix == "uR" || prefix == "UR" || prefix == "u8R"
}

func rawCString(text string) int {
	open := strings.IndexByte(text, '(')
	if open < 0 {
		return unreadable
	}
	return through(text, open, ")"+text[1:open]+`"`)
}

// mattersInDirective reports whether a change adds or removes a line break in or next to a preprocessor line, or makes
// two of its tokens touch or stop touching.
func mattersInDirective(g gap) bool {
	return (g.prev.inDirective || g.next.inDirective) && (g.rewrapped() || g.opensOrCloses())
}
