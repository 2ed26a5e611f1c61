package advisor

import (
	"context"
	"fmt"
	"slices"

	"code-timeline/advisor/markup"
	"code-timeline/advisor/message"
	"code-timeline/capture"
	"code-timeline/capture/repo"
	"code-timeline/capture/share"
	"code-timeline/store"
	"code-timeline/store/exchange"
)

// records holds the paths of the shared history's uncommitted files.
type records struct {
	// ofEntry holds the records of each entry that waits for a commit, by the entry's id.
	ofEntry map[string][]string
	// loose holds the rest: reviews, comments, proposals.
	loose []string
}

func uncommittedRecords(s *capture.Survey, drafts []*draft) records {
	waiting := map[string]bool{}
	for _, d := range drafts {
		for _, e := range slices.Concat(d.cancelled, d.entries) {
			waiting[e.ID] = true
		}
	}
	found := records{ofEntry: map[string][]string{}}
	for _, c := range s.Git.Changes {
		id := exchange.RecordOwner(c.Path)
		if e := s.Index.Find(id); e != nil {
			id = e.ID // The records of a squashed entry go with the one that has its code.
		}
		switch {
		case waiting[id]:
			found.ofEntry[id] = append(found.ofEntry[id], c.Path)
		case id != "":
			found.loose = append(found.loose, c.Path)
		}
	}
	return found
}

// addTo adds each entry's records to the commit that holds the entry. The loose records go into the last
// commit if no topic is left for later. If there is no topic to commit, they get a commit of their own.
func (r records) addTo(ctx context.Context, w *capture.Workspace, plan *CommitPlan, style message.Style) error {
	if len(plan.Commits) == 0 && len(r.loose) > 0 {
		plan.Commits = []*PlannedCommit{{Message: style.Chore("Update the shared review history") + "\n"}}
	}
	head := w.Repo.Tree(plan.Head.Commit)
	disk := w.Repo.Worktree(head)
	history := exchange.NewSharedHistory(w.Store, w.Project.ID, w.Repo.Root)
	exposing, err := exposingRecords(ctx, w, plan.survey)
	if err != nil {
		return err
	}
	for _, c := range slices.Backward(plan.Commits) {
		if len(c.Obstacles) > 0 {
			continue
		}
		var paths []string
		if plan.Later == 0 {
			paths, r.loose = r.loose, nil
		}
		secrets := 0
		for _, e := range c.stamped {
			if own := r.ofEntry[e.ID]; len(own) > 0 {
				paths, secrets = append(paths, own...), secrets+history.Held(e.ID).Masked
			}
		}
		if secrets > 0 {
			c.Warnings = append(c.Warnings, markup.Count(secrets, "secret is", "secrets are")+" masked in the shared history")
		}
		if w.Project.StorageMode == store.StorageVersioned {
			c.warnOfMissingRecords(w, history)
		}
		due := len(paths)
		if paths = slices.DeleteFunc(paths, func(path string) bool { return slices.Contains(exposing, path) }); len(paths) < due {
			c.Warnings = append(c.Warnings, "Left out for quoting a file that git now hides or encrypts: "+
				markup.Count(due-len(paths), "shared record", "shared records")+"; run `ct link --versioned` to write them without it")
		}
		if err := c.addRecords(ctx, disk, paths); err != nil {
			return err
		}
		if len(c.files) == 0 {
			return fmt.Errorf("%w: the uncommitted shared records quote a file that git now hides or encrypts; run `ct link --versioned` to write them without it", ErrNothingToCommit)
		}
	}
	return plan.addAttributes(ctx, w)
}

// addAttributes adds the .gitattributes file that makes GitHub fold the shared history in diffs, if
// the history lacks it.
func (p *CommitPlan) addAttributes(ctx context.Context, w *capture.Workspace) error {
	first := slices.IndexFunc(p.Commits, func(c *PlannedCommit) bool { return c.Records > 0 })
	if first < 0 {
		return nil
	}
	needed, err := w.SharedHistory().NeedsAttributes(ctx)
	if c := p.Commits[first]; needed {
		c.files, c.Records = append(c.files, share.AttributesFile()), c.Records+1
	}
	return err
}

// renewRecords replaces the planned records with one up-to-date record for each entry. A review mark
// or a comment made since the plan has replaced the file that was planned.
func (c *PlannedCommit) renewRecords(ctx context.Context, w *capture.Workspace, parent repo.Head) error {
	if c.Records == 0 {
		return nil
	}
	var ids []string
	var files []repo.NewFile
	committed := w.Repo.Tree(parent.Commit)
	for _, f := range c.files {
		id := exchange.RecordOwner(f.Path)
		if f.Path == exchange.AttributesFile && f.Mode != "" {
			if err := exchange.NewSharedHistory(w.Store, w.Project.ID, w.Repo.Root).WriteAttributes(); err != nil {
				return err
			}
		}
		if known, err := committed.ID(f.Path); err != nil {
			return err
		} else if id == "" || id == exchange.SharedHistoryDir || known != "" {
			files = append(files, f)
		} else {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	paths, err := w.SharedHistory().RecordsToCommit(ctx, slices.Compact(ids))
	if err != nil {
		return err
	}
	records, err := readRecords(ctx, w.Repo.Worktree(committed), paths)
	c.files = slices.Concat(files, records)
	return err
}

func exposingRecords(ctx context.Context, w *capture.Workspace, s *capture.Survey) ([]string, error) {
	var owners []*store.Summary
	for _, c := range s.Git.Changes {
		if e := s.Index.Find(exchange.RecordOwner(c.Path)); e != nil {
			owners = append(owners, e)
		}
	}
	find, err := share.FindHidden(ctx, w.Repo, w.Timeline, owners)
	if err != nil {
		return nil, err
	}
	return w.SharedHistory().ExposingRecords(s.Git.Changes, find)
}

// warnOfMissingRecords names the entries whose records could not be written when they were due, as on a full disk.
func (c *PlannedCommit) warnOfMissingRecords(w *capture.Workspace, history *exchange.SharedHistory) {
	missing := where(c.Entries, func(s *store.Summary) bool {
		e, err := w.Timeline.Get(s.ID)
		return err == nil && history.Lacks(e)
	})
	if len(missing) > 0 {
		c.Warnings = append(c.Warnings, "The shared history lacks "+named(missing, "; ", entryName)+"; run `ct link --versioned` first, to commit the records with the code")
	}
}

// addRecords counts an entry's new records as one, since they are combined when the commit is made.
func (c *PlannedCommit) addRecords(ctx context.Context, disk *repo.Worktree, paths []string) error {
	files, err := readRecords(ctx, disk, paths)
	counted := map[string]bool{}
	for _, path := range paths {
		if id := exchange.RecordOwner(path); id == exchange.SharedHistoryDir || !counted[id] {
			c.Records, counted[id] = c.Records+1, true
		}
	}
	c.files = append(c.files, files...)
	return err
}

func readRecords(ctx context.Context, disk *repo.Worktree, paths []string) (files []repo.NewFile, err error) {
	if len(paths) == 0 {
		return nil, nil
	}
	if err := disk.Prepare(ctx, paths); err != nil {
		return nil, err
	}
	for _, path := range paths {
		blob, err := disk.Read(ctx, path)
		if err != nil {
			return nil, err
		}
		filter, err := disk.Filter(ctx, path)
		if err != nil {
			return nil, err
		}
		files = append(files, repo.NewFile{Path: path, Mode: blob.Mode, Data: blob.Data, FromDisk: blob.Size > store.MaxFileBytes, Filter: filter})
	}
	return files, nil
}
