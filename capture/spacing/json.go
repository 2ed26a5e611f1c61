package spacing

// json also reads the comments that many configuration files hold.
var json = &language{
	scan: func(l *lexer) {
		for l.more() {
			l.takeCode()
		}
	},
	// A sign is part of its number, and a file may hold one value on each line.
	matters: func(g gap) bool {
		inside := g.prev.isSymbol("[{,:") || g.next.isSymbol("]},:")
		return !inside && (g.opensOrCloses() || g.rewrapped())
	},
}
