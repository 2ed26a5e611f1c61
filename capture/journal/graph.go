package journal

import (
	"context"
	"maps"
	"slices"

	"code-timeline/capture/repo"
	"code-timeline/store"
)

var graphPage = store.JournalPage{Folder: "commits", Key: "graph"}

// graph is the commits made since recording began, on any branch, parents first. Commits are only ever added, and that
// is done in a copy, because other looks may be reading the graph.
type graph struct {
	// Depth is the stat of git's list of shallow commits. The graph is built again if that list changes.
	Depth repo.Stat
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

// extend returns a graph that has head, and that goes back to each of the floors. changed says that it must be stored.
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
			// A shallow clone may lack the commits that lead to it.
			g.Missing[below[0]] = true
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
