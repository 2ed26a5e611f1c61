package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
)

// The exit codes are a promise to scripts.
const (
	exitOK      = 0
	exitFailure = 1
	exitUsage   = 2
	// exitWake is what Claude Code waits for from a background hook.
	exitWake = 2
)

// errReported fails a command whose output has already said why.
var errReported = errors.New("failed")

// usageError is a mistake in how a command was called.
type usageError struct{ error }

func usagef(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}

const neverFailsKey = "never-fails"

// neverFails makes a command and its subcommands exit 0 on any error, usage mistake or panic. An
// agent's host acts on a hook's other exit codes, for example by blocking the tool call.
func neverFails(cmd *cobra.Command) {
	if cmd.Annotations == nil {
		cmd.Annotations = map[string]string{}
	}
	cmd.Annotations[neverFailsKey] = "true"
}

// exitCode reports err, once, and picks the exit code.
func (a *App) exitCode(cmd *cobra.Command, err error) int {
	name, code := cmd.Root().Name(), exitFailure
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, errWake):
		return exitWake
	case errors.Is(err, errReported):
	case errors.Is(err, context.Canceled):
		a.Notef("%s: interrupted", name)
	case errors.As(err, new(usageError)):
		a.Notef("%s: %v\nUsage: %s\nRun '%s --help' for more.", name, err, cmd.UseLine(), cmd.CommandPath())
		code = exitUsage
	default:
		a.Notef("%s: %v%s", name, err, sandboxHint(cmd, err))
	}
	for c := cmd; c != nil; c = c.Parent() {
		if c.Annotations[neverFailsKey] != "" {
			return exitOK
		}
	}
	return code
}
