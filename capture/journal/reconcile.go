package journal

import (
	"context"
	"slices"

	"code-timeline/capture/repo"
	"code-timeline/capture/weave"
	"code-timeline/store"
)

// reconciler works out what git has done to a group's files since the last look, so that a checkout, a stash or a merge
// is not mistaken for an edit. It lists the few versions that git could have left, and takes the one closest to what is
// on disk. The rest of the difference then becomes an ordinary step.
type reconciler struct {
	*State
	last lastLook
	// index returns what git's index holds, and is called only if the answer could matter.
	index func() (map[string]repo.Staged, error)
	// recording is set when an edit is about to be recorded. A candidate that equals the files on disk would leave
	// nothing to record, so it is passed over unless it is likely.
	recording bool
	// notInHead lists the parts that HEAD does not hold in full.
	notInHead []*Part
}

// candidate is a version of the group's files that git could have left.
type candidate struct {
	tree Tree
	// likely says that git's reflog, stash or index points to this version, and certain that they allow no other.
	likely, certain bool
	// guess says that it was found by its content alone.
	guess bool
	// unseen lists the parts that it may hold and that have no step here.
	unseen []*Part
	// byGit says that any edit in it which no entry explains was merged in by git.
	byGit bool
}

// reconcile moves the steps from the last look onto HEAD's version, and then makes them lead to the version that git
// left on disk.
func (r *reconciler) reconcile(ctx context.Context) error {
	r.files = r.withoutCancelledSteps(ctx, r.rebase(r.last.files, r.base))
	for _, p := range r.Parts {
		if !r.History.Holds[p.Owner].Whole {
			r.notInHead = append(r.notInHead, p)
		}
	}
	candidates, err := r.candidates(ctx)
	if err != nil || len(candidates) == 0 {
		return err
	}
	best := r.nearest(candidates)
	if r.files.are(best.tree) && !r.hasUnseen() {
		return nil
	}
	if best.tree.equal(r.base) && !r.files.are(r.base) && !r.hasUnseen() {
		r.files = newFiles(r.base)
		return nil
	}
	s := r.search(best.tree)
	s.unseen = best.unseen
	x := s.run()
	r.files, r.Unsure = x.files, best.guess && !x.byHash
	r.dropIncidental(x.holds)
	for _, step := range r.files.steps() {
		if best.byGit && unattributed(step) && step.Status == weave.Open {
			step.Status, step.Actor = weave.Merged, weave.Actor{Kind: weave.Git}
		}
	}
	return nil
}

// dropIncidental takes out the steps of parts that the search found only because they cancel out. In each file they are
// taken out all together or not at all, so that the weave's base stays HEAD's version.
func (r *reconciler) dropIncidental(holds []Hold) {
	owners := map[weave.Owner]bool{}
	for _, hold := range holds {
		owners[hold.Owner] = hold.Incidental && !r.last.files.has(func(s *weave.Step) bool { return s.Owner == hold.Owner })
	}
	incidental := func(s *weave.Step) bool { return owners[s.Owner] }
	for i, w := range r.files {
		if w.Has(incidental) && w.Same(weave.None, incidental) {
			r.files[i] = w.Flatten(incidental)
		}
	}
}

func (r *reconciler) search(target Tree) *search {
	s := r.searchNotInHead(r.base, target, r.Head.Commit)
	s.journalSteps, s.parent = r.files, r.Head.Commit
	return s
}

// withoutCancelledSteps drops the first steps of a file if they cancel out, HEAD has moved, and their entries have
// nothing left to commit in other files. If a later entry has a step in the file, they stay, and go wherever that entry
// goes.
func (r *reconciler) withoutCancelledSteps(ctx context.Context, fs files) files {
	if r.last.git.Head == r.git.Head {
		return fs
	}
	for i, w := range fs {
		steps, cancelled := w.Steps(), 0
		for _, n := range w.CancellingPrefixes() {
			if !slices.ContainsFunc(steps[cancelled:n], func(s *weave.Step) bool { return r.waitsElsewhere(ctx, r.Index.Find(s.Owner.ID)) }) {
				cancelled = n
			}
		}
		if cancelled > 0 && !slices.ContainsFunc(steps[cancelled:], (*weave.Step).InEntry) {
			fs[i] = w.Flatten(func(s *weave.Step) bool { return s.Seq <= steps[cancelled-1].Seq })
		}
	}
	return slices.DeleteFunc(fs, func(w weave.Weave) bool { return len(w) == 0 })
}

// waitsElsewhere reports whether an entry still has something to commit outside this group: it has no stamp, and one of
// its other files differs from HEAD. It is false for nil.
func (r *reconciler) waitsElsewhere(ctx context.Context, e *store.Summary) bool {
	return e != nil && e.Commit == "" && slices.ContainsFunc(e.Files, func(f store.FileSummary) bool {
		if slices.Contains(r.Paths, f.Path) || !Tracked(f) {
			return false
		}
		inHead, headErr := r.read(ctx, r.Base, f.Path)
		onDisk, diskErr := r.OnDisk(ctx, f.Path)
		return headErr != nil || diskErr != nil || inHead.Key() != onDisk.Key()
	})
}

// unseen reports whether the part is new since the last look.
func (r *reconciler) unseen(p *Part) bool { return !r.last.seen[seenKey(p.Owner)] }

func (r *reconciler) hasUnseen() bool { return slices.ContainsFunc(r.notInHead, r.unseen) }

// candidates lists the versions that git could have left, the likeliest first. It is empty if git has done nothing.
func (r *reconciler) candidates(ctx context.Context) ([]candidate, error) {
	then, now := r.last.git, r.git
	still := r.last.known && then.Head == now.Head && then.Moves == now.Moves && then.Index == now.Index &&
		then.Incoming == now.Incoming && slices.Equal(then.Stashes, now.Stashes)
	pending := r.files.has(weave.All)
	if still && !r.hasUnseen() || !pending && len(r.notInHead) == 0 && now.Incoming == (repo.Incoming{}) && !r.last.files.has(weave.All) {
		return nil, nil
	}
	if !pending && r.base.equal(r.top) && now.Incoming == (repo.Incoming{}) && !r.recording && !r.hasUnseen() {
		return nil, nil
	}
	kept := candidate{tree: r.treeOf(r.files, weave.All, r.top, r.base), likely: true}
	if now.Incoming != then.Incoming && now.Incoming != (repo.Incoming{}) {
		return r.duringMerge(ctx)
	}
	did, err := r.readActivity(ctx)
	if err != nil {
		return nil, err
	}
	if untouched, err := r.afterReset(ctx, did); err != nil || untouched != nil {
		return untouched, err
	}
	// kept is the files as last seen, and clean is the files with no uncommitted edits.
	clean, putAway := candidate{tree: r.base, likely: true}, did.stashed || did.headMoved
	var candidates []candidate
	switch {
	case !pending:
		candidates = []candidate{clean}
	case did.matchedHead && putAway:
		// git put the work away, but another tool may since have restored every line of it.
		if candidates = []candidate{clean}; kept.tree.equal(r.top) {
			candidates = append(candidates, candidate{tree: kept.tree})
		}
	case did.matchedHead && did.baseChanged:
		candidates = []candidate{clean, kept}
	case !did.tracked && putAway:
		candidates = []candidate{kept, clean}
	default:
		candidates = []candidate{kept}
	}
	returned, err := r.returnedWork(ctx, did, kept.tree.equal(r.base) || putAway, kept.tree)
	if err != nil {
		return nil, err
	}
	withUnseen, err := r.withUnseenParts(ctx, candidates[0].tree, did)
	return slices.Concat(withUnseen, candidates, returned), err
}

// afterReset handles a git reset that took commits back and left the files alone. It returns the only candidate for
// that case, and nil in any other.
func (r *reconciler) afterReset(ctx context.Context, did gitActivity) ([]candidate, error) {
	if len(did.resetFrom) == 0 || did.switched || !slices.Equal(r.git.Stashes, r.last.git.Stashes) || did.rewritten || !did.tracked || r.hasUnseen() {
		return nil, nil
	}
	undone, err := r.ifNotPruned(ctx, did.resetFrom[0], r.Paths)
	if err != nil || undone == nil || did.staged != nil && !did.staged.equal(undone) {
		return nil, err
	}
	// The commit that was taken back may have been made after the last look. The steps that it did not include were
	// then still on top of it.
	return []candidate{{tree: r.treeOf(r.rebase(r.last.files, undone), weave.All, r.top, undone, r.last.base), likely: true}}, nil
}

// duringMerge returns the candidate for a merge, rebase, cherry-pick or revert that is under way: what git has merged
// by itself.
func (r *reconciler) duringMerge(ctx context.Context) ([]candidate, error) {
	base, err := r.inCommit(ctx, r.git.Incoming.Base, r.Paths)
	if err != nil {
		return nil, err
	}
	theirs, err := r.inCommit(ctx, r.git.Incoming.Theirs, r.Paths)
	if err != nil {
		return nil, err
	}
	// git merges into a file only if it has no uncommitted edits. So either the merge leaves these files alone and
	// their steps stay, or there are no steps to keep.
	if base.equal(theirs) {
		r.last.git.Incoming = r.git.Incoming
		return r.candidates(ctx)
	}
	m, err := r.merge(ctx, base, r.base, theirs)
	if err != nil {
		return nil, err
	}
	r.files = newFiles(r.base)
	return []candidate{{tree: m.tree, likely: true, byGit: true}}, nil
}

// returnedWork lists the candidates in which work has come back: from a stash, from another branch through the index,
// or from commits that were undone. Work can come back only into files with no uncommitted edits, and cleared says that
// these files may have had none.
func (r *reconciler) returnedWork(ctx context.Context, did gitActivity, cleared bool, kept Tree) ([]candidate, error) {
	var candidates []candidate
	starts := []Tree{r.base}
	if did.indexChanged || !did.tracked {
		undone := did.resetFrom
		if did.indexChanged && did.baseChanged || len(undone) > 0 {
			candidates = append(candidates, candidate{tree: r.treeOf(r.last.files, weave.All, r.top, r.last.base), likely: true})
		}
		for _, commit := range undone {
			tree, err := r.ifNotPruned(ctx, commit, r.Paths)
			if err != nil {
				return nil, err
			}
			if tree != nil && cleared {
				candidates, starts = append(candidates, candidate{tree: tree, likely: true}), append(starts, tree)
			}
		}
		if did.baseChanged && did.headMoved && !kept.equal(r.base) {
			m, err := r.merge(ctx, r.last.base, r.base, r.treeOf(r.last.files, weave.All, r.top, r.last.base))
			if err != nil {
				return nil, err
			}
			candidates = append(candidates, candidate{tree: m.tree, likely: true})
		}
	}
	if !cleared || len(r.notInHead) == 0 {
		return candidates, nil
	}
	gone := func(id string) bool { return !slices.Contains(r.git.Stashes, id) }
	onlyStash := len(r.git.Stashes) == 1 && !slices.ContainsFunc(r.last.git.Stashes, gone)
	for _, id := range slices.Concat(r.git.Stashes, r.last.git.Stashes) {
		popped := gone(id)
		if !did.indexChanged && did.tracked && (!popped || did.rewritten) {
			continue
		}
		base, stashed, err := r.stash(ctx, id)
		if err != nil {
			return nil, err
		}
		if base.equal(stashed) {
			continue
		}
		var merged []candidate
		for _, onto := range starts {
			m, err := r.merge(ctx, base, onto, stashed)
			if err != nil {
				return nil, err
			}
			merged = append(merged, candidate{tree: m.tree, likely: did.indexChanged || popped})
		}
		// git has merged something into these files. This stash has just been dropped or is the only one, so it must be
		// what git merged.
		applied := onlyStash && did.staged == nil && r.Repo.MergedInPlace()
		if (popped || applied) && did.indexChanged && len(merged) == 1 {
			return []candidate{{tree: merged[0].tree, likely: true, certain: true}}, nil
		}
		candidates = append(candidates, merged...)
	}
	if did.staged != nil {
		candidates = append(candidates, candidate{tree: did.staged})
	}
	return candidates, nil
}

// nearest returns the candidate that takes the least editing to turn into what is on disk, unless one is certain.
func (r *reconciler) nearest(candidates []candidate) candidate {
	if at := slices.IndexFunc(candidates, func(c candidate) bool { return c.certain }); at >= 0 {
		return candidates[at]
	}
	if r.recording {
		if others := slices.DeleteFunc(slices.Clone(candidates), func(c candidate) bool { return !c.likely && c.tree.equal(r.top) }); len(others) > 0 {
			candidates = others
		}
	}
	best, least := candidates[0], -1
	for _, c := range candidates {
		// With no file on disk, the shortest version would seem the nearest.
		if len(candidates) == 1 || len(r.top) == 0 && len(c.tree) > 0 {
			continue
		}
		if work := distance(c.tree, r.top); least < 0 || work < least {
			best, least = c, work
		}
	}
	return best
}

// typingCost is how many removed lines an added line counts as. Lines are easily removed, and seldom typed again by
// chance.
const typingCost = 4

// distance measures how much editing it takes to turn one tree into another.
func distance(from, to Tree) (work int) {
	lines := func(tree Tree) (all []string) {
		for _, path := range tree.paths() {
			all = append(all, tree[path].woven(path)...)
		}
		return all
	}
	for _, e := range weave.Edits(lines(from), lines(to)) {
		work += e.Removed() + typingCost*e.Added()
	}
	return work
}
