package spacing

import "strings"

const scriptOperators = "**= <<= >>>= += -= /= %= &&= ||= ^= ??= === !== => ++ -- ?. ... <!-- --> </"

var (
	javaScript = &language{scan: func(l *lexer) { scanScript(l, true) }, operators: scriptOperators, matters: mattersInScript}
	typeScript = &language{scan: func(l *lexer) { scanScript(l, false) }, operators: scriptOperators, matters: mattersInScript}
)

// maxTemplateDepth bounds the recursion into templates within templates.
const maxTemplateDepth = 32

// expectation is what the grammar allows next. It decides whether a slash divides or opens a regular expression.
type expectation uint8

const (
	expectValue expectation = iota
	expectOperator
	expectEither
)

// A scriptLexer reads JavaScript and TypeScript. It stops at JSX, whose text is neither code nor a string.
type scriptLexer struct {
	*lexer
	mayHoldJSX bool
	depth      int // How many templates it is inside.
	expects    expectation
	previous   token         // The last token that is not a comment.
	afterParen []expectation // What will be expected when each open parenthesis closes.
}

func scanScript(l *lexer, mayHoldJSX bool) {
	if strings.ContainsAny(l.text, "\u2028\u2029") {
		return // These end a line, and so a comment.
	}
	s := &scriptLexer{lexer: l, mayHoldJSX: mayHoldJSX}
	for s.more() {
		s.takeToken()
	}
}

func (s *scriptLexer) takeToken() {
	switch {
	case s.at("//"), s.at("/*"):
		s.takeCode()
		return
	case s.at("<!--"), s.at("-->") && s.atLineStart(), s.mayHoldJSX && s.atTag():
		s.stop()
	case s.at("`"):
		s.take(literal, s.template())
	case s.at("/") && s.expects == expectValue:
		s.take(literal, regularExpression(s.rest()))
	case s.at("/") && (s.expects == expectEither || s.line > s.previous.endLine):
		s.stop()
	case s.at("=>"), s.at("++"), s.at("--"), s.at("<<"):
		s.take(symbol, 2)
	case s.at("..."):
		s.take(symbol, 3)
	default:
		s.takeCode()
	}
	s.expects, s.previous = s.expectAfter(s.last()), *s.last()
}

func (s *scriptLexer) atTag() bool {
	return s.at("<") && (s.expects != expectOperator || s.line > s.previous.endLine)
}

func (s *scriptLexer) expectAfter(t *token) expectation {
	switch {
	case t.kind == word && !s.previous.isSymbol(".#"):
		return expectAfterWord(t.text)
	case t.kind != symbol, t.isSymbol("]"):
		return expectOperator
	case t.isSymbol("("):
		s.afterParen = append(s.afterParen, s.expectAfterParentheses())
	case t.isSymbol(")") && len(s.afterParen) > 0:
		expects := s.afterParen[len(s.afterParen)-1]
		s.afterParen = s.afterParen[:len(s.afterParen)-1]
		return expects
	case t.isSymbol(")}>"), t.text == "++", t.text == "--", t.isSymbol("!") && s.expects != expectValue:
		return expectEither
	}
	return expectValue
}

// expectAfterParentheses looks at the token before an opening parenthesis.
func (s *scriptLexer) expectAfterParentheses() expectation {
	switch s.previous.text {
	case "if", "while", "for", "with", "await":
		return expectEither // It may open a statement, or be the name of a method.
	}
	return expectOperator
}

func expectAfterWord(text string) expectation {
	switch text {
	case "return", "typeof", "instanceof", "in", "new", "delete", "void", "throw", "case", "do", "else", "default", "extends":
		return expectValue
	case "of", "yield", "await":
		return expectEither
	}
	return expectOperator
}

// template returns the length of the template at the lexer's position, with all the code inside it.
func (s *scriptLexer) template() int {
	text := s.rest()
	for i := 1; i < len(text) && s.depth < maxTemplateDepth; i++ {
		switch {
		case text[i] == '\\':
			i++
		case text[i] == '`':
			return i + 1
		case strings.HasPrefix(text[i:], "${"):
			inner := &scriptLexer{lexer: &lexer{text: text, pos: i + 1, tokens: []token{{}}}, mayHoldJSX: s.mayHoldJSX, depth: s.depth + 1}
			if !inner.takeBraces() {
				return unreadable
			}
			i = inner.pos - 1
		}
	}
	return unreadable
}

// takeBraces reads from an opening brace to the one that closes it, and reports whether it found that.
func (s *scriptLexer) takeBraces() bool {
	for open := 0; s.more(); {
		if s.at("{") {
			open++
		} else if s.at("}") {
			open--
		}
		s.takeToken()
		if open == 0 {
			return true
		}
	}
	return false
}

// regularExpression returns the length of the one that opens text, without its flags.
func regularExpression(text string) int {
	inClass := false
	for i := 1; i < len(text) && text[i] != '\n'; i++ {
		switch text[i] {
		case '\\':
			i++
		case '[', ']':
			inClass = text[i] == '['
		case '/':
			if !inClass {
				return i + 1
			}
		}
	}
	return unreadable
}

// mattersInScript reports whether a change adds or removes a line break in a place where a semicolon could be implied.
func mattersInScript(g gap) bool {
	unfinished := g.prev.isSymbol("([{,;:=&|") || g.prev.text == "=>"
	continued := g.next.isSymbol(")]},.")
	return g.rewrapped() && !unfinished && !continued
}
