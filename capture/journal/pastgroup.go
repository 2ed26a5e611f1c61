package journal

import (
	"context"
	"slices"

	"code-timeline/capture/diff"
	"code-timeline/capture/weave"
	"code-timeline/store"
)

// pastGroup is what a Past knows about the commits that changed one group.
type pastGroup struct {
	*historyBuilder
	past *Past
	// top stands for HEAD, and is nil if no commit since recording began has changed the files.
	top    *node
	layers map[*node][]*Layer
	// merged caches the results for lines in merge commits, because many paths through the history can lead to the same
	// merge.
	merged map[pastPlace]*Addition
}

// pastPlace is a line of a file in a commit. It counts from 0, the file's facts included.
type pastPlace struct {
	node *node
	path string
	line int
}

func (p *Past) groupOf(ctx context.Context, path string) (*pastGroup, error) {
	if g := p.groups[path]; g != nil {
		return g, nil
	}
	anc, err := p.look.ancestryOf(ctx, p.look.Head.Commit)
	if err != nil {
		return nil, err
	}
	g := &pastGroup{past: p, layers: map[*node][]*Layer{}, merged: map[pastPlace]*Addition{}}
	g.historyBuilder = &historyBuilder{Look: p.look, Group: p.look.groupsIn(anc, []string{path}, map[string]bool{})[0], ancestry: anc}
	if commits := anc.commitsTo(g.Paths); len(commits) > 0 {
		g.readPage()
		if g.top, err = g.buildNodes(commits); err != nil {
			return nil, err
		}
	}
	// Opening the files has brought the accounts up to date, unless nothing is recorded of them.
	if slices.ContainsFunc(g.nodes, func(n *node) bool { return n.index >= 0 && g.top.includes(n) && g.accountAt(n) == nil }) {
		if g.page.Accounts, err = p.look.accounts(ctx, anc, g.Group); err != nil {
			return nil, err
		}
	}
	for _, name := range g.Paths {
		p.groups[name] = g
	}
	return g, nil
}

// accountAt returns the account of a node's commit. The root node has none.
func (g *pastGroup) accountAt(n *node) *account {
	if n.index < 0 {
		return nil
	}
	return g.page.Accounts[g.ancestry.Commits[n.index].ID]
}

// addition returns where a line was added, which is in its own commit or an ancestor. It returns nil if that was before
// recording began.
func (g *pastGroup) addition(at pastPlace) *Addition {
	for a := g.accountAt(at.node); a != nil; a = g.accountAt(at.node) {
		if i := slices.IndexFunc(a.Files, func(f fileAccount) bool { return f.To == at.path }); i >= 0 {
			before, added := a.Files[i].before(at.line)
			if added > 0 {
				return &Addition{Step: &a.Steps[added-1], group: g, pastPlace: at}
			}
			at.path, at.line = a.Files[i].From, before
		}
		if len(a.Merges) > 0 {
			if _, known := g.merged[at]; !known {
				g.merged[at] = g.throughMerges(at, len(a.Merges))
			}
			return g.merged[at]
		}
		at.node = at.node.parents[0]
	}
	return nil
}

// before traces a line of the commit's version back by one commit. If the commit added the line, added is the position
// of its step, counted from 1. Otherwise added is 0, and before is the line's index in the parent.
func (f fileAccount) before(line int) (before, added int) {
	for _, r := range f.Runs {
		if r.Removed == 0 && line < r.Count {
			return before + line, r.Added
		}
		if r.Removed == 0 {
			line -= r.Count
		}
		if r.Added == 0 {
			before += r.Count
		}
	}
	return before + line, 0
}

// throughMerges is like addition, but for a line of the version that git gets by merging into a commit's first parent
// the given number of its other parents. If both sides of a merge have the line, it chooses as mergedFile.weave does.
func (g *pastGroup) throughMerges(at pastPlace, merges int) *Addition {
	if merges == 0 {
		return g.addition(pastPlace{at.node.parents[0], at.path, at.line})
	}
	var ours, theirs *Addition
	for _, f := range g.accountAt(at.node).Merges[merges-1] {
		if f.Path != at.path {
			continue
		}
		if line := slices.Index(diff.Match(f.Ours.Lines, f.Ours.Edits), at.line); line >= 0 {
			ours = g.throughMerges(pastPlace{at.node, f.Ours.Path, line}, merges-1)
		}
		if line := slices.Index(diff.Match(f.Theirs.Lines, f.Theirs.Edits), at.line); line >= 0 {
			theirs = g.addition(pastPlace{at.node.parents[merges], f.Theirs.Path, line})
		}
	}
	if ours == nil || theirs != nil && theirs.Step.InEntry() && (!ours.Step.InEntry() || theirs.node.index > ours.node.index) {
		return theirs
	}
	return ours
}

func (g *pastGroup) layersOf(ctx context.Context, n *node) ([]*Layer, error) {
	if layers, read := g.layers[n]; read {
		return layers, nil
	}
	changed, err := g.read(ctx, n)
	if err != nil {
		return nil, err
	}
	var layers []*Layer
	for _, w := range changed {
		layers = append(layers, &Layer{asCommitted(w, g.ancestry.Commits[n.index].ID, n.index), g.past, n})
	}
	g.layers[n] = layers
	return layers, nil
}

// read returns a commit's edits with their text. It searches the commit again if it is a merge or holds several parts,
// because the account lacks the lines that one part added and another removed.
func (g *pastGroup) read(ctx context.Context, n *node) (changed files, err error) {
	c, a := g.ancestry.Commits[n.index], g.accountAt(n)
	if len(c.Parents) != 1 || len(a.Holds) > 1 {
		t := &tracer{look: g.Look, Range: &Range{ancestry: g.ancestry}, Trace: &Trace{Holds: map[weave.Owner]bool{}}, recorded: []recordedGroup{{g.Group, g.page.Accounts}}}
		_, changed, err = t.editsBySearch(ctx, g.historyBuilder, n)
		return changed, err
	}
	if w := g.fromHunks(a); w != nil {
		return files{w}, nil
	}
	before, err := g.inCommit(ctx, c.Parents[0], g.Paths)
	if err != nil {
		return nil, err
	}
	after, err := g.inCommit(ctx, c.ID, g.Paths)
	if err != nil {
		return nil, err
	}
	return a.override(nil, g.Paths, before, after), nil
}

// fromHunks builds a commit's weave from an entry's hunks, which saves reading the commit's files. That works in the
// usual case, where the commit's edits to the file are exactly one entry's. It returns nil in any other.
func (g *pastGroup) fromHunks(a *account) weave.Weave {
	if len(a.Files) != 1 || len(a.Steps) != 1 || a.Steps[0].Status != weave.Recorded || a.Files[0].From != a.Files[0].To {
		return nil
	}
	at := slices.IndexFunc(g.Parts, func(p *Part) bool { return p.Owner == a.Steps[0].Owner })
	parts := g.load(g.Parts[max(at, 0) : at+1])
	if len(parts) == 0 || parts[0].Content != store.ContentText || parts[0].file.Masked {
		return nil
	}
	f, file := a.Files[0], parts[0].file
	facts := (&Version{Mode: file.Mode, Content: file.Content}).woven(f.To)
	// A line that neither map has is one that the entry did not add or remove there.
	removed, added := map[int]string{}, map[int]string{}
	for _, h := range file.Hunks {
		before, after, edits := diff.Split(h)
		for _, e := range edits {
			for i := e.OldStart; i < e.OldEnd; i++ {
				removed[len(facts)+h.OldStart-1+i] = before[i]
			}
			for i := e.NewStart; i < e.NewEnd; i++ {
				added[len(facts)+h.NewStart-1+i] = after[i]
			}
		}
	}
	size := 0
	for _, r := range f.Runs {
		size += r.Count
	}
	w, oldLine, newLine := make(weave.Weave, 0, size), 0, 0
	for _, r := range f.Runs {
		for range r.Count {
			l, known := weave.Line{}, true
			switch {
			case r.Added > 0:
				l.Added = &a.Steps[0]
				l.Text, known = added[newLine]
			case r.Removed > 0:
				l.Removed = &a.Steps[0]
				l.Text, known = removed[oldLine]
			case oldLine < len(facts):
				l.Text = facts[oldLine]
			}
			if !known {
				return nil
			}
			w, oldLine, newLine = append(w, l), oldLine+1-min(r.Added, 1), newLine+1-min(r.Removed, 1)
		}
	}
	return w
}
