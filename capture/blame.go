package capture

import (
	"context"
	"fmt"
	"slices"

	"code-timeline/capture/journal"
	"code-timeline/store"
)

// Blame names the entry that wrote a run of today's lines.
type Blame struct {
	LineStart, LineEnd int
	Entry              *store.Summary
}

// Why returns the entries that wrote a file's lines as they are today, in the order of the lines. If line is not 0, it
// returns only the run that holds that line. Lines that no entry wrote are left out.
func (w *Workspace) Why(ctx context.Context, name string, line int) ([]Blame, error) {
	f, err := w.BlameFile(ctx, name, line)
	if err != nil {
		return nil, err
	}
	return f.Runs(line, line), nil
}

// BlamedFile is a file together with the entry that wrote each of its lines.
type BlamedFile struct {
	*journal.State
	Path string
	// OnDisk holds the lines of the file on disk, and LineWriters the entry that wrote each, or nil.
	OnDisk      *journal.DiskLines
	LineWriters []*store.Summary
}

// BlameFile looks up who wrote each line of a file. Unless line is 0, it fails if the file has no such line.
func (w *Workspace) BlameFile(ctx context.Context, name string, line int) (*BlamedFile, error) {
	l, err := w.LookIn(ctx, w.worktreeFor([]FileRequest{{Path: name}}))
	if err != nil {
		return nil, err
	}
	path, err := w.resolve(l.Repo, name)
	if err != nil {
		return nil, err
	}
	s, err := l.Follow(ctx, path)
	if err != nil {
		return nil, err
	}
	disk := s.DiskLines(path)
	switch top := s.OnTop(path); {
	case !top.Exists() && disk.Lines == nil:
		return nil, fmt.Errorf("%s is not a file in %s; check the path", path, l.Repo.Root)
	case line < 0 || line > len(disk.Lines) && !top.Opaque():
		return nil, fmt.Errorf("%s has %d lines, so there is no line %d", path, len(disk.Lines), line)
	}
	return &BlamedFile{s, path, disk, writersOnDisk(s, path, disk)}, nil
}

// Runs returns the runs that have a line from first to last, or all of them if first is 0.
func (f *BlamedFile) Runs(first, last int) []Blame {
	return slices.DeleteFunc(blame(f.LineWriters), func(b Blame) bool { return first > 0 && (last < b.LineStart || first > b.LineEnd) })
}

// writersOnDisk returns the entry that wrote each line of the file on disk, or nil.
func writersOnDisk(s *journal.State, path string, disk *journal.DiskLines) []*store.Summary {
	asStored, writers := s.Writers(path), make([]*store.Summary, len(disk.Lines))
	for i := range writers {
		if line := disk.AsStored(i + 1); line > 0 && line <= len(asStored) {
			writers[i] = asStored[line-1]
		}
	}
	return writers
}

func blame(writers []*store.Summary) []Blame {
	blames := []Blame{}
	for i, writer := range writers {
		switch {
		case writer == nil:
		case i > 0 && writers[i-1] == writer:
			blames[len(blames)-1].LineEnd = i + 1
		default:
			blames = append(blames, Blame{i + 1, i + 1, writer})
		}
	}
	return blames
}
