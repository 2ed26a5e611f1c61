//go:build !linux

package repo

import (
	"os/exec"
	"syscall"
)

// runAttached runs git so that it is asked to stop, and can remove its locks,
// when its context ends. Windows has no such request, and kills it.
func runAttached(cmd *exec.Cmd) error {
	cmd.Cancel = func() error {
		if cmd.Process.Signal(syscall.SIGTERM) == nil {
			return nil
		}
		return cmd.Process.Kill()
	}
	return cmd.Run()
}
