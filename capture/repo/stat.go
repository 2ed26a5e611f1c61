package repo

import (
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// Stat is a file's mode, size and time, which the file system gives without reading the file. The zero value is a
// missing file.
type Stat struct {
	Mode     fs.FileMode
	Size     int64
	Modified int64
}

// Stat returns the stat of the file at a repository path.
func (r *Repo) Stat(path string) Stat {
	if !wellFormed(path) {
		return Stat{}
	}
	return statOf(r.Abs(path))
}

func statOf(abs string) Stat {
	info, err := os.Lstat(abs)
	if err != nil {
		return Stat{}
	}
	return Stat{info.Mode(), info.Size(), info.ModTime().UnixNano()}
}

// Exists reports whether there is anything at the path.
func (s Stat) Exists() bool { return s != Stat{} }

// Settled reports whether the file is old enough that another write must change its stat. Some file systems keep times
// no finer than two seconds.
func (s Stat) Settled() bool {
	resolution := 2 * time.Second
	if s.Modified%int64(time.Second) != 0 {
		resolution = 50 * time.Millisecond
	}
	return time.Since(time.Unix(0, s.Modified)) > resolution
}

// RefStats returns the stats of some of git's own files, for noticing changes without starting a process. At least one
// of them changes when the repository's configuration does, when one of the refs with the given full names moves, or
// when a branch with no slash in its name is made or deleted.
func (r *Repo) RefStats(refs []string) []Stat {
	names := append([]string{"config", "shallow", "packed-refs", "reftable/tables.list", localPrefix, remotePrefix}, refs...)
	remotes, _ := os.ReadDir(filepath.Join(r.CommonDir, remotePrefix)) // There may be none.
	for _, remote := range remotes {
		names = append(names, remotePrefix+remote.Name())
	}
	stats := make([]Stat, len(names))
	for i, name := range names {
		stats[i] = statOf(filepath.Join(r.CommonDir, name))
	}
	return stats
}
