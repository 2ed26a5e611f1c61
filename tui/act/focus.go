package act

import (
	"slices"

	"code-timeline/capture"
	"code-timeline/capture/journal"
	"code-timeline/store"
	"code-timeline/tui/code"
	"code-timeline/tui/pane"
)

// Focus is a subject, and what is known of it on screen.
type Focus struct {
	Subject   Subject
	Workspace *capture.Workspace
	Index     *store.Index
	// At is the cursor in the code; zero while a list has the focus.
	At code.Target
	// Lines is the text of the cursor's line or the selection.
	Lines string
	// Edits is the changed lines at the cursor. Its Delta points into Files, which holds the entry's files.
	Edits   *code.Edits
	Files   []store.File
	Drift   *capture.Drift
	Threads []capture.PlacedThread
	// RevertedBy is the change that reverts the entry, or a part of it, since it was committed.
	RevertedBy *store.Summary
	// Advance moves on to the next subject.
	Advance pane.Effect
	// KeepsMarks stops the mark key from clearing a mark. It is set in Pending, where that key is pressed repeatedly.
	KeepsMarks bool
}

// thread returns the thread that a key would act on: the one under the cursor, or else the subject if it is a thread.
func (f Focus) thread() (*capture.PlacedThread, bool) {
	if f.At.Thread != nil {
		return f.At.Thread, true
	}
	t, ok := f.Subject.(Thread)
	return t.PlacedThread, ok
}

// isReverted reports whether the code of e, which is the subject, was taken back out.
func (f Focus) isReverted(e Entry) bool { return e.Reverted() || f.RevertedBy != nil }

// fileOf returns the place of a delta among the entry's files, or -1.
func (f Focus) fileOf(delta *store.File) int {
	for i := range f.Files {
		if &f.Files[i] == delta {
			return i
		}
	}
	return -1
}

// diffLines returns the focus's edits as lines of its entry's own diff.
func (f Focus) diffLines() []journal.DiffLines {
	e, file := f.Edits, f.fileOf(f.Edits.Delta)
	if e.Whole {
		return []journal.DiffLines{{File: file}}
	}
	return slices.DeleteFunc([]journal.DiffLines{
		{File: file, Side: store.SideBefore, LineStart: e.Removed.First, LineEnd: e.Removed.Last},
		{File: file, Side: store.SideAfter, LineStart: e.Added.First, LineEnd: e.Added.Last},
	}, func(lines journal.DiffLines) bool { return lines.LineStart == 0 })
}
