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
	return slices.Equal(top.sheet.Lines[a.edit.Lo:a.edit.Hi], base.sheet.Lines[b.edit.Lo:b.edit.Hi])
}

// evidence weighs the lines that the top has of the record and the base has
// not, against all those that the base has not.
func (c *comparison) evidence() (found, total int) {
	for i, p := range c.onTop.parts {
		inBase := 0
		if !c.untouched {
			if c.baseState(i) == trace.Present || c.baseState(i) != trace.Reverted && c.same(i) {
				continue
			}
			inBase = c.inBase().parts[i].found
		}
		found, total = found+max(p.found-inBase, 0), total+p.total-inBase
	}
	return found, total
}

// rewrittenOnTop reports whether the top has its own text where the base still has what the record replaced.
func (c *comparison) rewrittenOnTop() bool {
	for i, p := range c.onTop.parts {
		if p.state != trace.Reverted && c.baseState(i) == trace.Reverted && !c.same(i) {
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
		return false
	case 2*found > total:
		return a.historical || !a.stampHolds(r) && !a.inOwnWorktree(r)
	case r.typed() || r.stamp() != "" && !a.historical || !a.ours(r.origin()):
		return false
	case found == 0 && a.leftBehind(r):
		return false
	case found == 0 && !c.rewrittenOnTop() && (a.depth != ForReversal || !c.untouched || r.Layer != nil):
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
func (c *comparison) absence() Fate {
	a, r := c.account, c.record
	switch {
	case a.historical:
		return Dropped
	case a.stampHolds(r):
		return Committed
	case r.typed():
		return Dropped
	case a.sibling(r.origin()) != nil:
		return Parked
	case !c.untouched && c.inBase().share() > 0 && a.ours(r.origin()) || a.wasCommitted(r):
		return Committed
	case a.parked(r):
		return Parked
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

// leftBehind reports whether the next record on the file was made without r under it.
func (a *Account) leftBehind(r *Record) bool {
	for _, next := range slices.Backward(a.Outcomes) {
		if next.source != r.path || next.typed() || next.Fate != Live && next.Fate != Committed {
			continue
		}
		if next.File.BeforeHash == r.File.AfterHash {
			return false
		}
		if r.opaque() || next.opaque() || r.File.Kind == store.FileDeleted || next.File.Kind == store.FileAdded {
			return true
		}
		before, _, ok := next.delta.Sides()
		return ok && !slices.ContainsFunc(r.delta.Find(before).Edits, func(p trace.Placement) bool { return p.State >= trace.Partial })
	}
	return false
}
