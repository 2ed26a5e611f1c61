// Package quiet stops Bubble Tea from querying the terminal at process start.
//
// Bubble Tea's init asks Lip Gloss for the background colour, which waits five
// seconds on a terminal that does not answer, in every command. Answering for
// it first prevents the query. Go initialises packages that are ready in order
// of import path, so this one runs first as long as it imports only Lip Gloss.
package quiet

import "github.com/charmbracelet/lipgloss"

func init() {
	lipgloss.SetHasDarkBackground(true)
}
