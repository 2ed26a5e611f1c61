package transaction

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"code-timeline/capture/repo"
	"code-timeline/store"
)

// File is a file's bytes on disk, or a link's target. The zero value is a missing file.
type File struct {
	Exists, Link bool
	// Perm is zero for a new file, which gets the usual permissions.
	Perm       fs.FileMode
	Executable bool
	Data       []byte
}

// ReadFile returns what is at a path. A folder, or anything outside the repository, counts as a missing file.
func ReadFile(r *repo.Repo, path string) (f File, err error) {
	switch stat := r.Stat(path); {
	case !r.Inside(path):
	case stat.Mode&fs.ModeSymlink != 0:
		target, err := os.Readlink(r.Abs(path))
		return File{Exists: true, Link: true, Data: []byte(filepath.ToSlash(target))}, err
	case stat.Exists() && stat.Mode.IsRegular():
		f = File{Exists: true, Perm: stat.Mode.Perm(), Executable: stat.Mode&0o100 != 0}
		f.Data, err = os.ReadFile(r.Abs(path))
	}
	return f, err
}

// Sum identifies the file, and is empty if there is none.
func (f File) Sum() string {
	if !f.Exists {
		return ""
	}
	return fmt.Sprint(f.Link, f.Executable, store.Hash(f.Data))
}

// Write is what one path holds now, and what it is to hold.
type Write struct {
	Path          string
	Before, After File
}

// CheckUnchanged fails if any of the files is no longer as it was when the writes were planned.
func CheckUnchanged(r *repo.Repo, writes []Write) error {
	for _, write := range writes {
		if now, err := ReadFile(r, write.Path); err != nil || now.Sum() != write.Before.Sum() {
			return errors.Join(err, fmt.Errorf("%s changed after the preview, and nothing was written; look at it again", write.Path))
		}
	}
	return nil
}

// SameWrites reports whether two plans take the same files from the same content to the same content.
func SameWrites(a, b []Write) bool {
	return slices.EqualFunc(a, b, func(a, b Write) bool {
		return a.Path == b.Path && a.Before.Sum() == b.Before.Sum() && a.After.Sum() == b.After.Sum()
	})
}
