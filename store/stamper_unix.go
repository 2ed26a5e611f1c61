//go:build unix

package store

import "golang.org/x/sys/unix"

// stamper looks at the files of one folder, without walking to that folder for each.
type stamper int

func openStamper(dir string) stamper {
	fd, _ := unix.Open(dir, unix.O_RDONLY|unix.O_CLOEXEC, 0) // On failure, so does every stamp.
	return stamper(fd)
}

func (s stamper) stamp(name string) fileStamp {
	var info unix.Stat_t
	if unix.Fstatat(int(s), name, &info, 0) != nil {
		return missingFile
	}
	return fileStamp{info.Size, info.Mtim.Nano()}
}

func (s stamper) close() { _ = unix.Close(int(s)) }
