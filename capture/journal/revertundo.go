package journal

import (
	"context"
	"slices"

	"code-timeline/capture/weave"
	"code-timeline/store"
)

// Undone holds the steps that a revert took out of the journal, in a form that can be stored until the revert is
// undone.
type Undone struct{ Files []undoneFile }

// undoneFile holds the undone steps of one file. Base is the file as the revert left it.
type undoneFile struct {
	Base  []string
	Steps storedWeave
}

func (u *Undone) add(w weave.Weave) {
	u.Files = append(u.Files, undoneFile{w.Read(weave.None).Lines, storeWeave(w)})
}

// PutBack undoes a revert by making its undone steps again. It first calls adopt with each step and the names of its
// file, so that the caller can change the step's owner. It returns the files in which the steps no longer fit. If there
// are any, the rewrite must be discarded.
func (r *Rewrite) PutBack(ctx context.Context, u Undone, adopt func(step *weave.Step, names []string)) (changed []string, err error) {
	var undone files
	var paths []string
	for _, f := range u.Files {
		w, _ := f.Steps.weave(f.Base)
		undone, paths = append(undone, w), append(paths, w.Names()...)
	}
	if err := r.Include(ctx, paths...); err != nil {
		return nil, err
	}
	places := make([]int, len(undone))
	for i, w := range undone {
		if name := w.Name(weave.None); name != "" {
			if places[i], err = r.fileOnceNamed(ctx, name); err != nil {
				return nil, err
			}
		} else {
			places[i], r.files = len(r.files), append(r.files, nil)
		}
	}
	for i, w := range undone {
		for _, step := range w.Steps() {
			adopt(step, w.Names())
		}
		if places[i] < 0 || !r.redo(places[i], w) {
			changed = append(changed, w.Names()[0])
		}
	}
	r.readTop()
	return append(changed, r.files.namedTwice()...), nil
}

// fileOnceNamed returns the index of the file that has a name, or has been renamed from it, or -1.
func (r *Rewrite) fileOnceNamed(ctx context.Context, name string) (int, error) {
	if at := r.files.named(name, weave.All); at >= 0 {
		return at, nil
	}
	groups, err := r.Groups(ctx, []string{name}, map[string]bool{})
	if err != nil {
		return -1, err
	}
	left := slices.DeleteFunc(groups[0].Paths, func(path string) bool { return r.top[path] == nil })
	if len(left) != 1 {
		return -1, nil
	}
	return r.files.named(left[0], weave.All), nil
}

// redo puts undone steps back into one file, and reports whether they still fit.
func (r *Rewrite) redo(file int, undone weave.Weave) bool {
	now := r.files[file]
	var own []*weave.Step
	for _, step := range undone.Steps() {
		// If only some of an entry's lines were reverted, they rejoin the step that the entry still has.
		kept := slices.DeleteFunc(now.Steps(), func(s *weave.Step) bool { return s.Status != weave.Recorded || s.Owner != step.Owner })
		if len(kept) == 0 {
			own = append(own, step)
		} else {
			undone = undone.Join(func(s *weave.Step) bool { return s == step }, kept[0])
		}
	}
	// The steps keep their place in the order only if nothing has happened to the file since.
	taken := now.Has(func(s *weave.Step) bool {
		return slices.ContainsFunc(own, func(other *weave.Step) bool { return other.Seq == s.Seq })
	})
	redone, fits := now.Redo(undone)
	if !fits {
		return false
	}
	overtaken := slices.ContainsFunc(redone, func(l weave.Line) bool { return l.Added != nil && l.Removed != nil && l.Added.Seq > l.Removed.Seq })
	if taken || overtaken || !slices.Equal(undone.Read(weave.None).Lines, now.Read(weave.All).Lines) {
		next := files{now}.nextSeq() + 1
		for i, step := range own {
			step.Seq = next + i
		}
	}
	r.files[file] = redone
	return true
}

func (fs files) namedTwice() (names []string) {
	seen := map[string]bool{}
	for _, w := range fs {
		name := w.Name(weave.All)
		if name != "" && seen[name] {
			names = append(names, name)
		}
		seen[name] = true
	}
	return names
}

// Remake applies an entry's own patch again. It undoes a revert whose steps this journal does not have. It returns the
// files that the patch no longer fits. If there are any, the rewrite must be discarded.
func (r *Rewrite) Remake(ctx context.Context, e *store.Entry) (changed []string, err error) {
	summary := e.Summary()
	if err := r.IncludeEntry(ctx, summary); err != nil {
		return nil, err
	}
	for i := range e.Files {
		p := loadedPart{PartOf(summary, i), &e.Files[i]}
		if !Tracked(p.FileSummary) {
			continue
		}
		now, seq := r.top.At(p.source()), r.files.nextSeq()
		(&search{Look: r.Look, start: r.top, target: r.top}).place(&r.files, p, seq, belowOthers)
		r.readTop()
		// Content that is replaced as a whole must be the very content that the entry replaced.
		replaces := p.Kind == store.FileDeleted || p.Content != store.ContentText
		if p.Kind == store.FileAdded && now.Exists() || replaces && now.Hash != p.file.BeforeHash || !replaces && !r.files.holdAll(p, seq) {
			changed = append(changed, p.Path)
		}
	}
	return append(changed, r.files.namedTwice()...), nil
}

// holdAll reports whether the step with a sequence number adds and removes as many lines as a part does.
func (fs files) holdAll(p loadedPart, seq int) bool {
	own := weave.Selection(func(s *weave.Step) bool { return s.Seq == seq })
	added, removed := 0, 0
	for _, l := range slices.Concat(fs...) {
		if own.Picks(l.Added) && !weave.IsFact(l.Text) {
			added++
		}
		if own.Picks(l.Removed) && !weave.IsFact(l.Text) {
			removed++
		}
	}
	return added == p.Added && removed == p.Removed && fs.has(own)
}

// RestoreParts adds the parts of an entry that was reverted and whose steps have now been put back.
func (r *Rewrite) RestoreParts(e *store.Summary) { r.addParts(e) }

// KeepOrder repairs the order of lines after a change that ct made has been taken out. Edits with no known actor are
// compared afresh at each look, so in the weave they may have moved past lines that the change removed. KeepOrder puts
// the restored lines back on the side of those edits where they were before the change.
func (r *Rewrite) KeepOrder(change *store.Entry) {
	for i := range change.Files {
		f := &change.Files[i]
		before, after, whole := Sides(r.timeline, f)
		at, was := r.files.named(f.SourcePath(), weave.All), r.Before.At(f.Path)
		if !whole || at < 0 || !was.Exists() || was.Opaque() || !r.files[at].Has(unattributed) {
			continue
		}
		now := r.top.At(f.SourcePath())
		lines, fits := replayLines(after, before, was.Lines)
		if fits && !slices.Equal(lines, now.Lines) {
			r.files[at] = r.files[at].Undo(unattributed).Become(Text(now.Mode, lines).woven(f.SourcePath()), r.newStep(weave.Actor{}))
		}
	}
	r.readTop()
}
