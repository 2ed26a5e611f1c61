package capture

import (
	"context"

	"code-timeline/store"
)

// FileSides is one file of a diff, whole on both sides. OldPath is empty unless the file was renamed.
type FileSides struct {
	Path, OldPath string
	Before, After []string
}

// AllThreads returns every visible thread, resolved or not, oldest first.
func (w *Workspace) AllThreads(context.Context) ([]store.ThreadRef, error) {
	return w.Timeline.AllThreads()
}

// ThreadsInFile finds the lines of those threads that are on one file of a diff. Now and Recorded both get the line
// numbers of this diff, on the side of the thread's anchor. If its lines are gone, an open thread is Outdated, and a
// resolved one is left out.
func (w *Workspace) ThreadsInFile(refs []store.ThreadRef, f FileSides) (placed []PlacedThread) {
	for _, ref := range refs {
		a := ref.Thread.Anchor
		if a.Path == "" || a.Path != f.Path && a.Path != f.OldPath {
			continue
		}
		p := PlacedThread{ThreadRef: ref, Now: Span{f.Path, a.LineStart, a.LineEnd}}
		lines := f.After
		if a.Side == store.SideBefore {
			lines = f.Before
		}
		if len(a.Quote) > 0 {
			var found bool
			p.Now.LineStart, p.Now.LineEnd, found = follow(a, lines)
			p.Outdated = !found
		}
		if p.Recorded = p.Now; !p.Outdated || !ref.Thread.Resolved {
			placed = append(placed, p)
		}
	}
	if len(placed) > 0 {
		receipts, _ := w.Timeline.Receipts() // Without the receipts, the threads show as not delivered.
		for i := range placed {
			placed[i].Delivered = receipts.Cover(placed[i].Thread)
		}
	}
	return placed
}
