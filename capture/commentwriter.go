package capture

import (
	"cmp"
	"context"
	"slices"

	"code-timeline/capture/diff"
	"code-timeline/capture/journal"
	"code-timeline/store"
)

// CommentOnToday starts a thread on lines as they are numbered on disk. It belongs to the entry that wrote them, if one did.
// A repository that has no project is linked.
func (w *Workspace) CommentOnToday(ctx context.Context, lines Span, text string) (store.ThreadRef, error) {
	if _, err := w.Refresh(ctx); err != nil {
		return store.ThreadRef{}, err
	}
	blames, err := w.Why(ctx, w.Repo.Abs(lines.Path), 0)
	if err != nil {
		return store.ThreadRef{}, err
	}
	if !w.Linked() {
		// A comment that is refused must not leave the repository linked.
		if _, err := w.Why(ctx, w.Repo.Abs(lines.Path), lines.LineStart); err != nil || store.CheckComment(text) != nil {
			return store.ThreadRef{}, cmp.Or(err, store.CheckComment(text))
		}
		if w, err = Link(ctx, w.Store, store.Project{RepoPath: w.Repo.Root}); err != nil {
			return store.ThreadRef{}, err
		}
	}
	req := CommentRequest{Span: lines, Text: text}
	// These line numbers are from this working tree. A comment on an entry is looked up in the entry's own working
	// tree, so it is not attached to an entry from another.
	if writer := lastWriter(blames, lines); writer != nil && w.journal(w.Repo).Sibling(writer.Origin.Worktree) == nil {
		req.EntryID = writer.ID
	}
	thread, err := w.Comment(ctx, req)
	return store.ThreadRef{EntryID: req.EntryID, Thread: thread}, err
}

// lastWriter returns the entry that wrote the last of the lines that any entry wrote, or nil if none did.
func lastWriter(blames []Blame, lines Span) *store.Summary {
	for _, b := range slices.Backward(blames) {
		if b.LineStart <= max(lines.LineStart, lines.LineEnd) && b.LineEnd >= lines.LineStart {
			return b.Entry
		}
	}
	return nil
}

// Quote returns an anchor with its lines, taken from a run of a file whose first line has the given number.
// It reports whether the run has them. The lines of a file that is named like a secret are never quoted.
func Quote(a store.Anchor, run []string, first int) (store.Anchor, bool) {
	source := allNumbered(run)
	for i := range source.numbers {
		source.numbers[i] += first - 1
	}
	source.hidden = journal.IsSecret(a.Path)
	if a.LineEnd < first || a.LineEnd >= first+len(run) {
		return a, false
	}
	return source.quote(a)
}

// WriterFinder finds the entries behind commented lines. It serves one operation, and looks at each file once.
type WriterFinder struct {
	files  todaysFiles
	blames map[string][]Blame
}

// NewWriterFinder returns a finder for this working tree.
func (w *Workspace) NewWriterFinder() *WriterFinder {
	return &WriterFinder{files: w.todaysFiles(), blames: map[string][]Blame{}}
}

// WriterOf returns the id of the entry that wrote or removed an anchor's lines, or "" if none is known to have.
func (f *WriterFinder) WriterOf(ctx context.Context, a store.Anchor) (string, error) {
	if len(a.Quote) == 0 {
		return "", nil
	}
	w := f.files.workspace
	now, found, err := f.files.find(ctx, nil, a)
	if err != nil {
		return "", err
	}
	if !found || a.Side == store.SideBefore {
		return w.editorOf(a)
	}
	if f.blames[now.Path] == nil {
		if f.blames[now.Path], err = w.Why(ctx, w.Repo.Abs(now.Path), 0); err != nil {
			return "", err
		}
	}
	if writer := lastWriter(f.blames[now.Path], now); writer != nil {
		return writer.ID, nil
	}
	return "", nil
}

// editorOf returns the id of the latest entry whose own diff adds or removes an anchor's lines, or "".
func (w *Workspace) editorOf(a store.Anchor) (string, error) {
	index, err := w.Timeline.Index()
	if err != nil {
		return "", err
	}
	for _, s := range slices.Backward(index.Touching(a.Path)) {
		if e, err := w.Timeline.Get(s.ID); err == nil && e.Status == store.StatusChange && editsLines(e, w.InDiff(e, a), a.Side) {
			return e.ID, nil
		}
	}
	return "", nil
}

// editsLines reports whether an entry adds, or on the older side removes, any of some lines of its diff.
func editsLines(e *store.Entry, lines Span, side store.Side) bool {
	for i := range e.Files {
		if e.Files[i].Path != lines.Path {
			continue
		}
		for _, h := range diff.FileHunks(&e.Files[i]) {
			_, _, edits := diff.Split(h)
			for _, edit := range edits {
				first, count := h.NewStart+edit.NewStart, edit.Added()
				if side == store.SideBefore {
					first, count = h.OldStart+edit.OldStart, edit.Removed()
				}
				if count > 0 && first <= lines.LineEnd && first+count > lines.LineStart {
					return true
				}
			}
		}
	}
	return false
}
