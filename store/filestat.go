package store

import (
	"io/fs"
	"os"
	"time"
)

// fileStat is a file's size and modification time. It tells whether the file changed, without reading it.
type fileStat struct{ size, modified int64 }

// missingFile is the stat of a file that does not exist.
var missingFile = fileStat{size: -1}

func statOf(info fs.FileInfo) fileStat { return fileStat{info.Size(), info.ModTime().UnixNano()} }

// markWritten sets a file's time to the nanosecond, and returns its stat. The system's own file
// times are coarser, so an edit of the same size a moment later would otherwise go unseen.
func markWritten(path string) fileStat {
	_ = os.Chtimes(path, time.Time{}, time.Now())
	info, err := os.Stat(path)
	if err != nil {
		return fileStat{}
	}
	return statOf(info)
}
