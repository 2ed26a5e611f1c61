package capture

import (
	"context"
	"slices"
	"strings"

	"code-timeline/capture/delta"
	"code-timeline/capture/journal"
	"code-timeline/capture/weave"
	"code-timeline/store"
)

// Rewrite is a run of lines that an entry added and a later entry replaced or removed.
// The lines count in the after side of the earlier entry's diff.
type Rewrite struct {
	LineStart, LineEnd int
	By                 *store.Summary
}

// Rewrites returns, for each of a change's files in order, the lines that later entries have rewritten.
func (w *Workspace) Rewrites(ctx context.Context, e *store.Entry) ([][]Rewrite, error) {
	rewrites := make([][]Rewrite, len(e.Files))
	if e.Status != store.StatusChange || w.Repo == nil {
		return rewrites, nil
	}
	l, err := w.LookIn(ctx, e.Origin.Worktree)
	if err != nil {
		return nil, err
	}
	for i := range e.Files {
		if rewrites[i], err = rewritesIn(ctx, l, e, i); err != nil {
			return nil, err
		}
	}
	return rewrites, nil
}

// RewrittenBy returns the first later entry that replaced or removed some of a change's lines, or nil.
// The span counts in the after side of the change's diff.
func (w *Workspace) RewrittenBy(ctx context.Context, id string, span Span) (*store.Entry, error) {
	e, err := w.Timeline.Get(id)
	if err != nil {
		return nil, err
	}
	rewrites, err := w.Rewrites(ctx, e)
	var first *store.Summary
	for i, runs := range rewrites {
		for _, r := range runs {
			within := e.Files[i].Path == span.Path && r.LineEnd >= span.LineStart && r.LineStart <= max(span.LineStart, span.LineEnd)
			if within && (first == nil || r.By.Date.Before(first.Date)) {
				first = r.By
			}
		}
	}
	if first == nil {
		return nil, err
	}
	return w.Timeline.Get(first.ID)
}

func rewritesIn(ctx context.Context, l *journal.Look, e *store.Entry, file int) ([]Rewrite, error) {
	f := &e.Files[file]
	if f.Added == 0 || !journal.Tracked(f.Summary()) {
		return nil, nil
	}
	groups, err := l.Groups(ctx, []string{f.Path}, map[string]bool{})
	if err != nil || !slices.ContainsFunc(groups[0].Parts, func(p *journal.Part) bool { return p.Entry != nil && p.Entry.Date.After(e.Date) }) {
		return nil, err
	}
	owner := journal.OwnerOf(e.ID, file, f.Summary())
	trace, err := l.TracePart(ctx, groups[0], owner)
	if err != nil {
		return nil, err
	}
	var written []string
	var removers []*weave.Step
	for _, w := range trace.Files {
		for at, line := range w {
			if line.Added != nil && line.Added.Owner == owner && line.Added.Status == weave.Recorded && !weave.IsFact(line.Text) {
				written, removers = append(written, line.Text), append(removers, removerOf(w, at))
			}
		}
	}
	added, numbers := delta.AddedLines(f)
	var rewrites []Rewrite
	for i, at := range weave.Align(added, written) {
		if at < 0 || !removers[at].InEntry() || removers[at].Owner.ID == e.ID {
			continue
		}
		switch by, last := l.Index.Find(removers[at].Owner.ID), len(rewrites)-1; {
		case by == nil:
		case last >= 0 && rewrites[last].By == by && rewrites[last].LineEnd == numbers[i]-1:
			rewrites[last].LineEnd++
		default:
			rewrites = append(rewrites, Rewrite{numbers[i], numbers[i], by})
		}
	}
	return rewrites, nil
}

// removerOf returns the step that removed a line, or nil. A line that was only reformatted lives on in its new form.
func removerOf(w weave.Weave, at int) *weave.Step {
	for w[at].Removed != nil && w[at].Removed.Status == weave.Reformatted {
		bare, next := weave.Squeeze(w[at].Text), -1
		for i, line := range w {
			if line.Added != w[at].Removed || next >= 0 && max(i-at, at-i) >= max(next-at, at-next) {
				continue
			}
			if other := weave.Squeeze(line.Text); other != "" && (strings.Contains(other, bare) || strings.Contains(bare, other)) {
				next = i
			}
		}
		if next < 0 {
			return nil
		}
		at = next
	}
	return w[at].Removed
}
