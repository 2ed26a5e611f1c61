package repo

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"code-timeline/store"
)

// Worktree reads files from disk in the form git would store them. It
// remembers attributes, ignore rules and the index, so use one per operation. It is safe for concurrent use.
type Worktree struct {
	repo  *Repo
	head  *Tree
	index indexCache

	mu         sync.Mutex
	ignored    map[string]bool
	submodules map[string]*Worktree
	attributes map[string]attributes
	// hasAttributes says of each folder whether any attributes apply in it, and nested whether it is a repository.
	hasAttributes, nested map[string]bool
}

// Worktree returns a reader of the files on disk. head is the tree of the commit that is checked out.
func (r *Repo) Worktree(head *Tree) *Worktree {
	return &Worktree{
		repo: r, head: head, index: indexCache{entries: map[string]Staged{}},
		attributes: map[string]attributes{}, ignored: map[string]bool{}, submodules: map[string]*Worktree{},
		hasAttributes: map[string]bool{}, nested: map[string]bool{},
	}
}

// Read returns the file at path. A path that is not Inside, a folder or a device holds none.
func (w *Worktree) Read(ctx context.Context, path string) (Blob, error) {
	if !w.repo.Inside(path) {
		return Blob{}, nil
	}
	if w.Nested(path) {
		inner, name, err := w.owner(ctx, path)
		if inner == nil {
			return Blob{}, err
		}
		if inner != w {
			return inner.Read(ctx, name)
		}
	}
	switch stat := w.repo.Stat(path); {
	case !stat.Exists():
		return w.readMissing(ctx, path)
	case stat.Mode&fs.ModeSymlink != 0:
		target, err := os.Readlink(w.repo.Abs(path))
		return Blob{Mode: ModeSymlink, Size: int64(len(target)), Data: []byte(filepath.ToSlash(target))}, err
	case stat.Mode.IsDir():
		return w.readFolder(ctx, path)
	case stat.Mode.IsRegular():
		blob, err := w.readRegular(ctx, path, stat)
		if err != nil {
			return Blob{}, fmt.Errorf("read %s: %w", path, err)
		}
		blob.Mode, err = w.mode(ctx, path, stat)
		return blob, err
	}
	return Blob{}, nil
}

// Nested reports whether a path lies in a submodule or another repository on disk. It reads no git object.
func (w *Worktree) Nested(file string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	for end := strings.LastIndexByte(file, '/'); end > 0; end = strings.LastIndexByte(file[:end], '/') {
		nested, known := w.nested[file[:end]]
		if !known {
			nested = exists(w.repo.Abs(file[:end] + "/.git"))
			w.nested[file[:end]] = nested
		}
		if nested {
			return true
		}
	}
	return false
}

// owner returns the working tree that tracks a path, which is w or a submodule's, and the path there.
// It returns nil for a submodule that is not checked out.
func (w *Worktree) owner(ctx context.Context, path string) (*Worktree, string, error) {
	at, err := w.head.Submodule(path)
	switch {
	case err != nil:
		return nil, "", err
	case at == "":
		return w, path, nil
	}
	sub := w.repo.submodule(at)
	if sub == nil {
		return nil, "", nil
	}
	head, err := sub.Head(ctx)
	if err != nil {
		return nil, "", err
	}
	w.mu.Lock()
	if w.submodules[at] == nil {
		w.submodules[at] = sub.Worktree(sub.HeadTree(head))
	}
	inner := w.submodules[at]
	w.mu.Unlock()
	return inner.owner(ctx, path[len(at)+1:])
}

// readMissing tells a deleted file from one that a sparse checkout leaves out.
func (w *Worktree) readMissing(ctx context.Context, path string) (Blob, error) {
	s, err := w.repo.config(ctx)
	if err != nil || !s.sparse {
		return Blob{}, err
	}
	if entry, err := w.Staged(ctx, path); err != nil || !entry.SkipWorktree {
		return Blob{}, err
	}
	return w.head.Read(ctx, path)
}

func (w *Worktree) readFolder(ctx context.Context, path string) (Blob, error) {
	sub := w.repo.submodule(path)
	if sub == nil {
		tracked, at, err := w.head.lookup(path)
		if tracked.mode == ModeSubmodule && at == path {
			return submoduleBlob(tracked.id), nil
		}
		return Blob{}, err
	}
	head, err := sub.Head(ctx)
	if err != nil || head.Commit == "" {
		return Blob{}, err
	}
	return submoduleBlob(head.Commit), nil
}

func (w *Worktree) readRegular(ctx context.Context, path string, stat Stat) (Blob, error) {
	attrs, err := w.attributesOf(ctx, path)
	switch {
	case err != nil:
		return Blob{}, err
	case attrs.filtered:
		return w.clean(ctx, path, attrs, nil)
	case stat.Size > store.MaxFileBytes:
		id, err := w.repo.largeID(ctx, path, stat)
		return Blob{Size: stat.Size, LargeID: id}, err
	}
	data, err := os.ReadFile(w.repo.Abs(path))
	if err != nil {
		return Blob{}, err
	}
	data, err = w.normaliseLineEndings(ctx, path, data, attrs)
	return Blob{Size: int64(len(data)), Data: data}, err
}

// TrustsModes reports whether git takes a file's executable bit from the disk, and not from the index.
func (r *Repo) TrustsModes(ctx context.Context) (bool, error) {
	s, err := r.config(ctx)
	return s.fileMode, err
}

// mode keeps the index's mode where git is told that the file system cannot show it.
func (w *Worktree) mode(ctx context.Context, path string, stat Stat) (string, error) {
	mode := ModeFile
	if stat.Mode&0o100 != 0 {
		mode = ModeExecutable
	}
	s, err := w.repo.config(ctx)
	if err != nil || s.fileMode && s.symlinks {
		return mode, err
	}
	switch tracked, err := w.Staged(ctx, path); {
	case err != nil || tracked.Mode == ModeSymlink && !s.symlinks || tracked.Mode == ModeExecutable && !s.fileMode:
		return tracked.Mode, err
	case !s.fileMode:
		return ModeFile, nil
	}
	return mode, nil
}

type largeFile struct {
	stat Stat
	id   string
}

// largeID hashes a file without holding it, and only once while it stays the same.
func (r *Repo) largeID(ctx context.Context, path string, stat Stat) (string, error) {
	if known, ok := r.large.Load(path); ok && known.(largeFile).stat == stat {
		return known.(largeFile).id, nil
	}
	file, err := os.Open(r.Abs(path))
	if err != nil {
		return "", err
	}
	defer file.Close()
	id, err := r.BlobID(ctx, file, stat.Size)
	if err == nil && stat.Settled() {
		r.large.Store(path, largeFile{stat, id})
	}
	return id, err
}

// BlobID returns the id that git gives to the first size bytes of content.
func (r *Repo) BlobID(ctx context.Context, content io.Reader, size int64) (string, error) {
	s, err := r.config(ctx)
	if err != nil {
		return "", err
	}
	var sum hash.Hash
	if sum = sha1.New(); s.sha256 {
		sum = sha256.New()
	}
	fmt.Fprintf(sum, "blob %d\x00", size)
	_, err = io.Copy(sum, io.LimitReader(content, size))
	return hex.EncodeToString(sum.Sum(nil)), err
}
