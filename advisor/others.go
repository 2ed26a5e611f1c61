package advisor

import (
	"context"
	"slices"
	"sync"

	"code-timeline/capture"
	"code-timeline/store"
)

// lacksMarkOf reports a change that somebody has reviewed, and this person has not.
func lacksMarkOf(person string) func(*store.Summary) bool {
	return func(e *store.Summary) bool {
		return e.Verified && e.Status == store.StatusChange && !e.HasMarkOf(person)
	}
}

// startBranchCommits returns branchCommits as a function. If an entry is likely to need them, it asks git at once, beside the survey.
func startBranchCommits(ctx context.Context, w *capture.Workspace) (commits func() (map[string]bool, error), wait func()) {
	commits = sync.OnceValues(func() (map[string]bool, error) { return branchCommits(ctx, w) })
	var early sync.WaitGroup
	early.Go(func() {
		if index, err := w.Timeline.Index(); err == nil && slices.ContainsFunc(index.All(), lacksMarkOf(w.Person(ctx))) {
			_, _ = commits() // Whoever needs them gets the error too.
		}
	})
	return commits, early.Wait
}

// findReviewedByOthers fills in ReviewedByOthers from the survey.
func (p *Pending) findReviewedByOthers(commits func() (map[string]bool, error)) error {
	s, theirs := p.Survey, where(p.Survey.Index.All(), lacksMarkOf(p.Person))
	if len(theirs) == 0 {
		return nil
	}
	onBranch, err := commits()
	p.ReviewedByOthers = where(theirs, func(e *store.Summary) bool {
		return onBranch[s.CommitOf(e.ID)] || slices.Contains(s.Live, e) ||
			outsideGit(e) && e.Origin.Branch == s.Git.Branch && (e.Origin.Base == s.Git.Commit || onBranch[e.Origin.Base])
	})
	return err
}

// branchCommits returns the commits that HEAD has and the main branch lacks. Where there is no other branch to compare with, all count.
func branchCommits(ctx context.Context, w *capture.Workspace) (map[string]bool, error) {
	head, err := w.Repo.Head(ctx)
	if err != nil || head.Commit == "" {
		return nil, err
	}
	trunk, err := w.Repo.Trunk(ctx)
	if err != nil {
		return nil, err
	}
	others := slices.DeleteFunc(trunk.Refs, func(ref string) bool { return ref == "refs/heads/"+head.Branch })
	nodes, err := w.Repo.Walk(ctx, []string{head.Commit}, others)
	commits := make(map[string]bool, len(nodes))
	for _, n := range nodes {
		commits[n.ID] = true
	}
	return commits, err
}
