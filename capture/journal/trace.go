package journal

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"code-timeline/capture/repo"
	"code-timeline/capture/weave"
)

// Range is the commits from a base to a tip, and perhaps the working tree above them. It is safe for concurrent use.
type Range struct {
	ancestry *ancestry
	// first is the graph index of the range's first commit.
	first int
	// disk says that the uncommitted steps follow the last commit.
	disk bool
}

// Range prepares to trace files through the given commits, which are parents first and lead to tip. If disk is set, tip
// must be HEAD, and the uncommitted steps follow it. The commits may be older than any entry, and are not added to the
// stored graph.
func (l *Look) Range(ctx context.Context, commits []repo.Node, tip string, disk bool) (*Range, error) {
	g := &graph{}
	for _, n := range commits {
		g.Commits = append(g.Commits, commit{Node: n})
	}
	g, _, err := l.list(ctx, g, g.index().under(tip))
	if err != nil {
		return nil, err
	}
	return &Range{ancestry: g.ancestryOf(tip), disk: disk}, nil
}

// TracePart traces a group's files up to the working tree, from the first commit that holds some of a part, or else
// from HEAD.
func (l *Look) TracePart(ctx context.Context, g *Group, owner weave.Owner) (*Trace, error) {
	if _, err := l.Open(ctx, []*Group{g}, Opening{}); err != nil {
		return nil, err
	}
	return l.traceFrom(ctx, g, func(_ string, a *account) bool {
		return a != nil && slices.ContainsFunc(a.Holds, func(h Hold) bool { return h.Owner == owner })
	})
}

// traceFrom traces a group's files up to the working tree. It starts at the first commit that wanted accepts, or at
// HEAD if there is none.
func (l *Look) traceFrom(ctx context.Context, g *Group, wanted func(commit string, a *account) bool) (*Trace, error) {
	anc, err := l.ancestryOf(ctx, l.Head.Commit)
	if err != nil {
		return nil, err
	}
	accounts, err := l.accounts(ctx, anc, g)
	if err != nil {
		return nil, err
	}
	r := &Range{ancestry: anc, first: len(anc.Commits), disk: true}
	for _, i := range slices.Backward(anc.commitsTo(g.Paths)) {
		if id := anc.Commits[i].ID; wanted(id, accounts[id]) {
			r.first = i
		}
	}
	return l.Trace(ctx, r, g.Paths)
}

// Trace is every line that some files have had in a range, with the steps that added and removed it.
// Unlike a History it has their text, and keeps the lines that entries removed.
type Trace struct {
	// Paths lists every name that the files have had.
	Paths []string
	// Files has a weave for each file. A weave follows its file through renames.
	Files []weave.Weave
	// Holds has a key for each part that the range has any of. The value is true if a commit has all of the part, or if
	// any of it is uncommitted.
	Holds map[weave.Owner]bool

	journal *Journal
	// ends holds the files that are not text, as they are at the start and at the end of the range. A weave has only
	// their hashes.
	ends []Tree
}

// Version returns one of the trace's files with only the selected steps made.
func (t *Trace) Version(w weave.Weave, made weave.Selection) Named {
	return Named{w.Name(made), t.journal.unwoven(w.Read(made).Lines, t.ends...)}
}

// Trace follows through a range every file that has had one of the paths. The range may come from an earlier look.
func (l *Look) Trace(ctx context.Context, r *Range, paths []string) (*Trace, error) {
	var names []string
	for _, g := range l.groupsIn(r.ancestry, paths, map[string]bool{}) {
		names = append(names, g.Paths...)
	}
	t := &tracer{look: l, Range: r, Trace: &Trace{Holds: map[weave.Owner]bool{}, journal: l.Journal}}
	// The working tree is opened first, because the steps that the journal saw there go into the accounts of new
	// commits.
	var states []*State
	if r.disk || slices.ContainsFunc(names, func(path string) bool { return len(l.Index.Touching(path)) > 0 }) {
		var err error
		if states, err = l.OpenAll(ctx, names); err != nil {
			return nil, err
		}
	}
	if err := t.findAccounts(ctx, names); err != nil {
		return nil, err
	}
	past, err := t.replay(ctx)
	if err != nil {
		return nil, err
	}
	if r.disk {
		t.addUncommitted(states, past)
	} else if err := t.addTip(ctx, past); err != nil {
		return nil, err
	}
	for _, path := range slices.Sorted(maps.Keys(past)) {
		if gone := joinHistory(nil, past[path]); len(gone) > 0 {
			t.Files = append(t.Files, gone)
		}
	}
	for i, tree := range t.ends {
		t.ends[i] = maps.Clone(tree)
		maps.DeleteFunc(t.ends[i], func(_ string, v *Version) bool { return !v.Opaque() })
	}
	return t.Trace, nil
}

// maxTracedTrees bounds the commits whose folders stay in memory during a trace, which seldom reads a commit twice.
const maxTracedTrees = 16

// tracer works out one Trace.
type tracer struct {
	look *Look
	*Range
	*Trace
	// recorded lists the groups among the paths that have parts.
	recorded []recordedGroup
	// last is the commit that was compared last, with its files. The next commit usually starts from those.
	last struct {
		node *node
		tree Tree
	}
}

type recordedGroup struct {
	*Group
	// accounts holds the account of each commit to the group since recording began.
	accounts map[string]*account
}

func (t *tracer) findAccounts(ctx context.Context, names []string) error {
	l := t.look
	if t.Paths = names; len(l.Index.All()) == 0 && len(l.dismissals) == 0 || len(t.ancestry.Commits) == 0 {
		return nil
	}
	anc, err := l.ancestryOf(ctx, t.ancestry.head)
	if err != nil {
		return err
	}
	t.Paths = nil
	for _, g := range l.groupsIn(anc, names, map[string]bool{}) {
		if t.Paths = append(t.Paths, g.Paths...); len(g.Parts) > 0 {
			accounts, err := l.accounts(ctx, anc, g)
			if err != nil {
				return err
			}
			t.recorded = append(t.recorded, recordedGroup{g, accounts})
		}
	}
	return nil
}

// accounts returns the accounts of a group's commits, by commit id. A History uses the same ones, so the two always
// agree.
func (l *Look) accounts(ctx context.Context, anc *ancestry, g *Group) (map[string]*account, error) {
	h := &historyBuilder{Look: l, Group: g, ancestry: anc}
	if _, err := h.build(ctx); err != nil || h.page == nil {
		return nil, err
	}
	return h.page.Accounts, nil
}

// replay returns the files after the range's commits. The lines that a merge brought in have no text yet.
func (t *tracer) replay(ctx context.Context) (pastFiles, error) {
	commits := slices.DeleteFunc(t.ancestry.commitsTo(t.Paths), func(i int) bool { return i < t.first })
	if len(commits) == 0 {
		return pastFiles{}, nil
	}
	h := &historyBuilder{Look: t.look, Group: &Group{Paths: t.Paths}, ancestry: t.ancestry, page: &historyPage{LikeParent: map[string]bool{}}}
	top, err := h.buildNodes(commits)
	if err != nil {
		return nil, err
	}
	nodes := slices.DeleteFunc(h.nodes, func(n *node) bool { return !top.includes(n) || n.index < 0 })
	for _, n := range nodes {
		for _, parent := range n.parents {
			parent.readers++
		}
	}
	for _, n := range nodes {
		t.look.trees.limit(maxTracedTrees)
		if n.files, err = t.filesAfter(ctx, h, n); cmp.Or(err, ctx.Err()) != nil {
			return nil, cmp.Or(err, ctx.Err())
		}
		for _, parent := range n.parents {
			if parent.readers--; parent.readers == 0 {
				parent.files = nil
			}
		}
	}
	return maps.Collect(maps.All(top.files)), nil
}

// addTip adds the files of the range's last commit to the trace, each joined with its history, which it removes from
// past.
func (t *tracer) addTip(ctx context.Context, past pastFiles) error {
	tip, err := t.look.inCommit(ctx, t.ancestry.head, t.Paths)
	t.ends = append(t.ends, tip)
	for _, path := range tip.paths() {
		t.Files = append(t.Files, joinHistory(weave.New(tip[path].woven(path)), past[path]))
		delete(past, path)
	}
	return err
}

// addUncommitted is addTip for a range that ends in the working tree. The files also get their uncommitted steps.
func (t *tracer) addUncommitted(states []*State, past pastFiles) {
	for _, s := range PairRenames(states, Unexplained, func(string) bool { return true }) {
		t.ends, t.Paths = append(t.ends, s.top, s.base), append(t.Paths, s.Paths...)
		for _, w := range s.Settled().files {
			if w = w.Flatten((*weave.Step).Committed); len(w) == 0 {
				continue
			}
			for _, step := range w.Steps() {
				t.Holds[step.Owner] = true
			}
			name := w.Name(weave.None)
			t.Files = append(t.Files, joinHistory(w, past[name]))
			delete(past, name)
		}
	}
}
