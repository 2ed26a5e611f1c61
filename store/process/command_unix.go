//go:build !windows

package process

import (
	"context"
	"os/exec"
	"syscall"
	"time"
)

// Shell is Command for a line of the system's shell.
func Shell(ctx context.Context, line string) *exec.Cmd {
	return Command(ctx, "/bin/sh", "-c", line)
}

func isolate(cmd *exec.Cmd) {
	// In a session of its own, and not just a process group, the program cannot read from or draw on the reviewer's
	// terminal.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error {
		group := -cmd.Process.Pid
		_ = syscall.Kill(group, syscall.SIGTERM)
		// Wait returns only after Cancel does, so nothing outlives the caller.
		for deadline := time.Now().Add(grace / 4); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
			if syscall.Kill(group, 0) != nil {
				return nil
			}
		}
		_ = syscall.Kill(group, syscall.SIGKILL)
		return nil
	}
}
