package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"code-timeline/store/atomicfile"
	"code-timeline/store/jsonfile"
)

const (
	dirMode  = 0o700
	fileMode = 0o600

	projectsName  = "projects"
	projectName   = "project.json"
	entriesName   = "entries"
	snapshotsName = "snapshots"
	indexName     = "index"
	layersName    = "layers.json"
	threadsName   = "threads.json"
	runsName      = "runs.json"
	forgottenName = "forgotten.json"

	// CorruptSuffix ends the name of a damaged file that was set aside.
	CorruptSuffix = ".corrupt"
)

// folder is a directory of JSON documents under one write lock.
type folder struct {
	store *Store
	dir   string
	lock  fileLock
	// If writeErr is set, the folder reads as empty and every write fails with it.
	writeErr error
}

func newFolder(s *Store, dir string) *folder {
	// The Node tool takes any "*.lock" in a folder it shares for its own leftover.
	return &folder{store: s, dir: dir, lock: fileLock{path: filepath.Join(dir, "lock")}}
}

func (f *folder) path(name string) string { return filepath.Join(f.dir, name) }

// document is the content of one JSON file.
type document[T any] interface {
	*T
	// version points at the format number.
	version() *int
	// check reports damage that is still well-formed JSON.
	check() error
}

// formatHeader is embedded in a document to give it a format number.
type formatHeader struct {
	Format int `json:"format"`
}

func (v *formatHeader) version() *int { return &v.Format }
func (*formatHeader) check() error    { return nil }

// NewerFormatError says that a later ct wrote a file, which this one therefore leaves alone.
type NewerFormatError struct {
	Path   string
	Format int
}

func (e *NewerFormatError) Error() string {
	return fmt.Sprintf("%s is in format %d and this ct reads format %d; it was left untouched: upgrade ct", e.Path, e.Format, Format)
}

// loaded is a parsed document, with its unknown members and its bytes, which a rewrite needs.
type loaded[T any] struct {
	value T
	extra jsonfile.Extra
	data  []byte
}

func parse[T any, D document[T]](path string, data []byte) (loaded[T], error) {
	doc := loaded[T]{data: data}
	var err error
	doc.extra, err = jsonfile.Decode(data, &doc.value)
	format := *D(&doc.value).version()
	if err != nil {
		// A later format may have changed any field's type.
		var head formatHeader
		_ = json.Unmarshal(jsonfile.Clean(data), &head)
		format = head.Format
	}
	switch {
	case format > Format:
		err = &NewerFormatError{Path: path, Format: format}
	case err == nil && format < 1:
		err = errors.New("format: missing")
	case err == nil:
		err = D(&doc.value).check()
	}
	if err != nil {
		return loaded[T]{data: data}, err
	}
	return doc, nil
}

// read returns a document, or its backup if it is damaged. With the write lock
// held it also repairs the file. A missing file is fs.ErrNotExist.
func read[T any, D document[T]](f *folder, name string, locked bool) (doc loaded[T], err error) {
	if f.writeErr != nil {
		return doc, fs.ErrNotExist
	}
	path := f.path(name)
	data, err := os.ReadFile(path)
	if err != nil {
		return doc, err
	}
	doc, err = parse[T, D](path, data)
	if _, newer := errors.AsType[*NewerFormatError](err); err == nil || newer {
		return doc, err
	}
	if locked {
		return restore[T, D](f, path, lockHeld)
	}
	f.lock.try(func(state lockState) { doc, err = restore[T, D](f, path, state) })
	return doc, err
}

// saveTime is how long an editor may take between emptying a file and filling it.
const saveTime = 30 * time.Millisecond

// restore handles a file that did not parse. It reads the file once more, in case an editor was saving it, and then
// falls back on the backup. With the lock held, it also sets the damaged file aside and puts the backup in its place.
func restore[T any, D document[T]](f *folder, path string, lock lockState) (loaded[T], error) {
	if info, err := os.Stat(path); err == nil {
		time.Sleep(min(saveTime, saveTime-time.Since(info.ModTime())))
	}
	damaged, err := os.ReadFile(path)
	if err != nil {
		return loaded[T]{}, err
	}
	doc, damage := parse[T, D](path, damaged)
	if _, newer := errors.AsType[*NewerFormatError](damage); damage == nil || newer {
		return doc, damage
	}
	backup, err := os.ReadFile(path + atomicfile.BackupSuffix)
	if err == nil {
		doc, err = parse[T, D](path, backup)
	}
	if err != nil {
		return loaded[T]{}, fmt.Errorf("%s is damaged (%w) and has no usable backup; correct it or move it away", path, damage)
	}
	if lock != lockHeld {
		f.store.Warn(fmt.Sprintf("%s is damaged (%v); its previous version is shown until it can be restored", path, damage))
		return doc, nil
	}
	aside := freeName(path)
	if err := f.store.files.Write(aside, damaged, fileMode); err != nil {
		return loaded[T]{}, fmt.Errorf("%s is damaged (%w) and cannot be set aside: %w", path, damage, err)
	}
	if err := f.store.files.Write(path, backup, fileMode); err != nil {
		return loaded[T]{}, fmt.Errorf("%s is damaged (%w) and cannot be restored: %w", path, damage, err)
	}
	f.store.Warn(fmt.Sprintf("%s was damaged (%v) and is restored to its previous version; look in %s for the last change, then delete that file", path, damage, aside))
	return doc, nil
}

// freeName returns an unused name to set a damaged file aside under.
func freeName(path string) string {
	name := path + CorruptSuffix
	for n := 2; ; n++ {
		if _, err := os.Lstat(name); err != nil {
			return name
		}
		name = fmt.Sprintf("%s.%d%s", path, n, CorruptSuffix)
	}
}

// load reads a document for a caller without the lock. A missing one is empty.
func load[T any, D document[T]](f *folder, name string) (T, error) {
	doc, err := read[T, D](f, name, false)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return doc.value, err
}

// revise returns a document's new content, or nil if change leaves it as it is. The caller holds the lock.
func revise[T any, D document[T]](f *folder, name string, change func(*T) error) ([]byte, error) {
	doc, err := read[T, D](f, name, true)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	*D(&doc.value).version() = Format
	if err := change(&doc.value); err != nil {
		return nil, err
	}
	if err := D(&doc.value).check(); err != nil {
		return nil, err
	}
	data, err := jsonfile.Encode(&doc.value, doc.extra)
	if err != nil || bytes.Equal(data, doc.data) {
		return nil, err
	}
	return data, nil
}

// rewrite is read, change and write, for a caller that holds the lock.
func rewrite[T any, D document[T]](f *folder, name string, change func(*T) error) error {
	data, err := revise[T, D](f, name, change)
	if data == nil {
		return err
	}
	return f.save(name, data)
}

func (f *folder) save(name string, data []byte) error {
	path := f.path(name)
	if err := f.makeDir(filepath.Dir(path)); err != nil {
		return err
	}
	return f.store.files.WriteWithBackup(path, data, fileMode)
}

// makeDir creates dir and syncs its parent, so that it survives a power cut as the files in it do.
func (f *folder) makeDir(dir string) error {
	if _, err := os.Stat(dir); err == nil {
		return nil
	}
	parent := filepath.Dir(dir)
	if parent != dir {
		if err := f.makeDir(parent); err != nil {
			return err
		}
	}
	if err := os.Mkdir(dir, dirMode); err != nil && !errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("create the data folder: %w; set CODE_TIMELINE_DATA to a folder you can write", err)
	}
	return f.store.files.SyncDir(parent)
}

// locked runs fn under the folder's write lock.
func (f *folder) locked(fn func() error) error { return f.under(&f.lock, fn) }

// under runs fn under a lock, and first creates the folder if need be.
func (f *folder) under(lock *fileLock, fn func() error) error {
	if f.writeErr != nil {
		return f.writeErr
	}
	if err := f.makeDir(f.dir); err != nil {
		return err
	}
	return lock.hold(fn)
}
