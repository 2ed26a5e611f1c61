// Package atomicfile replaces files so that a reader, or the next start after
// a crash, finds either the old content or the new and never a mixture.
package atomicfile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	// TempSuffix ends the name of a file that is still being written.
	TempSuffix = ".tmp"
	// BackupSuffix ends the name of a file's previous version.
	BackupSuffix = ".bak"
)

// Step is one stage of a write.
type Step string

// The steps of a write, in order.
const (
	StepCreate  Step = "create"
	StepWrite   Step = "write"
	StepSync    Step = "sync"
	StepBackup  Step = "back up"
	StepRename  Step = "rename"
	StepSyncDir Step = "sync the folder"
)

// Writer writes files. The zero value is ready to use.
type Writer struct {
	// Before, if set, runs ahead of each step, and its error is that step's.
	// It lets a test fill the disk or stop the process at a chosen moment.
	Before func(step Step, path string) error
}

// Write replaces path with data, and returns once both are on disk. The folder must exist.
func Write(path string, data []byte, perm fs.FileMode) error {
	return Writer{}.Write(path, data, perm)
}

// WriteFrom is Write for content that is streamed. If content fails, path stays as it was.
func WriteFrom(path string, perm fs.FileMode, content func(io.Writer) error) error {
	var w Writer
	return w.replace(path, content, perm, w.Rename)
}

func bytesOf(data []byte) func(io.Writer) error {
	return func(out io.Writer) error {
		_, err := out.Write(data)
		return err
	}
}

// Write is the package's Write, with w's hook.
func (w Writer) Write(path string, data []byte, perm fs.FileMode) error {
	return w.replace(path, bytesOf(data), perm, w.Rename)
}

// WriteWithBackup is Write, and keeps the previous version under BackupSuffix.
// A new file is its own backup. The caller must keep other writers of path out.
func (w Writer) WriteWithBackup(path string, data []byte, perm fs.FileMode) error {
	_, absent := os.Lstat(path)
	if err := w.replace(path, bytesOf(data), perm, w.RenameWithBackup); err != nil {
		return err
	}
	if absent != nil {
		// The backup is a copy, because an edit in place would damage a hard link too. It is not synced: an incomplete
		// backup is no worse than none.
		_ = os.WriteFile(path+BackupSuffix, data, perm)
	}
	return nil
}

func (w Writer) replace(path string, content func(io.Writer) error, perm fs.FileMode, rename func(from, to string) error) error {
	temp, err := w.temp(path, content, perm, true)
	if err != nil {
		return err
	}
	if err := rename(temp, path); err != nil {
		_ = os.Remove(temp)
		return err
	}
	return w.SyncDir(filepath.Dir(path))
}

// WriteCache replaces path without waiting for the disk. A power cut may leave
// it damaged, so it suits only content that is checked when read and can be made again.
func (w Writer) WriteCache(path string, data []byte, perm fs.FileMode) error {
	temp, err := w.temp(path, bytesOf(data), perm, false)
	if err != nil {
		return err
	}
	if err = w.Rename(temp, path); err != nil {
		_ = os.Remove(temp)
	}
	return err
}

// Stage writes a file in a folder that nobody reads yet. SyncFiles puts it on disk.
func (w Writer) Stage(path string, data []byte, perm fs.FileMode) error {
	var f *os.File
	err := w.do(StepCreate, path, func() (err error) {
		f, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, perm)
		return err
	})
	if err != nil {
		return err
	}
	return w.fill(f, path, bytesOf(data), false)
}

// manyFiles is where one flush of the whole file system becomes quicker than one for each file.
const manyFiles = 64

// SyncFiles puts files of one file system on disk, with their names.
func (w Writer) SyncFiles(paths []string) error {
	if len(paths) >= manyFiles && syncFileSystem != nil {
		return w.do(StepSync, paths[0], func() error { return withFile(paths[0], syncFileSystem) })
	}
	var group errgroup.Group
	// Syncs that wait together share one flush of the disk's journal.
	group.SetLimit(8)
	dirs := map[string]bool{}
	for _, path := range paths {
		dirs[filepath.Dir(path)] = true
		group.Go(func() error { return w.do(StepSync, path, func() error { return withFile(path, (*os.File).Sync) }) })
	}
	err := group.Wait()
	for dir := range dirs {
		err = cmp.Or(err, w.SyncDir(dir))
	}
	return err
}

func withFile(path string, use func(*os.File) error) error {
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(use(f), f.Close())
}

func (w Writer) temp(path string, content func(io.Writer) error, perm fs.FileMode, sync bool) (string, error) {
	var f *os.File
	err := w.do(StepCreate, path, func() (err error) {
		// A name near the file system's limit leaves no room for a suffix.
		name := filepath.Base(path)
		if len(name) > 200 {
			name = "ct"
		}
		f, err = os.CreateTemp(filepath.Dir(path), name+".*"+TempSuffix)
		return err
	})
	if err != nil {
		return "", err
	}
	// Some file systems have no modes; the file then stays private to its owner.
	_ = f.Chmod(perm)
	if err := w.fill(f, path, content, sync); err != nil {
		_ = os.Remove(f.Name())
		return "", err
	}
	return f.Name(), nil
}

func (w Writer) fill(f *os.File, path string, content func(io.Writer) error, sync bool) error {
	err := w.do(StepWrite, path, func() error { return content(f) })
	if err == nil && sync {
		err = w.do(StepSync, path, f.Sync)
	}
	return errors.Join(err, f.Close())
}

// Rename moves from over to.
func (w Writer) Rename(from, to string) error {
	return w.do(StepRename, to, func() error {
		err := os.Rename(from, to)
		// Windows refuses while a reader or a virus scanner has the target open.
		for try := 0; runtime.GOOS == "windows" && err != nil && !errors.Is(err, fs.ErrNotExist) && try < 25; try++ {
			time.Sleep(20 * time.Millisecond)
			err = os.Rename(from, to)
		}
		return err
	})
}

// RenameWithBackup is Rename, and keeps what it replaces under BackupSuffix.
func (w Writer) RenameWithBackup(from, to string) error {
	if err := w.do(StepBackup, to, func() error { return backUp(to) }); err != nil {
		return err
	}
	return w.Rename(from, to)
}

func backUp(path string) error {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	backup := path + BackupSuffix
	if err := os.Remove(backup); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	// A hard link to content that is already on disk needs no copy and no sync.
	if os.Link(path, backup) == nil {
		return nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return Write(backup, data, info.Mode().Perm())
}

// SyncDir puts the names in dir on disk.
func (w Writer) SyncDir(dir string) error {
	return w.do(StepSyncDir, dir, func() error {
		if runtime.GOOS == "windows" {
			return nil
		}
		d, err := os.Open(dir)
		if err != nil {
			return err
		}
		defer d.Close()
		// Network and FUSE file systems may not sync folders at all.
		if err := d.Sync(); err != nil && !errors.Is(err, errors.ErrUnsupported) && !errors.Is(err, syscall.EINVAL) {
			return err
		}
		return nil
	})
}

func (w Writer) do(step Step, path string, action func() error) error {
	var err error
	if w.Before != nil {
		err = w.Before(step, path)
	}
	if err == nil {
		err = action()
	}
	if err == nil {
		return nil
	}
	// The temporary name in the system's message would only confuse.
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok && filepath.Dir(pathErr.Path) == filepath.Dir(path) {
		err = pathErr.Err
	} else if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkErr.Err
	}
	return fmt.Errorf("save %s: cannot %s: %w%s", path, step, err, remedy(err))
}

func remedy(err error) string {
	switch {
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		return "; free some space and try again"
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		return "; make the folder writable and try again"
	}
	return ""
}
