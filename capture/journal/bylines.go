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

// placing says how a part is made on a file that has other changes than it was recorded with.
type placing int

const (
	// belowOthers and aboveOthers say where its lines go among others that were added in the same place.
	belowOthers placing = iota
	aboveOthers
	// asGitMerges asks git, as a rebase would have. It costs a process for each part, and so comes last.
	asGitMerges
)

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

// upToLastSign drops the parts that come after the last one with a line among those that changed.
func (s *search) upToLastSign(parts []loaded) []loaded {
	if len(parts) == 0 {
		return nil
	}
	changed, whole, anyWords := map[string]bool{}, false, false
	fs := newFiles(s.start)
	for i, path := range s.assign(&fs, s.target) {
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
		// A line without words is a sign only if the part, or the change, has no better one.
		worded := anyWords && slices.ContainsFunc(lines, weave.HasWords)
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

// byLines weaves the parts and keeps those that the target shows. Parts that are not in the target can
// mislead it about the others, so it tries again with fewer where there is a sign of that.
func (s *search) byLines(parts []loaded, how placing) *explanation {
	x := s.byLinesOnce(parts, how)
	if likely := x.withMissed(parts); likely != nil {
		if again := s.byLinesOnce(likely, how); again.rest < x.rest {
			x, parts = again, likely
		}
	}
	if idle := x.idle(s.begun); len(idle) > 0 {
		if again := s.byLinesOnce(slices.DeleteFunc(slices.Clone(parts), func(p loaded) bool { return idle[p.Owner] }), how); again.rest <= x.rest {
			return again
		}
	}
	return x
}

func (s *search) byLinesOnce(parts []loaded, how placing) *explanation {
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
		return asResolution(d, before, after, now)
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
