package capture

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"code-timeline/capture/delta"
	"code-timeline/capture/diff"
	"code-timeline/capture/journal"
)

// fromIndex adds to found what only git's index holds of the targets that have nothing to record on disk.
func (c *capturer) fromIndex(ctx context.Context, targets []*target, found map[string]*delta.Delta) error {
	for _, t := range targets {
		if c.dismissed == nil || found[t.path] != nil || !untyped(t) {
			continue
		}
		d, err := c.stagedDelta(ctx, t)
		if errors.Is(err, journal.ErrStagedRewritten) {
			return fmt.Errorf("%s: %w, so one commit cannot hold both; keep one with `git add` or `git restore`, or unstage it", t.path, err)
		}
		if err != nil {
			return err
		}
		if d != nil {
			found[t.path] = d
		}
	}
	return nil
}

// stagedDelta returns nil if the index has nothing of its own for the target.
func (c *capturer) stagedDelta(ctx context.Context, t *target) (*delta.Delta, error) {
	state := c.onDisk[t.path]
	index, err := c.Disk.Index(ctx, state.Paths)
	// After an interrupted ct commit, the index differs only because it has not caught up with HEAD.
	if err != nil || c.Repo.Interrupted(ctx) {
		return nil, err
	}
	staged, err := state.OnlyStaged(index)
	if staged == nil {
		return nil, err
	}
	dismissed, err := c.dismissed()
	if err != nil {
		return nil, err
	}
	open := slices.DeleteFunc(openEditsIn(staged, true), func(o openEdit) bool {
		return o.Path != t.path && o.OldPath != t.path || dismissed[o.Key()] && !c.byReviewer || !touchesAny(o.Span, t.ranges)
	})
	if len(open) == 0 {
		return nil, nil
	}
	inIndex := open[0].delta()
	if !open[0].edit.Whole {
		edits := make([]diff.Edit, len(open))
		for i, o := range open {
			edits[i] = o.edit.Edit
		}
		inIndex = delta.Cut(open[0].edit.Change, edits)
	}
	before, after := inIndex.Change.Before, inIndex.Result
	// A rename is recorded as what it does to each name.
	if inIndex.OldPath == t.path {
		after = &journal.Version{}
	} else if inIndex.OldPath != "" {
		before = &journal.Version{}
	}
	change, err := state.AddStaged(t.path, before, after)
	if err != nil || change.Empty() {
		return nil, err
	}
	d := delta.Cut(change, change.Edits())
	d.Staged = true
	return d, nil
}

// touchesAny reports whether a span is in one of the ranges. No range, or a span without lines, stands for the whole file.
func touchesAny(s Span, ranges []Span) bool {
	return len(ranges) == 0 || s.LineStart == 0 || slices.ContainsFunc(ranges, func(r Span) bool {
		return r.LineStart <= s.LineEnd && s.LineStart <= max(r.LineStart, r.LineEnd)
	})
}
