package report

import (
	"context"
	"fmt"
	"slices"

	"code-timeline/advisor"
	"code-timeline/capture"
	"code-timeline/store"
)

// pendingSection shows proposals in full. It only names the changes that wait, because History shows those in full.
func (d *Document) pendingSection(ctx context.Context, all *advisor.Pending, filter Filter) section {
	p := narrowPending(all, filter)
	// The secrets in a title are counted where its entry is written.
	var uncounted masker
	point := func(list []*store.Summary) (pointers []pointer) {
		for _, s := range list {
			pointers = append(pointers, pointer{ID: s.ID, Title: uncounted.line(d.title(s))})
		}
		return pointers
	}
	drifted := group{Title: "Changed since they were recorded"}
	for _, drift := range p.DriftedAlone() {
		drifted.Pointers = append(drifted.Pointers, point([]*store.Summary{drift.Entry})...)
	}
	unexplained := group{Title: "Unexplained"}
	for _, u := range capture.Gather(p.Unexplained) {
		unexplained.Pointers = append(unexplained.Pointers, pointer{Place: d.secrets.line(placeOf(u.Span))})
	}
	for _, u := range p.UnexplainedCommits {
		unexplained.Pointers = append(unexplained.Pointers, pointer{Place: d.secrets.line("commit " + store.ShortID(u.Commit.ID) + " " + u.Commit.Subject)})
	}
	loose := group{Title: "Comments on unexplained changes"}
	for _, c := range p.Comments {
		if c.EntryID == "" {
			loose.Threads = append(loose.Threads, d.thread(ctx, d.shareableThread(c.Thread)))
		}
	}
	groups := []group{
		{Title: "To review", Pointers: point(p.Unreviewed)},
		{Title: "Reviewed only by others", Pointers: point(p.ReviewedByOthers)},
		{Title: "Failing", Pointers: point(p.Failing)},
		{Title: "Answered comments", Pointers: point(p.Answered)},
		drifted, unexplained, loose,
		{Title: "To decide", Entries: p.Proposals},
		{Title: "To write", Entries: p.Accepted},
	}
	return section{
		ID: "pending", Title: "Pending", Blurb: "What waits on the reviewer.", Empty: "Nothing is waiting.",
		Count:  p.Count(),
		Groups: slices.DeleteFunc(groups, func(g group) bool { return len(g.Entries)+len(g.Pointers)+len(g.Threads) == 0 }),
	}
}

func narrowPending(p *advisor.Pending, filter Filter) *advisor.Pending {
	if filter.IsZero() {
		return p
	}
	// Unexplained lines were recorded on no branch and no day, so every filter leaves them out.
	return &advisor.Pending{
		Proposals:        filter.narrow(p.Proposals),
		Accepted:         filter.narrow(p.Accepted),
		Unreviewed:       filter.narrow(p.Unreviewed),
		ReviewedByOthers: filter.narrow(p.ReviewedByOthers),
		Failing:          filter.narrow(p.Failing),
		Answered:         filter.narrow(p.Answered),
		Drifted:          slices.DeleteFunc(slices.Clone(p.Drifted), func(d capture.Drift) bool { return !filter.keeps(d.Entry) }),
	}
}

func placeOf(s capture.Span) string {
	switch {
	case s.LineStart == 0:
		return s.Path
	case s.LineEnd <= s.LineStart:
		return fmt.Sprintf("%s:%d", s.Path, s.LineStart)
	}
	return fmt.Sprintf("%s:%d-%d", s.Path, s.LineStart, s.LineEnd)
}
