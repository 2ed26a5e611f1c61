//go:build unix

package store

import "golang.org/x/sys/unix"

// statDir stats the files of one folder. It keeps the folder open, so that its path is not resolved again for each file.
type statDir int

func openStatDir(dir string) statDir {
	fd, _ := unix.Open(dir, unix.O_RDONLY|unix.O_CLOEXEC, 0) // If this fails, every file counts as missing.
	return statDir(fd)
}

func (s statDir) stat(name string) fileStat {
	var info unix.Stat_t
	if unix.Fstatat(int(s), name, &info, 0) != nil {
		return missingFile
	}
	return fileStat{info.Size, info.Mtim.Nano()}
}

func (s statDir) close() { _ = unix.Close(int(s)) }
