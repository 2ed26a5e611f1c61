//go:build !linux

package atomicfile

import "os"

// syncFileSystem is nil where the system has no call that waits for a whole file system.
var syncFileSystem func(*os.File) error
