package spacing

import (
	"go/scanner"
	gotoken "go/token"
	"strings"
)

var golang = &language{
	scan:      scanGo,
	operators: "+= -= *= /= %= &= |= ^= <<= >>= &^= && || <- ++ -- == != := ...",
	matters:   mattersInGo,
}

func scanGo(l *lexer) {
	base := l.pos
	file := gotoken.NewFileSet().AddFile("", -1, len(l.rest()))
	var s scanner.Scanner
	s.Init(file, []byte(l.rest()), func(gotoken.Position, string) { l.stop() }, scanner.ScanComments)
	// In a file that uses cgo, comments may hold C.
	usesCgo := strings.Contains(l.text, `"C"`) && strings.Contains(l.text, "C.")
	for l.more() {
		pos, tok, text := s.Scan()
		if tok == gotoken.SEMICOLON && text == "\n" {
			continue
		}
		if l.stopped || base+file.Offset(pos) != l.pos {
			return
		}
		// The scanner drops carriage returns from comments and raw strings, so those are measured here.
		switch {
		case l.at("/*") && usesCgo:
			l.take(comment, through(l.rest(), 2, "*/"))
		case tok == gotoken.COMMENT:
			l.takeCode()
		case l.at("`"):
			l.take(literal, through(l.rest(), 1, "`"))
		case tok == gotoken.STRING || tok == gotoken.CHAR:
			l.take(literal, len(text))
		case tok == gotoken.IDENT || tok.IsKeyword():
			l.take(word, len(text))
		case tok.IsLiteral():
			l.take(number, len(text))
		default:
			l.take(symbol, len(tok.String()))
		}
		l.last().endsLine = endsGoLine(tok)
	}
}

func endsGoLine(tok gotoken.Token) bool {
	switch tok {
	case gotoken.BREAK, gotoken.CONTINUE, gotoken.FALLTHROUGH, gotoken.RETURN,
		gotoken.INC, gotoken.DEC, gotoken.RPAREN, gotoken.RBRACK, gotoken.RBRACE:
		return true
	}
	return tok.IsLiteral()
}

func mattersInGo(g gap) bool {
	switch {
	case g.prev.endsLine && g.rewrapped():
		return true
	case g.prev.kind == comment && g.prev.ownLine && (g.oldBreaks > 1) != (g.newBreaks > 1):
		// A blank line parts a comment from what follows, which matters to cgo, build constraints and examples.
		return true
	}
	// These two directives count only in the first column.
	return g.reindented && (strings.HasPrefix(g.next.text, "//go:generate") || strings.HasPrefix(g.next.text, "//line "))
}
