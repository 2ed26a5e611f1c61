package ledger

import (
	"context"
	"errors"
	"strings"

	"code-timeline/capture/repo"
	"code-timeline/capture/trace"
	"code-timeline/store"
)

// maxVersionsSearched bounds the committed versions of a file that are searched for a delta that is no longer in it.
const maxVersionsSearched = 30

// stampHolds reports whether r's entry is stamped with a commit under HEAD.
// Old stamps are taken at their word, so that the cost does not grow with history.
func (a *Account) stampHolds(r *Record) bool {
	if r.stamp() == "" || !a.IsRecent(r.Entry) {
		return r.stamp() != ""
	}
	reachable, err := a.reachable()
	a.fail(err)
	return reachable[r.stamp()]
}

// inOwnWorktree reports whether r was recorded in another working tree that
// still holds it. The same lines here are then someone else's edit.
func (a *Account) inOwnWorktree(r *Record) bool {
	other := a.sibling(r.origin())
	if other == nil {
		return false
	}
	head, err := other.Head(a.ctx)
	a.fail(err)
	return a.heldBy(other.Root, other.Worktree(other.HeadTree(head)))[r.File].most
}

// wasCommitted reports whether a commit since r was recorded held it.
func (a *Account) wasCommitted(r *Record) bool {
	if r.origin().Base == a.Head.Commit {
		return false
	}
	// Records are judged newest first, so once a search is cut short, one from an older base finds the same.
	if base := r.origin().Base; a.since != base && len(a.commits) < maxVersionsSearched || a.commits == nil {
		commits, err := a.Repo.Touching(a.ctx, base, a.Head.Commit, maxVersionsSearched, a.Paths)
		a.fail(err)
		a.since, a.commits = base, append([]string{}, commits...)
	}
	return a.anyHolds(a.commits, r)
}

// parked reports whether another branch or a stash holds r.
func (a *Account) parked(r *Record) bool {
	a.LookedElsewhere = true
	commits, err := a.elsewhere()
	a.fail(err)
	return a.anyHolds(commits, r)
}

func (a *Account) anyHolds(commits []string, r *Record) bool {
	for _, commit := range commits {
		if a.heldByCommit(commit)[r.File].most {
			return true
		}
	}
	return false
}

func (a *Account) heldByCommit(commit string) map[*store.File]holding {
	tree := a.Repo.Tree(commit)
	var versions strings.Builder
	for _, path := range a.Paths {
		id, err := tree.ID(path)
		if !errors.Is(err, repo.ErrMissing) {
			a.fail(err)
		}
		versions.WriteString(id + " ")
	}
	return a.heldBy(versions.String(), tree)
}

// holding is how much of a record some version has. A removal can be all
// there with no evidence for it, where the lines were never in that version.
type holding struct{ most, all bool }

// heldBy peels the group's records off other versions of its files, which key
// identifies. It returns how much they hold of each.
func (a *Account) heldBy(key string, from blobs) map[*store.File]holding {
	if held, known := a.held[key]; known {
		return held
	}
	held, versions := map[*store.File]holding{}, map[string]*Version{}
	p := newPeeler(a.timeline, func(path string) Named { return Named{path, a.version(versions, from, path)} })
	for _, r := range a.searchable() {
		if p.untouched(r) {
			continue
		}
		f := p.find(r)
		if held[r.File] = (holding{most: f.share() > 0.5, all: f.all(trace.Present)}); held[r.File].most {
			p.peel(r, f)
		}
	}
	a.held[key] = held
	return held
}

// Holdings says how much of each entry's delta to one group a commit holds.
type Holdings struct{ account *Account }

// Holdings prepares to search commits for a group's deltas.
func (m *Moment) Holdings(ctx context.Context, g *Group) Holdings {
	return Holdings{&Account{Moment: m, Paths: g.Paths, ctx: ctx, group: g, depth: ForBlame, held: map[string]map[*store.File]holding{}}}
}

// Holds reports whether a commit has most of an entry's delta to path, and whether it has all.
func (h Holdings) Holds(commit, entryID, path string) (most, all bool, err error) {
	if commit == "" {
		return false, false, nil
	}
	held := h.account.heldByCommit(commit)
	for _, r := range h.account.searchable() {
		if r.Entry != nil && r.Entry.ID == entryID && r.File.Path == path {
			return held[r.File].most, held[r.File].all, h.account.err
		}
	}
	return false, false, h.account.err
}
