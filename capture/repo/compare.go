package repo

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"

	"code-timeline/store"
)

// Object is what a commit holds at one path. The zero value is no file.
type Object struct{ Mode, ID string }

// Difference is a file that two commits hold differently. OldPath is set if it was renamed.
type Difference struct {
	Path, OldPath string
	Before, After Object
}

// compareCommits runs git diff-tree on two whole ids. An empty from has no files.
func (r *Repo) compareCommits(ctx context.Context, from, to, format string) ([]string, error) {
	if from == to {
		return nil, nil
	}
	before := from
	if from == "" {
		before = emptyTree(to)
	}
	out, err := r.Git(ctx, "diff-tree", "-r", "-z", "-M", "--no-ext-diff", "--no-textconv", "--ignore-submodules=none", format, before, to)
	return records(out), readingSince(from, err)
}

// emptyTree returns the id of the empty tree, which git knows without storing it. It uses the same hash function as the
// given id.
func emptyTree(like string) string {
	const sha1, sha256 = "4b825dc642cb6eb9a060e54bf8d69288fbee4904", "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321"
	if len(like) == len(sha256) {
		return sha256
	}
	return sha1
}

// Differences lists the files that differ between two commits. It reads a file only to find renames.
func (r *Repo) Differences(ctx context.Context, from, to string) ([]Difference, error) {
	fields, err := r.compareCommits(ctx, from, to, "--raw")
	var differences []Difference
	for len(fields) >= 2 {
		// The header is ":OLDMODE MODE OLDID ID STATUS".
		header := strings.Fields(strings.TrimPrefix(fields[0], ":"))
		d := Difference{Path: fields[1], Before: objectOf(header[0], header[2]), After: objectOf(header[1], header[3])}
		if fields = fields[2:]; strings.HasPrefix(header[4], "R") {
			d.OldPath, d.Path, fields = d.Path, fields[0], fields[1:]
		}
		differences = append(differences, d)
	}
	return differences, err
}

func objectOf(mode, id string) Object {
	if mode == "000000" {
		return Object{}
	}
	return Object{mode, id}
}

// LineCount is how many lines a change adds and removes.
type LineCount struct{ Added, Removed int }

// LineCounts counts the changed lines between two commits, by each file's newer name. A file that git does not diff is left out.
func (r *Repo) LineCounts(ctx context.Context, from, to string) (map[string]LineCount, error) {
	fields, err := r.compareCommits(ctx, from, to, "--numstat")
	counts := map[string]LineCount{}
	for len(fields) > 0 {
		row := strings.SplitN(fields[0], "\t", 3)
		path := row[2]
		if fields = fields[1:]; path == "" {
			path, fields = fields[1], fields[2:]
		}
		if added, notNumber := strconv.Atoi(row[0]); notNumber == nil {
			removed, _ := strconv.Atoi(row[1]) // git gives both numbers or neither.
			counts[path] = LineCount{added, removed}
		}
	}
	return counts, err
}

// A long history is compared commit by commit at its start, and then in a fixed number of strides, so that the cost
// does not grow with its length.
const exactCommits, strides = 200, 50

// FirstChanges returns, for each path, the index of the first of the commits that changed it. They are given parents first.
// Past the first 200, the index is that of the last commit of a stride.
func (r *Repo) FirstChanges(ctx context.Context, commits []Node) (map[string]int, error) {
	index, first := map[string]int{}, map[string]int{}
	var compared []Node
	for i, c := range commits[:min(len(commits), exactCommits)] {
		// A merge would seem to change all that it brings in.
		if len(c.Parents) < 2 {
			compared, index[c.ID] = append(compared, c), i
		}
	}
	stride := (len(commits) - exactCommits + strides - 1) / strides
	for from := exactCommits - 1; from < len(commits)-1; from += stride {
		to := min(from+stride, len(commits)-1)
		compared, index[commits[to].ID] = append(compared, Node{ID: commits[to].ID, Parents: []string{commits[from].ID}}), to
	}
	return first, r.diffEach(ctx, compared, []string{"--no-renames"}, func(commit, _ string, paths []string) {
		if _, known := first[paths[0]]; !known {
			first[strings.Clone(paths[0])] = index[commit]
		}
	})
}

// Object returns what the commit holds at a path. A folder, or a path inside a submodule, holds nothing.
func (t *Tree) Object(path string) (Object, error) {
	entry, at, err := t.lookup(path)
	if entry.mode == modeFolder || at != path {
		return Object{}, err
	}
	return Object{entry.mode, entry.id}, err
}

// ReadObject returns the content of an object.
func (r *Repo) ReadObject(o Object) (Blob, error) {
	switch o.Mode {
	case "":
		return Blob{}, nil
	case ModeSubmodule:
		return submoduleBlob(o.ID), nil
	}
	found, err := r.objects.read(o.ID, store.MaxFileBytes)
	blob := Blob{Mode: o.Mode, Size: found.size, Data: found.data}
	if found.size > store.MaxFileBytes {
		blob.LargeID = o.ID
	}
	return blob, err
}

// ObjectOf returns the object that git would make of a file.
func (r *Repo) ObjectOf(ctx context.Context, b Blob) (Object, error) {
	switch {
	case b.Mode == "" || b.LargeID != "":
		return Object{b.Mode, b.LargeID}, nil
	case b.Mode == ModeSubmodule:
		return Object{b.Mode, strings.TrimSpace(strings.TrimPrefix(string(b.Data), "Subproject commit "))}, nil
	}
	id, err := r.BlobID(ctx, bytes.NewReader(b.Data), int64(len(b.Data)))
	return Object{b.Mode, id}, err
}

// ReadLarge returns all of a file past the size limit: from the repository, or else from the disk if that has this very version at path.
func (r *Repo) ReadLarge(ctx context.Context, id, path string) ([]byte, error) {
	data, err := r.Git(ctx, "cat-file", "blob", id)
	if err == nil || !r.Inside(path) || !r.Stat(path).Mode.IsRegular() {
		return data, err
	}
	if data, err = os.ReadFile(r.Abs(path)); err != nil {
		return nil, err
	}
	onDisk, err := r.BlobID(ctx, bytes.NewReader(data), int64(len(data)))
	if err == nil && onDisk != id {
		err = fmt.Errorf("%s is too large to have been kept, and the disk has another version of it; stage or commit it first", path)
	}
	return data, err
}
