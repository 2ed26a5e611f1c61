package repo

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
)

// maxNamedPaths is where listing the whole index becomes quicker than matching names.
const maxNamedPaths = 100

// Staged is what the index holds for one path.
type Staged struct {
	Mode, ID string
	// Conflicted says that the index holds the sides of a conflict instead.
	Conflicted bool
	// Modified and Size describe the file when git last found it equal to the index.
	// Modified is 0 if git has changed the entry since without writing the file, as git stash apply and git reset do.
	Modified, Size int64
}

// IndexStamp changes whenever git writes the index.
func (r *Repo) IndexStamp() Stamp { return stampOf(filepath.Join(r.GitDir, "index")) }

// Index returns what the index holds for at least the given paths.
func (r *Repo) Index(ctx context.Context, paths []string) (map[string]Staged, error) {
	args := []string{"ls-files", "--stage", "--debug", "-z", "--"}
	for _, path := range paths {
		if len(paths) <= maxNamedPaths && wellFormed(path) {
			args = append(args, path)
		}
	}
	out, err := r.Git(ctx, args...)
	return parseIndex(string(out)), err
}

// parseIndex reads entries that are each a line of ls-files --stage, a NUL, and indented lines of file times.
func parseIndex(out string) map[string]Staged {
	index := map[string]Staged{}
	for {
		header, rest, found := strings.Cut(out, "\x00")
		facts, path, _ := strings.Cut(header, "\t")
		fields := strings.Fields(facts)
		if !found || len(fields) != 3 {
			return index
		}
		entry := Staged{Mode: fields[0], ID: fields[1], Conflicted: fields[2] != "0"}
		for strings.HasPrefix(rest, "  ") {
			var line string
			line, rest, _ = strings.Cut(rest, "\n")
			var seconds, nanoseconds int64
			if value, ok := strings.CutPrefix(line, "  mtime: "); ok {
				_, _ = fmt.Sscanf(value, "%d:%d", &seconds, &nanoseconds) // A time that cannot be read stays 0.
				entry.Modified = seconds*1e9 + nanoseconds
			} else if value, ok := strings.CutPrefix(line, "  size: "); ok {
				_, _ = fmt.Sscanf(value, "%d", &entry.Size)
			}
		}
		index[path], out = entry, rest
	}
}

// ReadStaged returns the file that an entry of the index holds.
func (r *Repo) ReadStaged(entry Staged) (Blob, error) {
	return r.blobOf(treeEntry{mode: entry.Mode, id: entry.ID})
}
