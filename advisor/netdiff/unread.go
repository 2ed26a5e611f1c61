package netdiff

import (
	"context"
	"slices"

	"code-timeline/capture"
)

// unread returns the part of each file that is left to read.
func (r *reader) unread(ctx context.Context) ([]*File, error) {
	former, err := r.formerFiles(ctx)
	if err != nil {
		return nil, err
	}
	var files []*File
	for _, f := range slices.Concat(r.all, former) {
		asRead, state, err := r.lookUp(ctx, f)
		part := *f
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case err != nil: // The file is listed whole, and gives its error when it is loaded.
		case state == Read:
			continue
		case state == PartlyRead:
			part = *newFile(sideOf(asRead), f.after)
		}
		if part.Generated, part.sources = f.Generated, []*File{f}; part.before.exists() || part.after.exists() {
			files = append(files, &part)
		}
	}
	slices.SortStableFunc(files, func(a, b *File) int { return falseFirst(a.Generated, b.Generated) })
	return r.pairRenames(ctx, files, func(f *File) bool { return f.before.version != nil })
}

// UnreadByAll returns the lines of a scope that nobody has read in their present form, either with a mark or by
// reviewing an entry. The lines are numbered on the newer side. A span with no lines means the file as a whole.
func UnreadByAll(ctx context.Context, w *capture.Workspace, scope Scope) ([]capture.Span, error) {
	d, err := list(ctx, w, scope, nil)
	if err != nil {
		return nil, err
	}
	r, err := d.reader(ctx, true)
	if err != nil {
		return nil, err
	}
	files, err := r.unread(ctx)
	if err != nil {
		return nil, err
	}
	var spans []capture.Span
	for _, f := range slices.DeleteFunc(files, func(f *File) bool { return !scope.keeps(f) }) {
		before, after, err := d.readBoth(ctx, f)
		if err != nil {
			return nil, err
		}
		edits := textEdits(before.Version, after.Version)
		if len(edits) == 0 {
			spans = append(spans, capture.Span{Path: f.Path})
		}
		for _, e := range edits {
			first, last := e.Span(len(after.Version.Lines))
			spans = append(spans, capture.Span{Path: f.Path, LineStart: first, LineEnd: last})
		}
	}
	return spans, nil
}
