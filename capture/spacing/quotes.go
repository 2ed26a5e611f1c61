package spacing

import "strings"

// through returns the length of text up to the end of the first closer at or after from.
func through(text string, from int, closer string) int {
	i := strings.Index(text[from:], closer)
	if i < 0 {
		return unreadable
	}
	return from + i + len(closer)
}

// quoted returns the length of the string that opens text with the given quote. A backslash escapes what follows it.
func quoted(text, quote string, multiline bool) int {
	for i := len(quote); i < len(text); i++ {
		switch {
		case strings.HasPrefix(text[i:], "\\\r\n"):
			i += 2
		case text[i] == '\\':
			i++
		case text[i] == '\n' && !multiline:
			return unreadable
		case strings.HasPrefix(text[i:], quote):
			return i + len(quote)
		}
	}
	return unreadable
}

// interpolated checks that the first n bytes of text, a string with {fields} as in Python and C#, end outside any
// field. Otherwise the quote that seemed to close the string opens another inside it. It returns n or unreadable.
func interpolated(text string, n int) int {
	depth := 0
	for i := 0; i < n; i++ {
		switch b := text[i]; {
		case depth == 0 && strings.HasPrefix(text[i:], "{{"):
			i++
		case b == '{':
			depth++
		case depth > 0 && b == '}':
			depth--
		case depth > 0 && (b == '"' || b == '\''):
			inner := quoted(text[i:n], text[i:i+1], false)
			if inner == unreadable || strings.ContainsAny(text[i:i+inner], "{}") {
				return unreadable
			}
			i += inner - 1
		}
	}
	if depth > 0 {
		return unreadable
	}
	return n
}

// runOf counts how often b is repeated at the start of text.
func runOf(text string, b byte) int {
	n := 0
	for n < len(text) && text[n] == b {
		n++
	}
	return n
}
