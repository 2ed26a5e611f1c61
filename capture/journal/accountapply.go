package journal

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"code-timeline/capture/diff"
	"code-timeline/capture/weave"
)

// merged returns the files that the commit's own edits start from: those of its first parent, with any other parents
// merged in.
func (a *account) merged(n *node) pastFiles {
	past := n.parents[0].files
	for i, mergedFiles := range a.Merges {
		next, theirs := pastFiles{}, n.parents[i+1].files
		// A file that no longer exists after the merge keeps the record of the lines that were removed from it.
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

// weave combines the weaves of a merge's two sides, so that each merged line keeps the step that added it. If both
// sides have the line, an entry's step wins over any other, and of two entries' steps the later wins.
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

// apply returns the files after the commit, and adds the commit's unexplained edits to into.Open.
// If spare is not nil, the first file that the commit changes is written into its memory.
func (a *account) apply(n *node, commit string, into *History, spare weave.Weave) pastFiles {
	before := a.merged(n)
	after := maps.Collect(maps.All(before))
	steps := append(make([]*weave.Step, 0, len(a.Steps)+1), nil)
	for _, step := range a.Steps {
		// Committed steps come before all others, in the order of their commits.
		step.Commit, step.Seq = commit, n.index-committedSeqOffset
		steps = append(steps, &step)
	}
	for _, f := range a.Files {
		delete(after, f.From)
	}
	for _, f := range a.Files {
		path := cmp.Or(f.To, f.From)
		after[path] = append(f.apply(before[f.From], steps, spare), after[path]...)
		n.made, spare = after[path], nil
		for _, r := range f.Runs {
			if step := steps[max(r.Added, r.Removed)]; step != nil && step.Status == weave.Open {
				into.Open = append(into.Open, OpenStep{commit, path, step.Key})
				break
			}
		}
	}
	return after
}

// committedSeqOffset is subtracted from the Seq of every committed step, which makes it negative.
const committedSeqOffset = math.MaxInt / 2

// replacedWeave returns the weave that n's parent made, if n has replaced it and no other commit can have it. Reusing
// its memory matters, because a file's weave is copied once for each commit that changed the file.
func (n *node) replacedWeave() weave.Weave {
	parent := n.parents[0]
	if len(n.parents) != 1 || parent.children != 1 || len(parent.made) == 0 {
		return nil
	}
	for _, w := range n.files {
		if len(w) > 0 && &w[0] == &parent.made[0] {
			return nil
		}
	}
	return parent.made
}

// apply makes the file's edits in past, which is its weave before the commit.
func (f fileAccount) apply(past weave.Weave, steps []*weave.Step, spare weave.Weave) weave.Weave {
	size := len(past)
	for _, r := range f.Runs {
		if r.Added > 0 || len(past) == 0 {
			size += r.Count
		}
	}
	w := slices.Grow(spare[:0], size)
	for _, r := range f.Runs {
		done := 0
		if r.Added == 0 && r.Removed == 0 {
			// Most lines are unchanged, so they are copied all at once.
			end := 0
			for ; done < r.Count && end < len(past); end++ {
				if past[end].Removed == nil {
					done++
				}
			}
			w, past = append(w, past[:end]...), past[end:]
		}
		for i := done; i < r.Count; i++ {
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

// joinHistory combines a weave with past, which is the history of its base. Each base line gets the committed step that
// added it, and the lines that commits removed with no entry are put in their places.
func joinHistory(w, past weave.Weave) weave.Weave {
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
	// The counts differ if the file is in a submodule that is checked out at another commit than the recorded one.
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
