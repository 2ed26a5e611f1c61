package share

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"code-timeline/capture/journal"
	"code-timeline/capture/repo"
	"code-timeline/store"
	"code-timeline/store/exchange"
)

// hiddenFinder asks git which files it hides, and reads each of those once. It is safe for concurrent use.
type hiddenFinder struct {
	repo *repo.Repo
	disk *repo.Worktree
	// timeline holds the entries, whose versions of an encrypted file count as hidden too.
	timeline *store.Timeline
	entries  []*store.Summary

	mu    sync.Mutex
	files exchange.Hidden
}

func newHiddenFinder(r *repo.Repo, disk *repo.Worktree, timeline *store.Timeline, entries []*store.Summary) *hiddenFinder {
	return &hiddenFinder{repo: r, disk: disk, timeline: timeline, entries: entries, files: exchange.Hidden{}}
}

// recorded returns a file as git stored it before and after each of the entries.
func (f *hiddenFinder) recorded(path string) (versions [][]byte) {
	for _, s := range f.entries {
		if !slices.ContainsFunc(s.Files, func(file store.FileSummary) bool { return file.Path == path }) {
			continue
		}
		e, err := f.timeline.Get(s.ID)
		if err != nil {
			continue // An entry that cannot be read is not shared either.
		}
		for _, file := range slices.DeleteFunc(slices.Clone(e.Files), func(file store.File) bool { return file.Path != path }) {
			if before, _, whole := journal.Sides(f.timeline, &file); whole {
				versions = append(versions, []byte(strings.Join(before, "")))
			}
			for _, hash := range []string{file.BeforeHash, file.AfterHash} {
				if data, err := f.timeline.Snapshot(hash); err == nil {
					versions = append(versions, data)
				}
			}
		}
	}
	return versions
}

func (f *hiddenFinder) find(ctx context.Context, paths []string) (exchange.Hidden, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !f.repo.Inside(path) })
	hidings, err := f.disk.Hidings(ctx, paths)
	if err != nil {
		return nil, fmt.Errorf("ask git which files it hides: %w", err)
	}
	hidden := exchange.Hidden{}
	for _, path := range paths {
		h, hides := hidings[path]
		if !hides && !journal.IsSecret(path) {
			continue
		}
		if _, known := f.files[path]; !known {
			readable, stored, err := f.disk.HiddenVersions(ctx, path, h, func() [][]byte { return f.recorded(path) })
			if err != nil {
				return nil, err
			}
			file := exchange.HiddenFile{Filter: h.Filter, Untracked: h.Ignored, Stored: string(bytes.Join(stored, []byte("\n")))}
			file.Quotes = exchange.QuotesOf(string(bytes.Join(readable, []byte("\n"))), file.Stored, h.Filter != "")
			f.files[path] = file
		}
		hidden[path] = f.files[path]
	}
	return hidden, nil
}

// FindHidden returns a function that says which files git ignores or encrypts, for use during one operation on the
// entries. It asks git about all their files at once. If r is nil because the repository is gone, it finds none, and
// only what the entries say of their files is known.
func FindHidden(ctx context.Context, r *repo.Repo, timeline *store.Timeline, entries []*store.Summary) (exchange.FindHidden, error) {
	if r == nil {
		return func([]string) (exchange.Hidden, error) { return exchange.Hidden{}, nil }, nil
	}
	head, err := r.Head(ctx)
	if err != nil {
		return nil, err
	}
	f := newHiddenFinder(r, r.Worktree(r.HeadTree(head)), timeline, entries)
	_, err = f.find(ctx, filesOf(entries))
	return func(paths []string) (exchange.Hidden, error) { return f.find(ctx, paths) }, err
}

// HiddenFiles returns those of the entries' files that git ignores or encrypts.
func HiddenFiles(ctx context.Context, l *journal.Look, timeline *store.Timeline, entries []*store.Summary) (exchange.Hidden, error) {
	return newHiddenFinder(l.Repo, l.Disk, timeline, entries).find(ctx, filesOf(entries))
}

func filesOf(entries []*store.Summary) []string {
	var paths []string
	for _, e := range entries {
		for _, f := range e.Files {
			paths = append(paths, f.Path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
