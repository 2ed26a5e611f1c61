package github

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"code-timeline/capture"
	"code-timeline/capture/diff"
	"code-timeline/capture/repo"
	"code-timeline/store"
)

// anchor returns a comment's place with a quote of its lines. The lines come from a commit that this
// clone has, and failing that from the piece of the diff that GitHub sends along.
func (c Comment) anchor(ctx context.Context, r *repo.Repo) store.Anchor {
	now, then := c.span(c.StartLine, c.Line), c.span(c.OriginalStartLine, c.OriginalLine)
	if c.SubjectType == "file" {
		return store.Anchor{Path: c.Path}
	}
	if c.Side != Left {
		if a, found := quoteCommit(ctx, r, c.Commit, now); found {
			return a
		}
		if a, found := quoteCommit(ctx, r, c.OriginalCommit, then); found {
			return a
		}
	}
	if then.LineEnd == 0 {
		then = now
	}
	if a, found := quoteHunk(c.DiffHunk, then); found {
		return a
	}
	if now.LineEnd == 0 {
		return then
	}
	if c.Side != Left && c.DiffHunk == "" {
		if head, err := r.Head(ctx); err == nil {
			now, _ = quoteCommit(ctx, r, head.Commit, now)
		}
	}
	return now
}

// span returns an anchor with no quote. A range that starts on the other side is taken as its last line.
func (c Comment) span(start, end int) store.Anchor {
	a := store.Anchor{Path: c.Path, LineStart: end, LineEnd: end}
	if side := cmp.Or(c.Side, Right); start > 0 && start < end && cmp.Or(c.StartSide, side) == side {
		a.LineStart = start
	}
	if c.Side == Left {
		a.Side = store.SideBefore
	}
	return a
}

func quoteCommit(ctx context.Context, r *repo.Repo, commit string, a store.Anchor) (store.Anchor, bool) {
	if a.LineEnd == 0 || !repo.IsObjectID(commit) {
		return a, false
	}
	blob, err := r.Tree(commit).Read(ctx, a.Path)
	if err != nil || blob.Binary() {
		return a, false
	}
	return capture.Quote(a, diff.Lines(string(blob.Data)), 1)
}

// quoteHunk takes an anchor's lines from a hunk, which GitHub ends at the comment's last line.
func quoteHunk(hunk string, a store.Anchor) (store.Anchor, bool) {
	ranges := repo.ParseHunkRanges(hunk)
	if len(ranges) != 1 || max(ranges[0].OldStart, ranges[0].NewStart) > lastLine {
		return a, false
	}
	h := store.Hunk{OldStart: max(ranges[0].OldStart, 1), NewStart: max(ranges[0].NewStart, 1)}
	for line := range strings.Lines(hunk) {
		if line := store.HunkLine(strings.TrimSuffix(line, "\n") + "\n"); line.Valid() {
			h.Lines = append(h.Lines, line)
		}
	}
	before, after, edits := diff.Split(h)
	run, first := after, h.NewStart
	if a.Side == store.SideBefore {
		run, first = before, h.OldStart
	}
	if last := first + len(run) - 1; a.LineEnd < first || a.LineEnd > last {
		a.LineStart, a.LineEnd = max(last-(a.LineEnd-a.LineStart), first), last
	}
	if a.Side == store.SideBefore && len(run) > 0 {
		// A line that both sides have is still in the file, wherever the reviewer clicked on it.
		if kept := diff.Match(len(before), edits)[max(a.LineStart-first, 0) : a.LineEnd-first+1]; !slices.Contains(kept, -1) {
			start, end := kept[0], kept[len(kept)-1]
			return capture.Quote(store.Anchor{Path: a.Path, LineStart: h.NewStart + start, LineEnd: h.NewStart + end}, after, h.NewStart)
		}
	}
	return capture.Quote(a, run, first)
}
