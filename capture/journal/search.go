package journal

import (
	"context"
	"maps"
	"slices"

	"code-timeline/capture/diff"
	"code-timeline/capture/repo"
	"code-timeline/capture/weave"
	"code-timeline/store"
)

// search is the one way in which edits that have no step are found: it explains
// the difference between two versions of a group's files by recorded parts.
type search struct {
	*Look
	start, target Tree
	// parts are those that may be in the target and are not whole in the start. begun marks those that are in it in part.
	parts []*Part
	begun map[weave.Owner]bool
	// seen is the steps that the journal saw being made, if it has any.
	seen files
	// seenElsewhere says that they were made above a commit that has since been rebased or squashed away.
	seenElsewhere bool
	// unseen lists the parts that were recorded here after those steps were made.
	unseen []*Part
	// parent is the commit that the start is from, and commit the one that the target is, if any.
	parent, commit string
	// aboveParent, if set, reports whether a commit is the parent or was made on it. What was recorded there is tried first.
	aboveParent func(commit string) bool
	merges      int
}

// searchAway prepares a search among the parts that HEAD does not hold in full.
func (s *State) searchAway(start, target Tree) *search {
	away := &search{Look: s.Look, start: start, target: target, begun: map[weave.Owner]bool{}}
	for _, p := range s.Parts {
		if held, begun := s.History.Holds[p.Owner]; !held.Whole {
			away.parts, away.begun[p.Owner] = append(away.parts, p), begun
		}
	}
	return away
}

// placing says how a part is made on a file that has other changes than it was recorded with.
type placing int

const (
	// belowOthers and aboveOthers say where its lines go among others that were added in the same place.
	belowOthers placing = iota
	aboveOthers
	// asGitMerges asks git, as a rebase would have. It costs a process for each part, and so comes last.
	asGitMerges
)

// Hold says that a version has some or all of a part.
type Hold struct {
	Owner weave.Owner
	Whole bool
	// Incidental says that the part only cancels out with others, so that any version would seem to have it.
	Incidental bool
}

// explanation is what a search found.
type explanation struct {
	// files takes the start to the target: the edits that were found, and then an open step for the rest.
	files files
	// whole is the start with all of each part that was found, and nothing else.
	whole files
	holds []Hold
	// rest counts the lines that no part accounts for.
	rest int
	// byHash says that the parts lead from the start to the target by their hashes alone.
	byHash bool
}

// exact reports whether no further part could improve the explanation.
func (x *explanation) exact() bool {
	return x.rest == 0 && !slices.ContainsFunc(x.holds, func(h Hold) bool { return !h.Whole })
}

// run tries what the journal saw, then equal hashes, and then the parts' lines. It returns what leaves the least unexplained.
func (s *search) run() *explanation {
	var best *explanation
	better := func(x *explanation) (done bool) {
		if x != nil && (best == nil || x.rest < best.rest) {
			best = x
		}
		return best != nil && best.rest == 0
	}
	// Steps from another line of history can be made to fit the commit of a like change, so they give way to the parts.
	var doubtful *explanation
	switch {
	case !s.seen.has(weave.All):
	case s.seenElsewhere && !s.seenOnStart():
		doubtful = s.bySteps()
	case better(s.bySteps()):
		return best
	}
	parts := s.load(s.placeable())
	stamped := slices.DeleteFunc(slices.Clone(parts), func(p loaded) bool { return p.Entry == nil || p.Entry.Commit != s.commit || s.commit == "" })
	fresh := slices.DeleteFunc(slices.Clone(parts), func(p loaded) bool { return s.aboveParent == nil || !s.aboveParent(p.Origin.Base) })
	if better(s.byHashes(stamped)) || better(s.byHashes(fresh)) || better(s.byHashes(parts)) {
		return best
	}
	parts = s.upToLastSign(parts)
	for _, how := range []placing{belowOthers, aboveOthers, asGitMerges} {
		if better(s.byLines(parts, how)) || len(parts) == 0 {
			break
		}
	}
	if better(doubtful); best.rest > 0 {
		s.bySameLines(best, parts)
	}
	return best
}

// bySameLines gives what is unexplained to a part that was carried here from another version, if it is
// exactly the lines that were not found of that part. Among repeated lines, git may put an edit elsewhere than a weave does.
func (s *search) bySameLines(x *explanation, parts []loaded) {
	for _, p := range parts {
		if s.near(p) {
			continue
		}
		own := map[weave.Line]int{}
		step := p.step(x.files.nextSeq())
		added, removed := p.changedLines()
		for _, text := range added {
			own[weave.Line{Text: text, Added: step}]++
		}
		for _, text := range removed {
			own[weave.Line{Text: text, Removed: step}]++
		}
		either := weave.Selection(func(other *weave.Step) bool { return other.Owner == p.Owner || ownerless(other) })
		for _, l := range slices.Concat(x.files...) {
			if either.Picks(l.Added) && (!weave.IsFact(l.Text) || ownerless(l.Added)) {
				own[weave.Line{Text: l.Text, Added: step}]--
			}
			if either.Picks(l.Removed) && (!weave.IsFact(l.Text) || ownerless(l.Removed)) {
				own[weave.Line{Text: l.Text, Removed: step}]--
			}
		}
		if maps.DeleteFunc(own, func(_ weave.Line, count int) bool { return count == 0 }); len(own) > 0 {
			continue
		}
		for _, w := range x.files {
			for i := range w {
				for _, label := range [...]**weave.Step{&w[i].Added, &w[i].Removed} {
					if *label != nil && ownerless(*label) {
						*label = step
					}
				}
			}
		}
		x.holds = append(slices.DeleteFunc(x.holds, func(h Hold) bool { return h.Owner == p.Owner }), Hold{Owner: p.Owner, Whole: true})
		x.rest = 0
		return
	}
}

func ownerless(s *weave.Step) bool { return s.Status == weave.Open && s.Owner == weave.Owner{} }

// placeable returns no parts, without reading them, if they only edit a file that the start does not have.
func (s *search) placeable() []*Part {
	if len(s.start) == 0 && !slices.ContainsFunc(s.parts, func(p *Part) bool { return p.Kind == store.FileAdded || p.typed() }) {
		return nil
	}
	return s.parts
}

// seenOnStart reports whether the journal's steps were made on the very version that the search starts from.
func (s *search) seenOnStart() bool { return s.treeOf(s.seen, weave.None, s.start).equal(s.start) }

func (s *search) bySteps() *explanation {
	byOwner := map[weave.Owner]*Part{}
	for _, p := range s.parts {
		byOwner[p.Owner] = p
	}
	near, seen := s.seenOnStart(), s.rebase(s.seen, s.start)
	if len(s.unseen) > 0 {
		seen = seen.undo(takeable)
		for _, p := range s.load(s.unseen) {
			s.place(&seen, p, seen.nextSeq(), belowOthers)
		}
	}
	x := s.withoutWeak(func(left map[weave.Owner]bool) (files, weave.Together) {
		return seen.undo(func(step *weave.Step) bool {
				// What git merged into the working tree explains no commit: a merge is accounted for from its own parents.
				return step.Status == weave.Merged && s.commit != "" || step.Owner != weave.Owner{} && (byOwner[step.Owner] == nil || left[step.Owner])
			}), func(earlier, later *weave.Step) bool {
				return earlier != nil && s.oneTopic(byOwner[earlier.Owner], byOwner[later.Owner])
			}
	}, func(o weave.Owner) (*Part, bool) { return byOwner[o], near })
	// Steps that cancel out before the work in the target began count only if they were recorded together with that work.
	incidental := map[weave.Owner]bool{}
	for _, w := range x.files {
		if counts, steps := w.Cancelling(), w.Steps(); len(counts) > 0 {
			cancelled := slices.Max(counts)
			for _, step := range steps[:cancelled] {
				p, next := byOwner[step.Owner], byOwner[steps[min(cancelled, len(steps)-1)].Owner]
				incidental[step.Owner] = p == nil || cancelled == len(steps) || next == nil || p.Origin.Base != next.Origin.Base
			}
		}
	}
	for i, h := range x.holds {
		x.holds[i].Incidental = incidental[h.Owner]
	}
	return x
}

// byHashes looks for parts that lead from the start to the target, each from the version that the one before left.
func (s *search) byHashes(parts []loaded) *explanation {
	type version struct{ path, key string }
	// leads holds the versions from which later parts lead to the target, and left those that a later part starts from with nothing to bring them back.
	leads, left, useful := map[version]bool{}, map[version]bool{}, make([]bool, len(parts))
	for i, p := range slices.Backward(parts) {
		before, after, ok := p.sides()
		from, to := version{p.source(), before}, version{p.Path, after}
		// Of two parts that start from the same version, the first was put aside.
		if useful[i] = ok && (leads[to] || s.target.At(p.Path).Key() == after) && !left[from]; useful[i] {
			leads[from], left[from], left[to] = true, true, false
			left[version{p.OldPath, ""}] = false
		}
	}
	now, goal := map[string]string{}, map[string]string{}
	for path, v := range s.start {
		now[path] = v.Key()
	}
	for path, v := range s.target {
		goal[path] = v.Key()
	}
	var chain []loaded
	reached := 0
	for i, p := range parts {
		before, after, _ := p.sides()
		if !useful[i] || now[p.source()] != before || reached > 0 && !s.together(chain[reached-1].Part, p.Part) {
			continue
		}
		if delete(now, p.source()); after != "" {
			now[p.Path] = after
		}
		if chain = append(chain, p); maps.Equal(now, goal) {
			reached = len(chain)
		}
	}
	if reached == 0 {
		return nil
	}
	fs, incidental := s.weave(chain[:reached], belowOthers)
	if !fs.are(s.target) {
		return nil
	}
	x := &explanation{files: fs, whole: fs, byHash: true}
	for _, p := range chain[:reached] {
		x.holds = append(x.holds, Hold{Owner: p.Owner, Whole: true, Incidental: incidental[p.Owner]})
	}
	return x
}

// upToLastSign drops the parts that come after the last one with a line among those that changed.
func (s *search) upToLastSign(parts []loaded) []loaded {
	if len(parts) == 0 {
		return nil
	}
	changed, whole := map[string]bool{}, false
	fs := newFiles(s.start)
	for i, path := range s.assign(&fs, s.target) {
		before, after := fs[i].Read(weave.All).Lines, s.target.At(path).woven(path)
		for _, e := range weave.Edits(before, after) {
			for _, line := range slices.Concat(before[e.OldStart:e.OldEnd], after[e.NewStart:e.NewEnd]) {
				changed[weave.Squeeze(line)], whole = true, whole || weave.IsFact(line)
			}
		}
	}
	for last, p := range slices.Backward(parts) {
		added, removed := p.changedLines()
		lines := slices.Concat(added, removed)
		worded := slices.ContainsFunc(lines, weave.HasWords)
		shares := slices.ContainsFunc(lines, func(line string) bool { return changed[weave.Squeeze(line)] && (!worded || weave.HasWords(line)) })
		if shares || s.begun[p.Owner] || p.file.Masked || whole && (len(lines) == 0 || p.Kind != store.FileModified) || s.near(p) {
			for last+1 < len(parts) && parts[last+1].Origin.Base == p.Origin.Base {
				last++
			}
			return parts[:last+1]
		}
	}
	return nil
}

// together reports whether a commit that holds one part would hold a later one too, as far as can be told without their content.
func (s *search) together(earlier, later *Part) bool {
	return earlier.Origin.Base == later.Origin.Base && s.oneTopic(earlier, later)
}

// oneTopic is false for the parts of two entries that ct would commit, or has committed, apart. Either part may be nil.
func (s *search) oneTopic(a, b *Part) bool {
	if s.commit == "" || a == nil || b == nil || a.Entry == nil || b.Entry == nil {
		return true
	}
	return a.Entry.Commit == b.Entry.Commit && s.jumps()[a.ID] == s.jumps()[b.ID]
}

// near reports whether a part was recorded on the very version that the search starts from.
func (s *search) near(p loaded) bool {
	return !p.typed() && p.Origin.Worktree != "" && p.file.HeadHash == s.start.At(p.source()).Key() || p.Origin.Base == s.parent && s.parent != ""
}

func (s *search) byLines(parts []loaded, how placing) *explanation {
	byOwner := map[weave.Owner]loaded{}
	for _, p := range parts {
		byOwner[p.Owner] = p
	}
	together := func(earlier, later *weave.Step) bool {
		return earlier != nil && (later.Status == weave.Reformatted || s.together(byOwner[earlier.Owner].Part, byOwner[later.Owner].Part))
	}
	var incidental map[weave.Owner]bool
	x := s.withoutWeak(func(left map[weave.Owner]bool) (fs files, _ weave.Together) {
		fs, incidental = s.weave(slices.DeleteFunc(slices.Clone(parts), func(p loaded) bool { return left[p.Owner] }), how)
		return fs, together
	}, func(o weave.Owner) (*Part, bool) { return byOwner[o].Part, s.near(byOwner[o]) })
	for i, h := range x.holds {
		x.holds[i].Incidental = incidental[h.Owner]
	}
	return x
}

// weave makes the parts on the start, in order, and stops once they have given the target.
// It also names the parts that cancel out before the work in the target began.
func (s *search) weave(parts []loaded, how placing) (fs files, incidental map[weave.Owner]bool) {
	fs, incidental = newFiles(s.start), map[weave.Owner]bool{}
	reached, cancelled := -1, 0
	for i, p := range parts {
		if reached >= 0 && !s.together(parts[reached].Part, p.Part) {
			break
		}
		s.place(&fs, p, i+1, how)
		if fs.are(s.target) {
			reached = i
		} else if reached < 0 && fs.are(s.start) {
			cancelled = i + 1
		}
	}
	for _, p := range parts[:cancelled] {
		incidental[p.Owner] = p.Origin.Base != s.parent && (cancelled == len(parts) || p.Origin.Base != parts[cancelled].Origin.Base)
	}
	return fs, incidental
}

// place adds a part to the file that it belongs to, if that is there.
func (s *search) place(fs *files, p loaded, seq int, how placing) {
	d := s.delta(p, s.start, s.target)
	at := fs.named(p.source(), weave.All)
	switch {
	case at >= 0:
	case p.OldPath != "":
		at = fs.named(p.Path, weave.All)
	case weave.Fact(d.Facts, weave.FactName) != "":
		at = fs.slot(p.Path)
	default:
		// A commit has renamed the file since the part was recorded.
		at = slices.IndexFunc(*fs, func(w weave.Weave) bool { return w.Name(weave.All) != "" })
	}
	if at < 0 {
		return
	}
	if how == asGitMerges {
		d = s.mergedByGit(p, d, (*fs)[at])
	} else if s.begun[p.Owner] {
		d = s.remainder(p, d, (*fs)[at])
	}
	(*fs)[at] = (*fs)[at].Make(d, p.step(seq), weave.Placing{Begun: s.begun[p.Owner], Above: how == aboveOthers})
}

// mergedByGit returns the delta that git's merge of a part makes to a file, or d if git has no clean answer.
func (s *search) mergedByGit(p loaded, d weave.Delta, w weave.Weave) weave.Delta {
	now := w.Read(weave.All).Lines
	now = now[weave.Facts(now):]
	before, after, ok := Sides(s.timeline, p.file)
	switch {
	case !ok || d.Replaces || s.merges == maxMerges || slices.Equal(before, now):
		return d
	case slices.ContainsFunc(before, isConflictMarker):
		d.Hunks = diff.Hunks(before, after, overWholeConflicts(before, diff.Edits(before, after)))
		return d
	}
	s.merges++
	merged, err := s.mergeFile(context.Background(), Text(repo.ModeFile, before), Text(repo.ModeFile, now), Text(repo.ModeFile, after))
	if err == nil && !slices.ContainsFunc(merged.Lines, isConflictMarker) {
		d.Hunks = diff.Hunks(now, merged.Lines, diff.Edits(now, merged.Lines))
	}
	return d
}

// maxMerges bounds the processes that one search starts. Parts after that are placed by their lines.
const maxMerges = 20

// remainder returns what is left to do of a part that a file has some of. If the way from the file to
// the part's own result has only lines of the part's, that is it. Otherwise it is the whole delta.
func (s *search) remainder(p loaded, d weave.Delta, w weave.Weave) weave.Delta {
	_, after, ok := Sides(s.timeline, p.file)
	if !ok {
		return d
	}
	now := w.Read(weave.All).Lines
	now = now[weave.Facts(now):]
	added, removed := p.changedLines()
	own := map[string]bool{}
	for _, line := range slices.Concat(added, removed) {
		own[line] = true
	}
	edits := diff.Edits(now, after)
	if !slices.ContainsFunc(edits, func(e diff.Edit) bool {
		return slices.ContainsFunc(slices.Concat(now[e.OldStart:e.OldEnd], after[e.NewStart:e.NewEnd]), func(line string) bool { return !own[line] && weave.HasWords(line) })
	}) {
		d.Hunks = diff.Hunks(now, after, edits)
	}
	return d
}

// withoutWeak compares woven parts with the target, again and again, each time leaving out those that it shows too little of.
// A part counts if most of it is there, or some of it and it was recorded on the start, or if nothing else would explain the target.
func (s *search) withoutWeak(build func(left map[weave.Owner]bool) (files, weave.Together), about func(weave.Owner) (p *Part, near bool)) *explanation {
	left := map[weave.Owner]bool{}
	var complete *explanation
	for {
		fs, together := build(left)
		x, shares := s.compare(fs, together)
		var unseen, weak []weave.Owner
		// Parts that only cancel out would seem to be in any version.
		for _, w := range x.files {
			if owned := weave.Selection(func(s *weave.Step) bool { return s.Owner != weave.Owner{} }); s.commit != "" && w.Same(weave.None, owned) {
				for _, step := range w.Steps() {
					delete(shares, step.Owner)
					if owned(step) && !left[step.Owner] {
						unseen = append(unseen, step.Owner)
					}
				}
			}
		}
		for owner, share := range shares {
			p, near := about(owner)
			shown, of := share.Shown, share.Telling
			if of == 0 {
				shown, of = share.Held, share.Lines
			}
			switch {
			case p == nil || left[owner]:
				continue
			case shown == 0 && !s.begun[owner] || share.Held == 0 || p.Kind == store.FileDeleted && share.Held < share.Lines:
				unseen = append(unseen, owner)
			case 2*shown <= of && !near && !s.begun[owner]:
				weak = append(weak, owner)
			}
			if share.Held > 0 {
				x.holds = append(x.holds, Hold{Owner: owner, Whole: share.Held == share.Lines})
			}
		}
		if len(unseen) == 0 && x.rest == 0 {
			complete = x
		}
		if len(unseen) > 0 {
			weak = unseen
		}
		if len(weak) == 0 && x.rest > 0 && complete != nil {
			return complete
		} else if len(weak) == 0 {
			return x
		}
		for _, owner := range weak {
			left[owner] = true
		}
	}
}

// compare keeps the edits that the target has, and adds an open step for whatever else it has changed.
func (s *search) compare(fs files, together weave.Together) (*explanation, map[weave.Owner]weave.Share) {
	x, byStep := &explanation{whole: slices.Clone(fs)}, map[*weave.Step]weave.Share{}
	fs = slices.Clone(fs)
	rest := &weave.Step{Seq: fs.nextSeq() + 1}
	for i, path := range s.assign(&fs, s.target) {
		target := s.target.At(path).woven(path)
		held := reformat(fs[i], target, weave.Step{Seq: rest.Seq - 1}).HeldBy(target, together)
		held.Shares(byStep)
		if w := held.Weave().Become(target, rest); len(w) > 0 {
			x.files = append(x.files, w)
			x.rest += unexplainedLines(w)
		}
	}
	shares := map[weave.Owner]weave.Share{}
	for step, share := range byStep {
		if step.Owner != (weave.Owner{}) && step.Status != weave.Reformatted {
			shares[step.Owner] = share
		}
	}
	return x, shares
}

func unexplainedLines(w weave.Weave) (count int) {
	ownerless := weave.Selection(ownerless)
	for _, l := range w {
		if ownerless.Picks(l.Added) && l.Removed == nil || ownerless.Picks(l.Removed) && !ownerless.Picks(l.Added) {
			count++
		}
	}
	return count
}
