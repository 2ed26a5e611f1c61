package spacing

import "regexp"

var java = &language{
	scan:      scanJava,
	operators: "<<= >>>= += -= *= /= %= &= |= ^= == != && || ++ -- -> ... ::",
}

// escapedSyntax matches the Unicode escapes that can open or close a string or a comment, since Java replaces them
// first.
var escapedSyntax = regexp.MustCompile(`\\u+00(?i:0a|0d|22|27|2a|2f|5c)`)

func scanJava(l *lexer) {
	if escapedSyntax.MatchString(l.text) {
		return
	}
	for l.more() {
		switch {
		case l.at(`"""`):
			l.take(literal, quoted(l.rest(), `"""`, true))
		case l.at(`\`):
			l.stop()
		default:
			l.takeCode()
		}
	}
}
