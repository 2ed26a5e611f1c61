package journal

import (
	"context"
	"maps"
	"slices"

	"code-timeline/capture/repo"
	"code-timeline/capture/weave"
	"code-timeline/store"
)

// reconciler works out what git has done to a group's files since the last look, so that a checkout, a stash or a merge
// is not mistaken for an edit. It lists the few versions that git could have left, and takes the one closest to what is
// on disk. The rest of the difference then becomes an ordinary step.
type carrier struct {
	*State
	last lastLook
	// index returns what git's index holds, and is called only if the answer could matter.
	index func() (map[string]repo.Staged, error)
	// recording is set when an edit is about to be recorded. A candidate that equals the files on disk would leave
	// nothing to record, so it is passed over unless it is likely.
	insist bool
	// notInHead lists the parts that HEAD does not hold in full.
	away []*Part
}

// candidate is a version of the group's files that git could have left.
type option struct {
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
func (c *carrier) carry(ctx context.Context) error {
	c.files = c.withoutSpent(ctx, c.rebase(c.last.files, c.base))
	for _, p := range c.Parts {
		if !c.History.Holds[p.Owner].Whole {
			c.away = append(c.away, p)
		}
	}
	options, err := c.options(ctx)
	if err != nil || len(options) == 0 {
		return err
	}
	best := c.nearest(options)
	if c.files.are(best.tree) && !c.hasUnseen() {
		return nil
	}
	if best.tree.equal(c.base) && !c.files.are(c.base) && !c.hasUnseen() {
		c.files = newFiles(c.base)
		return nil
	}
	s := c.search(best.tree)
	s.unseen = best.unseen
	x := s.run()
	c.files, c.Unsure = x.files, best.guess && !x.byHash
	c.dropIncidental(x.holds)
	for _, step := range c.files.steps() {
		if best.byGit && takeable(step) && step.Status == weave.Open {
			step.Status, step.Actor = weave.Merged, weave.Actor{Kind: weave.Git}
		}
	}
	return nil
}

// dropIncidental takes out the steps of parts that the search found only because they cancel out. In each file they are
// taken out all together or not at all, so that the weave's base stays HEAD's version.
func (c *carrier) dropIncidental(holds []Hold) {
	owners := map[weave.Owner]bool{}
	for _, hold := range holds {
		owners[hold.Owner] = hold.Incidental && !c.last.files.has(func(s *weave.Step) bool { return s.Owner == hold.Owner })
	}
	incidental := func(s *weave.Step) bool { return owners[s.Owner] }
	for i, w := range c.files {
		if w.Has(incidental) && w.Same(weave.None, incidental) {
			c.files[i] = w.Fix(incidental)
		}
	}
}

func (c *carrier) search(target Tree) *search {
	s := c.searchAway(c.base, target, c.Head.Commit)
	s.seen, s.parent = c.files, c.Head.Commit
	return s
}

// withoutSpent drops the first steps of a file if they cancel out, HEAD has moved, and their entries have nothing left
// to commit in other files. If a later entry has a step in the file, they stay, and go wherever that entry goes.
func (c *carrier) withoutSpent(ctx context.Context, fs files) files {
	if c.last.git.Head == c.git.Head {
		return fs
	}
	for i, w := range fs {
		steps, spent := w.Steps(), 0
		for _, n := range w.Cancelling() {
			if !slices.ContainsFunc(steps[spent:n], func(s *weave.Step) bool { return c.waitsElsewhere(ctx, c.Index.Find(s.Owner.ID)) }) {
				spent = n
			}
		}
		if spent > 0 && !slices.ContainsFunc(steps[spent:], (*weave.Step).InEntry) {
			fs[i] = w.Fix(func(s *weave.Step) bool { return s.Seq <= steps[spent-1].Seq })
		}
	}
	return slices.DeleteFunc(fs, func(w weave.Weave) bool { return len(w) == 0 })
}

// waitsElsewhere reports whether an entry still has something to commit outside this group: it has no stamp, and one of
// its other files differs from HEAD. It is false for nil.
func (c *carrier) waitsElsewhere(ctx context.Context, e *store.Summary) bool {
	return e != nil && e.Commit == "" && slices.ContainsFunc(e.Files, func(f store.FileSummary) bool {
		if slices.Contains(c.Paths, f.Path) || !Tracked(f) {
			return false
		}
		inHead, headErr := c.read(ctx, c.Base, f.Path)
		onDisk, diskErr := c.OnDisk(ctx, f.Path)
		return headErr != nil || diskErr != nil || inHead.Key() != onDisk.Key()
	})
}

// unseen reports whether the part is new since the last look.
func (c *carrier) unseen(p *Part) bool { return !c.last.seen[seenKey(p.Owner)] }

func (c *carrier) hasUnseen() bool { return slices.ContainsFunc(c.away, c.unseen) }

// candidates lists the versions that git could have left, the likeliest first. It is empty if git has done nothing.
func (c *carrier) options(ctx context.Context) ([]option, error) {
	then, now := c.last.git, c.git
	still := c.last.known && then.Head == now.Head && then.Moves == now.Moves && then.Index == now.Index &&
		then.Incoming == now.Incoming && slices.Equal(then.Stashes, now.Stashes)
	pending := c.files.has(weave.All)
	if still && !c.hasUnseen() || !pending && len(c.away) == 0 && now.Incoming == (repo.Incoming{}) && !c.last.files.has(weave.All) {
		return nil, nil
	}
	if !pending && c.base.equal(c.top) && now.Incoming == (repo.Incoming{}) && !c.insist && !c.hasUnseen() {
		return nil, nil
	}
	kept := option{tree: c.treeOf(c.files, weave.All, c.top, c.base), likely: true}
	if now.Incoming != then.Incoming && now.Incoming != (repo.Incoming{}) {
		return c.incoming(ctx)
	}
	e, err := c.evidence(ctx)
	if err != nil {
		return nil, err
	}
	if untouched, err := c.afterReset(ctx, e); err != nil || untouched != nil {
		return untouched, err
	}
	clean, putAway := option{tree: c.base, likely: true}, e.stashed || e.travelled
	var options []option
	switch {
	case !pending:
		options = []option{clean}
	case e.written && putAway:
		// A tool other than git may have brought every line back.
		if options = []option{clean}; kept.tree.equal(c.top) {
			options = append(options, option{tree: kept.tree})
		}
	case e.written && e.moved:
		options = []option{clean, kept}
	case !e.tracked && putAway:
		options = []option{kept, clean}
	default:
		options = []option{kept}
	}
	returned, err := c.returned(ctx, e, kept.tree.equal(c.base) || putAway, kept.tree)
	if err != nil {
		return nil, err
	}
	stepless, err := c.stepless(ctx, options[0].tree, e)
	return slices.Concat(stepless, options, returned), err
}

// afterReset handles a git reset that took commits back and left the files alone. It returns the only candidate for
// that case, and nil in any other.
func (c *carrier) afterReset(ctx context.Context, e evidence) ([]option, error) {
	if len(e.resetFrom) == 0 || e.switched || !slices.Equal(c.git.Stashes, c.last.git.Stashes) || e.rewritten || !e.tracked || c.hasUnseen() {
		return nil, nil
	}
	undone, err := c.ifKept(ctx, e.resetFrom[0], c.Paths)
	if err != nil || undone == nil || e.staged != nil && !e.staged.equal(undone) {
		return nil, err
	}
	// The commit that was taken back may have been made after the last look. The steps that it did not include were
	// then still on top of it.
	return []option{{tree: c.treeOf(c.rebase(c.last.files, undone), weave.All, c.top, undone, c.last.base), likely: true}}, nil
}

// duringMerge returns the candidate for a merge, rebase, cherry-pick or revert that is under way: what git has merged
// by itself.
func (c *carrier) incoming(ctx context.Context) ([]option, error) {
	base, err := c.inCommit(ctx, c.git.Incoming.Base, c.Paths)
	if err != nil {
		return nil, err
	}
	theirs, err := c.inCommit(ctx, c.git.Incoming.Theirs, c.Paths)
	if err != nil {
		return nil, err
	}
	// git merges into a file only if it has no uncommitted edits. So either the merge leaves these files alone and
	// their steps stay, or there are no steps to keep.
	if base.equal(theirs) {
		c.last.git.Incoming = c.git.Incoming
		return c.options(ctx)
	}
	m, err := c.merge(ctx, base, c.base, theirs)
	if err != nil {
		return nil, err
	}
	c.files = newFiles(c.base)
	return []option{{tree: m.tree, likely: true, byGit: true}}, nil
}

// returnedWork lists the candidates in which work has come back: from a stash, from another branch through the index,
// or from commits that were undone. Work can come back only into files with no uncommitted edits, and cleared says that
// these files may have had none.
func (c *carrier) returned(ctx context.Context, e evidence, cleared bool, kept Tree) ([]option, error) {
	var options []option
	starts := []Tree{c.base}
	if e.mixed || !e.tracked {
		undone := e.resetFrom
		if e.mixed && e.moved || len(undone) > 0 {
			options = append(options, option{tree: c.treeOf(c.last.files, weave.All, c.top, c.last.base), likely: true})
		}
		for _, commit := range undone {
			tree, err := c.ifKept(ctx, commit, c.Paths)
			if err != nil {
				return nil, err
			}
			if tree != nil && cleared {
				options, starts = append(options, option{tree: tree, likely: true}), append(starts, tree)
			}
		}
		if e.moved && e.travelled && !kept.equal(c.base) {
			m, err := c.merge(ctx, c.last.base, c.base, c.treeOf(c.last.files, weave.All, c.top, c.last.base))
			if err != nil {
				return nil, err
			}
			options = append(options, option{tree: m.tree, likely: true})
		}
	}
	if !cleared || len(c.away) == 0 {
		return options, nil
	}
	gone := func(id string) bool { return !slices.Contains(c.git.Stashes, id) }
	onlyStash := len(c.git.Stashes) == 1 && !slices.ContainsFunc(c.last.git.Stashes, gone)
	for _, id := range slices.Concat(c.git.Stashes, c.last.git.Stashes) {
		popped := gone(id)
		if !e.mixed && e.tracked && (!popped || e.rewritten) {
			continue
		}
		base, stashed, err := c.stash(ctx, id)
		if err != nil {
			return nil, err
		}
		if base.equal(stashed) {
			continue
		}
		var merged []option
		for _, onto := range starts {
			m, err := c.merge(ctx, base, onto, stashed)
			if err != nil {
				return nil, err
			}
			merged = append(merged, option{tree: m.tree, likely: e.mixed || popped})
		}
		// git has merged something into these files. This stash has just been dropped or is the only one, so it must be
		// what git merged.
		applied := onlyStash && e.staged == nil && c.Repo.MergedInPlace()
		if (popped || applied) && e.mixed && len(merged) == 1 {
			return []option{{tree: merged[0].tree, likely: true, certain: true}}, nil
		}
		options = append(options, merged...)
	}
	if e.staged != nil {
		options = append(options, option{tree: e.staged})
	}
	return options, nil
}

// stash returns the group's files in the commit that a stash was made on, and in the stash. Both are nil if git has pruned it.
func (s *State) stash(ctx context.Context, id string) (base, stashed Tree, err error) {
	if stashed, err = s.ifKept(ctx, id, s.Paths); stashed == nil {
		return nil, nil, err
	}
	// A stash's parents are HEAD, the index and, with --include-untracked, those files.
	parents, err := s.Repo.Parents(id)
	if err != nil || len(parents) == 0 {
		return nil, nil, err
	}
	if len(parents) > 2 {
		untracked, err := s.inCommit(ctx, parents[2], s.Paths)
		if err != nil {
			return nil, nil, err
		}
		maps.Copy(stashed, untracked)
	}
	base, err = s.inCommit(ctx, parents[0], s.Paths)
	return base, stashed, err
}

// nearest returns the candidate that takes the least editing to turn into what is on disk, unless one is certain.
func (c *carrier) nearest(options []option) option {
	if at := slices.IndexFunc(options, func(o option) bool { return o.certain }); at >= 0 {
		return options[at]
	}
	if c.insist {
		if others := slices.DeleteFunc(slices.Clone(options), func(o option) bool { return !o.likely && o.tree.equal(c.top) }); len(others) > 0 {
			options = others
		}
	}
	best, least := options[0], -1
	for _, o := range options {
		// With no file on disk, the shortest version would seem the nearest.
		if len(options) == 1 || len(c.top) == 0 && len(o.tree) > 0 {
			continue
		}
		if work := distance(o.tree, c.top); least < 0 || work < least {
			best, least = o, work
		}
	}
	return best
}

// typingCost is how many removed lines an added line counts as. Lines are easily removed, and seldom typed again by chance.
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
