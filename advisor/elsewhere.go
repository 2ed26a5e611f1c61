package advisor

import (
	"cmp"
	"path/filepath"
	"slices"

	"code-timeline/store"
)

// Place is another working tree or branch of this clone, with the entries that wait there, oldest first.
type Place struct {
	// Worktree is empty for another branch of this working tree.
	Worktree, Branch string
	Entries          []*store.Summary
}

// Name is the branch, and the folder of a working tree that is not named after it.
func (p Place) Name() string {
	branch := cmp.Or(p.Branch, "detached HEAD")
	if folder := filepath.Base(p.Worktree); p.Worktree != "" && folder != p.Branch {
		return branch + " in " + folder
	}
	return branch
}

// Elsewhere returns the waiting entries that were recorded in another working tree than root, or on another
// branch, sorted by place. Without a survey it cannot tell branches apart, and goes by the working tree alone.
func (p *Pending) Elsewhere(root string) []Place {
	var waiting []*store.Summary
	for _, list := range [][]*store.Summary{p.Proposals, p.Accepted, p.Unreviewed, p.Failing, p.Answered} {
		waiting = append(waiting, where(list, func(e *store.Summary) bool { return p.isElsewhere(e, root) })...)
	}
	slices.SortFunc(waiting, func(a, b *store.Summary) int { return cmp.Or(a.Date.Compare(b.Date), cmp.Compare(a.ID, b.ID)) })
	var places []Place
	for _, e := range slices.Compact(waiting) {
		place := Place{Worktree: e.Origin.Worktree, Branch: e.Origin.Branch}
		if place.Worktree == root {
			place.Worktree = ""
		}
		at := slices.IndexFunc(places, func(known Place) bool { return known.Worktree == place.Worktree && known.Branch == place.Branch })
		if at < 0 {
			at, places = len(places), append(places, place)
		}
		places[at].Entries = append(places[at].Entries, e)
	}
	return places
}

func (p *Pending) isElsewhere(e *store.Summary, root string) bool {
	if p.Survey == nil {
		return e.Origin.Worktree != "" && e.Origin.Worktree != root
	}
	return p.Survey.Elsewhere(e)
}
