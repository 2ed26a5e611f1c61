package advisor

import (
	"context"
	"slices"
	"sync"

	"code-timeline/capture"
	"code-timeline/capture/repo"
	"code-timeline/store"
)

// reviewedBySome reports a change that counts as reviewed for some people and not for others.
func reviewedBySome(e *store.Summary) bool {
	const stranger = "<>"
	return e.Verified && e.Status == store.StatusChange && !e.HasMarkOf(stranger)
}

// others finds the changes that only other people have reviewed. It asks git for nothing that cannot matter.
type others struct {
	w       *capture.Workspace
	commits func() (map[string]bool, error)
	early   sync.WaitGroup
}

// startOthers asks git what it is likely to need at once, so that the answers are there when the survey is.
func startOthers(ctx context.Context, w *capture.Workspace) *others {
	o := &others{w: w, commits: sync.OnceValues(func() (map[string]bool, error) { return branchCommits(ctx, w) })}
	o.early.Go(func() {
		if index, err := w.Timeline.Index(); err != nil || !slices.ContainsFunc(index.All(), reviewedBySome) {
			return
		}
		if commits, _ := o.commits(); len(commits) > 0 {
			w.Person(ctx)
		}
	})
	return o
}

func (o *others) find(ctx context.Context, s *capture.Survey) ([]*store.Summary, error) {
	if !slices.ContainsFunc(s.Index.All(), reviewedBySome) {
		return nil, nil
	}
	onBranch, err := o.commits()
	person := sync.OnceValue(func() string { return o.w.Person(ctx) })
	return where(s.Index.All(), func(e *store.Summary) bool {
		here := onBranch[s.CommitOf(e.ID)] || slices.Contains(s.Live, e) ||
			outsideGit(e) && e.Origin.Branch == s.Git.Branch && (e.Origin.Base == s.Git.Commit || onBranch[e.Origin.Base])
		return here && reviewedBySome(e) && !e.HasMarkOf(person())
	}), err
}

// branchPage is branchCommits as last worked out. It holds for as long as HEAD and the stamps do.
type branchPage struct {
	Head    repo.Head
	Trunk   []string
	Stamps  []repo.Stamp
	Commits map[string]bool
}

// branchCommits returns the commits that HEAD has and the main branch lacks. Where there is no other branch to compare with, all count.
func branchCommits(ctx context.Context, w *capture.Workspace) (map[string]bool, error) {
	head, err := w.Repo.Head(ctx)
	if err != nil || head.Commit == "" {
		return nil, err
	}
	name := store.JournalPage{Folder: "branch", Key: w.Repo.Root}
	if page := store.ReadJournal[branchPage](w.Timeline, name); page != nil && page.Head == head && slices.Equal(page.Stamps, w.Repo.RefStamps(page.Trunk)) {
		return page.Commits, nil
	}
	before := w.Repo.RefStamps(nil)
	trunk, err := trunkBeside(ctx, w.Repo, head)
	if err != nil {
		return nil, err
	}
	page := &branchPage{Head: head, Trunk: trunk, Stamps: w.Repo.RefStamps(trunk), Commits: map[string]bool{}}
	reliable := slices.Equal(before, w.Repo.RefStamps(nil)) && !slices.ContainsFunc(page.Stamps, func(s repo.Stamp) bool { return !s.Settled() })
	nodes, err := w.Repo.Walk(ctx, []string{head.Commit}, page.Trunk)
	for _, n := range nodes {
		page.Commits[n.ID] = true
	}
	if err == nil && reliable {
		_ = store.WriteJournal(w.Timeline, name, page) // The page is only a cache.
	}
	return page.Commits, err
}

// trunkBeside returns the refs of the main branch, here and on the remotes, but not the one that is checked out.
func trunkBeside(ctx context.Context, r *repo.Repo, head repo.Head) ([]string, error) {
	trunk, err := r.Trunk(ctx)
	return slices.DeleteFunc(trunk.Refs, func(ref string) bool { return ref == "refs/heads/"+head.Branch }), err
}
