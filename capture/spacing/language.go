package spacing

import (
	"path"
	"strings"
)

// language knows how to split a file into tokens, and which changes to the gaps between them can change the meaning.
type language struct {
	// scan reads the text into the lexer's tokens. Where it stops early, the rest of the file is taken as unreadable.
	scan func(*lexer)
	// operators lists the operators of two or more bytes, separated by spaces.
	operators string
	// matters reports whether a change to a gap can change the meaning in this language in particular. It may be nil.
	matters func(gap) bool
}

var languages = map[string]*language{
	".go": golang,
	".py": python, ".pyi": python, ".pyw": python,
	".js": javaScript, ".mjs": javaScript, ".cjs": javaScript, ".jsx": javaScript, ".tsx": javaScript,
	".ts": typeScript, ".mts": typeScript, ".cts": typeScript,
	".json": json, ".jsonc": json,
	".rs": rust,
	".c":  cFamily, ".h": cFamily, ".cc": cFamily, ".cpp": cFamily, ".cxx": cFamily, ".hh": cFamily, ".hpp": cFamily, ".hxx": cFamily,
	".java": java,
	".cs":   cSharp,
	".css":  css,
}

// languageOf returns nil for a language that is not known.
func languageOf(file string) *language { return languages[path.Ext(file)] }

// allows reports whether the change to a gap is harmless.
func (lang *language) allows(g gap) bool {
	switch {
	case g.prev.kind == pinned || g.next.kind == pinned:
		return false
	case g.rewrapped() && (g.prev.kind == comment || g.next.kind == comment):
		return false // A comment could swallow code, and tools apply a comment to the line that it is on.
	case g.opensOrCloses() && lang.couldJoin(g.prev, g.next):
		return false
	}
	return lang.matters == nil || !lang.matters(g)
}

// couldJoin reports whether two tokens might be read differently when they touch. It looks only at the two bytes that
// meet, so that it also holds when the gaps on their other sides close, as in ". . ." and "...".
func (lang *language) couldJoin(prev, next *token) bool {
	if prev.kind == edge || next.kind == edge {
		return false
	}
	left, right := prev.text[len(prev.text)-1], next.text[0]
	pair := string([]byte{left, right})
	switch {
	case prev.isWordLike() && next.isWordLike():
		return true
	case prev.kind == number && right == '.', left == '.' && next.kind == number:
		return true
	case prev.kind == number && isExponent(left, right):
		return true
	}
	return pair == "//" || pair == "/*" || pair == "*/" || strings.Contains(lang.operators, pair)
}
