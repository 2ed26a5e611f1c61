// Package advisor works out what to do next: what waits on the reviewer, and
// what to commit, stamp and push. It prints nothing.
package advisor

import (
	"context"
	"slices"

	"code-timeline/capture"
	"code-timeline/store"
)

// Pending is all that waits on the reviewer. Each list of entries is oldest first.
type Pending struct {
	Proposals, Accepted, Unreviewed, Failing []*store.Summary
	// ReviewedByOthers lists the changes on this branch that somebody has reviewed, and Person has not.
	ReviewedByOthers []*store.Summary
	// Person is the git identity of whoever is looking. It is known only once there is a survey.
	Person string
	// Answered lists the entries with a thread in which the agent spoke last.
	Answered                        []*store.Summary
	Drifted                         []capture.Drift
	Comments                        []capture.PlacedThread
	Unexplained, UnexplainedCommits []capture.Unexplained
	// Survey is nil if the repository is gone, or was not looked at.
	Survey *capture.Survey
}

// Waiting returns the part of Pending that needs no repository.
func Waiting(index *store.Index) *Pending {
	p := &Pending{}
	for _, s := range index.All() {
		switch {
		case s.Status == store.StatusProposal:
			p.Proposals = append(p.Proposals, s)
		case s.Status == store.StatusAccepted:
			p.Accepted = append(p.Accepted, s)
		case s.Status == store.StatusChange && !s.Verified:
			p.Unreviewed = append(p.Unreviewed, s)
		}
		if s.Test.Status == store.TestFailing && s.Status != store.StatusRejected {
			p.Failing = append(p.Failing, s)
		}
		if s.AnsweredThreads > 0 {
			p.Answered = append(p.Answered, s)
		}
	}
	return p
}

// LoadPending refreshes the workspace and returns what waits in it.
func LoadPending(ctx context.Context, w *capture.Workspace) (*Pending, error) {
	p, err := LoadStatus(ctx, w)
	if err == nil {
		p.Person = w.Person(ctx)
	}
	return p, err
}

// LoadStatus returns the same as LoadPending but leaves Person empty, which can save a call to git.
func LoadStatus(ctx context.Context, w *capture.Workspace) (*Pending, error) {
	var p *Pending
	if w.Repo == nil {
		index, err := w.Refresh(ctx)
		if err != nil {
			return nil, err
		}
		p = Waiting(index)
	} else {
		others := startOthersReviews(ctx, w)
		defer others.early.Wait()
		survey, err := w.Survey(ctx)
		if err != nil {
			return nil, err
		}
		p = Waiting(survey.Index)
		p.Survey, p.Drifted, p.Unexplained, p.UnexplainedCommits = survey, survey.Drifted, survey.Unexplained, survey.UnexplainedCommits
		if p.ReviewedByOthers, err = others.find(ctx, survey); err != nil {
			return nil, err
		}
	}
	var err error
	p.Comments, err = w.OpenThreads(ctx)
	return p, err
}

// DriftedAlone returns the drift that needs a row of its own, because the edits behind it are not listed as unexplained.
func (p *Pending) DriftedAlone() []capture.Drift {
	return slices.DeleteFunc(slices.Clone(p.Drifted), func(d capture.Drift) bool { return d.Listed })
}

// Count is the number of things that wait. An entry counts once even if it is in several lists, and so
// does a file with many unexplained hunks.
func (p *Pending) Count() int {
	entries := map[string]bool{}
	for _, list := range [][]*store.Summary{p.Proposals, p.Accepted, p.Unreviewed, p.ReviewedByOthers, p.Failing, p.Answered} {
		for _, s := range list {
			entries[s.ID] = true
		}
	}
	for _, d := range p.DriftedAlone() {
		entries[d.Entry.ID] = true
	}
	return len(entries) + len(capture.Gather(p.Unexplained)) + len(p.UnexplainedCommits)
}

// By returns the pending items that one maker made. who is "person", a host, a model or a
// conversation's id; see capture.Maker.Is.
func (p *Pending) By(who string) *Pending {
	made := func(e *store.Summary) bool { return e != nil && capture.AttributionOf(e.Agent).Is(who) }
	others := func(u capture.Unexplained) bool { return !u.Attribution().Is(who) }
	part := *p
	for _, list := range []*[]*store.Summary{&part.Proposals, &part.Accepted, &part.Unreviewed, &part.ReviewedByOthers, &part.Failing, &part.Answered} {
		*list = where(*list, made)
	}
	part.Drifted = slices.DeleteFunc(slices.Clone(p.Drifted), func(d capture.Drift) bool { return !made(d.Entry) })
	part.Unexplained = slices.DeleteFunc(slices.Clone(p.Unexplained), others)
	part.UnexplainedCommits = slices.DeleteFunc(slices.Clone(p.UnexplainedCommits), others)
	return &part
}
