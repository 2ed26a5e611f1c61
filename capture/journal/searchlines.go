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

// placement says how a part is applied to a file that has changed since the part was recorded.
type placement int

const (
	// belowOthers and aboveOthers say where the part's lines go if other lines were added in the same place.
	belowOthers placement = iota
	aboveOthers
	// asGitMerges lets git merge the part in, as a rebase would have. It starts a process for each part, so it is tried
	// last.
	asGitMerges
)

// bySameLines is the last resort for a part that was recorded on another version, as before a rebase. If the
// unexplained lines are exactly those of the part's lines that were not found, it gives them to that part. This happens
// among repeated lines, where git may put an edit in another place than a weave does.
func (s *search) bySameLines(x *searchResult, parts []loadedPart) {
	for _, p := range parts {
		if s.recordedOnStart(p) {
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
		x.unexplained = 0
		return
	}
}

// upToLastRelevant drops the parts at the end of the list that have nothing to do with the target. It keeps everything
// up to the last part that shares a changed line with the target or may be in it for another reason, and the parts
// right after that one which were recorded on the same commit.
func (s *search) upToLastRelevant(parts []loadedPart) []loadedPart {
	if len(parts) == 0 {
		return nil
	}
	changed, whole, anyWords := map[string]bool{}, false, false
	fs := newFiles(s.start)
	for i, path := range s.matchPaths(&fs, s.target) {
		before, after := fs[i].Read(weave.All).Lines, s.target.At(path).woven(path)
		for _, e := range weave.Edits(before, after) {
			for _, line := range slices.Concat(before[e.OldStart:e.OldEnd], after[e.NewStart:e.NewEnd]) {
				changed[weave.Squeeze(line)], whole = true, whole || weave.IsFact(line)
				anyWords = anyWords || weave.HasWords(line)
			}
		}
	}
	for last, p := range slices.Backward(parts) {
		added, removed := p.changedLines()
		lines := slices.Concat(added, removed)
		// A shared line without words counts only if the part, or the target's changes, have no line with words.
		worded := anyWords && slices.ContainsFunc(lines, weave.HasWords)
		shares := slices.ContainsFunc(lines, func(line string) bool { return changed[weave.Squeeze(line)] && (!worded || weave.HasWords(line)) })
		if shares || s.begun[p.Owner] || p.file.Masked || whole && (len(lines) == 0 || p.Kind != store.FileModified) || s.recordedOnStart(p) {
			for last+1 < len(parts) && parts[last+1].Origin.Base == p.Origin.Base {
				last++
			}
			return parts[:last+1]
		}
	}
	return nil
}

// byLines applies the parts to the start and keeps those whose lines the target has. A part that is not in the target
// can put the others in the wrong place, so where that seems to have happened it tries again with fewer parts.
func (s *search) byLines(parts []loadedPart, how placement) *searchResult {
	x := s.byLinesOnce(parts, how)
	if likely := x.withMissed(parts); likely != nil {
		if again := s.byLinesOnce(likely, how); again.unexplained < x.unexplained {
			x, parts = again, likely
		}
	}
	if fragments := x.cancelledFragments(s.begun); len(fragments) > 0 {
		if again := s.byLinesOnce(slices.DeleteFunc(slices.Clone(parts), func(p loadedPart) bool { return fragments[p.Owner] }), how); again.unexplained <= x.unexplained {
			return again
		}
	}
	return x
}

// byLinesOnce is one try of byLines.
func (s *search) byLinesOnce(parts []loadedPart, how placement) *searchResult {
	byOwner := map[weave.Owner]loadedPart{}
	for _, p := range parts {
		byOwner[p.Owner] = p
	}
	together := func(earlier, later *weave.Step) bool {
		return earlier != nil && (later.Status == weave.Reformatted || s.together(byOwner[earlier.Owner].Part, byOwner[later.Owner].Part))
	}
	var incidental map[weave.Owner]bool
	x := s.withoutWeakParts(func(left map[weave.Owner]bool) (fs files, _ weave.Together) {
		fs, incidental = s.weave(slices.DeleteFunc(slices.Clone(parts), func(p loadedPart) bool { return left[p.Owner] }), how)
		return fs, together
	}, func(o weave.Owner) (*Part, bool) { return byOwner[o].Part, s.recordedOnStart(byOwner[o]) })
	for i, h := range x.holds {
		x.holds[i].Incidental = incidental[h.Owner]
	}
	return x
}

// weave applies the parts to the start, in order. Once they have given the target, it goes on only with parts that
// would be committed together with the last one. incidental marks the first parts if they cancel out and were recorded
// on another commit than the work in the target.
func (s *search) weave(parts []loadedPart, how placement) (fs files, incidental map[weave.Owner]bool) {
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

// place applies a part to its file among fs, as the step with the given Seq. It does nothing if that file is not there.
func (s *search) place(fs *files, p loadedPart, seq int, how placement) {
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
	(*fs)[at] = (*fs)[at].Apply(d, p.step(seq), weave.Placing{Begun: s.begun[p.Owner], Above: how == aboveOthers})
}

// mergedByGit returns the delta that results from letting git merge a part into a file. It returns d if that merge has
// a conflict or cannot be tried.
func (s *search) mergedByGit(p loadedPart, d weave.Delta, w weave.Weave) weave.Delta {
	now := w.Read(weave.All).Lines
	now = now[weave.Facts(now):]
	before, after, ok := Sides(s.timeline, p.file)
	switch {
	case !ok || d.Replaces || s.merges == maxMerges || slices.Equal(before, now):
		return d
	case slices.ContainsFunc(before, isConflictMarker):
		return asResolution(d, before, after, now)
	}
	s.merges++
	// A cancelled merge would pass for a conflict, and the search would go on to a different answer.
	merged, err := s.mergeFile(context.Background(), Text(repo.ModeFile, before), Text(repo.ModeFile, now), Text(repo.ModeFile, after))
	if err == nil && !slices.ContainsFunc(merged.Lines, isConflictMarker) {
		d.Hunks = diff.Hunks(now, merged.Lines, diff.Edits(now, merged.Lines))
	}
	return d
}

// maxMerges bounds the git processes that one search starts. Any further parts are placed by their lines.
const maxMerges = 20

// remainder returns what is left to apply of a part that the file already has some of. That is the diff from the file
// to the version that the part produced, provided that every line with words in that diff is one of the part's.
// Otherwise it returns d, the whole delta.
func (s *search) remainder(p loadedPart, d weave.Delta, w weave.Weave) weave.Delta {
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
