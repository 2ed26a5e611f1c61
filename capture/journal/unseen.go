package journal

import (
	"context"
	"maps"
	"slices"
	"time"

	"code-timeline/capture/weave"
	"code-timeline/store"
)

// withUnseenParts lists the candidates that include parts which no look has seen, and which therefore have no steps.
// That happens if an entry was imported, if an earlier release recorded it (its server may still be running), if ct was
// killed before it saved the journal, or if the journal was lost. kept is the likeliest version without those parts.
func (r *reconciler) withUnseenParts(ctx context.Context, kept Tree, did gitActivity) ([]candidate, error) {
	unseen := slices.DeleteFunc(slices.Clone(r.notInHead), func(p *Part) bool { return !r.unseen(p) || p.Origin.Worktree != "" && !r.Local(p.Origin) })
	if len(unseen) == 0 {
		return nil, nil
	}
	var candidates []candidate
	if last, tree := r.leftByLast(unseen, kept); tree != nil {
		// The part itself shows what the file was when it was recorded. That version counts as the last one seen,
		// unless git has changed the file since.
		rewritten, err := r.rewrittenSince(last)
		if err != nil {
			return nil, err
		}
		// If git has written the file since, the entry may have been put away, or it may just have been undone with git
		// checkout.
		put := false
		if rewritten || !did.tracked || last.Entry == nil || r.DriftSeen(last.ID) != "" {
			if put, err = r.mayBePutAway(ctx, last.Part); err != nil {
				return nil, err
			}
		}
		switch {
		case !put:
			return []candidate{{tree: tree, likely: true, certain: true, unseen: unseen}}, nil
		case rewritten:
			unseen = slices.DeleteFunc(unseen, func(p *Part) bool { return r.Local(p.Origin) && !tree.equal(r.top) })
		default:
			candidates = append(candidates, candidate{tree: tree, unseen: unseen})
		}
	}
	if r.base.equal(r.top) {
		return candidates, nil
	}
	s := r.search(r.top)
	here := map[weave.Owner]bool{}
	for _, step := range r.files.steps() {
		here[step.Owner] = true
	}
	s.journalSteps, s.parts = nil, slices.DeleteFunc(s.parts, func(p *Part) bool { return !here[p.Owner] && !slices.Contains(unseen, p) })
	x := s.run()
	found := slices.DeleteFunc(slices.Clone(unseen), func(p *Part) bool {
		return here[p.Owner] || !slices.ContainsFunc(x.holds, func(h Hold) bool { return h.Owner == p.Owner })
	})
	guess := candidate{tree: r.treeOf(x.wholeParts, weave.All, r.top, r.base), guess: true, unseen: unseen}
	for _, p := range found {
		// If git has overwritten the work since, it counts as having returned only if the file is exactly that work.
		// Being similar is not enough.
		rewritten, err := r.rewrittenSince(loadedPart{Part: p})
		if err != nil {
			return nil, err
		}
		if !rewritten || !r.Local(p.Origin) || guess.tree.equal(r.top) {
			return append(candidates, guess), nil
		}
	}
	return candidates, nil
}

// leftByLast returns the last of the parts that were recorded in this working tree on HEAD's version, and the files as
// that part left them. The tree is nil if there is no such part, or if its snapshot is gone.
func (r *reconciler) leftByLast(parts []*Part, kept Tree) (loadedPart, Tree) {
	all := r.load(slices.DeleteFunc(slices.Clone(parts), func(p *Part) bool { return p.typed() || !r.Local(p.Origin) }))
	// A part that was recorded on another version counts too if it continues one that counts. It must start from the
	// text that the other left, or at least have been recorded on the same commit.
	var last loadedPart
	all = slices.DeleteFunc(all, func(p loadedPart) bool {
		inHead := r.base.At(p.source()).Key()
		before, _, known := p.keys()
		onBase := p.file.HeadHash == inHead && (inHead != "" || len(r.Paths) == 1) ||
			len(r.Paths) > 1 && (p.Origin.Base == r.Head.Commit || known && inHead != "" && before == inHead)
		goesOn := last.Part != nil && p.source() == last.Path && (p.file.BeforeHash == last.file.AfterHash || p.Origin.Base == last.Origin.Base)
		if onBase || goesOn {
			last = p
		}
		return last != p
	})
	if len(all) == 0 {
		return loadedPart{}, nil
	}
	after := &Version{}
	if last.Kind != store.FileDeleted {
		after = r.find(last.file.Mode, last.Content, last.file.AfterHash, []Tree{r.top, r.base})
	}
	if after.Content == store.ContentText && after.Lines == nil && after.Hash != store.Hash(nil) {
		return loadedPart{}, nil // The snapshot is gone.
	}
	// Remove the names that the file had before the parts renamed it.
	tree, name := maps.Clone(kept), last.Path
	for _, p := range slices.Backward(all) {
		if p.Path == name && p.OldPath != "" && (kept[name] == nil || p == last) {
			name = p.OldPath
			delete(tree, name)
		}
	}
	tree.set(last.Path, after)
	return last, tree
}

// rewrittenSince reports whether git has written HEAD's version of a part's file since the part was recorded, and has
// merged nothing into it.
func (r *reconciler) rewrittenSince(p loadedPart) (bool, error) {
	index, err := r.index()
	return slices.ContainsFunc(r.Paths, func(path string) bool {
		inHead, _ := r.Base.ID(path) // HEAD's files have been read already.
		entry := index[path]
		return entry.Mode+entry.ID == inHead && entry.Modified > p.date().Add(-fileClockLag).UnixNano()
	}), err
}

// fileClockLag is how far a file's modification time can be behind the clock at the moment that it is written.
const fileClockLag = 10 * time.Millisecond

// mayBePutAway reports whether a part may have left the working tree on purpose. That is so if it is a dismissal, if it
// was committed, if HEAD has moved since, if its drift was acknowledged, or if a stash or another branch has it.
func (r *reconciler) mayBePutAway(ctx context.Context, p *Part) (bool, error) {
	if p.Entry == nil || p.Entry.Commit != "" || p.Origin.Base != r.Head.Commit || r.DriftSeen(p.ID) != "" {
		return true, nil
	}
	return r.parked(ctx, p)
}
