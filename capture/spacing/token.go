package spacing

import "strings"

type kind uint8

const (
	edge    kind = iota // The start or the end of the file, which counts as being on a line of its own.
	word                // A name or a keyword.
	number              // A numeric literal.
	symbol              // Punctuation, or a byte of it.
	literal             // A string, a character or a regular expression.
	comment             // One line of a comment, without the white space around it.
	pinned              // Text around which no white space may change, such as "#!" or what could not be read.
)

type token struct {
	text          string
	start, end    int // Byte offsets.
	line, endLine int // The lines that start and end are on.
	kind          kind

	ownLine     bool // It is the first token on its line.
	bracketed   bool // Python: it follows a bracket that is still open.
	inDirective bool // C and C#: it is part of a preprocessor line.
	endsLine    bool // Go: a line break after it ends the statement.
	isProperty  bool // CSS: it is the colon of a declaration.
}

// isWordLike reports whether the token could become a prefix or a suffix of a name or a string that touches it.
func (t *token) isWordLike() bool {
	return t.kind == word || t.kind == number || t.kind == literal || t.isSymbol(`#@\`)
}

// isSymbol reports whether the token is a symbol that is one of the given bytes.
func (t *token) isSymbol(bytes string) bool {
	return t.kind == symbol && len(t.text) == 1 && strings.Contains(bytes, t.text)
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func isWordByte(b byte) bool {
	return isDigit(b) || 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || b == '_' || b == '$' || b >= 0x80
}

func isExponent(letter, sign byte) bool {
	return strings.IndexByte("eEpP", letter) >= 0 && (sign == '+' || sign == '-')
}
