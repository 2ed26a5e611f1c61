package journal

import (
	"maps"
	"slices"

	"code-timeline/capture/weave"
	"code-timeline/store"
)

// search finds recorded parts by their content, where the journal has no step that says where they are. Given two
// versions of a group's files, start and target, it works out which parts make up the difference. It is used for
// commits, for work that returns from a stash or another branch, and for entries that were recorded elsewhere. run is
// its entry point.
type search struct {
	*Look
	start, target Tree
	// parts lists the parts that may be in the target and that the start does not have in full. begun marks those that
	// the start has some of.
	parts []*Part
	begun map[weave.Owner]bool
	// journalSteps holds the steps that the journal saw being made, if there are any.
	journalSteps files
	// stepsElsewhere says that those steps were made on a commit that has since been rebased or squashed away.
	stepsElsewhere bool
	// unseen lists the parts that were recorded here after those steps were made.
	unseen []*Part
	// parent is the commit that the start was read from. commit is the one that the target was read from, and is empty
	// for uncommitted work.
	parent, commit string
	// aboveParent reports whether a commit is the parent or a descendant of it. The parts that were recorded on such a
	// commit are tried first. It may be nil.
	aboveParent func(commit string) bool
	// merges counts the git processes that the search has started.
	merges int
}

// searchNotInHead prepares a search among the parts that HEAD does not hold in full. commit is the one that start was
// read from.
func (s *State) searchNotInHead(start, target Tree, commit string) *search {
	prepared := &search{Look: s.Look, start: start, target: target, begun: map[weave.Owner]bool{}}
	prepared.aboveParent = func(other string) bool { return other == commit }
	for _, p := range s.Parts {
		if held, begun := s.History.Holds[p.Owner]; !held.Whole {
			prepared.parts, prepared.begun[p.Owner] = append(prepared.parts, p), begun
		}
	}
	return prepared
}

// Hold says that a version, such as a commit, has a part's edits: all of them if Whole is set, and otherwise some.
type Hold struct {
	Owner weave.Owner
	Whole bool
	// Incidental says that the part cancels out with others, so that any version would seem to have it.
	Incidental bool
}

// searchResult is what a search found.
type searchResult struct {
	// files holds weaves that lead from the start to the target: the steps of the parts that were found, and then an
	// open step for everything else.
	files files
	// wholeParts is the start with each of those parts applied in full, even if the target has only some of it, and
	// with nothing else.
	wholeParts files
	holds      []Hold
	// unexplained counts the changed lines that are in no part.
	unexplained int
	// byHash says that the parts lead from the start to the target by their hashes alone.
	byHash bool
}

// exact reports whether the result is perfect: no line is unexplained, and every part was found in full.
func (x *searchResult) exact() bool {
	return x.unexplained == 0 && !slices.ContainsFunc(x.holds, func(h Hold) bool { return !h.Whole })
}

// find tries the journal's steps, then the parts' hashes, and then the parts' lines. It stops as soon as nothing is
// unexplained, and otherwise returns the result with the fewest unexplained lines.
func (s *search) find() *searchResult {
	var best *searchResult
	better := func(x *searchResult) (done bool) {
		if x != nil && (best == nil || x.unexplained < best.unexplained) {
			best = x
		}
		return best != nil && best.unexplained == 0
	}
	// Steps that were made on another branch can fit a commit that is only similar, so they are used only if the parts
	// explain less.
	var doubtful *searchResult
	switch {
	case !s.journalSteps.has(weave.All):
	case s.stepsElsewhere && !s.stepsOnStart():
		doubtful = s.bySteps()
	case better(s.bySteps()):
		return best
	}
	parts := s.load(s.placeable())
	stamped := slices.DeleteFunc(slices.Clone(parts), func(p loadedPart) bool { return p.Entry == nil || p.Entry.Commit != s.commit || s.commit == "" })
	fresh := slices.DeleteFunc(slices.Clone(parts), func(p loadedPart) bool { return s.aboveParent == nil || !s.aboveParent(p.Origin.Base) })
	if better(s.byHashes(stamped)) || better(s.byHashes(fresh)) {
		return best
	}
	// Uncommitted work is more likely to be an entry that was recorded on the current commit than one with the same
	// lines from another branch.
	if s.commit == "" && len(fresh) > 0 && len(fresh) < len(parts) {
		if x := s.byLines(fresh, belowOthers); x.exact() && better(x) {
			return best
		}
	}
	if better(s.byHashes(parts)) {
		return best
	}
	parts = s.upToLastRelevant(parts)
	for _, how := range []placement{belowOthers, aboveOthers, asGitMerges} {
		if better(s.byLines(parts, how)) || len(parts) == 0 {
			break
		}
	}
	if better(doubtful); best.unexplained > 0 {
		s.bySameLines(best, parts)
	}
	if best.unexplained > 0 {
		s.byKeptSides(best, parts)
	}
	return best
}

// placeable returns the parts that are worth reading. That is none of them if the start has no file and no part could
// create one.
func (s *search) placeable() []*Part {
	if len(s.start) == 0 && !slices.ContainsFunc(s.parts, func(p *Part) bool { return p.Kind == store.FileAdded || p.typed() }) {
		return nil
	}
	return s.parts
}

// stepsOnStart reports whether the journal's steps were made on exactly the version that the search starts from.
func (s *search) stepsOnStart() bool {
	return s.treeOf(s.journalSteps, weave.None, s.start).equal(s.start)
}

// bySteps explains the target by the steps that the journal saw, together with any parts that were recorded since.
func (s *search) bySteps() *searchResult {
	byOwner := map[weave.Owner]*Part{}
	for _, p := range s.parts {
		byOwner[p.Owner] = p
	}
	onStart, seen := s.stepsOnStart(), s.rebase(s.journalSteps, s.start)
	if len(s.unseen) > 0 {
		seen = seen.undo(unattributed)
		for _, p := range s.load(s.unseen) {
			s.place(&seen, p, seen.nextSeq(), belowOthers)
		}
	}
	x := s.withoutWeakParts(func(left map[weave.Owner]bool) (files, weave.Together) {
		return seen.undo(func(step *weave.Step) bool {
				// What git merged into the working tree cannot explain a commit, because a merge commit's account
				// starts from its own parents.
				return step.Status == weave.Merged && s.commit != "" || step.Owner != weave.Owner{} && (byOwner[step.Owner] == nil || left[step.Owner])
			}), func(earlier, later *weave.Step) bool {
				return earlier != nil && s.oneTopic(byOwner[earlier.Owner], byOwner[later.Owner])
			}
	}, func(o weave.Owner) (*Part, bool) { return byOwner[o], onStart })
	// Steps that cancel out before the work in the target began count only if they were recorded together with that
	// work.
	incidental := map[weave.Owner]bool{}
	for _, w := range x.files {
		if counts, steps := w.CancellingPrefixes(), w.Steps(); len(counts) > 0 {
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

// byHashes looks for a chain of parts from the start to the target, in which each part begins with exactly the version
// that the one before it produced. It returns nil if there is none.
func (s *search) byHashes(parts []loadedPart) *searchResult {
	type version struct{ path, key string }
	// The parts are tried from the last to the first. leads holds the versions from which later parts lead to the
	// target. left holds the versions that a later part starts from and that no part in between returns to.
	leads, left, useful := map[version]bool{}, map[version]bool{}, make([]bool, len(parts))
	for i, p := range slices.Backward(parts) {
		before, after, ok := p.keys()
		from, to := version{p.source(), before}, version{p.Path, after}
		// If two parts start from the same version, the first must have been taken out of the file before the second
		// was made.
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
	var chain []loadedPart
	reached := 0
	for i, p := range parts {
		before, after, _ := p.keys()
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
	x := &searchResult{files: fs, wholeParts: fs, byHash: true}
	for _, p := range chain[:reached] {
		x.holds = append(x.holds, Hold{Owner: p.Owner, Whole: true, Incidental: incidental[p.Owner]})
	}
	return x
}

// together reports whether a commit that holds one part would hold a later one too, as far as can be told without their
// content.
func (s *search) together(earlier, later *Part) bool {
	return earlier.Origin.Base == later.Origin.Base && s.oneTopic(earlier, later)
}

// oneTopic reports whether two parts would go into the same commit: their entries have the same topic and the same
// stamp. It is true wherever that cannot be told, as for a nil part, a dismissal or an uncommitted target.
func (s *search) oneTopic(a, b *Part) bool {
	if s.commit == "" || a == nil || b == nil || a.Entry == nil || b.Entry == nil {
		return true
	}
	return a.Entry.Commit == b.Entry.Commit && s.Index.Topics().Of(a.ID) == s.Index.Topics().Of(b.ID)
}

// recordedOnStart reports whether a part was recorded on exactly the version that the search starts from.
func (s *search) recordedOnStart(p loadedPart) bool {
	return !p.typed() && p.Origin.Worktree != "" && p.file.HeadHash == s.start.At(p.source()).Key() || p.Origin.Base == s.parent && s.parent != ""
}
