//go:build unix

package theme

import (
	"os"

	"golang.org/x/sys/unix"
)

// waiting reports whether the terminal has input to read.
func waiting(terminal *os.File) bool {
	fds := []unix.PollFd{{Fd: int32(terminal.Fd()), Events: unix.POLLIN}}
	_, err := unix.Poll(fds, 0)
	return err == nil && fds[0].Revents&unix.POLLIN != 0
}
