package journal

import (
	"cmp"
	"context"
	"slices"

	"code-timeline/capture/weave"
	"code-timeline/store"
)

// reassign updates the last look after entries were squashed or split, here or in another clone. It gives the steps of
// the old parts to the parts that replaced them, and all other steps keep their lines and their actors. It reports
// false if the new parts do not add up to the old steps, and the entries must then be found by a search.
func (l *Look) reassign(g *Group, last *lastLook) bool {
	owners, laterSeen := map[weave.Owner]bool{{}: true}, false
	var fresh []*Part
	for _, p := range slices.Backward(g.Parts) {
		key := seenKey(p.Owner)
		if owners[p.Owner], laterSeen = true, laterSeen || last.seen[key]; p.Shape != "" && !last.seen[key] {
			// If a look has seen a later part, it has also seen this one, in the form that it had before the squash or
			// the split.
			fresh, last.seen[key] = append(fresh, p), laterSeen
		}
	}
	slices.Reverse(fresh)
	replaced := weave.Selection(func(s *weave.Step) bool { return !owners[s.Owner] && l.regrouped(s) })
	if !last.files.has(replaced) {
		return true
	}
	var ids []string
	for _, s := range last.files.steps() {
		if replaced(s) && s.Status == weave.Reformatted {
			// The next look works out again whose white space this is.
			s.Status, s.Owner = weave.Open, weave.Owner{}
		} else if replaced(s) {
			ids = append(ids, s.Owner.ID)
		}
	}
	fresh = relatives(fresh, ids)
	uncommitted := slices.DeleteFunc(slices.Clone(fresh), func(p *Part) bool { return p.Entry.Commit != "" })
	fs := l.withParts(last, replaced, l.load(fresh))
	if fs == nil && len(uncommitted) < len(fresh) {
		fs = l.withParts(last, replaced, l.load(uncommitted))
	}
	if fs == nil {
		fs = last.files.relabelled(replaced, l.load(fresh))
	}
	for _, p := range fresh {
		last.seen[seenKey(p.Owner)] = true
	}
	last.files, last.reassigned = fs, true
	return fs != nil
}

// regrouped reports whether a squash or a split has involved the entry that owns a step.
func (l *Look) regrouped(s *weave.Step) bool {
	e := l.Index.Find(s.Owner.ID)
	return e != nil && e.Shape != "" && e.Status == store.StatusChange
}

// relatives returns the parts whose entries are connected to the given ids by any chain of squashes and splits.
func relatives(parts []*Part, ids []string) []*Part {
	tied := func(p *Part) bool { return slices.ContainsFunc(ids, p.Entry.RelatedTo) }
	for grown := true; grown; {
		grown = false
		for _, p := range parts {
			if tied(p) && !slices.Contains(ids, p.ID) {
				ids, grown = append(ids, p.ID), true
			}
		}
	}
	return slices.DeleteFunc(parts, func(p *Part) bool { return !tied(p) })
}

// withParts returns the files with the parts in place of the replaced steps, or nil if they do not fit. If other steps
// lie between the replaced ones, it tries the parts at the start of each run of replaced steps, the last run first.
func (l *Look) withParts(last *lastLook, replaced weave.Selection, parts []loadedPart) files {
	steps := last.files.steps()
	slices.SortStableFunc(steps, func(a, b *weave.Step) int { return a.Seq - b.Seq })
	steps = distinct(steps)
	first := slices.IndexFunc(steps, replaced)
	if first < 0 {
		return last.files
	}
	for end := len(steps) - 1; end >= first; end-- {
		if !replaced(steps[end]) || end > first && replaced(steps[end-1]) {
			continue
		}
		early := last.files.independentOf(replaced, steps[:end])
		for _, how := range []placement{belowOthers, aboveOthers} {
			if fs := l.reweave(last, steps, early, replaced, parts, how); fs != nil {
				return fs
			}
		}
	}
	return nil
}

// distinct drops the repeats of a step that has lines in several files.
func distinct(steps []*weave.Step) []*weave.Step {
	seen := map[*weave.Step]bool{}
	return slices.DeleteFunc(steps, func(s *weave.Step) bool {
		repeat := seen[s]
		seen[s] = true
		return repeat
	})
}

// independentOf marks those of the steps in some that could be made before the selected steps, because they do not
// build on them.
func (fs files) independentOf(selected weave.Selection, some []*weave.Step) map[*weave.Step]bool {
	early, lines := map[*weave.Step]bool{}, slices.Concat(fs...)
	for _, s := range some {
		early[s] = !selected(s) && !slices.ContainsFunc(lines, func(l weave.Line) bool { return l.Removed == s && l.Added != nil && !early[l.Added] })
	}
	return early
}

// reweave builds the weaves again: first the early steps, then the parts, and then the other steps. It returns nil
// unless the parts give exactly the files that the replaced steps gave.
func (l *Look) reweave(last *lastLook, steps []*weave.Step, early map[*weave.Step]bool, replaced weave.Selection, parts []loadedPart, how placement) files {
	old, fs, made := last.files, newFiles(last.base), map[*weave.Step]bool{}
	isMade := weave.Selection(func(s *weave.Step) bool { return made[s] })
	repeat := func(s *weave.Step) {
		again := *s
		again.Seq = fs.nextSeq() + 1
		with := weave.Selection(func(other *weave.Step) bool { return other == s || made[other] })
		for _, w := range old {
			if before, after := w.Read(isMade), w.Read(with); !slices.Equal(before.At, after.At) {
				at := fs.slot(cmp.Or(w.Name(isMade), w.Name(with)))
				fs[at] = fs[at].Change(fs[at].Read(weave.All), after.Lines, weave.EditsByPlace(before, after), weave.By(&again))
			}
		}
		made[s] = true
	}
	for _, s := range steps {
		if early[s] {
			repeat(s)
		}
	}
	start := l.treeOf(old, isMade, last.base)
	for _, s := range steps {
		made[s] = made[s] || replaced(s)
	}
	placer := &search{Look: l, start: start, target: l.treeOf(old, isMade, last.base)}
	for _, p := range parts {
		placer.place(&fs, p, fs.nextSeq()+1, how)
	}
	if !fs.are(placer.target) {
		return nil
	}
	for _, s := range steps {
		if !made[s] {
			repeat(s)
		}
	}
	return fs
}

// SaveReassigned writes the pages of the paths whose steps have changed owner. The caller holds the timeline's capture
// lock.
func (l *Look) SaveReassigned(ctx context.Context, paths []string) error {
	groups, err := l.Groups(ctx, paths, map[string]bool{})
	for _, g := range groups {
		base, err := l.readAll(ctx, l.Base, g.Paths)
		if err != nil {
			return err
		}
		last, err := l.readLastLook(ctx, g, base)
		if err == nil && last.reassigned {
			err = l.write(g.Paths, slices.DeleteFunc(g.Parts, func(p *Part) bool { return !last.seen[seenKey(p.Owner)] }), last)
		}
		if err != nil {
			return err
		}
	}
	return err
}
