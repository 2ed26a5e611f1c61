package journal

import (
	"context"
	"slices"
	"strings"

	"code-timeline/capture/diff"
	"code-timeline/capture/repo"
)

// DiskLines converts line numbers between a file on disk and the version that git would store. The two can differ
// because of a clean filter, or because the stored version comes from the index. Lines count from 1, and 0 means none.
type DiskLines struct {
	// Lines is the file on disk.
	Lines []string
	// onDisk holds the number on disk of each stored line, and asStored the reverse. Both are nil if the numbers are
	// the same.
	onDisk, asStored []int
}

// DiskLines returns the conversion for one of the state's files. If the state shows a commit or the index rather than
// the working tree, the numbers are left as they are.
func (s *State) DiskLines(path string) *DiskLines {
	_, ofDisk := s.stats[path]
	return s.diskLines(path, s.top.At(path), ofDisk && (s.indirect[path] || rewritesLines(s.filters[path])))
}

// DiskLinesOf returns the conversion for a file whose stored version was read with OnDisk.
func (l *Look) DiskLinesOf(ctx context.Context, path string, stored *Version) *DiskLines {
	// If this fails, OnDisk has failed already.
	filter, _ := l.Disk.Filter(ctx, path)
	return l.diskLines(path, stored, rewritesLines(filter))
}

// rewritesLines reports whether a clean filter may change a file's lines. Git LFS does not count, because its pointer
// has nothing to do with those lines.
func rewritesLines(filter string) bool { return filter != "" && filter != repo.FilterLFS }

func (l *Look) diskLines(path string, stored *Version, mayDiffer bool) *DiskLines {
	var raw []byte
	if mayDiffer && !stored.Opaque() && !IsSecret(path) {
		raw = l.Repo.ReadRaw(path)
	}
	if raw == nil {
		return &DiskLines{Lines: stored.Lines}
	}
	d := &DiskLines{Lines: diff.Lines(string(raw)), onDisk: make([]int, len(stored.Lines))}
	d.asStored = make([]int, len(d.Lines))
	edits := diff.Edits(trimmed(stored.Lines), trimmed(d.Lines))
	for i, at := range diff.Match(len(stored.Lines), edits) {
		if at >= 0 {
			d.onDisk[i], d.asStored[at] = at+1, i+1
		}
	}
	// The lines that a filter rewrote are paired from the top, as far as both sides go.
	for _, e := range edits {
		for i := range e.Removed() {
			d.onDisk[e.OldStart+i] = min(e.NewStart+min(i, max(e.Added()-1, 0))+1, len(d.Lines))
			if i < e.Added() {
				d.asStored[e.NewStart+i] = e.OldStart + i + 1
			}
		}
	}
	return d
}

// trimmed drops the white space around lines, which a filter may lay out anew.
func trimmed(lines []string) []string {
	bare := make([]string, len(lines))
	for i, line := range lines {
		bare[i] = strings.TrimSpace(line) + "\n"
	}
	return bare
}

// OnDisk returns the number on disk of a stored line. If the disk lacks that line, it returns the number of the line in
// its place.
func (d *DiskLines) OnDisk(line int) int {
	if line < 1 || len(d.onDisk) == 0 {
		return line
	}
	return d.onDisk[min(line, len(d.onDisk))-1]
}

// AsStored returns the stored number of a line on disk, or 0 if git would not store that line.
func (d *DiskLines) AsStored(line int) int {
	switch {
	case d.asStored == nil:
		return line
	case line < 1 || line > len(d.asStored):
		return 0
	}
	return d.asStored[line-1]
}

// RangeAsStored returns the stored lines within a range on disk. If there is none, last is less than first.
func (d *DiskLines) RangeAsStored(start, end int) (first, last int) {
	if d.asStored == nil {
		return start, end
	}
	above, _ := slices.BinarySearch(d.onDisk, start)
	last, _ = slices.BinarySearch(d.onDisk, end+1)
	return above + 1, last
}
