package atomicfile

import (
	"os"

	"golang.org/x/sys/unix"
)

// syncFileSystem puts on disk all that was written to the file system that holds f.
var syncFileSystem = func(f *os.File) error { return unix.Syncfs(int(f.Fd())) }
