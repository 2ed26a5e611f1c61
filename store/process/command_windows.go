package process

import (
	"context"
	"os/exec"
	"strconv"
	"syscall"
)

// Shell is Command for a line of the system's shell.
func Shell(ctx context.Context, line string) *exec.Cmd {
	cmd := Command(ctx, "cmd")
	// cmd.exe parses its own command line, so Go's argument quoting must stay out of it.
	cmd.SysProcAttr.CmdLine = `cmd /S /C "` + line + `"`
	return cmd
}

func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
	cmd.Cancel = func() error {
		return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
	}
}
