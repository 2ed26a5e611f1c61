package netdiff

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"code-timeline/capture/journal"
	"code-timeline/capture/repo"
	"code-timeline/store"
)

// ErrChanged reports a file that is no longer on disk as it was when its diff was opened.
var ErrChanged = errors.New("has changed since the diff was opened; open it again")

// File is one file of a diff, without its content.
type File struct {
	// OldPath is set if the file was renamed.
	Path, OldPath string
	Kind          store.FileKind
	// OldMode and Mode are empty on a side where there is no file.
	OldMode, Mode string
	// Generated is set for lock files too.
	Generated bool

	before, after side
	// committed says that the file has no uncommitted edits, so that git's diff between the scope's two commits
	// describes it.
	committed bool
	// sources is set if this File is only the unread part of a file's diff. It holds the scope's file that it is part
	// of, or two files if the unread part shows them as one rename.
	sources []*File
}

func newFile(before, after side) *File {
	f := &File{Path: after.path, Kind: store.FileModified, OldMode: before.Mode, Mode: after.Mode, before: before, after: after}
	switch {
	case !before.exists():
		f.Kind, f.before.path = store.FileAdded, after.path
	case !after.exists():
		f.Kind, f.Path, f.after.path = store.FileDeleted, before.path, before.path
	case before.path != after.path:
		f.Kind, f.OldPath = store.FileRenamed, before.path
	}
	return f
}

// Version returns a key for the file's two sides, which stays the same when the diff is reopened unless a side has
// changed.
func (f *File) Version() string { return f.before.key() + "\x00" + f.after.key() }

// Under reports whether either of the file's names is a path, or lies in that folder. "." is the top folder.
func (f *File) Under(path string) bool {
	under := func(name string) bool { return name == path || strings.HasPrefix(name, path+"/") }
	return path == "." || under(f.Path) || under(f.before.path)
}

func (f *File) names() []string {
	if f.OldPath == "" {
		return []string{f.Path}
	}
	return []string{f.OldPath, f.Path}
}

// inScope returns the scope's own files that the file shows some or all of.
func (f *File) inScope() []*File {
	if f.sources == nil {
		return []*File{f}
	}
	return f.sources
}

// side says where one version of a file can be read. It is an object in the repository, unless version, blob or stat is
// set.
type side struct {
	path string
	// Object has no ID if the version has not been hashed as git would.
	repo.Object
	// version is set for a version that is in no commit and not on disk, such as the file as read.
	version *journal.Version
	// blob is set for a file of the working tree that is held in memory. stat is set for one that must be read from
	// disk again.
	blob *repo.Blob
	stat repo.Stat
}

func sideOf(n journal.Named) side {
	return side{path: n.Path, Object: repo.Object{Mode: n.Version.Mode}, version: n.Version}
}

func (s side) exists() bool { return s.Mode != "" }

func (s side) key() string {
	switch {
	case s.version != nil:
		return s.path + " " + s.version.Key()
	case s.ID == "":
		return fmt.Sprint(s.path, " ", s.stat)
	}
	return s.path + " " + s.Mode + s.ID
}

// read returns one side of a file with its content.
func (d *Diff) read(ctx context.Context, s side) (journal.Named, error) {
	if s.version != nil {
		return journal.Named{Path: s.path, Version: s.version}, nil
	}
	blob, err := d.blobOf(ctx, s)
	return journal.Named{Path: s.path, Version: d.look().VersionOf(s.path, blob)}, err
}

func (d *Diff) readBoth(ctx context.Context, f *File) (before, after journal.Named, err error) {
	if before, err = d.read(ctx, f.before); err == nil {
		after, err = d.read(ctx, f.after)
	}
	return before, after, err
}

func (d *Diff) blobOf(ctx context.Context, s side) (repo.Blob, error) {
	l := d.look()
	switch {
	case s.blob != nil:
		return *s.blob, nil
	case !s.stat.Exists():
		return l.Repo.ReadObject(s.Object)
	}
	blob, err := l.ToCommit(ctx, s.path)
	if err != nil {
		return blob, err
	}
	now, err := l.Repo.ObjectOf(ctx, blob)
	if err == nil && (s.ID != "" && now != s.Object || s.ID == "" && l.Repo.Stat(s.path) != s.stat) {
		err = fmt.Errorf("%s %w", s.path, ErrChanged)
	}
	return blob, err
}

// same reports whether two files have the same name, mode and content. All absent files are the same.
func same(a, b journal.Named) bool {
	return a.Version.Key() == b.Version.Key() && (a.Path == b.Path || !a.Version.Exists())
}
