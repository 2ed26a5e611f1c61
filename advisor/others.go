package advisor

import (
	"context"
	"slices"

	"code-timeline/capture"
	"code-timeline/store"
)

// FindReviewedByOthers fills in Person and ReviewedByOthers. It asks git nothing unless a committed entry lacks this person's mark.
func (p *Pending) FindReviewedByOthers(ctx context.Context, w *capture.Workspace) error {
	s := p.Survey
	if p.Person, p.ReviewedByOthers = w.Person(ctx), nil; s == nil {
		return nil
	}
	var theirs []*store.Summary
	for _, e := range s.Index.All() {
		if e.Verified && e.Status == store.StatusChange && !e.HasMarkOf(p.Person) {
			theirs = append(theirs, e)
		}
	}
	onBranch := map[string]bool{}
	if slices.ContainsFunc(theirs, func(e *store.Summary) bool { return s.CommitOf(e.ID) != "" }) {
		commits, err := branchCommits(ctx, w, s)
		if err != nil {
			return err
		}
		for _, id := range commits {
			onBranch[id] = true
		}
	}
	p.ReviewedByOthers = where(theirs, func(e *store.Summary) bool {
		return onBranch[s.CommitOf(e.ID)] || slices.Contains(s.Live, e) ||
			outsideGit(e) && e.Origin.Branch == s.Git.Branch && (e.Origin.Base == s.Git.Commit || onBranch[e.Origin.Base])
	})
	return nil
}

// branchCommits returns the commits that HEAD has and the main branch lacks. Where there is no other branch to compare with, all count.
func branchCommits(ctx context.Context, w *capture.Workspace, s *capture.Survey) ([]string, error) {
	trunk, err := w.Repo.Trunk(ctx)
	if err != nil {
		return nil, err
	}
	others := slices.DeleteFunc(trunk.Refs, func(ref string) bool { return ref == "refs/heads/"+s.Git.Branch })
	nodes, err := w.Repo.Walk(ctx, []string{s.Git.Commit}, others)
	ids := make([]string, len(nodes))
	for i, n := range nodes {
		ids[i] = n.ID
	}
	return ids, err
}
