package advisor

import (
	"context"
	"slices"

	"code-timeline/capture"
	"code-timeline/capture/share"
	"code-timeline/store"
	"code-timeline/store/exchange"
)

// Shareable prepares threads for leaving this machine. It masks and counts their secrets, and removes
// the path of this working tree and their quotes of files that git hides.
// The other quotes are converted to UTF-8, so the result is for people to read, and must not be stored.
func Shareable(ctx context.Context, w *capture.Workspace, threads []capture.PlacedThread) (shared []capture.PlacedThread, secrets int, err error) {
	index, err := w.Timeline.Index()
	if err != nil {
		return nil, 0, err
	}
	var entries []*store.Summary
	for _, t := range threads {
		if e := index.Find(t.EntryID); e != nil && !slices.Contains(entries, e) {
			entries = append(entries, e)
		}
	}
	find, err := share.FindHidden(ctx, w.Repo, w.Timeline, entries)
	if err != nil {
		return nil, 0, err
	}
	root := w.Project.RepoPath
	if w.Repo != nil {
		root = w.Repo.Root
	}
	for _, t := range threads {
		parts := store.Parts{Threads: []store.Thread{t.Thread}}
		if e, err := w.Timeline.Get(t.EntryID); err == nil {
			parts.Code = e.Parts().Code
		}
		hidden, err := find(exchange.PathsOf(parts))
		if err != nil {
			return nil, 0, err
		}
		var n int
		t.Thread, n = hidden.SharedThread(t.Thread, parts.Code.Value, root)
		t.Thread.Anchor.Quote = QuoteToShow(ctx, w, t.Thread.Anchor)
		shared, secrets = append(shared, t), secrets+n
	}
	return shared, secrets, nil
}
