package journal

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"code-timeline/store"
)

// ancestry is the part of the graph that consists of one commit, head, and its ancestors.
type ancestry struct {
	*graph
	head string
	// order lists the commits, parents first, by their index in the graph.
	order []int
	// touching lists, for each path, the commits that changed it. renamed lists the paths that commits renamed it to or
	// from.
	touching map[string][]int
	renamed  map[string][]string
	// submodules holds the paths that were submodules when a commit changed them.
	submodules map[string]bool
	// parents holds the graph index of each commit's parents, or -1 for a parent that is older than the graph.
	parents [][]int
}

// ancestryOf returns the ancestry of a commit, and extends the stored graph if that is needed.
func (l *Look) ancestryOf(ctx context.Context, head string) (*ancestry, error) {
	return l.ancestries.get(head, func() (*ancestry, error) {
		l.mu.Lock()
		defer l.mu.Unlock()
		g, changed, err := l.extend(ctx, l.floors(), head)
		if err != nil {
			return nil, err
		}
		if known := l.ancestry; known != nil && known.graph == g && known.head == head {
			return known, nil
		}
		g, listed, err := l.list(ctx, g, g.under(head))
		if err != nil {
			return nil, err
		}
		if changed || listed {
			_ = store.WriteJournal(l.timeline, graphPage, g) // The graph is only a cache.
		}
		l.graph, l.ancestry = g, g.ancestryOf(head)
		return l.ancestry, nil
	})
}

func (g *graph) ancestryOf(head string) *ancestry {
	anc := &ancestry{
		graph: g, head: head, order: g.under(head), parents: make([][]int, len(g.Commits)),
		touching: map[string][]int{}, renamed: map[string][]string{}, submodules: map[string]bool{},
	}
	for i, c := range g.Commits {
		for _, parent := range c.Parents {
			at, known := g.at[parent]
			if !known || at >= i {
				at = -1
			}
			anc.parents[i] = append(anc.parents[i], at)
		}
	}
	for _, i := range anc.order {
		changed := g.Commits[i].Changed
		for _, path := range changed.Paths {
			anc.touching[path] = append(anc.touching[path], i)
		}
		for _, path := range changed.Submodules {
			anc.submodules[path] = true
		}
		for _, r := range changed.Renames {
			anc.renamed[r.From], anc.renamed[r.To] = append(anc.renamed[r.From], r.To), append(anc.renamed[r.To], r.From)
		}
	}
	return anc
}

// commitsTo returns, in order, the commits that changed any of the paths, or a submodule that holds one.
func (anc *ancestry) commitsTo(paths []string) []int {
	var commits []int
	for _, path := range paths {
		commits = append(commits, anc.touching[path]...)
		for submodule := range anc.submodules {
			if strings.HasPrefix(path, submodule+"/") {
				commits = append(commits, anc.touching[submodule]...)
			}
		}
	}
	slices.Sort(commits)
	return slices.Compact(commits)
}

// madeAfter returns a function that reports whether a commit is the one at the given index or a descendant of it. An
// entry that was recorded on such a commit came too late to be in the one at the index.
func (anc *ancestry) madeAfter(index int) func(id string) bool {
	above := []bool{true}
	return func(id string) bool {
		at, known := anc.at[id]
		if !known || at < index {
			return false
		}
		for i := index + len(above); i <= at; i++ {
			above = append(above, slices.ContainsFunc(anc.parents[i], func(p int) bool { return p >= index && above[p-index] }))
		}
		return above[at-index]
	}
}

// holds reports whether a commit is in the graph, and is the head or one of its ancestors.
func (anc *ancestry) holds(id string) bool {
	at, known := anc.at[id]
	_, under := slices.BinarySearch(anc.order, at)
	return known && under
}

// ChangedIn returns the paths that some commits under HEAD changed, each once.
func (l *Look) ChangedIn(ctx context.Context, commits []string) ([]string, error) {
	anc, err := l.ancestryOf(ctx, l.Head.Commit)
	if err != nil {
		return nil, err
	}
	paths := l.insideSubmodules(anc)
	for _, id := range commits {
		at, known := anc.at[id]
		if !known {
			return nil, fmt.Errorf("the history above the base is not all here (commit %.12s); fetch it with `git fetch --unshallow`", id)
		}
		paths = append(paths, anc.Commits[at].Changed.Paths...)
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}
