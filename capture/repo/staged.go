package repo

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// maxNamedPaths is where listing the whole index becomes quicker than matching names.
const maxNamedPaths = 100

// The flags of an index entry, as ls-files --debug prints them.
const (
	flagAssumeUnchanged = 1 << 15
	flagIntentToAdd     = 1 << 29
	flagSkipWorktree    = 1 << 30
)

// Staged is what the index holds for one path.
type Staged struct {
	Mode, ID string
	// Conflicted says that the index holds the sides of a conflict instead.
	Conflicted bool
	// Modified and Size describe the file when git last found it equal to the index.
	// Modified is 0 if git has changed the entry since without writing the file, as git stash apply and git reset do.
	Modified, Size int64
	// IntentToAdd says that git tracks the path and has no content for it yet.
	IntentToAdd                   bool
	SkipWorktree, AssumeUnchanged bool
}

// Tracked reports whether the index has the path.
func (s Staged) Tracked() bool { return s.Mode != "" }

// Flags names the flags that make git overlook the file on disk, as git update-index spells them.
func (s Staged) Flags() (flags []string) {
	if s.SkipWorktree {
		flags = append(flags, "skip-worktree")
	}
	if s.AssumeUnchanged {
		flags = append(flags, "assume-unchanged")
	}
	return flags
}

// Overlooked reports whether git add would leave the entry as it is, whatever is on disk.
func (s Staged) Overlooked() bool { return s.SkipWorktree || s.AssumeUnchanged }

// content returns what a commit of the index would hold.
func (s Staged) content() treeEntry {
	if s.IntentToAdd {
		return treeEntry{}
	}
	return treeEntry{s.Mode, s.ID}
}

// IndexStat returns the stat of the index, which changes whenever git writes it.
func (r *Repo) IndexStat() Stat { return statOf(filepath.Join(r.GitDir, "index")) }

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
				var flags uint32
				_, _ = fmt.Sscanf(value, "%d\tflags: %x", &entry.Size, &flags)
				entry.IntentToAdd = flags&flagIntentToAdd != 0
				entry.SkipWorktree, entry.AssumeUnchanged = flags&flagSkipWorktree != 0, flags&flagAssumeUnchanged != 0
			}
		}
		index[path], out = entry, rest
	}
}

// ReadStaged returns the file that an entry of the index holds.
func (r *Repo) ReadStaged(entry Staged) (Blob, error) {
	return r.blobOf(entry.content())
}

// indexCache is as much of the index as one operation has asked about.
type indexCache struct {
	mu      sync.Mutex
	entries map[string]Staged
	whole   bool
}

// Index returns what the index holds for each of the paths that it has. It asks git about a path only once.
func (w *Worktree) Index(ctx context.Context, paths []string) (map[string]Staged, error) {
	c := &w.index
	c.mu.Lock()
	defer c.mu.Unlock()
	ask := slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		_, known := c.entries[path]
		return known || c.whole || !wellFormed(path)
	})
	if len(ask) > 0 {
		listed, err := w.repo.Index(ctx, ask)
		if err != nil {
			return nil, err
		}
		for _, path := range ask {
			c.entries[path] = Staged{}
		}
		maps.Copy(c.entries, listed)
		c.whole = len(ask) > maxNamedPaths
	}
	found := map[string]Staged{}
	for _, path := range paths {
		if entry := c.entries[path]; entry.Tracked() {
			found[path] = entry
		}
	}
	return found, nil
}

// Staged is Index for one path.
func (w *Worktree) Staged(ctx context.Context, path string) (Staged, error) {
	index, err := w.Index(ctx, []string{path})
	return index[path], err
}
