package journal

import (
	"slices"

	"code-timeline/capture/weave"
	"code-timeline/store"
)

// ownerless picks the open steps that belong to no part. In a search's result, those are what it could not explain.
func ownerless(s *weave.Step) bool { return s.Status == weave.Open && s.Owner == weave.Owner{} }

// withoutWeakParts compares the target with the files that build returns, leaves out the parts that the target has too
// little of, and repeats until there are no more of those. A part stays if the target has most of it, if the target has
// some of it and the part was recorded on the start, or if the target cannot be fully explained without it.
//
// build applies all the parts except those in left. about returns an owner's part, and whether it was recorded on the
// start.
func (s *search) withoutWeakParts(build func(left map[weave.Owner]bool) (files, weave.Together), about func(weave.Owner) (p *Part, onStart bool)) *searchResult {
	left := map[weave.Owner]bool{}
	var complete *searchResult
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
			p, onStart := about(owner)
			shown, of := share.DistinctiveHeld, share.Distinctive
			if of == 0 {
				shown, of = share.Held, share.Lines
			}
			switch {
			case p == nil || left[owner]:
				continue
			case shown == 0 && !s.begun[owner] || share.Held == 0 || p.Kind == store.FileDeleted && share.Held < share.Lines:
				unseen = append(unseen, owner)
			case 2*shown <= of && !onStart && !s.begun[owner]:
				weak = append(weak, owner)
			}
			if share.Held > 0 {
				x.holds = append(x.holds, Hold{Owner: owner, Whole: share.Held == share.Lines})
			}
		}
		if len(unseen) == 0 && x.unexplained == 0 {
			complete = x
		}
		if len(unseen) > 0 {
			weak = unseen
		}
		if len(weak) == 0 && x.unexplained > 0 && complete != nil {
			return complete
		} else if len(weak) == 0 {
			return x
		}
		for _, owner := range weak {
			left[owner] = true
		}
	}
}

// compare keeps those of the files' edits that the target has, and adds an open step for the target's other changes. It
// also returns how much of each part the target has.
func (s *search) compare(fs files, together weave.Together) (*searchResult, map[weave.Owner]weave.Share) {
	x, byStep := &searchResult{wholeParts: slices.Clone(fs)}, map[*weave.Step]weave.Share{}
	fs = slices.Clone(fs)
	rest := &weave.Step{Seq: fs.nextSeq() + 1}
	for i, path := range s.matchPaths(&fs, s.target) {
		target := s.target.At(path).woven(path)
		held := reformat(fs[i], target, weave.Step{Seq: rest.Seq - 1}).HeldBy(target, together)
		held.Shares(byStep)
		if w := held.Weave().Become(target, rest); len(w) > 0 {
			x.files = append(x.files, w)
			x.unexplained += unexplainedLines(w)
		}
	}
	shares := map[weave.Owner]weave.Share{}
	for step, share := range byStep {
		if step.Owner != (weave.Owner{}) && step.Status != weave.Reformatted {
			shares[step.Owner] = shares[step.Owner].Plus(share)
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

// withMissed picks the parts for a second try: those that were found, and those that were missed although all their
// changed lines are among the unexplained ones. It returns nil if none was missed, or if the second try would have the
// same parts as the first.
func (x *searchResult) withMissed(parts []loadedPart) []loadedPart {
	if x.unexplained == 0 {
		return nil
	}
	open, found := map[string]bool{}, map[weave.Owner]bool{}
	for _, l := range slices.Concat(x.files...) {
		if l.Touched(ownerless) {
			open[l.Text] = true
		}
	}
	for _, h := range x.holds {
		found[h.Owner] = true
	}
	likely := slices.DeleteFunc(slices.Clone(parts), func(p loadedPart) bool {
		lines := slices.Concat(p.changedLines())
		return !found[p.Owner] && (len(lines) == 0 || slices.ContainsFunc(lines, func(line string) bool { return !open[line] }))
	})
	if len(likely) == len(found) || len(likely) == len(parts) {
		return nil
	}
	return likely
}

// cancelledFragments returns the first parts of a file if only some of their edits were found and those cancel out. Any
// version would seem to have edits that cancel out, and the target lacks the others, so it probably does not have these
// parts at all.
func (x *searchResult) cancelledFragments(begun map[weave.Owner]bool) map[weave.Owner]bool {
	partial, fragments := map[weave.Owner]bool{}, map[weave.Owner]bool{}
	for _, h := range x.holds {
		partial[h.Owner] = !h.Whole && !begun[h.Owner]
	}
	for _, w := range x.files {
		steps, from := w.Steps(), 0
		for _, to := range w.CancellingPrefixes() {
			if slices.ContainsFunc(steps[from:to], func(s *weave.Step) bool { return partial[s.Owner] }) {
				for _, step := range steps[from:to] {
					fragments[step.Owner] = true
				}
			}
			from = to
		}
	}
	return fragments
}
