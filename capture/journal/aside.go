package journal

import (
	"slices"

	"code-timeline/capture/weave"
)

// run explains the target. Parts that fit it but seem to have been put aside are left out, if it is explained as well without them.
func (s *search) run() *explanation {
	x := s.find()
	for narrowed := *s; ; {
		aside := narrowed.putAside(x)
		count := len(narrowed.parts)
		narrowed.parts = slices.DeleteFunc(slices.Clone(narrowed.parts), func(p *Part) bool { return aside[p.Owner] })
		if len(narrowed.parts) == count {
			return x
		}
		without := narrowed.find()
		if without.rest > x.rest || x.exact() && !without.exact() {
			return x
		}
		x = without
	}
}

// putAside names the parts that an explanation may have only by chance. The journal or a stamp vouches for a part.
func (s *search) putAside(x *explanation) map[weave.Owner]bool {
	held, aside := map[weave.Owner]bool{}, map[weave.Owner]bool{}
	for _, h := range x.holds {
		held[h.Owner] = true
	}
	for _, w := range x.files {
		for _, step := range s.cancelledBeforeOtherWork(w, held) {
			aside[step.Owner] = true
		}
	}
	if !x.byHash && len(held) > 1 {
		for _, p := range madeAgain(s.load(slices.DeleteFunc(slices.Clone(s.parts), func(p *Part) bool { return !held[p.Owner] }))) {
			aside[p.Owner] = true
		}
	}
	for _, step := range s.seen.steps() {
		delete(aside, step.Owner)
	}
	for _, p := range s.parts {
		if p.Entry != nil && s.commit != "" && p.Entry.Commit == s.commit {
			delete(aside, p.Owner)
		}
	}
	return aside
}

// cancelledBeforeOtherWork returns the first steps that cancel out, if the part that was recorded next is not held.
// Any version would seem to have them, so they go wherever that part went.
func (s *search) cancelledBeforeOtherWork(w weave.Weave, held map[weave.Owner]bool) []*weave.Step {
	steps := w.Steps()
	if len(steps) < 2 {
		return nil
	}
	for _, count := range slices.Backward(w.Cancelling()) {
		last := slices.IndexFunc(s.parts, func(p *Part) bool { return p.Owner == steps[count-1].Owner })
		if last >= 0 && last+1 < len(s.parts) && !held[s.parts[last+1].Owner] {
			return steps[:count]
		}
	}
	return nil
}

// madeAgain returns each part whose edits the next one makes anew on the same version, which shows that it had left the file.
func madeAgain(parts []loaded) (repeated []loaded) {
	for i := 1; i < len(parts); i++ {
		earlier, later := parts[i-1], parts[i]
		if hash := earlier.file.BeforeHash; hash == "" || hash != later.file.BeforeHash {
			continue
		}
		added, removed := earlier.changedLines()
		addedAgain, removedAgain := later.changedLines()
		if len(added)+len(removed) > 0 && allAmong(added, addedAgain) && allAmong(removed, removedAgain) {
			repeated = append(repeated, earlier)
		}
	}
	return repeated
}

func allAmong(lines, others []string) bool {
	others = slices.Sorted(slices.Values(others))
	return !slices.ContainsFunc(lines, func(line string) bool {
		_, found := slices.BinarySearch(others, line)
		return !found
	})
}
