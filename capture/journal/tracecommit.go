package journal

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"code-timeline/capture/weave"
)

// filesAfter returns the files after one commit.
func (t *tracer) filesAfter(ctx context.Context, h *historyBuilder, n *node) (pastFiles, error) {
	c := t.ancestry.Commits[n.index]
	explain := t.editsBySearch
	if len(c.Parents) == 1 && len(t.Paths) == 1 && !slices.ContainsFunc(t.recorded, func(g recordedGroup) bool { return g.accounts[c.ID] != nil }) {
		explain = t.editsByDiff
	}
	before, changed, err := explain(ctx, h, n)
	if err != nil {
		return nil, err
	}
	after := maps.Collect(maps.All(before))
	for _, w := range changed {
		delete(after, w.Name(weave.None))
	}
	for _, w := range changed {
		names := w.Names()
		if len(names) == 0 {
			continue
		}
		from := w.Name(weave.None)
		path := cmp.Or(w.Name(weave.All), from, names[len(names)-1])
		after[path] = append(joinHistory(asCommitted(w, c.ID, n.index), before[from]), after[path]...)
	}
	return after, nil
}

// editsByDiff is a faster editsBySearch for the usual commit of a long range, which has one parent, one traced file and
// no entry.
func (t *tracer) editsByDiff(ctx context.Context, _ *historyBuilder, n *node) (before pastFiles, changed files, err error) {
	c, path := t.ancestry.Commits[n.index], t.Paths[0]
	start := t.last.tree
	if t.last.node != n.parents[0] {
		if start, err = t.look.inCommit(ctx, c.Parents[0], t.Paths); err != nil {
			return nil, nil, err
		}
	}
	target, err := t.look.inCommit(ctx, c.ID, t.Paths)
	if err != nil {
		return nil, nil, err
	}
	if t.last.node, t.last.tree = n, target; len(t.ends) == 0 {
		t.ends = append(t.ends, start)
	}
	return n.parents[0].files, files{weave.New(start.At(path).woven(path)).Become(target.At(path).woven(path), &weave.Step{})}, nil
}

// editsBySearch returns the files that a commit's own edits start from, and a weave of those edits for each file.
func (t *tracer) editsBySearch(ctx context.Context, h *historyBuilder, n *node) (before pastFiles, changed files, err error) {
	id := t.ancestry.Commits[n.index].ID
	s := &search{Look: t.look, commit: id, begun: map[weave.Owner]bool{}}
	for _, g := range t.recorded {
		holds := cmp.Or(g.accounts[id], &account{}).Holds
		for _, hold := range holds {
			t.Holds[hold.Owner] = t.Holds[hold.Owner] || hold.Whole
		}
		// An account leaves out the lines that came and went within its commit, so a commit of several parts is
		// searched again.
		for _, p := range g.Parts {
			if len(holds) > 1 && slices.ContainsFunc(holds, func(hold Hold) bool { return hold.Owner == p.Owner }) {
				s.parts = append(s.parts, p)
			}
		}
	}
	h.reexplain, h.reexplained = id, nil
	a, err := h.explain(ctx, n, s)
	if err != nil {
		return nil, nil, err
	}
	if h.reexplained == nil {
		return a.merged(n), nil, nil
	}
	if changed = h.reexplained.files; len(t.ends) == 0 {
		t.ends = append(t.ends, h.reexplained.base)
	}
	for _, g := range t.recorded {
		if known := g.accounts[id]; known != nil {
			changed = known.override(changed, g.Paths, h.reexplained.base, h.reexplained.top)
		}
	}
	return a.merged(n), changed, nil
}

// stepsInCommit bounds the steps of one commit that keep their order.
const stepsInCommit = 1 << 12

// asCommitted replaces the steps of a commit's weave with copies that name the commit, and that are ordered before all
// uncommitted steps. index is the commit's index in the graph.
func asCommitted(w weave.Weave, commit string, index int) weave.Weave {
	steps := map[*weave.Step]*weave.Step{}
	for i, step := range w.Steps() {
		made := *step
		made.Commit, made.Seq = commit, index*stepsInCommit+min(i, stepsInCommit-1)-committedSeqOffset
		steps[step] = &made
	}
	for i, l := range w {
		if w[i].Added, w[i].Removed = steps[l.Added], steps[l.Removed]; l.Removed != nil {
			// The line would otherwise keep the whole file's text in memory.
			w[i].Text = strings.Clone(l.Text)
		}
	}
	return w
}

// override makes the weaves that a search found for a commit agree with the account, for the files that have had any of
// the paths. A weave that already agrees is kept, because it may also have lines that were added and removed within the
// commit.
func (a *account) override(found files, paths []string, before, after Tree) files {
	ours := func(w weave.Weave) bool {
		return slices.ContainsFunc(w.Names(), func(name string) bool { return slices.Contains(paths, name) })
	}
	var settled files
	for _, f := range a.Files {
		w, fits := a.weave(f, before.At(f.From).woven(f.From), after.At(f.To).woven(f.To))
		if !fits {
			return found
		}
		if at := slices.IndexFunc(found, func(other weave.Weave) bool { return sameWriters(w, other) }); at >= 0 {
			w = found[at]
		}
		settled = append(settled, w)
	}
	return append(settled, slices.DeleteFunc(slices.Clone(found), ours)...)
}

// weave returns the weave of one of the account's files, with the text from before and after. It reports false if those
// two versions do not have the lengths that the account expects.
func (a *account) weave(f fileAccount, before, after []string) (w weave.Weave, fits bool) {
	steps := []*weave.Step{nil}
	for i := range a.Steps {
		steps = append(steps, &a.Steps[i])
	}
	for _, r := range f.Runs {
		if r.Added == 0 && len(before) < r.Count || r.Removed == 0 && len(after) < r.Count {
			return nil, false
		}
		for range r.Count {
			l := weave.Line{Added: steps[r.Added], Removed: steps[r.Removed]}
			if r.Added == 0 {
				l.Text, before = before[0], before[1:]
			}
			if r.Removed == 0 {
				l.Text, after = after[0], after[1:]
			}
			w = append(w, l)
		}
	}
	return w, len(before)+len(after) == 0
}

// sameWriters reports whether two weaves give each line of their first and their last version to the same part.
func sameWriters(a, b weave.Weave) bool {
	type written struct {
		text    string
		changed bool
		status  weave.Status
		owner   weave.Owner
	}
	writers := func(w weave.Weave) (first, last []written) {
		by := func(l weave.Line, step *weave.Step) written {
			if step == nil {
				return written{text: l.Text}
			}
			return written{l.Text, true, step.Status, step.Owner}
		}
		for _, l := range w {
			if l.Added == nil {
				first = append(first, by(l, l.Removed))
			}
			if l.Removed == nil {
				last = append(last, by(l, l.Added))
			}
		}
		return first, last
	}
	firstA, lastA := writers(a)
	firstB, lastB := writers(b)
	return slices.Equal(firstA, firstB) && slices.Equal(lastA, lastB)
}
