package spacing

import (
	"strings"
	"unicode/utf8"
)

var rust = &language{
	scan:      scanRust,
	operators: "<<= >>= += -= *= /= %= &= |= ^= == != && || -> => <- ..= :: #!",
}

func scanRust(l *lexer) {
	for l.more() {
		rest, prefix := l.rest(), l.touchingWord()
		hashes := 0
		raw := prefix == "r" || prefix == "br" || prefix == "cr"
		if raw {
			hashes = runOf(rest, '#')
		}
		switch {
		case raw && strings.HasPrefix(rest[hashes:], `"`):
			l.take(literal, through(rest, hashes+1, `"`+rest[:hashes]))
		case l.at(`"`):
			l.take(literal, quoted(rest, `"`, true))
		case l.at("'") && !isRustCharacter(rest):
			l.take(word, 1) // It opens a lifetime or a label.
		case l.at("/**"), l.at("/*!"):
			l.take(comment, nestedComment(rest)) // Documentation is a string to the compiler.
		case l.at("/*"):
			l.takeComment(nestedComment(rest))
		default:
			l.takeCode()
		}
	}
}

func isRustCharacter(text string) bool {
	first, size := utf8.DecodeRuneInString(text[1:])
	return first == '\\' || strings.HasPrefix(text[1+size:], "'")
}

func nestedComment(text string) int {
	depth := 0
	for i := 0; i+1 < len(text); i++ {
		switch text[i : i+2] {
		case "/*":
			depth++
			i++
		case "*/":
			depth--
			i++
			if depth == 0 {
				return i + 1
			}
		}
	}
	return unreadable
}
