package advisor

import (
	"context"
	"slices"

	"code-timeline/advisor/message"
	"code-timeline/advisor/report/markup"
	"code-timeline/capture"
	"code-timeline/capture/repo"
	"code-timeline/store"
	"code-timeline/store/exchange"
)

// records is the uncommitted files of a versioned project's shared history.
type records struct {
	// ofEntry holds those of each entry that is in a group.
	ofEntry map[string][]string
	// loose holds the rest: reviews, comments, proposals.
	loose []string
}

func uncommittedRecords(s *capture.Survey, groups []*group) records {
	grouped := map[string]bool{}
	for _, g := range groups {
		for _, e := range g.entries {
			grouped[e.ID] = true
		}
	}
	found := records{ofEntry: map[string][]string{}}
	for _, c := range s.Git.Changes {
		switch id := exchange.RecordOwner(c.Path); {
		case grouped[id]:
			found.ofEntry[id] = append(found.ofEntry[id], c.Path)
		case id != "":
			found.loose = append(found.loose, c.Path)
		}
	}
	return found
}

// join gives each planned commit its entries' records, and the loose ones to
// the last commit of all, or with no group to a commit of their own.
func (r records) join(ctx context.Context, w *capture.Workspace, plan *CommitPlan, style message.Style) error {
	if len(plan.Commits) == 0 && len(r.loose) > 0 {
		plan.Commits = []*PlannedCommit{{Message: style.Chore("Update the shared review history") + "\n"}}
	}
	head := w.Repo.Tree(plan.Head.Commit)
	disk := w.Repo.Worktree(head)
	mirror := exchange.NewMirror(w.Store, w.Project.ID, w.Repo.Root)
	for _, c := range slices.Backward(plan.Commits) {
		if len(c.Obstacles) > 0 {
			continue
		}
		var paths []string
		if plan.Later == 0 {
			paths, r.loose = r.loose, nil
		}
		secrets := 0
		for _, e := range c.Entries {
			if own := r.ofEntry[e.ID]; len(own) > 0 {
				paths, secrets = append(paths, own...), secrets+mirror.Held(e.ID).Masked
			}
		}
		if secrets > 0 {
			c.Warnings = append(c.Warnings, markup.Count(secrets, "secret is", "secrets are")+" masked in the shared history")
		}
		if err := c.addRecords(ctx, disk, paths); err != nil {
			return err
		}
	}
	return nil
}

func (c *PlannedCommit) addRecords(ctx context.Context, disk *repo.Worktree, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	if err := disk.Prepare(ctx, paths); err != nil {
		return err
	}
	for _, path := range paths {
		blob, err := disk.Read(ctx, path)
		if err != nil {
			return err
		}
		c.files = append(c.files, repo.NewFile{Path: path, Mode: blob.Mode, Data: blob.Data, FromDisk: blob.Size > store.MaxFileBytes})
	}
	c.Records = len(paths)
	return nil
}
