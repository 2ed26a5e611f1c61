package repo

import (
	"bytes"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"path"
	"strings"
	"sync"

	"code-timeline/store"
)

// The modes that git gives to what a path can hold.
const (
	ModeFile       = "100644"
	ModeExecutable = "100755"
	ModeSymlink    = "120000"
	ModeSubmodule  = "160000"
	modeFolder     = "40000"
)

// Blob is what a path holds, in the form git would store.
type Blob struct {
	// Mode is empty if there is no such file.
	Mode string
	Size int64
	// Data is not read for a file past the size limit; LargeID is then its object id.
	Data    []byte
	LargeID string
}

// Binary reports whether git would refuse to diff the content.
func (b Blob) Binary() bool {
	return bytes.IndexByte(b.Data[:min(len(b.Data), 8000)], 0) >= 0
}

// submoduleBlob is the line by which git diff shows a submodule.
func submoduleBlob(commit string) Blob {
	data := []byte("Subproject commit " + commit + "\n")
	return Blob{Mode: ModeSubmodule, Size: int64(len(data)), Data: data}
}

type treeEntry struct{ mode, id string }

type folder map[string]treeEntry

// Tree reads the files of one commit. It is safe for concurrent use.
type Tree struct {
	repo   *Repo
	commit string
	// checkedOut makes a submodule read at its own HEAD rather than at the commit recorded for it.
	checkedOut bool

	mu      sync.Mutex
	folders map[string]folder
}

// Tree returns the files of a commit, given by its whole id. The empty id has no files.
func (r *Repo) Tree(commit string) *Tree {
	return &Tree{repo: r, commit: commit, folders: map[string]folder{}}
}

// HeadTree is Tree for the commit that is checked out, with each submodule at its own HEAD.
func (r *Repo) HeadTree(head Head) *Tree {
	t := r.Tree(head.Commit)
	t.checkedOut = true
	return t
}

// Read returns the file at path, which may lie inside a submodule.
func (t *Tree) Read(ctx context.Context, path string) (Blob, error) {
	entry, at, err := t.lookup(path)
	switch {
	case err != nil || entry.mode == "" || entry.mode == modeFolder:
		return Blob{}, err
	case at != path:
		return t.readInSubmodule(ctx, at, entry.id, path[len(at)+1:])
	case entry.mode == ModeSubmodule:
		return submoduleBlob(entry.id), nil
	}
	found, err := t.repo.objects.read(entry.id, store.MaxFileBytes)
	blob := Blob{Mode: entry.mode, Size: found.size, Data: found.data}
	if found.size > store.MaxFileBytes {
		blob.LargeID = entry.id
	}
	return blob, readingSince(t.commit, err)
}

// ID identifies the version at path without reading it, and is empty if there is none.
// For a path inside a submodule it identifies the submodule's commit.
func (t *Tree) ID(path string) (string, error) {
	entry, _, err := t.lookup(path)
	if entry.mode == modeFolder {
		return "", err
	}
	return entry.mode + entry.id, err
}

// Submodule returns the submodule that holds path, or "".
func (t *Tree) Submodule(path string) (string, error) {
	entry, at, err := t.lookup(path)
	if entry.mode != ModeSubmodule || at == path {
		return "", err
	}
	return at, err
}

func (t *Tree) readInSubmodule(ctx context.Context, at, commit, path string) (Blob, error) {
	sub := t.repo.submodule(at)
	if sub == nil {
		return Blob{}, nil
	}
	if !t.checkedOut {
		return sub.Tree(commit).Read(ctx, path)
	}
	head, err := sub.Head(ctx)
	if err != nil {
		return Blob{}, err
	}
	return sub.HeadTree(head).Read(ctx, path)
}

// lookup returns the entry for file, or for the submodule on the way to it, and that entry's path.
func (t *Tree) lookup(file string) (entry treeEntry, at string, err error) {
	if t.commit == "" {
		return treeEntry{}, "", nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	entry = treeEntry{mode: modeFolder}
	for name := range strings.SplitSeq(file, "/") {
		if entry.mode == ModeSubmodule {
			return entry, at, nil
		}
		if entry.mode != modeFolder {
			return treeEntry{}, "", nil
		}
		entries, known := t.folders[at]
		if !known {
			if entries, err = t.readFolder(entry.id); err != nil {
				return treeEntry{}, "", err
			}
			t.folders[at] = entries
		}
		entry, at = entries[name], path.Join(at, name)
	}
	return entry, at, nil
}

// readFolder reads a tree object; the empty id is the commit's own.
func (t *Tree) readFolder(id string) (folder, error) {
	if id == "" {
		commit, err := t.repo.objects.read(t.commit, math.MaxInt32)
		// No filter leaves commits out of a partial clone, so this one is not part of the history.
		if errors.As(err, new(*AbsentError)) {
			return nil, fmt.Errorf("commit %s %w", t.commit, ErrMissing)
		}
		if err != nil {
			return nil, err
		}
		id = treeOf(commit.data)
	}
	tree, err := t.repo.objects.read(id, math.MaxInt32)
	if err != nil {
		return nil, readingSince(t.commit, err)
	}
	return parseFolder(tree.data, len(id)/2)
}

// treeOf returns the id of the tree in a commit object.
func treeOf(commit []byte) string {
	first, _, _ := bytes.Cut(commit, []byte("\n"))
	return strings.TrimPrefix(string(first), "tree ")
}

// parseFolder reads a tree object of either hash size, which go-git's decoder cannot.
func parseFolder(data []byte, idBytes int) (folder, error) {
	entries := folder{}
	for len(data) > 0 {
		header, rest, _ := bytes.Cut(data, []byte{0})
		mode, name, ok := strings.Cut(string(header), " ")
		if !ok || len(rest) < idBytes {
			return nil, fmt.Errorf("a git tree is damaged near %.40q; run git fsck", header)
		}
		if mode = strings.TrimLeft(mode, "0"); strings.HasPrefix(mode, "100") && mode != ModeExecutable {
			mode = ModeFile // Early git also wrote 100664.
		}
		entries[name] = treeEntry{mode, hex.EncodeToString(rest[:idBytes])}
		data = rest[idBytes:]
	}
	return entries, nil
}
