// Package process starts other programs so that cancelling ends everything they
// started, and quotes text for a shell.
package process

import (
	"context"
	"os/exec"
	"strings"
	"time"
)

// grace is how long a cancelled program has to exit before it is killed.
const grace = 2 * time.Second

// Command is exec.CommandContext for a program in a process group of its own.
func Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	// A descendant that keeps the output pipes open must not keep Wait waiting.
	cmd.WaitDelay = grace
	isolate(cmd)
	return cmd
}

// Quote returns s as one word for a POSIX shell.
func Quote(s string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:@+,"
	if s != "" && strings.Trim(s, plain) == "" {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}
