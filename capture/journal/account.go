package journal

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"code-timeline/capture/diff"
	"code-timeline/capture/weave"
)

// account says who made each of one commit's edits to a group's files.
type account struct {
	// Merges has, for each parent after the first, how git's own merge brought that parent's lines in.
	Merges [][]mergedFile
	Files  []fileAccount
	Steps  []weave.Step
	Holds  []Hold
	// Exact says that the commit is explained in full. Known counts the group's parts that were tried.
	Exact bool
	Known int
}

// mergedFile is a file as git merges it, against each side.
type mergedFile struct {
	Path         string
	Lines        int
	Ours, Theirs mergedSide
}

type mergedSide struct {
	Path  string
	Lines int
	Edits []diff.Edit
}

// fileAccount takes one file from the parent to the commit. From is empty for a new file, and To for a deleted one.
type fileAccount struct {
	From, To string
	Runs     []run
}

// run is lines in a row that were kept, added or removed. Added and Removed count an account's steps from 1.
type run struct {
	Count, Added, Removed int
	// Gone is the text of lines that were removed with no entry.
	Gone []string
}

// explain makes a commit's account. For a merge, it starts from what git merges by itself.
func (h *historian) explain(ctx context.Context, n *node, s *search) (*account, error) {
	c, a := h.line.Commits[n.index], &account{}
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
		w = withReformatting(join(w, past[w.Name(weave.None)]), func(step *weave.Step) bool { return step.Uncommitted() && step.Status == weave.Open }, rest)
		w = w.Fix((*weave.Step).Committed)
		if len(a.Merges) > 0 {
			w = withoutMarkers(w, rest)
		}
		explained = append(explained, w)
		a.add(w)
	}
	if c.ID == h.again {
		h.found = &State{Look: h.Look, Paths: h.Paths, files: explained, base: s.start, top: s.target, History: &History{}}
	}
	a.Holds, a.Exact = x.holds, x.exact()
	return a, nil
}

func (h *historian) mergeParent(ctx context.Context, a *account, ours Tree, first, other string) (Tree, error) {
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

// withoutMarkers gives to git the removal of its own conflict markers, which needs no reason.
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

// merged returns the files that the commit's own edits start from.
func (a *account) merged(n *node) pastFiles {
	past := n.parents[0].files
	for i, mergedFiles := range a.Merges {
		next, theirs := pastFiles{}, n.parents[i+1].files
		// A file that is gone keeps the lines that were removed from it.
		for _, side := range []pastFiles{theirs, past} {
			for path, w := range side {
				next[path] = slices.DeleteFunc(slices.Clone(w), func(l weave.Line) bool { return l.Removed == nil })
			}
		}
		for _, f := range mergedFiles {
			delete(next, f.Ours.Path)
			delete(next, f.Theirs.Path)
			next[f.Path] = f.weave(past[f.Ours.Path], theirs[f.Theirs.Path])
		}
		past = next
	}
	return past
}

// weave gives each merged line its writer on our side or on theirs: the later, if both have the line.
func (f mergedFile) weave(ours, theirs weave.Weave) weave.Weave {
	lines, gone := make(weave.Weave, f.Lines), make([]weave.Weave, f.Lines+1)
	known := map[weave.Line]bool{}
	for i, side := range []mergedSide{f.Ours, f.Theirs} {
		match, at, next := diff.Match(side.Lines, side.Edits), 0, 0
		fresh := map[weave.Line]bool{}
		for _, l := range []weave.Weave{ours, theirs}[i] {
			switch {
			case l.Removed != nil && !known[l]:
				gone[next], fresh[l] = append(gone[next], l), true
			case l.Removed != nil || at == len(match):
			case match[at] < 0:
				at++
			default:
				if writer := lines[match[at]].Added; writer == nil || l.Added.InEntry() && (!writer.InEntry() || l.Added.Seq > writer.Seq) {
					lines[match[at]] = l
				}
				at, next = at+1, match[at]+1
			}
		}
		known = fresh
	}
	var w weave.Weave
	for i, l := range lines {
		w = append(append(w, gone[i]...), l)
	}
	return append(w, gone[f.Lines]...)
}

// apply returns the files after the commit, and adds its open steps to a history.
func (a *account) apply(n *node, commit string, into *History) pastFiles {
	before := a.merged(n)
	after := maps.Collect(maps.All(before))
	steps := append(make([]*weave.Step, 0, len(a.Steps)+1), nil)
	for _, step := range a.Steps {
		// Committed steps come before all others, in the order of their commits.
		step.Commit, step.Seq = commit, n.index-maxCommits
		steps = append(steps, &step)
	}
	for _, f := range a.Files {
		delete(after, f.From)
	}
	for _, f := range a.Files {
		path := cmp.Or(f.To, f.From)
		after[path] = append(f.apply(before[f.From], steps), after[path]...)
		for _, r := range f.Runs {
			if step := steps[max(r.Added, r.Removed)]; step != nil && step.Status == weave.Open {
				into.Open = append(into.Open, OpenStep{commit, path, step.Key})
				break
			}
		}
	}
	return after
}

const maxCommits = 1 << 30

func (f fileAccount) apply(past weave.Weave, steps []*weave.Step) weave.Weave {
	size := len(past)
	for _, r := range f.Runs {
		if r.Added > 0 || len(past) == 0 {
			size += r.Count
		}
	}
	w := make(weave.Weave, 0, size)
	for _, r := range f.Runs {
		for i := range r.Count {
			if r.Added > 0 {
				w = append(w, weave.Line{Added: steps[r.Added]})
				continue
			}
			for ; len(past) > 0 && past[0].Removed != nil; past = past[1:] {
				w = append(w, past[0])
			}
			var l weave.Line
			if len(past) > 0 {
				l, past = past[0], past[1:]
			}
			switch {
			case r.Removed == 0:
				w = append(w, l)
			case i < len(r.Gone):
				w = append(w, weave.Line{Text: r.Gone[i], Added: l.Added, Removed: steps[r.Removed]})
			}
		}
	}
	return append(w, past...)
}

// join gives the base lines of a weave their writers, and brings in the lines that commits removed with no entry.
func join(w, past weave.Weave) weave.Weave {
	base, standing := 0, 0
	for _, l := range w {
		if l.Added == nil {
			base++
		}
	}
	for _, l := range past {
		if l.Removed == nil {
			standing++
		}
	}
	// They differ where a submodule is at another commit than the one recorded for it.
	if len(past) == 0 || base != standing {
		return w
	}
	joined := make(weave.Weave, 0, len(w)+len(past)-standing)
	for _, l := range w {
		if l.Added == nil {
			for ; past[0].Removed != nil; past = past[1:] {
				joined = append(joined, past[0])
			}
			l.Added, past = past[0].Added, past[1:]
		}
		joined = append(joined, l)
	}
	return append(joined, past...)
}
