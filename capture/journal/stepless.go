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
func (c *carrier) stepless(ctx context.Context, kept Tree, e evidence) ([]option, error) {
	unseen := slices.DeleteFunc(slices.Clone(c.away), func(p *Part) bool { return !c.unseen(p) || p.Origin.Worktree != "" && !c.Local(p.Origin) })
	if len(unseen) == 0 {
		return nil, nil
	}
	var options []option
	if last, tree := c.leftByLast(unseen, kept); tree != nil {
		// The part itself shows what the file was when it was recorded. That version counts as the last one seen,
		// unless git has changed the file since.
		rewritten, err := c.rewrittenSince(last)
		if err != nil {
			return nil, err
		}
		// If git has written the file since, the entry may have been put away, or it may just have been undone with git
		// checkout.
		put := false
		if rewritten || !e.tracked || last.Entry == nil || c.DriftSeen(last.ID) != "" {
			if put, err = c.putAway(ctx, last.Part); err != nil {
				return nil, err
			}
		}
		switch {
		case !put:
			return []option{{tree: tree, likely: true, certain: true, unseen: unseen}}, nil
		case rewritten:
			unseen = slices.DeleteFunc(unseen, func(p *Part) bool { return c.Local(p.Origin) && !tree.equal(c.top) })
		default:
			options = append(options, option{tree: tree, unseen: unseen})
		}
	}
	if c.base.equal(c.top) {
		return options, nil
	}
	s := c.search(c.top)
	here := map[weave.Owner]bool{}
	for _, step := range c.files.steps() {
		here[step.Owner] = true
	}
	s.seen, s.parts = nil, slices.DeleteFunc(s.parts, func(p *Part) bool { return !here[p.Owner] && !slices.Contains(unseen, p) })
	x := s.run()
	found := slices.DeleteFunc(slices.Clone(unseen), func(p *Part) bool {
		return here[p.Owner] || !slices.ContainsFunc(x.holds, func(h Hold) bool { return h.Owner == p.Owner })
	})
	guess := option{tree: c.treeOf(x.whole, weave.All, c.top, c.base), guess: true, unseen: unseen}
	for _, p := range found {
		// If git has overwritten the work since, it counts as having returned only if the file is exactly that work.
		// Being similar is not enough.
		rewritten, err := c.rewrittenSince(loaded{Part: p})
		if err != nil {
			return nil, err
		}
		if !rewritten || !c.Local(p.Origin) || guess.tree.equal(c.top) {
			return append(options, guess), nil
		}
	}
	return options, nil
}

// leftByLast returns the last of the parts that were recorded in this working tree on HEAD's version, and the files as
// that part left them. The tree is nil if there is no such part, or if its snapshot is gone.
func (c *carrier) leftByLast(parts []*Part, kept Tree) (loaded, Tree) {
	all := c.load(slices.DeleteFunc(slices.Clone(parts), func(p *Part) bool { return p.typed() || !c.Local(p.Origin) }))
	// A part that was recorded on another version counts too if it continues one that counts. It must start from the
	// text that the other left, or at least have been recorded on the same commit.
	var last loaded
	all = slices.DeleteFunc(all, func(p loaded) bool {
		inHead := c.base.At(p.source()).Key()
		before, _, known := p.sides()
		onBase := p.file.HeadHash == inHead && (inHead != "" || len(c.Paths) == 1) ||
			len(c.Paths) > 1 && (p.Origin.Base == c.Head.Commit || known && inHead != "" && before == inHead)
		goesOn := last.Part != nil && p.source() == last.Path && (p.file.BeforeHash == last.file.AfterHash || p.Origin.Base == last.Origin.Base)
		if onBase || goesOn {
			last = p
		}
		return last != p
	})
	if len(all) == 0 {
		return loaded{}, nil
	}
	after := &Version{}
	if last.Kind != store.FileDeleted {
		after = c.find(last.file.Mode, last.Content, last.file.AfterHash, []Tree{c.top, c.base})
	}
	if after.Content == store.ContentText && after.Lines == nil && after.Hash != store.Hash(nil) {
		return loaded{}, nil // The snapshot is gone.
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

// rewrittenSince reports whether git has written HEAD's version of a part's file since the part was recorded, and has merged nothing into it.
func (c *carrier) rewrittenSince(p loaded) (bool, error) {
	index, err := c.index()
	return slices.ContainsFunc(c.Paths, func(path string) bool {
		inHead, _ := c.Base.ID(path) // HEAD's files have been read already.
		entry := index[path]
		return entry.Mode+entry.ID == inHead && entry.Modified > p.date().Add(-fileClockLag).UnixNano()
	}), err
}

// fileClockLag is how far a file's modification time can be behind the clock at the moment that it is written.
const fileClockLag = 10 * time.Millisecond

// mayBePutAway reports whether a part may have left the working tree on purpose. That is so if it is a dismissal, if it
// was committed, if HEAD has moved since, if its drift was acknowledged, or if a stash or another branch has it.
func (c *carrier) putAway(ctx context.Context, p *Part) (bool, error) {
	if p.Entry == nil || p.Entry.Commit != "" || p.Origin.Base != c.Head.Commit || c.DriftSeen(p.ID) != "" {
		return true, nil
	}
	return c.parked(ctx, p)
}
