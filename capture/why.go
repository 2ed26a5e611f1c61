package capture

import (
	"context"
	"fmt"
	"slices"

	"code-timeline/capture/ledger"
	"code-timeline/store"
)

// Blame names the entry that wrote a run of today's lines.
type Blame struct {
	LineStart, LineEnd int
	Entry              *store.Summary
}

// Why returns, in order, the entries behind a file's lines today: behind all
// of them if line is 0, else the run that holds that line. Lines that no entry wrote are left out.
func (w *Workspace) Why(ctx context.Context, name string, line int) ([]Blame, error) {
	m, err := w.now(ctx, w.worktreeFor([]FileRequest{{Path: name}}))
	if err != nil {
		return nil, err
	}
	path, err := w.resolve(m.Repo, name)
	if err != nil {
		return nil, err
	}
	if err := m.FollowRenames(ctx, m.Index.All()); err != nil {
		return nil, err
	}
	account, err := m.Account(ctx, m.Group(path), ledger.ForBlame)
	if err != nil {
		return nil, err
	}
	switch top := account.OnTop(path); {
	case !top.Exists():
		return nil, fmt.Errorf("%s is not a file in %s; check the path", path, m.Repo.Root)
	case line < 0 || line > len(top.Lines) && !top.Opaque():
		return nil, fmt.Errorf("%s has %d lines, so there is no line %d", path, len(top.Lines), line)
	}
	return slices.DeleteFunc(blame(account, path), func(b Blame) bool { return line > 0 && (line < b.LineStart || line > b.LineEnd) }), nil
}

func blame(a *ledger.Account, path string) []Blame {
	authors := make([]*store.Summary, len(a.OnTop(path).Lines)+1)
	// Outcomes are newest first, so a line that one entry wrote and another moved goes to the second, as in git blame.
	for _, o := range a.Outcomes {
		if o.Entry != nil && o.Here() && o.Path() == path {
			for _, line := range o.Own() {
				if authors[line] == nil {
					authors[line] = o.Entry
				}
			}
		}
	}
	blames := []Blame{}
	for line, author := range authors {
		switch {
		case author == nil:
		case authors[line-1] == author:
			blames[len(blames)-1].LineEnd = line
		default:
			blames = append(blames, Blame{line, line, author})
		}
	}
	return blames
}

// following returns the present moment in the working tree that e, which may
// be nil, was recorded in, set to follow files through renames.
func (w *Workspace) following(ctx context.Context, e *store.Entry) (*ledger.Moment, error) {
	root := ""
	if e != nil {
		root = e.Origin.Worktree
	}
	m, err := w.now(ctx, root)
	if err != nil {
		return nil, err
	}
	return m, m.FollowRenames(ctx, m.Index.All())
}
