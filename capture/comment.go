package capture

import (
	"context"
	"fmt"
	"slices"

	"code-timeline/capture/delta"
	"code-timeline/capture/diff"
	"code-timeline/capture/journal"
	"code-timeline/store"
)

// maxQuoted is the most lines that a comment quotes. A longer comment still covers all its lines.
const maxQuoted = 200

// CommentRequest is a reviewer's comment.
type CommentRequest struct {
	// EntryID is empty for a comment on lines that belong to no entry.
	EntryID string
	// Span is zero for a comment on the whole entry.
	Span
	// Side is SideBefore for removed lines, which are numbered as in the diff.
	Side store.Side
	// Recorded says that Span has the line numbers of the entry's diff, and not those of today's file.
	Recorded bool
	// Lines is set for a comment in a net diff. It is the whole file on that side, and Span has its line numbers.
	Lines []string
	// Commit is the newer side of that diff, and empty for the working tree.
	Commit string
	Text   string
}

// Comment starts a thread. The thread quotes its lines, so that they can be found again when they move.
func (w *Workspace) Comment(ctx context.Context, req CommentRequest) (store.Thread, error) {
	var e *store.Entry
	var err error
	if req.EntryID != "" {
		if e, err = w.Timeline.Get(req.EntryID); err != nil {
			return store.Thread{}, err
		}
		req.EntryID = e.ID
	}
	anchor := store.Anchor{Path: req.Path}
	if req.LineStart > 0 {
		if anchor, err = w.anchor(ctx, e, req); err != nil {
			return store.Thread{}, err
		}
	}
	message := store.Message{Role: store.RoleReviewer, Author: w.Person(ctx), Text: req.Text}
	thread, err := w.Timeline.AddThread(req.EntryID, anchor, message)
	if err == nil && w.Repo != nil {
		head, _ := w.Repo.Head(ctx) // The thread is saved, and only its branch is then unknown.
		err = w.Timeline.NoteThreadOrigins(store.ThreadOrigin{ID: thread.ID, Worktree: w.Repo.Root, Branch: head.Branch, Head: head.Commit, Commit: req.Commit})
	}
	return thread, err
}

func (w *Workspace) anchor(ctx context.Context, e *store.Entry, req CommentRequest) (store.Anchor, error) {
	a := store.Anchor{Path: req.Path, LineStart: req.LineStart, LineEnd: max(req.LineStart, req.LineEnd)}
	if req.Side == store.SideBefore {
		a.Side = store.SideBefore
	}
	sources, err := w.sources(ctx, e, req)
	if err != nil {
		return a, err
	}
	for _, source := range sources {
		if quoted, found := source.quote(a); found {
			return quoted, nil
		}
	}
	return a, fmt.Errorf("%s has no line %d; give a line that the file has", a.Path, a.LineStart)
}

// sources returns the versions of a file that a comment's line numbers may refer to, the likeliest first.
func (w *Workspace) sources(ctx context.Context, e *store.Entry, req CommentRequest) (sources []numbered, err error) {
	if req.Lines != nil {
		given := allNumbered(req.Lines)
		given.hidden = journal.IsSecret(req.Path)
		return []numbered{given}, nil
	}
	if e != nil {
		sources = w.recordedLines(e, req.Path, req.Side)
	}
	// Today's file comes first, unless the numbers are those of the diff. The diff is still needed after it,
	// because a file that a proposal would create is not on disk.
	if e == nil || !req.Recorded && req.Side != store.SideBefore {
		today, err := w.linesToday(ctx, e, store.Anchor{Path: req.Path, Side: req.Side, LineStart: req.LineStart, LineEnd: max(req.LineStart, req.LineEnd)})
		return append([]numbered{today}, sources...), err
	}
	return sources, nil
}

// quote returns the anchor with its lines and those around them, and whether n has any of them.
func (n numbered) quote(a store.Anchor) (store.Anchor, bool) {
	first := slices.IndexFunc(n.numbers, func(number int) bool { return number >= a.LineStart })
	if n.hidden || first < 0 || n.numbers[first] > a.LineEnd {
		return a, n.hidden
	}
	last, _ := slices.BinarySearch(n.numbers, a.LineEnd+1)
	a.LineStart, a.LineEnd = n.numbers[first], n.numbers[last-1]
	last = min(last, first+maxQuoted)
	a.Above = texts(n.lines[max(first-diff.Context, 0):first])
	a.Quote, a.Below = texts(n.lines[first:last]), texts(n.lines[last:min(last+diff.Context, len(n.lines))])
	return a, true
}

// numbered is some or all of a file's lines, in order, each with its number.
type numbered struct {
	lines   []string
	numbers []int
	// hidden says that the file exists but must not be quoted, for example because it is a secret or git ignores it.
	hidden bool
}

func allNumbered(lines []string) numbered {
	n := numbered{lines: lines, numbers: make([]int, len(lines))}
	for i := range lines {
		n.numbers[i] = i + 1
	}
	return n
}

// recordedLines returns one side of each of an entry's deltas to a path.
func (w *Workspace) recordedLines(e *store.Entry, path string, side store.Side) []numbered {
	var sources []numbered
	for i := range e.Files {
		f := &e.Files[i]
		if f.Path != path {
			continue
		}
		switch before, after, whole := journal.Sides(w.Timeline, f); {
		case whole && side == store.SideBefore:
			sources = append(sources, allNumbered(before))
		case whole:
			sources = append(sources, allNumbered(after))
		default:
			lines, numbers := delta.RecordedSide(diff.FileHunks(f), side)
			sources = append(sources, numbered{lines: lines, numbers: numbers})
		}
	}
	return sources
}

// linesToday returns the file on disk. For a comment on removed lines, it returns the file without its unexplained
// edits.
func (w *Workspace) linesToday(ctx context.Context, e *store.Entry, a store.Anchor) (numbered, error) {
	if w.Repo == nil {
		return numbered{}, nil
	}
	s, err := w.follow(ctx, e, a.Path)
	if err != nil {
		return numbered{}, err
	}
	ignored, err := s.Disk.Ignored(ctx, slices.DeleteFunc([]string{a.Path}, func(p string) bool { return !s.Repo.Inside(p) }))
	if err != nil {
		return numbered{}, err
	}
	if a.Side == store.SideBefore {
		v := s.Change(a.Path, journal.Unexplained).Before
		lines := allNumbered(v.Lines)
		lines.hidden = v.Opaque() || ignored[a.Path]
		return lines, nil
	}
	// Only the lines that git would store are quoted, under their numbers on disk.
	v, disk := s.OnTop(s.Today(a.Path)), s.DiskLines(s.Today(a.Path))
	var lines numbered
	quoted := false
	for number := 1; number <= len(disk.Lines); number++ {
		if line := disk.AsStored(number); line > 0 {
			lines.lines, lines.numbers = append(lines.lines, v.Lines[line-1]), append(lines.numbers, number)
			quoted = quoted || a.LineStart <= number && number <= a.LineEnd
		}
	}
	lines.hidden = v.Opaque() || ignored[a.Path] || !quoted && a.LineStart <= len(disk.Lines)
	return lines, nil
}

func texts(lines []string) []store.Text {
	converted := make([]store.Text, len(lines))
	for i, line := range lines {
		converted[i] = store.Text(line)
	}
	return converted
}
