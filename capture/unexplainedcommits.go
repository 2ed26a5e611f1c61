package capture

import (
	"context"
	"slices"

	"code-timeline/capture/delta"
	"code-timeline/capture/journal"
	"code-timeline/store"
)

// UnexplainedCommit is a commit that was made in this clone since linking, is not on the base, and has edits that no entry explains.
type UnexplainedCommit struct {
	ID, Subject string
	// Files lists the paths with such edits.
	Files []string
	// keys identifies the edits to each of those files.
	keys []string
}

// unexplainedCommits makes a row of each commit among the open steps that were not dismissed, oldest first.
func (w *Workspace) unexplainedCommits(ctx context.Context, l *journal.Look, open []journal.OpenStep, dismissed map[string]bool) ([]Unexplained, error) {
	open = slices.DeleteFunc(slices.Clone(open), func(s journal.OpenStep) bool { return dismissed[s.Key] })
	if len(open) == 0 {
		return nil, nil
	}
	linked, err := w.linking()
	if err != nil {
		return nil, err
	}
	// The base may have gained the commits since the summary was made.
	nodes, err := l.OffBase(ctx, linked)
	if err != nil {
		return nil, err
	}
	commits := map[string]*UnexplainedCommit{}
	for _, n := range nodes {
		commits[n.ID] = &UnexplainedCommit{ID: n.ID}
	}
	var rows []Unexplained
	var ids []string
	for _, step := range open {
		c := commits[step.Commit]
		if c == nil {
			continue
		}
		if c.Files, c.keys = append(c.Files, step.Path), append(c.keys, step.Key); len(c.Files) == 1 {
			rows, ids = append(rows, Unexplained{Span: Span{Path: step.Path}, Kind: store.FileModified, Commit: c, digest: c.ID}), append(ids, c.ID)
		}
	}
	subjects, err := l.Repo.SubjectsOf(ctx, ids)
	for _, row := range rows {
		row.Commit.Subject = subjects[row.Commit.ID]
	}
	return rows, err
}

func unexplainedInCommit(ctx context.Context, l *journal.Look, c *UnexplainedCommit) ([]store.File, error) {
	commit, err := l.Repo.Resolve(ctx, c.ID)
	if err != nil {
		return nil, err
	}
	l.Reach(commit.Parent)
	states, err := l.InCommit(ctx, c.ID, c.Files)
	var files []store.File
	for path, s := range byPath(states) {
		if change := s.Change(path, journal.Unexplained); !change.Empty() && change.Path == path && slices.Contains(c.Files, path) {
			files = append(files, delta.Cut(change, change.Edits()).File)
		}
	}
	slices.SortFunc(files, func(a, b store.File) int { return slices.Index(c.Files, a.Path) - slices.Index(c.Files, b.Path) })
	return files, err
}
