package journal

import (
	"context"
	"slices"

	"code-timeline/capture/weave"
	"code-timeline/store"
)

// readWeave returns a version of one of the weaves.
func (v *Reversal) readWeave(w weave.Weave, made weave.Selection) Named {
	return Named{w.Name(made), v.unwoven(w.Read(made).Lines, v.known...)}
}

// askGit tries the revert as git revert would do it, and sets merged if that has no conflict and changes something. git
// compares only content. It therefore succeeds where later work built on the edits and was taken back, or removed their
// lines and typed them again.
func (v *Reversal) askGit(ctx context.Context) error {
	merged, changes := map[int]Named{}, false
	for i, w := range v.weaves {
		if !w.Has(v.reverted) {
			continue
		}
		file, err := v.revertedByGit(ctx, w)
		if err != nil {
			return err
		}
		if file.Version != nil {
			merged[i] = file
		} else if file = v.readWeave(w, weave.Selection(v.reverted).Not()); len(v.dependentsIn(w)) > 0 || !w.WellFormed(weave.Selection(v.reverted).Not()) {
			return nil
		}
		_, changed := v.between(v.readWeave(w, weave.All), file)
		changes = changes || changed
	}
	if changes {
		v.merged, v.InTheWay = merged, nil
	}
	return nil
}

// revertedByGit returns a file as git revert would leave it if the reverted steps were one commit. The result has no
// Version if git would find a conflict, or if those steps could not have been a commit of their own.
func (v *Reversal) revertedByGit(ctx context.Context, w weave.Weave) (Named, error) {
	steps := slices.DeleteFunc(w.Steps(), weave.Selection(v.reverted).Not())
	then := weave.Selection(func(s *weave.Step) bool { return s.Seq <= steps[len(steps)-1].Seq })
	without := weave.Selection(func(s *weave.Step) bool { return then(s) && !v.reverted(s) })
	if len(v.separated) > 0 && v.Commit == "" || !w.WellFormed(then) || !w.WellFormed(without) || w.Undo(then.Not()).Dependents(v.reverted) != nil {
		return Named{}, nil
	}
	after, before, now := v.readWeave(w, then), v.readWeave(w, without), v.readWeave(w, weave.All)
	renamedTwice := after.Path != before.Path && after.Path != now.Path && before.Path != now.Path
	if renamedTwice || len(v.weaves.nameTakenFrom(w, v.reverted)) > 0 {
		return Named{}, nil
	}
	merged, err := v.mergeCleanly(ctx, after.Version, now.Version, before.Version)
	return Named{changedSide(after.Path, now.Path, before.Path), merged}, err
}

// loadCancelledEntry handles an entry that left no trace in any commit, because it only undid what another entry in the
// same commit had done. It builds the weaves from the entry's own patch. For any other target with no edits it returns
// ErrNoEdits.
func (v *Reversal) loadCancelledEntry(ctx context.Context) error {
	if v.Entry == nil || len(v.Places)+len(v.InDiff) > 0 {
		return ErrNoEdits
	}
	outcomes, err := v.Outcomes(ctx, func(p *Part) bool { return p.ID == v.Entry.ID })
	if err != nil {
		return err
	}
	v.weaves, v.merged = nil, map[int]Named{}
	for _, o := range slices.DeleteFunc(outcomes, func(o Outcome) bool { return o.ID != v.Entry.ID }) {
		now := v.top.At(o.Path)
		before, after := v.versionsOf(loadedPart{o.Part, &v.Entry.Files[o.File]}, now)
		was := replay(after, before, now)
		if o.State != Cancelled || was == nil || !was.Exists() && now.Key() != after.Key() || o.OldPath != "" && (!now.Exists() || v.top[o.OldPath] != nil) {
			return ErrNoEdits
		}
		v.weaves = append(v.weaves, weave.New(was.woven(o.source())).Become(now.woven(o.Path), o.step(0)))
	}
	return nil
}

// InverseStep is a step by ct that undoes edits in one file, together with the change that it makes.
type InverseStep struct {
	Change
	step *weave.Step
}

// AddInverseSteps adds an InverseStep to each file, to undo the edits that TakeOut could not remove. The caller must record
// their changes as an entry, and then make that entry their owner.
func (v *Reversal) AddInverseSteps() []InverseStep {
	gone := weave.Selection(func(s *weave.Step) bool { return s.InEntry() && v.takenOut[s.Owner.ID] })
	var steps []InverseStep
	var targets []Tree
	seq := v.files.nextSeq()
	for i, w := range v.weaves {
		if !w.Has(v.reverted) {
			continue
		}
		before := v.readWeave(w, gone.Not())
		after, byGit := v.merged[i]
		if !byGit {
			after = v.readWeave(w, weave.Selection(v.reverted).Not())
		}
		if change, changed := v.between(before, after); changed {
			steps, targets = append(steps, InverseStep{change, &weave.Step{Seq: seq, Actor: weave.Actor{Kind: weave.Ct}}}), append(targets, Tree{after.Path: after.Version})
		}
	}
	// Every file is found before any is changed, since one may take the name that another gives up.
	places := make([]int, len(steps))
	for i, c := range steps {
		if places[i] = v.files.named(c.Source(), weave.All); !c.Before.Exists() {
			places[i], v.files = len(v.files), append(v.files, nil)
		}
	}
	for i, c := range steps {
		v.files[places[i]] = v.files[places[i]].Become(c.After.woven(c.Path), c.step)
	}
	v.readTop(targets...)
	return steps
}

// OwnInverseSteps makes an entry the owner of some inverse steps. The entry must have one file for each step, in the same order.
func (r *Rewrite) OwnInverseSteps(e *store.Summary, steps []InverseStep) {
	for i, c := range steps {
		c.step.Status, c.step.Owner = weave.Recorded, PartOf(e, i).Owner
	}
	r.addParts(e)
}
