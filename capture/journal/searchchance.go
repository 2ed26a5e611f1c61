package journal

import (
	"slices"

	"code-timeline/capture/weave"
)

// run explains the target. It then tries again without the parts that may fit only by chance, and leaves them out if
// the target is explained just as well.
func (s *search) run() *searchResult {
	x := s.find()
	for narrowed := *s; ; {
		byChance := narrowed.chanceMatches(x)
		count := len(narrowed.parts)
		narrowed.parts = slices.DeleteFunc(slices.Clone(narrowed.parts), func(p *Part) bool { return byChance[p.Owner] })
		if len(narrowed.parts) == count {
			return x
		}
		without := narrowed.find()
		if without.unexplained > x.unexplained || x.exact() && !without.exact() {
			return x
		}
		x = without
	}
}

// chanceMatches returns the parts that a result may include only by chance, although they had left the file before the
// target was made. A part is never among them if the journal has its steps, or if its entry's stamp is the commit being
// explained.
func (s *search) chanceMatches(x *searchResult) map[weave.Owner]bool {
	held, byChance := map[weave.Owner]bool{}, map[weave.Owner]bool{}
	for _, h := range x.holds {
		held[h.Owner] = true
	}
	for _, w := range x.files {
		for _, step := range s.cancelledBeforeOtherWork(w, held) {
			byChance[step.Owner] = true
		}
	}
	if !x.byHash && len(held) > 1 {
		for _, p := range madeAgain(s.load(slices.DeleteFunc(slices.Clone(s.parts), func(p *Part) bool { return !held[p.Owner] }))) {
			byChance[p.Owner] = true
		}
	}
	for _, step := range s.journalSteps.steps() {
		delete(byChance, step.Owner)
	}
	for _, p := range s.parts {
		if p.Entry != nil && s.commit != "" && p.Entry.Commit == s.commit {
			delete(byChance, p.Owner)
		}
	}
	return byChance
}

// cancelledBeforeOtherWork returns a weave's first steps if they cancel out and the target lacks the part that was
// recorded right after them. Steps that cancel out would seem to be in any version, so they are taken to be wherever
// that next part is.
func (s *search) cancelledBeforeOtherWork(w weave.Weave, held map[weave.Owner]bool) []*weave.Step {
	steps := w.Steps()
	if len(steps) < 2 {
		return nil
	}
	for _, count := range slices.Backward(w.CancellingPrefixes()) {
		last := slices.IndexFunc(s.parts, func(p *Part) bool { return p.Owner == steps[count-1].Owner })
		if last >= 0 && last+1 < len(s.parts) && !held[s.parts[last+1].Owner] {
			return steps[:count]
		}
	}
	return nil
}

// madeAgain returns each part whose edits the next part makes again, starting from the same version. That shows that
// the first one had been taken out of the file in between.
func madeAgain(parts []loadedPart) (repeated []loadedPart) {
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
