package capture

import (
	"context"
	"slices"

	"code-timeline/capture/diff"
	"code-timeline/store"
)

// RewrittenBy returns the first later entry that replaced or removed some of a change's lines, or nil.
// The span counts in the after side of the change's diff.
func (w *Workspace) RewrittenBy(ctx context.Context, id string, span Span) (*store.Entry, error) {
	e, err := w.Timeline.Get(id)
	if err != nil || e.Status != store.StatusChange {
		return nil, err
	}
	index, err := w.Timeline.Index()
	if err != nil {
		return nil, err
	}
	later := slices.DeleteFunc(slices.Clone(index.Touching(span.Path)), func(s *store.Summary) bool {
		return s.Status != store.StatusChange || !s.Date.After(e.Date)
	})
	if len(later) == 0 {
		return nil, nil
	}
	gone, err := w.goneLines(ctx, e, span)
	if len(gone) == 0 {
		return nil, err
	}
	for _, s := range later {
		other, err := w.Timeline.Get(s.ID)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(other.Files, func(f store.File) bool {
			return (f.Path == span.Path || f.OldPath == span.Path) && removesAny(&f, gone)
		}) {
			return other, nil
		}
	}
	return nil, nil
}

// goneLines returns the text of those lines of an entry's diff, within span, that today's file no longer has.
func (w *Workspace) goneLines(ctx context.Context, e *store.Entry, span Span) (map[string]bool, error) {
	view, err := w.View(ctx, e, span.Path)
	if err != nil {
		return nil, err
	}
	gone := map[string]bool{}
	for _, source := range w.recordedLines(e, span.Path, store.SideAfter) {
		for i, n := range source.numbers {
			if n >= span.LineStart && n <= max(span.LineStart, span.LineEnd) && (view.Source != ViewDisk || view.Now[n] == 0) {
				gone[source.lines[i]] = true
			}
		}
	}
	return gone, nil
}

func removesAny(f *store.File, lines map[string]bool) bool {
	for _, h := range diff.FileHunks(f) {
		before, _, edits := diff.Split(h)
		for _, e := range edits {
			if slices.ContainsFunc(before[e.OldStart:e.OldEnd], func(line string) bool { return lines[line] }) {
				return true
			}
		}
	}
	return false
}
