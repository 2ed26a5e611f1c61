package ledger

import (
	"cmp"
	"context"
	"slices"

	"code-timeline/capture/trace"
	"code-timeline/store"
)

// A file's records are searched for live ones until this many in a row are committed, or absent.
const (
	committedRun = 25
	absentRun    = 200
)

// Fate is what has become of a delta.
type Fate int

const (
	// Dropped is neither here nor anywhere else.
	Dropped Fate = iota
	// Parked is on another branch, in another working tree or in a stash.
	Parked
	// Void cancels out with other deltas, so that no commit will ever hold it.
	Void
	// Committed is in the base, or in a commit under it.
	Committed
	// Live is in the top and not in the base.
	Live
	// unsettled is not live, and nobody asked why.
	unsettled
)

// Depth is how much an account finds out.
type Depth int

const (
	// ForBaseline finds the live deltas and nothing more.
	ForBaseline Depth = iota
	// ForRecording is ForBaseline that leaves a mere blank line or final newline to the entry being made.
	ForRecording
	// ForReversal is ForBaseline that leaves it all that was just dropped or reformatted.
	ForReversal
	// ForDrift also settles the fate of the recent changes, and looks for their lines.
	ForDrift
	// ForBlame looks for the lines of every change.
	ForBlame
)

// Outcome is what an account found of one record.
type Outcome struct {
	*Record
	Fate Fate
	// onTop is nil if the account had no need to look.
	onTop *finding
	// makes says which parts a live record adds to the baseline.
	makes []bool
}

// Account is a group's records between a base and a top.
type Account struct {
	*Moment
	Paths []string
	// Outcomes is newest first.
	Outcomes []*Outcome
	// Approximate says that the base moved under a live delta with a conflict.
	Approximate bool
	// LookedElsewhere says that the outcomes depend on other branches and on stashes.
	LookedElsewhere bool

	ctx       context.Context
	err       error
	group     *Group
	depth     Depth
	base, top *peeler
	bases     map[string]*Version
	tops      map[string]*Version
	held      map[string]map[*store.File]holding
	loaded    map[holder][]*Record
	// commits is those to the group's files after the commit since.
	since   string
	commits []string
	files   []*wovenFile
}

// Account judges a group's records and weaves the live ones onto the base.
func (m *Moment) Account(ctx context.Context, g *Group, depth Depth) (*Account, error) {
	a := &Account{
		Moment: m, Paths: g.Paths, ctx: ctx, group: g, depth: depth,
		bases: map[string]*Version{}, tops: map[string]*Version{}, held: map[string]map[*store.File]holding{},
	}
	a.base = newPeeler(m.timeline, func(path string) Named { return Named{path, a.InBase(path)} })
	a.top = newPeeler(m.timeline, func(path string) Named {
		path = cmp.Or(m.carried[path], path)
		return Named{path, a.OnTop(path)}
	})
	for _, path := range g.Paths {
		a.InBase(path)
		a.OnTop(path)
	}
	committed, absent := 0, 0
	for _, h := range g.newestFirst() {
		mayBeLive := committed < committedRun && absent < absentRun
		wanted := h.entry != nil && (depth == ForBlame || depth == ForDrift && m.IsRecent(h.entry))
		if a.fail(ctx.Err()); a.err != nil || !mayBeLive && !wanted && h.entry != nil {
			break
		}
		for _, r := range a.recordsOf(h) {
			o := a.judge(r, mayBeLive, wanted)
			switch a.Outcomes = append(a.Outcomes, o); o.Fate {
			case Live:
				committed, absent = 0, 0
			case Committed:
				committed++
			default:
				absent++
			}
		}
	}
	a.weave()
	a.voidWhatCancelsOut()
	return a, a.err
}

// recordsOf loads a holder's records once, so that each delta is built once.
func (a *Account) recordsOf(h holder) []*Record {
	if a.loaded == nil {
		a.loaded = map[holder][]*Record{}
	}
	if _, known := a.loaded[h]; !known {
		a.loaded[h] = a.records(h, a.group)
	}
	return a.loaded[h]
}

// searchable returns, newest first, the records that may be looked for in other versions of the files.
func (a *Account) searchable() []*Record {
	var records []*Record
	for _, h := range a.group.newestFirst() {
		if a.depth != ForBlame && len(records) >= Recent+len(a.Outcomes) {
			break
		}
		records = append(records, a.recordsOf(h)...)
	}
	return records
}

// fail keeps the account's first error. What is computed after one is thrown away.
func (a *Account) fail(err error) {
	if a.err == nil {
		a.err = err
	}
}

// InBase returns one of the group's files as the base has it.
func (a *Account) InBase(path string) *Version {
	if a.Moment.base == nil {
		return a.OnTop(path)
	}
	return a.version(a.bases, a.Moment.base, path)
}

// OnTop returns one of the group's files as the top has it.
func (a *Account) OnTop(path string) *Version { return a.version(a.tops, a.Moment.top, path) }

func (a *Account) version(known map[string]*Version, from blobs, path string) *Version {
	if known[path] == nil {
		v, err := a.read(a.ctx, from, path)
		a.fail(err)
		known[path] = v
	}
	return known[path]
}

// judge settles one record and peels it off the sides that hold it.
func (a *Account) judge(r *Record, mayBeLive, wanted bool) *Outcome {
	o := &Outcome{Record: r}
	c := &comparison{account: a, record: r, untouched: a.base.untouched(r)}
	if !c.untouched && !wanted && c.inBase().all(trace.Present) {
		o.Fate = Committed
		a.base.peel(r, c.inBase())
		a.top.owed = append(a.top.owed, r)
		return o
	}
	o.onTop = a.top.find(r)
	c.onTop = o.onTop
	switch {
	case mayBeLive && c.live():
		o.Fate, o.makes = Live, c.toMake()
	case !c.untouched && c.inBase().holds():
		o.Fate = Committed
	case wanted:
		o.Fate = c.absence()
	default:
		o.Fate = unsettled
	}
	if o.Fate != Live && o.Fate != Committed && len(a.Outcomes) == 0 && c.conflicted() {
		a.Approximate = true
	}
	switch {
	case o.Fate == Committed:
		a.base.peel(r, c.inBase())
	case o.Fate == Live && c.base != nil:
		// What seems to be in the base comes off it too, so that older records meet the same on both sides.
		least := trace.Partial
		if c.untouched {
			least = trace.Present
		}
		a.base.undo(r, c.base.shown(least))
	}
	if o.Fate == Committed || o.Fate == Live {
		a.top.peel(r, o.onTop)
	}
	return o
}

// voidWhatCancelsOut retires live deltas that add up to nothing, once HEAD has moved on without them.
func (a *Account) voidWhatCancelsOut() {
	if a.historical || slices.ContainsFunc(a.Outcomes, func(o *Outcome) bool { return o.Fate == Live && o.origin().Base == a.BaseCommit }) {
		return
	}
	if !slices.ContainsFunc(a.Outcomes, func(o *Outcome) bool { return o.Fate == Live }) ||
		slices.ContainsFunc(a.Paths, func(path string) bool { return a.Baseline(path, NoLayer).Key() != a.InBase(path).Key() }) {
		return
	}
	for _, o := range a.Outcomes {
		if o.Fate == Live {
			o.Fate = Void
		}
	}
}
