package advisor

import (
	"context"
	"slices"
	"sync"

	"code-timeline/capture"
	"code-timeline/store"
)

// reviewedBySome reports whether a change is reviewed for some people and not for others. A mark that names
// nobody counts for everyone, so it asks whether the change is reviewed for an identity that nobody has.
func reviewedBySome(e *store.Summary) bool {
	const stranger = "<>"
	return e.Verified && e.Status == store.StatusChange && !e.HasMarkOf(stranger)
}

// othersReviews finds the changes that only other people have reviewed. It calls git only if there can be any.
type othersReviews struct {
	w       *capture.Workspace
	commits func() (map[string]bool, error)
	early   sync.WaitGroup
}

// startOthersReviews starts the calls to git that find is likely to need, so that they run while the survey is made.
func startOthersReviews(ctx context.Context, w *capture.Workspace) *othersReviews {
	o := &othersReviews{w: w, commits: sync.OnceValues(func() (map[string]bool, error) { return branchCommits(ctx, w) })}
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

func (o *othersReviews) find(ctx context.Context, s *capture.Survey) ([]*store.Summary, error) {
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
