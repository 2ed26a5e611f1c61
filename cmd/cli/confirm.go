package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
)

var errDeclined = errors.New("cancelled; nothing was changed")

// yesFlag gives a command --yes, which Confirm obeys.
func (a *App) yesFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVarP(&a.yes, "yes", "y", false, "go ahead without asking (needed when there is no terminal)")
}

// Confirm asks a question such as "Commit these?" and returns nil only on a
// yes, or under --yes. With no terminal it never waits: it is a usage mistake.
func (a *App) Confirm(ctx context.Context, question string) error {
	if a.yes {
		return nil
	}
	if !isTerminal(a.In) || !isTerminal(a.Err) {
		return usagef("%s There is no terminal to ask on; pass --yes to go ahead", question)
	}
	fmt.Fprintf(a.Err, "%s [y/N] ", inert{question})
	answer := make(chan string, 1)
	go func() { answer <- readLine(a.In) }()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case line := <-answer:
		if word := strings.ToLower(strings.TrimSpace(line)); word == "y" || word == "yes" {
			return nil
		}
		return errDeclined
	}
}

// readLine takes a byte at a time, so that what is typed ahead stays for the
// next question or for a child process.
func readLine(r io.Reader) string {
	var line []byte
	for b := make([]byte, 1); ; line = append(line, b[0]) {
		if _, err := io.ReadFull(r, b); err != nil || b[0] == '\n' {
			return string(line)
		}
	}
}
