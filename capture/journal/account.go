package journal

import (
	"cmp"
	"context"
	"fmt"

	"code-timeline/capture/diff"
	"code-timeline/capture/weave"
	"code-timeline/store"
)

// account says which part made each of one commit's edits to a group's files. It is worked out by a search, and then
// kept in the group's historyPage. It has no text except that of lines which were removed with no entry.
type account struct {
	// Merges has an item for each parent after the first. The item lists the files as git would merge that parent in by
	// itself.
	Merges [][]mergedFile
	// Files holds the commit's own edits, which in a merge commit are those that differ from git's merge.
	Files []fileAccount
	Steps []weave.Step
	// Holds lists the parts that the commit has some or all of.
	Holds []Hold
	// Exact says that the parts explain the whole commit. Known is how many of historyPage.Parts were known when the
	// account was last checked, so that only newer parts can be a reason to work it out again.
	Exact bool
	Known int
}

// mergedFile describes a file as git merges it by itself. Lines is its length.
type mergedFile struct {
	Path         string
	Lines        int
	Ours, Theirs mergedSide
}

// mergedSide is the file on one side of a merge: its name, its length, and the edits that turn it into the merged file.
type mergedSide struct {
	Path  string
	Lines int
	Edits []diff.Edit
}

// fileAccount is one file's edits in a commit. From is its name before the commit and To its name after. From is empty
// for a new file, and To for a deleted one.
type fileAccount struct {
	From, To string
	Runs     []run
}

// run is Count consecutive lines that were all kept, all added or all removed. Added and Removed are positions in the
// account's Steps, counted from 1, and 0 means none.
type run struct {
	Count, Added, Removed int
	// Gone holds the text of the lines if they were removed with no entry.
	Gone []string
}

// explain works out a commit's account with the given search. For a merge commit, the search starts from what git
// merges by itself, so only the resolution needs explaining.
func (h *historyBuilder) explain(ctx context.Context, n *node, s *search) (*account, error) {
	c, a := h.ancestry.Commits[n.index], &account{}
	if len(c.Parents) > 0 {
		s.parent = c.Parents[0]
	}
	var err error
	if s.start, err = h.inCommit(ctx, s.parent, h.Paths); err != nil {
		return nil, err
	}
	for _, other := range c.Parents[min(len(c.Parents), 1):] {
		if s.start, err = h.mergeParent(ctx, a, s.start, s.parent, other); err != nil {
			return nil, err
		}
	}
	if s.target, err = h.inCommit(ctx, c.ID, h.Paths); err != nil {
		return nil, err
	}
	if s.start.equal(s.target) {
		a.Exact = true
		return a, nil
	}
	x, past := s.run(), a.merged(n)
	rest := &weave.Step{Seq: x.files.nextSeq() + 1}
	var explained files
	for _, w := range x.files {
		w = withReformatting(joinHistory(w, past[w.Name(weave.None)]), func(step *weave.Step) bool { return step.Uncommitted() && step.Status == weave.Open }, rest)
		w = w.Flatten((*weave.Step).Committed)
		if len(a.Merges) > 0 {
			w = withoutMarkers(w, rest)
		}
		explained = append(explained, w)
		a.add(w)
	}
	if c.ID == h.reexplain {
		h.reexplained = &State{Look: h.Look, Paths: h.Paths, files: explained, base: s.start, top: s.target, History: &History{}}
	}
	a.Holds, a.Exact = x.holds, x.exact()
	return a, nil
}

// mergeParent merges the commit other into ours as git would, adds that merge to the account, and returns the merged
// files. first is the merge commit's first parent.
func (h *historyBuilder) mergeParent(ctx context.Context, a *account, ours Tree, first, other string) (Tree, error) {
	theirs, err := h.inCommit(ctx, other, h.Paths)
	if err != nil {
		return nil, err
	}
	base := ours
	if !ours.equal(theirs) {
		fork, err := h.forks.get([2]string{first, other}, func() (string, error) { return h.Repo.MergeBase(ctx, first, other) })
		if err != nil {
			return nil, err
		}
		if base, err = h.inCommit(ctx, fork, h.Paths); err != nil {
			return nil, err
		}
	}
	m, err := h.merge(ctx, base, ours, theirs)
	var mergedFiles []mergedFile
	for _, path := range m.tree.paths() {
		lines := m.tree[path].woven(path)
		side := func(tree Tree, name string) mergedSide {
			from := tree.At(name).woven(name)
			return mergedSide{name, len(from), weave.Edits(from, lines)}
		}
		mergedFiles = append(mergedFiles, mergedFile{path, len(lines), side(ours, m.ours[path]), side(theirs, m.theirs[path])})
	}
	a.Merges = append(a.Merges, mergedFiles)
	return m.tree, err
}

// withoutMarkers makes git the actor that removed the conflict markers, since removing them needs no reason.
func withoutMarkers(w weave.Weave, rest *weave.Step) weave.Weave {
	byGit := &weave.Step{Status: weave.Merged, Actor: weave.Actor{Kind: weave.Git}}
	for i, l := range w {
		if l.Removed == rest && isConflictMarker(l.Text) {
			w[i].Removed = byGit
		}
	}
	return w
}

// add appends one file's edits to the account.
func (a *account) add(w weave.Weave) {
	if !w.Has(weave.All) {
		return
	}
	f := fileAccount{From: w.Name(weave.None), To: w.Name(weave.All)}
	numbers, open := map[*weave.Step]int{nil: 0}, []string{cmp.Or(f.To, f.From)}
	number := func(step *weave.Step) int {
		if _, known := numbers[step]; !known {
			a.Steps = append(a.Steps, *step)
			numbers[step] = len(a.Steps)
		}
		return numbers[step]
	}
	for _, l := range w {
		if l.Added != nil && l.Removed != nil {
			continue
		}
		added, removed := number(l.Added), number(l.Removed)
		if last := len(f.Runs) - 1; last < 0 || f.Runs[last].Added != added || f.Runs[last].Removed != removed {
			f.Runs = append(f.Runs, run{Added: added, Removed: removed})
		}
		r := &f.Runs[len(f.Runs)-1]
		if r.Count++; l.Removed.Unowned() {
			r.Gone, open = append(r.Gone, l.Text), append(open, "-", l.Text)
		} else if l.Added.Unowned() {
			open = append(open, "+", l.Text)
		}
	}
	for step, at := range numbers {
		if step.Unowned() {
			a.Steps[at-1].Key = shortSum(open...)
		}
	}
	a.Files = append(a.Files, f)
}

// shortSum returns a short hash of some texts.
func shortSum(texts ...string) string {
	return store.Hash(fmt.Appendf(nil, "%q", texts))[:16]
}
