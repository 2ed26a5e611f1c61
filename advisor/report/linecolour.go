package report

import (
	"html/template"
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v2"
)

// maxKeyword is the length of the longest word that may be a keyword.
const maxKeyword = 12

// language colours one kind of file. It is safe for concurrent use.
type language struct {
	lexer chroma.Lexer
	// classes remembers the answers of classOf.
	classes sync.Map
}

// colourLine colours a line's keywords, numbers, strings and comment without lexing it. It knows
// nothing of a comment or a string that an earlier line opened.
func (l *language) colourLine(line string) template.HTML {
	var code strings.Builder
	for line != "" {
		size, class := l.scan(line)
		writeToken(&code, class, line[:size])
		line = line[size:]
	}
	return template.HTML(code.String())
}

// scan returns the length and the class of the token that text starts with.
func (l *language) scan(text string) (size int, class string) {
	for size < len(text) && isWordByte(text[size]) {
		size++
	}
	switch first := text[0]; {
	case first >= '0' && first <= '9':
		return size, l.classOf("1")
	case size > maxKeyword || strings.ContainsAny(text[:size], "0123456789"):
		return size, ""
	case size > 0:
		if class = l.classOf(text[:size]); class != "k" && class != "t" {
			class = ""
		}
		return size, class
	case first == '"' || first == '\'' || first == '`':
		for end := 1; end < len(text); end++ {
			switch text[end] {
			case first:
				return end + 1, l.classOf(text[:1] + "x" + text[:1])
			case '\\':
				end++
			}
		}
	}
	for _, mark := range []string{"//", "#", "--"} {
		if strings.HasPrefix(text, mark) && l.classOf(mark+" x") == "c" {
			return len(text), "c"
		}
	}
	return 1, ""
}

func isWordByte(b byte) bool {
	return b >= 'a' && b <= 'z' || b >= 'A' && b <= 'Z' || b >= '0' && b <= '9' || b == '_' || b >= 0x80
}

// classOf asks the lexer, once, what a sample of code starts with.
func (l *language) classOf(sample string) (class string) {
	if known, ok := l.classes.Load(sample); ok {
		return known.(string)
	}
	defer func() {
		_ = recover() // Chroma reports a fault in a lexer's rules by panicking.
		l.classes.Store(strings.Clone(sample), class)
	}()
	next, err := l.lexer.Tokenise(nil, sample+"\n")
	if err != nil {
		return ""
	}
	token := next()
	for token != chroma.EOF && token.Value == "" {
		token = next()
	}
	return tokenClass(token.Type)
}
