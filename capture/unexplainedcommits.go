package capture

import (
	"context"
	"slices"

	"code-timeline/capture/delta"
	"code-timeline/capture/journal"
	"code-timeline/capture/repo"
	"code-timeline/store"
)

// linkingState names the stored position of the repository when it was linked.
const linkingState = "linked"

// UnexplainedCommit is a commit that was made in this clone since linking, is not on the base, and has edits that no entry explains.
type UnexplainedCommit struct {
	ID, Subject string
	// Files lists the paths with such edits.
	Files []string
	// keys identifies the edits to each of those files.
	keys []string
}

// noteLinking stores the commits that the repository has, so that none of them is ever asked about.
func (w *Workspace) noteLinking(ctx context.Context, head repo.Head) error {
	tips, err := w.Repo.BranchTips(ctx)
	if err != nil {
		return err
	}
	if head.Commit != "" && !slices.Contains(tips, head.Commit) {
		tips = append(tips, head.Commit)
	}
	return store.UpdateState(w.Timeline, linkingState, func(l *journal.Linking) { l.Tips, l.Noted = tips, true })
}

func (w *Workspace) linking() (journal.Linking, error) {
	linked, err := store.ReadState[journal.Linking](w.Timeline, linkingState)
	linked.Time = w.Project.CreatedAt
	return linked, err
}

func (w *Workspace) summary(ctx context.Context, l *journal.Look) (*journal.Summary, error) {
	return l.Summary(ctx, func() ([]journal.OwnCommit, error) {
		linked, err := w.linking()
		if err != nil || !w.Linked() {
			return nil, err
		}
		return l.OwnCommits(ctx, linked)
	})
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
