package spacing

import (
	"regexp"
	"strings"
)

var python = &language{
	scan:      scanPython,
	operators: "**= //= <<= >>= += -= %= &= |= ^= @= == != <> := -> ...",
	matters:   mattersInPython,
}

// headerComment matches the comments that name the interpreter and the encoding, which count only at the top of a file.
var headerComment = regexp.MustCompile(`^#!|coding[:=]`)

func scanPython(l *lexer) {
	depth := 0
	for l.more() {
		switch {
		case l.at("#") && headerComment.MatchString(l.restOfLine()):
			l.take(pinned, len(l.restOfLine()))
		case l.at("#"):
			l.take(comment, len(l.restOfLine()))
		case l.at(`"`), l.at("'"):
			l.take(literal, pythonString(l.rest(), l.touchingWord()))
		case l.at(`\`):
			l.takeContinuation()
		default:
			l.takePlain()
		}
		if l.stopped {
			return
		}
		last := l.last()
		last.bracketed = depth > 0
		if last.isSymbol("([{") {
			depth++
		} else if last.isSymbol(")]}") {
			depth--
		}
	}
	if depth != 0 {
		// With a bracket left open, there is no telling which lines are statements.
		for i := range l.tokens {
			l.tokens[i].bracketed = false
		}
	}
}

func pythonString(text, prefix string) int {
	quote := text[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(text, triple) {
		quote = triple
	}
	n := quoted(text, quote, len(quote) == 3)
	switch strings.ToLower(prefix) {
	case "f", "fr", "rf", "t", "tr", "rt":
		return interpolated(text, n)
	}
	return n
}

func mattersInPython(g gap) bool {
	return !g.next.bracketed && (g.rewrapped() || g.reindented && g.next.kind != comment)
}
