package journal

import (
	"context"
	"slices"

	"code-timeline/capture/weave"
	"code-timeline/store"
)

// PartState says where a part's code is now, as seen from this working tree.
type PartState int

// If the parts of one entry differ, the value that comes later in this list counts for the entry.
const (
	// Unknown is for a part that no commit is meant to hold: typed code that is not here, or a secret file that git
	// does not track.
	Unknown PartState = iota
	// Cancelled is for a part that cancels out with others, such as one that adds a file which a later part deletes.
	Cancelled
	// Dropped is for a part whose code is gone: it is not in this working tree, and was not found anywhere else.
	Dropped
	// Parked is for a part that is on another branch, in another working tree or in a stash.
	Parked
	// Committed is for a part that is in HEAD or one of its ancestors.
	Committed
	// Live is for a part that is in the working tree and not yet committed.
	Live
)

// Outcome is what has become of one of an entry's parts.
type Outcome struct {
	*Part
	State PartState
	// Idle says that the part is live but leaves nothing to commit, because the entries' steps in its file cancel out.
	Idle bool
	// Standing says that the file still has a line which the part added. Reformatted says that the white space of such
	// a line has changed since.
	Standing, Reformatted bool
	// Missing lists the lines of a dropped part that never reached a commit and are not in the working tree.
	Missing []string
	// Line is roughly where in the file the missing lines would be.
	Line int
}

// Outcomes says what has become of each of the entries' parts. The state must be settled.
//
// A part that is neither in the working tree nor committed is taken to be parked. Checking that means searching the
// branches and stashes, which is done only for the parts that asked picks.
func (s *State) Outcomes(ctx context.Context, asked func(*Part) bool) ([]Outcome, error) {
	found := map[weave.Owner]*Outcome{}
	outcomes := make([]Outcome, 0, len(s.Parts))
	for _, p := range s.Parts {
		if p.Entry != nil {
			outcomes = append(outcomes, Outcome{Part: p})
			found[p.Owner] = &outcomes[len(outcomes)-1]
		}
	}
	undone := map[weave.Owner]bool{}
	for _, w := range s.files {
		noteSteps(w, found, undone)
	}
	var absent []*Part
	for i := range outcomes {
		switch o := &outcomes[i]; {
		case o.State == Live:
			if o.Content == store.ContentSecret && s.base[o.source()] == nil {
				if entry, err := s.Disk.Staged(ctx, o.Path); err != nil {
					return nil, err
				} else if !entry.Tracked() {
					o.State = Unknown
				}
			}
		case s.History.Holds[o.Owner].Whole || s.Disk.Nested(o.Path):
			o.State = Committed
		case undone[o.Owner]:
			o.State = Dropped
		case !o.typed():
			o.State, absent = Parked, append(absent, o.Part)
		}
	}
	if !slices.ContainsFunc(absent, asked) {
		return outcomes, nil
	}
	return outcomes, s.checkAbsent(ctx, absent, asked, found)
}

// noteSteps updates the outcome of each part that has a step in the weave. It adds to undone each part with an edit
// that has been taken back.
func noteSteps(w weave.Weave, found map[weave.Owner]*Outcome, undone map[weave.Owner]bool) {
	takenBack, idle := undoneLines(w), w.Same((*weave.Step).Committed, func(s *weave.Step) bool { return s.Committed() || s.InEntry() })
	// If an entry's own later step has undone its edit, the entry has nothing left in that place.
	for start, end := range w.Runs((*weave.Step).Uncommitted) {
		run := w[start:end]
		steps := slices.DeleteFunc(run.Steps(), (*weave.Step).Committed)
		if !slices.ContainsFunc(steps, func(s *weave.Step) bool { return s.Owner.ID != steps[0].Owner.ID }) && run.Same(weave.All, (*weave.Step).Committed) {
			copy(takenBack[start:], slices.Repeat([]bool{true}, end-start))
		}
	}
	for i, l := range w {
		for _, step := range [...]*weave.Step{l.Added, l.Removed} {
			if !step.InEntry() || found[step.Owner] == nil {
				continue
			}
			o := found[step.Owner]
			o.Standing = o.Standing || step == l.Added && l.Removed == nil
			switch {
			case step.Status == weave.Reformatted:
				o.Reformatted = true
			case step.Committed():
			case takenBack[i]:
				undone[step.Owner] = true
			default:
				o.State, o.Idle = Live, idle
			}
		}
	}
}

// checkAbsent looks more closely at the parts that were taken to be parked, and corrects the outcome of those that
// cancel out, were dropped, or were never meant for a commit.
func (s *State) checkAbsent(ctx context.Context, absent []*Part, asked func(*Part) bool, found map[weave.Owner]*Outcome) error {
	first := slices.Index(s.Parts, absent[slices.IndexFunc(absent, asked)])
	cancelled, later := cancelling(s.load(absent)), s.load(s.Parts[first:])
	for i, p := range later {
		o := found[p.Owner]
		if o == nil || o.State != Parked || !asked(p.Part) {
			continue
		}
		_, begun := s.History.Holds[p.Owner]
		switch {
		case p.untrackedSecret():
			o.State = Unknown
		case cancelled[p.Owner] && !begun:
			o.State = Cancelled
		case s.Ours(p.Origin) || s.Local(p.Origin) && s.History.openAbove[p.Origin.Base]:
			lines := missing(p, later[i+1:], s.top)
			if len(lines) == 0 {
				continue
			}
			parked, err := s.parked(ctx, p.Part)
			if err != nil {
				return err
			}
			if !parked {
				o.State, o.Missing, o.Line = Dropped, lines, min(p.LineStart, len(s.top.At(p.Path).Lines))
			}
		}
	}
	return nil
}

// cancelling returns the parts that together take a file from one version back to that same version, going by their
// hashes.
func cancelling(parts []loadedPart) map[weave.Owner]bool {
	cancelled := map[weave.Owner]bool{}
	for last := range slices.Backward(parts) {
		wanted, goal, ok := parts[last].keys()
		path, chain := parts[last].source(), []weave.Owner{parts[last].Owner}
		for i := last - 1; i >= 0 && ok && !cancelled[parts[last].Owner]; i-- {
			if before, after, known := parts[i].keys(); known && after == wanted && parts[i].Path == path {
				wanted, path, chain = before, parts[i].source(), append(chain, parts[i].Owner)
			}
			if wanted == goal && path == parts[last].Path && len(chain) > 1 {
				for _, owner := range chain {
					cancelled[owner] = true
				}
			}
		}
	}
	return cancelled
}

// missing returns the lines that a part added and that the tree lacks. If the part added no line with words, it returns
// the lines that the part removed and that the tree still has. Lines that a later entry added or removed are left out,
// since that entry explains them.
func missing(p loadedPart, later []loadedPart, tree Tree) []string {
	there, touched := map[string]bool{}, map[string]bool{}
	for _, v := range tree {
		for _, line := range v.Lines {
			there[weave.Squeeze(line)] = true
		}
	}
	added, removed := p.changedLines()
	if len(added)+len(removed) == 0 {
		if _, after, ok := p.keys(); ok && len(later) == 0 && tree.At(p.Path).Key() != after {
			return []string{p.Path}
		}
		return nil
	}
	for _, other := range later {
		theirAdded, theirRemoved := other.changedLines()
		for _, line := range slices.Concat(theirAdded, theirRemoved) {
			touched[weave.Squeeze(line)] = other.Entry != nil
		}
	}
	lines, wanted := added, true
	if !slices.ContainsFunc(added, weave.HasWords) {
		lines, wanted = removed, false
	}
	return slices.DeleteFunc(lines, func(line string) bool {
		squeezed := weave.Squeeze(line)
		return !weave.HasWords(line) || there[squeezed] == wanted || touched[squeezed]
	})
}
