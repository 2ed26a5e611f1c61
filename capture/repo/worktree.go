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
// remembers attributes, so use one per operation. It is safe for concurrent use.
type Worktree struct {
	repo *Repo
	head *Tree

	mu         sync.Mutex
	attributes map[string]attributes
	// governed and nested say of a folder whether attributes apply in it, and whether it is a repository.
	governed, nested map[string]bool
}

// Worktree returns the files on disk above the given tree of HEAD.
func (r *Repo) Worktree(head *Tree) *Worktree {
	return &Worktree{repo: r, head: head, attributes: map[string]attributes{}, governed: map[string]bool{}, nested: map[string]bool{}}
}

// Read returns the file at path. A path that is not Inside, a folder or a device holds none.
func (w *Worktree) Read(ctx context.Context, path string) (Blob, error) {
	if !w.repo.Inside(path) {
		return Blob{}, nil
	}
	if w.Nested(path) {
		at, err := w.head.Submodule(path)
		if err != nil {
			return Blob{}, err
		}
		if at != "" {
			return w.readInSubmodule(ctx, at, path[len(at)+1:])
		}
	}
	switch stamp := w.repo.Stamp(path); {
	case !stamp.Exists():
		return w.readMissing(ctx, path)
	case stamp.Mode&fs.ModeSymlink != 0:
		target, err := os.Readlink(w.repo.Abs(path))
		return Blob{Mode: ModeSymlink, Size: int64(len(target)), Data: []byte(filepath.ToSlash(target))}, err
	case stamp.Mode.IsDir():
		return w.readFolder(ctx, path)
	case stamp.Mode.IsRegular():
		blob, err := w.readRegular(ctx, path, stamp)
		if err != nil {
			return Blob{}, fmt.Errorf("read %s: %w", path, err)
		}
		blob.Mode, err = w.mode(ctx, path, stamp)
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

func (w *Worktree) readInSubmodule(ctx context.Context, at, path string) (Blob, error) {
	sub := w.repo.submodule(at)
	if sub == nil {
		return Blob{}, nil
	}
	head, err := sub.Head(ctx)
	if err != nil {
		return Blob{}, err
	}
	return sub.Worktree(sub.HeadTree(head)).Read(ctx, path)
}

// readMissing tells a deleted file from one that a sparse checkout leaves out.
func (w *Worktree) readMissing(ctx context.Context, path string) (Blob, error) {
	s, err := w.repo.config(ctx)
	if err != nil || !s.sparse {
		return Blob{}, err
	}
	out, err := w.repo.Git(ctx, "ls-files", "-t", "--", path)
	if err != nil || !strings.HasPrefix(string(out), "S ") {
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

func (w *Worktree) readRegular(ctx context.Context, path string, stamp Stamp) (Blob, error) {
	attrs, err := w.attributesOf(ctx, path)
	switch {
	case err != nil:
		return Blob{}, err
	case attrs.filtered:
		return w.readFiltered(ctx, path)
	case stamp.Size > store.MaxFileBytes:
		id, err := w.repo.largeID(ctx, path, stamp)
		return Blob{Size: stamp.Size, LargeID: id}, err
	}
	data, err := os.ReadFile(w.repo.Abs(path))
	if err != nil {
		return Blob{}, err
	}
	data, err = w.normaliseLineEndings(ctx, path, data, attrs)
	return Blob{Size: int64(len(data)), Data: data}, err
}

// mode keeps the tracked mode where git is told that the file system cannot show it.
func (w *Worktree) mode(ctx context.Context, path string, stamp Stamp) (string, error) {
	mode := ModeFile
	if stamp.Mode&0o100 != 0 {
		mode = ModeExecutable
	}
	s, err := w.repo.config(ctx)
	if err != nil || s.fileMode && s.symlinks {
		return mode, err
	}
	switch tracked, _, err := w.head.lookup(path); {
	case tracked.mode == ModeSymlink && !s.symlinks || tracked.mode == ModeExecutable && !s.fileMode:
		return tracked.mode, err
	case !s.fileMode:
		return ModeFile, err
	}
	return mode, nil
}

type largeFile struct {
	stamp Stamp
	id    string
}

// largeID hashes a file without holding it, and only once while it stays the same.
func (r *Repo) largeID(ctx context.Context, path string, stamp Stamp) (string, error) {
	if known, ok := r.large.Load(path); ok && known.(largeFile).stamp == stamp {
		return known.(largeFile).id, nil
	}
	file, err := os.Open(r.Abs(path))
	if err != nil {
		return "", err
	}
	defer file.Close()
	id, err := r.BlobID(ctx, file, stamp.Size)
	if err == nil && stamp.Settled() {
		r.large.Store(path, largeFile{stamp, id})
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

// Ignored returns those of the paths that git ignores. A tracked file is never ignored.
func (w *Worktree) Ignored(ctx context.Context, paths []string) (map[string]bool, error) {
	ignored := map[string]bool{}
	asked := map[string][]string{}
	for _, path := range paths {
		tracked, at, err := w.head.lookup(path)
		switch {
		case err != nil:
			return nil, err
		case tracked.mode == ModeSubmodule && at != path:
			asked[at+"/"] = append(asked[at+"/"], path[len(at)+1:])
		case tracked.mode == "":
			asked[""] = append(asked[""], path)
		}
	}
	for prefix, names := range asked {
		r := w.repo
		if prefix != "" {
			if r = w.repo.submodule(strings.TrimSuffix(prefix, "/")); r == nil {
				continue
			}
		}
		// check-ignore refuses literal pathspecs; "./" keeps a leading colon from being read as magic.
		out, err := r.run(ctx, r.local(ctx, "check-ignore", "-z", "--stdin"), "./"+strings.Join(names, "\x00./")+"\x00")
		if err != nil && !exitedWith(err, 1) {
			return nil, err
		}
		for _, name := range records(out) {
			ignored[prefix+strings.TrimPrefix(name, "./")] = true
		}
	}
	return ignored, nil
}
