package journal

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"code-timeline/capture/repo"
	"code-timeline/store"
)

var graphPage = store.JournalPage{Folder: "commits", Key: "graph"}

// graph is the commits made since recording began, on any branch, parents first. Commits are only ever added, and that
// is done in a copy, because other looks may be reading the graph.
type graph struct {
	// Depth is the stat of git's list of shallow commits. The graph is built again if that list changes.
	Depth repo.Stamp
	// Floor is the commit that the graph starts after. It is empty if the graph goes back to the first commit.
	Floor   string
	Commits []commit
	// Missing holds the ids that were asked for and that the repository lacks.
	Missing map[string]bool
	// Older holds the heads that were asked for and that are older than the floor.
	Older map[string]bool

	// at gives each commit's index in Commits.
	at map[string]int
}

type commit struct {
	repo.Node
	// Changed is what the commit changed. It is read only once the commit is an ancestor of a head that was asked for,
	// and Listed is then set.
	Changed repo.Changed
	Listed  bool
}

func (g *graph) index() *graph {
	g.at = make(map[string]int, len(g.Commits))
	for i, c := range g.Commits {
		g.at[c.ID] = i
	}
	return g
}

// covers reports whether the graph has every commit that comes after the given one. The empty id comes before all
// commits.
func (g *graph) covers(id string) bool {
	_, known := g.at[id]
	return known || id == g.Floor || g.Missing[id]
}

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

// floors returns the commits that the graph must go back to: those that the entries were recorded on, oldest first, and
// those given to Reach.
func (l *Look) floors() []string {
	var ids []string
	for _, e := range l.Index.All() {
		// Code that was typed in rather than captured from git, as in an imported entry, may not say which commit it
		// was recorded on.
		placed := e.Origin.Base != "" || slices.ContainsFunc(e.Files, func(f store.FileSummary) bool { return f.Content == store.ContentText })
		if e.Status == store.StatusChange && placed && (len(ids) == 0 || ids[len(ids)-1] != e.Origin.Base) {
			ids = append(ids, e.Origin.Base)
		}
	}
	return append(ids, l.reach...)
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

// extend returns a graph that has head, and all commits between it and the floors.
func (l *Look) extend(ctx context.Context, floors []string, head string) (g *graph, changed bool, err error) {
	uncovered := func(g *graph) []string {
		return slices.DeleteFunc(slices.Clone(floors), g.covers)
	}
	hasHead := func(g *graph) bool {
		_, known := g.at[head]
		return known || head == g.Floor || head == "" || g.Older[head]
	}
	usable := func(g *graph) bool { return g != nil && g.Depth == l.Repo.Depth() }
	if g = l.graph; !usable(g) {
		g = store.ReadJournal[graph](l.timeline, graphPage)
		if usable(g) {
			g.index()
		} else {
			g = nil
		}
	}
	if g != nil && hasHead(g) && len(uncovered(g)) == 0 {
		return g, false, nil
	}
	if g == nil {
		g = (&graph{Depth: l.Repo.Depth(), Floor: head}).index()
	}
	wanted := uncovered(g)
	found, err := l.Repo.Existing(ctx, slices.DeleteFunc(slices.Clone(wanted), func(id string) bool { return id == head }))
	if err != nil {
		return nil, false, err
	}
	g = &graph{Depth: g.Depth, Floor: g.Floor, Commits: slices.Clip(g.Commits), Missing: maps.Collect(maps.All(g.Missing)), Older: maps.Collect(maps.All(g.Older)), at: maps.Clone(g.at)}
	for _, id := range wanted {
		g.Missing[id] = id != "" && id != head
	}
	for _, id := range found {
		delete(g.Missing, id)
	}
	for {
		tips := slices.DeleteFunc(append(slices.Clone(floors), head), func(id string) bool { return id == "" || g.covers(id) })
		if err := l.walk(ctx, g, tips); err != nil {
			return nil, false, err
		}
		// A commit that the walk did not reach is older than the floor, so the floor must move further back.
		below := uncovered(g)
		if len(below) == 0 || g.Floor == "" {
			if !hasHead(g) {
				g.Older[head] = true
			}
			return g, true, nil
		}
		floor := ""
		if !slices.Contains(below, "") {
			if floor, err = l.Repo.CommonAncestor(ctx, []string{below[0], g.Floor}); err != nil {
				return nil, false, err
			}
		}
		if floor == g.Floor {
			g.Missing[below[0]] = true //
			// A
			// shallow
			// clone
			// may
			// lack
			// the
			// commits
			// that
			// lead
			// to
			// it.
			continue
		}
		floors = append(floors, g.Floor)
		g = (&graph{Depth: g.Depth, Floor: floor, Missing: g.Missing, Older: map[string]bool{}}).index()
	}
}

// walk adds the tips and their ancestors to the graph, as far back as its floor.
func (l *Look) walk(ctx context.Context, g *graph, tips []string) error {
	if len(tips) == 0 {
		return nil
	}
	known := map[string]bool{g.Floor: true}
	for _, c := range g.Commits {
		known[c.ID] = true
		for _, parent := range c.Parents {
			if parent != g.Floor {
				delete(known, parent)
			}
		}
	}
	delete(known, "")
	nodes, err := l.Repo.Walk(ctx, tips, slices.Collect(maps.Keys(known)))
	for _, n := range nodes {
		if _, has := g.at[n.ID]; !has {
			g.at[n.ID], g.Commits = len(g.Commits), append(g.Commits, commit{Node: n})
		}
	}
	return err
}

// list returns the graph with Changed filled in for the given commits. It returns a copy if any had to be read.
func (l *Look) list(ctx context.Context, g *graph, commits []int) (_ *graph, changed bool, err error) {
	var unlisted []repo.Node
	for _, i := range commits {
		if !g.Commits[i].Listed {
			unlisted = append(unlisted, g.Commits[i].Node)
		}
	}
	if len(unlisted) == 0 {
		return g, false, nil
	}
	changes, err := l.Repo.ChangedBy(ctx, unlisted)
	if err != nil {
		return nil, false, err
	}
	listed := *g
	listed.Commits = slices.Clone(g.Commits)
	for id, c := range changes {
		listed.Commits[g.at[id]].Changed, listed.Commits[g.at[id]].Listed = *c, true
	}
	return &listed, true, nil
}

// under returns the indexes of a commit and its ancestors, parents first.
func (g *graph) under(head string) []int {
	top, known := g.at[head]
	if !known {
		return nil
	}
	reached := make([]bool, top+1)
	reached[top] = true
	var order []int
	for i := top; i >= 0; i-- {
		if !reached[i] {
			continue
		}
		order = append(order, i)
		for _, parent := range g.Commits[i].Parents {
			if at, known := g.at[parent]; known && at < i {
				reached[at] = true
			}
		}
	}
	slices.Reverse(order)
	return order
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
