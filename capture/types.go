package capture

import "code-timeline/store"

// Span is a run of lines in a file, counted from 1. Zeros stand for the whole file.
type Span struct {
	Path               string
	LineStart, LineEnd int
}

// Blame names the entry that wrote a run of today's lines.
type Blame struct {
	LineStart, LineEnd int
	Entry              *store.Summary
}

// ViewSource says where the lines of a FileView come from.
type ViewSource int

// A file that is gone from disk is shown as the entry left it.
const (
	ViewNone ViewSource = iota
	ViewDisk
	ViewSnapshot
	ViewCommit
)

// FileView is a whole file with an entry's lines marked where they are now.
type FileView struct {
	// Path is the file's name today, and AbsPath its place on disk if it has one.
	Path, AbsPath string
	Source        ViewSource
	Content       store.Content
	Lines         []string
	// Now maps the lines of the entry's after side to today's, where they still stand.
	Now map[int]int
	// Own lists, in order, today's lines that the entry added.
	Own     []int
	Removed []RemovedRun
	// Gone says that none of the entry's lines are left.
	Gone  bool
	Blame []Blame
	// Proposed is a proposal's code against today's file. Misfit says why there is none.
	Proposed []store.Hunk
	Misfit   string
}

// RemovedRun is lines that an entry removed, at the place they would have today.
type RemovedRun struct {
	// Above is the line that follows them: one past the last at the end of the file.
	Above    int
	OldStart int
	Lines    []string
}

// PlacedThread is a thread with its lines found again.
type PlacedThread struct {
	store.ThreadRef
	// Now is where the lines are today, or where they last were if Outdated.
	Now Span
	// Recorded is where they are in the entry's diff, and zero if outside it.
	Recorded Span
	Outdated bool
}
