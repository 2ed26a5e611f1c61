package ledger

import (
	"slices"

	"code-timeline/capture/trace"
	"code-timeline/store"
)

// comparison is one record as found in the top and in the base.
type comparison struct {
	account *Account
	record  *Record
	// untouched says that the base's file is the one the record was made above.
	untouched bool
	onTop     *finding
	base      *finding
}

func (c *comparison) inBase() *finding {
	if c.base == nil {
		c.base = c.account.base.find(c.record)
	}
	return c.base
}

func (c *comparison) baseState(i int) trace.State {
	if c.untouched {
		return trace.Reverted
	}
	return c.inBase().parts[i].state
}

// same reports whether the top and the base agree in the place of part i.
func (c *comparison) same(i int) bool {
	top, base := c.onTop, c.inBase()
	a, b := top.parts[i], base.parts[i]
	switch {
	case a.state != b.state || top.sheet.Exists() != base.sheet.Exists():
		return false
	case a.edit == nil || top.sheet.Opaque() || base.sheet.Opaque():
		return top.sheet.Key() == base.sheet.Key()
	}
	return slices.Equal(top.sheet.around(a.edit), base.sheet.around(b.edit))
}

// around returns an edit's place with the line on each side, which tells one empty place from another.
func (s *sheet) around(edit *trace.Placement) []string {
	return s.Lines[max(edit.Lo-1, 0):min(edit.Hi+1, len(s.Lines))]
}

// mayBeInBase reports, without a search, whether the base could show any of a
// part. An untouched base still can: a part that undoes an earlier live one is
// found wherever neither of them is.
func (c *comparison) mayBeInBase(p part) bool {
	if !c.untouched || p.edit == nil || !slices.ContainsFunc(p.edit.Added, trace.Substantive) {
		return true
	}
	lines := c.account.base.sheet(c.record.path)
	return slices.ContainsFunc(p.edit.Added, func(line string) bool { return trace.Substantive(line) && lines.has(line) })
}

// evidence weighs the lines that the top has of the record and the base has
// not, against all those that the base has not.
func (c *comparison) evidence() (found, total int) {
	for i, p := range c.onTop.parts {
		var base part
		if c.mayBeInBase(p) {
			base = c.inBase().parts[i]
			if base.state == trace.Present && (!c.untouched || p.state == trace.Present) || c.baseState(i) != trace.Reverted && c.same(i) {
				continue
			}
		}
		open := max(p.total-base.found, 1)
		if total += open; p.state == trace.Present && p.found > 0 {
			found += open
		} else {
			found += max(p.found-base.found, 0)
		}
	}
	return found, total
}

// mayBeRewritten reports whether a record of which no line is left can have
// been here until its place was edited again.
func (c *comparison) mayBeRewritten() bool {
	a, r := c.account, c.record
	next := a.next(r)
	switch {
	case next != nil && !next.buildsOn(r) || next == nil && !a.ours(r.origin()):
		return false
	case a.depth == ForReversal && c.untouched && r.Layer == nil:
		return true
	}
	for i, p := range c.onTop.parts {
		// Old lines that are back among new ones mean a checkout, unless that would have taken the next record too.
		edited := p.state != trace.Reverted || p.edit != nil && p.edit.Foreign && next != nil && next.Fate == Live
		if edited && c.baseState(i) == trace.Reverted && !c.same(i) {
			return true
		}
	}
	return false
}

// live decides whether the record belongs in the baseline. Most of its lines
// being there is enough. With fewer it may be an entry that is being
// rewritten, which must stay, or one that left, and whose place was edited since.
func (c *comparison) live() bool {
	a, r := c.account, c.record
	found, total := c.evidence()
	switch {
	case total == 0:
		// If this record only undoes others, the weave will show whether they are here to be undone.
		return c.untouched && !r.typed() && a.ours(r.origin()) && (a.historical || !a.stampHolds(r))
	case 2*found > total:
		// An agent that insists on lines which a parked entry also has must have written them again.
		return a.historical || r.LeftOut() || !a.stampHolds(r) && !a.inOwnWorktree(r) && (a.depth != ForReversal || !a.parked(r))
	case r.typed() || r.stamp() != "" && !a.historical || r.origin().Worktree == "" || a.sibling(r.origin()) != nil:
		return false
	case found == 0 && !c.mayBeRewritten():
		return false
	case a.historical:
		return found > 0 || c.untouched
	}
	// A record that the base holds in part is under way; its other lines are not in history.
	partlyCommitted := !c.untouched && c.inBase().share() > 0 && found > 0
	return partlyCommitted || !a.wasCommitted(r) && !a.parked(r)
}

// toMake says which parts of a live record go into the baseline. An edit that
// was undone by hand stays, so that the next entry's patch follows on from
// this one's, until the reviewer acknowledges that it is gone.
func (c *comparison) toMake() []bool {
	makes := make([]bool, len(c.onTop.parts))
	for i, p := range c.onTop.parts {
		switch state := c.baseState(i); {
		case state == trace.Present || state != trace.Reverted && c.same(i):
		case p.state == trace.Reverted && (c.record.Layer != nil || c.record.DriftSeen != ""):
		default:
			makes[i] = true
		}
	}
	return makes
}

// absence settles the fate of a record that is neither live nor in the base.
// Git is searched only for the records whose drift is asked about.
func (c *comparison) absence() Fate {
	a, r := c.account, c.record
	asked := a.depth == ForDrift || r.Entry.ID == a.Focus
	switch {
	case a.historical:
		return Dropped
	case a.stampHolds(r):
		return Committed
	case r.typed():
		return Dropped
	case a.sibling(r.origin()) != nil:
		return Parked
	case asked && a.wasCommitted(r):
		return Committed
	case asked && a.parked(r):
		return Parked
	case !c.untouched && c.inBase().share() > 0 && a.ours(r.origin()):
		return Committed
	case !asked:
		return unsettled
	}
	return Dropped
}

// conflicted reports whether the base moved under the record while it was
// live, and the top holds someone's resolution of the two.
func (c *comparison) conflicted() bool {
	a, r := c.account, c.record
	if c.untouched || r.typed() || r.Layer != nil || r.stamp() != "" || a.historical || !a.ours(r.origin()) {
		return false
	}
	for i := range c.onTop.parts {
		if c.baseState(i) == trace.Rewritten && !c.same(i) {
			return !a.wasCommitted(r) && !a.parked(r)
		}
	}
	return false
}

// next returns the captured record that follows r on its file in this working tree's history, or nil.
func (a *Account) next(r *Record) *Outcome {
	for _, o := range slices.Backward(a.Outcomes) {
		if o.source == r.path && !o.typed() && o.Here() {
			return o
		}
	}
	return nil
}

// buildsOn reports whether the record was made with an earlier one in its baseline.
func (r *Record) buildsOn(earlier *Record) bool {
	if r.File.BeforeHash == earlier.File.AfterHash {
		return true
	}
	if r.opaque() || earlier.opaque() || earlier.File.Kind == store.FileDeleted || r.File.Kind == store.FileAdded {
		return false
	}
	before, _, whole := r.delta.Sides()
	return !whole || slices.ContainsFunc(earlier.delta.Find(before).Edits, func(p trace.Placement) bool { return p.State >= trace.Partial })
}
