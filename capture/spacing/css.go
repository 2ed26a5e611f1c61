package spacing

import "strings"

var css = &language{scan: scanCSS, matters: mattersInCSS}

func scanCSS(l *lexer) {
	colon := 0 // The first colon since the last brace or semicolon.
	for l.more() {
		switch {
		case l.at(`\`):
			l.take(pinned, cssEscape(l.rest()))
		case l.at("(") && strings.EqualFold(l.touchingWord(), "url"):
			l.take(literal, cssAddress(l.rest()))
		case l.at("//"):
			l.stop() // Only preprocessors take this for a comment.
		default:
			l.takeCode()
		}
		switch last := l.last(); {
		case last.isSymbol(":") && colon == 0:
			colon = len(l.tokens) - 1
		case last.isSymbol(";}"):
			l.tokens[colon].isProperty = colon > 0
			colon = 0
		case last.isSymbol("{"):
			colon = 0
		}
	}
}

// cssEscape includes all the digits of a hexadecimal escape, because a space after them belongs to it.
func cssEscape(text string) int {
	digits := len(text[1:]) - len(strings.TrimLeft(text[1:], "0123456789abcdefABCDEF"))
	return min(len(text), 1+max(digits, 1))
}

// cssAddress returns the length of the parentheses after "url", whose content needs no quotes.
func cssAddress(text string) int {
	i := skipSpace(text, 1)
	if i == len(text) || text[i] != '"' && text[i] != '\'' {
		return quoted(text, ")", true)
	}
	n := quoted(text[i:], text[i:i+1], false)
	if n == unreadable {
		return unreadable
	}
	return through(text, i+n, ")")
}

// mattersInCSS assumes that any white space may be a combinator or a separator, except next to punctuation that needs
// none.
func mattersInCSS(g gap) bool {
	return g.opensOrCloses() && !g.prev.isSymbol("{};,(") && !g.next.isSymbol("{};,)") && !g.prev.isProperty
}
