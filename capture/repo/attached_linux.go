package repo

import (
	"os/exec"
	"runtime"
	"syscall"
)

// runAttached runs git so that it is asked to stop, and can remove its locks,
// both when its context ends and when ct is killed.
func runAttached(cmd *exec.Cmd) error {
	// The kernel sends the signal when the starting thread ends, so that thread must last.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM}
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	return cmd.Run()
}
