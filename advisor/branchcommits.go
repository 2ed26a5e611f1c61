package advisor

import (
	"context"
	"slices"

	"code-timeline/capture"
	"code-timeline/capture/repo"
	"code-timeline/store"
)

// branchCache is the last result of branchCommits. It is valid until HEAD moves or the stat of a ref file changes.
type branchCache struct {
	Head    repo.Head
	Trunk   []string
	Stats   []repo.Stat
	Commits map[string]bool
}

// branchCommits returns the commits that HEAD has and the main branch lacks. Where there is no other branch to compare with, all count.
func branchCommits(ctx context.Context, w *capture.Workspace) (map[string]bool, error) {
	head, err := w.Repo.Head(ctx)
	if err != nil || head.Commit == "" {
		return nil, err
	}
	name := store.JournalPage{Folder: "branch", Key: w.Repo.Root}
	if cached := store.ReadJournal[branchCache](w.Timeline, name); cached != nil && cached.Head == head && slices.Equal(cached.Stats, w.Repo.RefStats(cached.Trunk)) {
		return cached.Commits, nil
	}
	before := w.Repo.RefStats(nil)
	trunk, err := otherTrunkRefs(ctx, w.Repo, head)
	if err != nil {
		return nil, err
	}
	cached := &branchCache{Head: head, Trunk: trunk, Stats: w.Repo.RefStats(trunk), Commits: map[string]bool{}}
	reliable := slices.Equal(before, w.Repo.RefStats(nil)) && !slices.ContainsFunc(cached.Stats, func(s repo.Stat) bool { return !s.Settled() })
	nodes, err := w.Repo.Walk(ctx, []string{head.Commit}, cached.Trunk)
	for _, n := range nodes {
		cached.Commits[n.ID] = true
	}
	if err == nil && reliable {
		_ = store.WriteJournal(w.Timeline, name, cached) // If this fails, the next call works the commits out again.
	}
	return cached.Commits, err
}

// otherTrunkRefs returns the local and remote refs of the main branch, without the one that is checked out.
func otherTrunkRefs(ctx context.Context, r *repo.Repo, head repo.Head) ([]string, error) {
	trunk, err := r.Trunk(ctx)
	return slices.DeleteFunc(trunk.Refs, func(ref string) bool { return ref == "refs/heads/"+head.Branch }), err
}
