package spacing

import "strings"

var cSharp = &language{
	scan:      scanCSharp,
	operators: "<<= >>>= += -= *= /= %= &= |= ^= ??= == != => && || ++ -- -> .. :: ?. ?[",
	matters:   mattersInDirective,
}

func scanCSharp(l *lexer) {
	for l.more() {
		switch {
		case l.at("#"):
			l.take(literal, len(l.restOfLine()))
			l.last().inDirective = true
		case l.at(`"`):
			before := l.text[:l.pos]
			l.take(literal, cSharpString(l.rest(), before[len(strings.TrimRight(before, "$@")):]))
		default:
			l.takeCode()
		}
	}
}

func cSharpString(text, prefix string) int {
	var n int
	switch quotes := runOf(text, '"'); {
	case strings.Contains(prefix, "@"):
		n = through(text, 1, `"`)
		for n != unreadable && strings.HasPrefix(text[n:], `"`) {
			n = through(text, n+1, `"`)
		}
	case quotes >= 3:
		n = through(text, quotes, text[:quotes])
	default:
		n = quoted(text, `"`, false)
	}
	if strings.Count(prefix, "$") > 1 && n != unreadable && strings.Count(text[:n], "{") != strings.Count(text[:n], "}") {
		return unreadable // Here it is doubled braces that open a field.
	}
	if strings.Count(prefix, "$") == 1 {
		return interpolated(text, n)
	}
	return n
}
