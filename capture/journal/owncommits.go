package journal

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"code-timeline/capture/repo"
)

// OwnCommit is a commit that was made in this clone, with its first parent.
type OwnCommit struct{ ID, Parent string }

// Linking is where the repository stood when it was linked.
type Linking struct {
	// Tips holds the commits that HEAD and the local branches were at. Noted is false for a project that was linked by
	// a release which did not save them, and Time is then used instead.
	Tips  []string  `json:"tips"`
	Noted bool      `json:"noted"`
	Time  time.Time `json:"-"`
}

// OffBase returns the commits under HEAD that were made since the project was linked and that are not on the main
// branch, parents first. On the main branch itself, it leaves out the commits that a remote's main branch has.
func (l *Look) OffBase(ctx context.Context, linked Linking) ([]repo.Node, error) {
	if l.Head.Commit == "" || slices.Contains(linked.Tips, l.Head.Commit) {
		return nil, nil
	}
	trunk, err := l.Repo.Trunk(ctx)
	if err != nil {
		return nil, err
	}
	base := slices.DeleteFunc(trunk.Refs, func(ref string) bool { return ref == "refs/heads/"+l.Head.Branch })
	return l.sinceLinking(ctx, []string{l.Head.Commit}, base, linked)
}

func (l *Look) sinceLinking(ctx context.Context, tips, excluded []string, linked Linking) ([]repo.Node, error) {
	if !linked.Noted {
		return l.Repo.WalkSince(ctx, tips, excluded, linked.Time)
	}
	known := slices.DeleteFunc(slices.Clone(linked.Tips), func(id string) bool { return !repo.IsObjectID(id) })
	return l.Repo.Walk(ctx, tips, append(known, excluded...))
}

// OwnCommits returns the commits from OffBase that were made in this clone, as opposed to fetched.
func (l *Look) OwnCommits(ctx context.Context, linked Linking) ([]OwnCommit, error) {
	nodes, err := l.OffBase(ctx, linked)
	if err != nil || len(nodes) == 0 {
		return nil, err
	}
	moves, err := l.Repo.AllMoves(ctx)
	if err != nil {
		return nil, err
	}
	made, err := l.madeHere(ctx, moves, linked)
	if err != nil {
		return nil, err
	}
	if len(moves) == 0 {
		// With no reflog, a commit is taken for this clone's if no remote has it.
		unpushed, err := l.Repo.WalkUnpushed(ctx, []string{l.Head.Commit}, nodes[0].Parents)
		if err != nil {
			return nil, err
		}
		for _, n := range unpushed {
			made[n.ID] = true
		}
	}
	var own []OwnCommit
	for _, n := range nodes {
		if made[n.ID] {
			own = append(own, OwnCommit{n.ID, append(n.Parents, "")[0]})
		}
	}
	return own, nil
}

// madeHere returns the commits that the reflog says were written here. A rebase only
// copies a commit, so its copy counts if the original was written here since linking.
func (l *Look) madeHere(ctx context.Context, moves []repo.Move, linked Linking) (map[string]bool, error) {
	made, copies := map[string]bool{}, map[string][]string{}
	for _, m := range moves {
		verb, step, _ := strings.Cut(m.Action, " ")
		_, step, _ = strings.Cut(step, "(")
		switch {
		case slices.Contains([]string{"commit", "cherry-pick", "revert", "am", ""}, verb),
			slices.Contains([]string{"reword)", "squash)", "fixup)", "continue)", "edit)", "merge)"}, step):
			made[m.Commit] = true
		case step == "pick)" || m.Action == "rebase":
			copies[m.Author] = append(copies[m.Author], m.Commit)
		}
	}
	authors := map[string]string{}
	for _, m := range moves {
		if made[m.Commit] && copies[m.Author] != nil {
			authors[m.Commit] = m.Author
		}
	}
	if len(authors) == 0 {
		return made, nil
	}
	originals, err := l.sinceLinking(ctx, slices.Collect(maps.Keys(authors)), nil, linked)
	for _, original := range originals {
		for _, id := range copies[authors[original.ID]] {
			made[id] = true
		}
	}
	return made, err
}
