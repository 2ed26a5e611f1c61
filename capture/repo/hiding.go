package repo

import (
	"bytes"
	"context"
	"os"
	"slices"

	"code-timeline/store"
)

// FilterLFS is the filter of Git LFS. It stores a file's content elsewhere, but does not hide it from anyone who can
// clone.
const FilterLFS = "lfs"

// Hiding is how git keeps some of a file on disk out of its commits: by ignoring it, by filtering it, or by a flag in
// the index. The zero value hides nothing.
type Hiding struct {
	// Filter names the clean filter, which may encrypt the file or strip parts of it.
	Filter string
	// Overlooked says that a flag in the index keeps the file's edits from git.
	Ignored, Overlooked bool
}

// Hidings returns how git hides those of the paths that it does hide.
func (w *Worktree) Hidings(ctx context.Context, paths []string) (map[string]Hiding, error) {
	ignored, err := w.Ignored(ctx, paths)
	if err != nil {
		return nil, err
	}
	if err := w.Prepare(ctx, paths); err != nil {
		return nil, err
	}
	hidings := map[string]Hiding{}
	for _, path := range paths {
		inner, name, err := w.owner(ctx, path)
		if err != nil {
			return nil, err
		}
		if inner == nil {
			continue
		}
		entry, err := inner.Staged(ctx, name)
		if err != nil {
			return nil, err
		}
		// A sparse checkout flags the files that it leaves out, which hides nothing.
		h := Hiding{Ignored: ignored[path], Overlooked: entry.Overlooked() && w.repo.Stat(path).Exists()}
		if h.Filter, err = inner.Filter(ctx, name); err != nil {
			return nil, err
		}
		if h.Filter == FilterLFS {
			h.Filter = ""
		}
		if h != (Hiding{}) {
			hidings[path] = h
		}
	}
	return hidings, nil
}

// ReadRaw returns a text file's bytes as they are on disk. It returns nil for a file that is large, binary, unreadable or not a plain one.
func (r *Repo) ReadRaw(path string) []byte {
	if stat := r.Stat(path); !r.Inside(path) || !stat.Exists() || !stat.Mode.IsRegular() || stat.Size > store.MaxFileBytes {
		return nil
	}
	data, err := os.ReadFile(r.Abs(path))
	if err != nil || (Blob{Data: data}).Binary() {
		return nil
	}
	return data
}

// HiddenVersions returns the versions of a hidden file that can be read in this working tree, and the versions that git
// would store. recorded gives further versions as git stored them. It is called only if the file's filter may be able
// to decrypt those.
func (w *Worktree) HiddenVersions(ctx context.Context, path string, h Hiding, recorded func() [][]byte) (readable, stored [][]byte, err error) {
	inHead, err := w.head.Read(ctx, path)
	if err != nil {
		return nil, nil, err
	}
	readable, stored = [][]byte{w.repo.ReadRaw(path)}, [][]byte{inHead.Data}
	if h.Filter == "" {
		return readable, stored, nil
	}
	// Where the filter fails, as it does without its key, more of the file counts as hidden.
	if cleaned, err := w.Read(ctx, path); err == nil && !h.Ignored && !h.Overlooked {
		stored = append(stored, cleaned.Data)
	}
	settings, err := w.repo.config(ctx)
	if err != nil || !settings.smudgers[h.Filter] {
		return readable, stored, err
	}
	versions := append(recorded(), inHead.Data)
	slices.SortFunc(versions, bytes.Compare)
	for _, version := range slices.CompactFunc(versions, bytes.Equal) {
		if checkedOut, err := w.smudge(ctx, path, version); err == nil && !(Blob{Data: checkedOut}).Binary() {
			readable = append(readable, checkedOut)
		}
	}
	return readable, stored, ctx.Err()
}
