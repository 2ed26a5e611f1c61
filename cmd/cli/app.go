// Package cli is the command line of ct, one file to a command. A command
// parses its arguments, calls one use case and prints the result: results go
// to standard output, progress and hints to standard error, and errors become
// exit codes in one place.
package cli

import (
	"io"
	"os"

	"golang.org/x/term"

	"code-timeline/store"
)

// App is what every command is handed. It opens nothing until asked, so help
// works anywhere.
type App struct {
	// In, Out and Err are the raw streams. Text for people goes through Printf and Notef instead, which
	// replace control characters with visible names.
	In       io.Reader
	Out, Err io.Writer

	repo string // --repo
	json bool   // --json
	yes  bool   // --yes

	store  *store.Store
	outErr error // set when Printf could not write
}

// Interactive reports whether a person can be asked something and shown a screen.
func (a *App) Interactive() bool {
	return isTerminal(a.In) && isTerminal(a.Out)
}

func isTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}
