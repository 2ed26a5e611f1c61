package regroup

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"code-timeline/capture/weave"
	"code-timeline/store"
)

// squashedCode is the code of several entries as one.
type squashedCode struct {
	// Date is the place in the history at which the code applies.
	Date  time.Time
	Files []newPiece
	// Between holds the pieces of other entries that now apply to another version of their file.
	Between map[piece]newPiece
}

// conflictError reports an edit that was made between the squashed entries, and that can go neither before nor after
// all of them.
type conflictError struct {
	// Entry made the edit, and is nil if no entry did.
	Entry *store.Entry
	// The lines count in the file as that edit left it. They are 0 if the file as a whole is concerned.
	Path               string
	LineStart, LineEnd int
}

func (e *conflictError) Error() string {
	return "an edit in between changes the same lines of " + e.Path
}

// squashPatch joins the members' code into one patch. The patch takes the first member's place in the history if it
// can. Otherwise it takes the first place at which no edit would remove a line before that line is added. others holds
// the other changes to the same files.
func squashPatch(members, others []*store.Entry, texts textSource) (*squashedCode, error) {
	s := squash{members: members}
	pieces := piecesOf(slices.Concat(members, others)...)
	s.files = byFile(pieces)
	var first error
	for _, date := range s.places(others) {
		result, err := s.at(date, texts)
		if _, conflicts := errors.AsType[*conflictError](err); !conflicts {
			return result, err
		}
		first = cmp.Or(first, err)
	}
	return nil, first
}

type squash struct {
	members []*store.Entry
	// files holds the pieces of each file, in order.
	files [][]piece
}

func (s *squash) isMember(p piece) bool { return slices.Contains(s.members, p.Entry) }

// byFile follows each file through its renames. A piece that was not captured stands alone.
func byFile(pieces []piece) (files [][]piece) {
	named := map[string]int{}
	for _, p := range pieces {
		at, known := named[p.File().SourcePath()]
		if !known || !p.captured() {
			at, files = len(files), append(files, nil)
		}
		if files[at] = append(files[at], p); p.captured() {
			delete(named, p.File().SourcePath())
			named[p.File().Path] = at
		}
	}
	return files
}

// places lists the dates that the result may have: those of the members, and then one just after each entry between them.
func (s *squash) places(others []*store.Entry) (dates []time.Time) {
	for _, e := range s.members {
		dates = append(dates, e.Date)
	}
	first, last := slices.MinFunc(dates, time.Time.Compare), slices.MaxFunc(dates, time.Time.Compare)
	for _, e := range others {
		if e.Date.After(first) && e.Date.Before(last) {
			dates = append(dates, e.Date.Add(time.Nanosecond))
		}
	}
	return dates
}

func (s *squash) at(date time.Time, texts textSource) (*squashedCode, error) {
	result := &squashedCode{Date: date, Between: map[piece]newPiece{}}
	if err := s.checkNames(date); err != nil {
		return nil, err
	}
	files := slices.DeleteFunc(slices.Clone(s.files), func(pieces []piece) bool { return !slices.ContainsFunc(pieces, s.isMember) })
	firstOwn := func(pieces []piece) time.Time { return pieces[slices.IndexFunc(pieces, s.isMember)].Made() }
	slices.SortStableFunc(files, func(a, b []piece) int { return firstOwn(a).Compare(firstOwn(b)) })
	for _, pieces := range files {
		if pieces = s.relevantPieces(pieces, date); len(pieces) == 1 || !pieces[0].captured() {
			result.Files = append(result.Files, newPiece{File: *pieces[0].File()})
			continue
		}
		t, err := newFileWeave(pieces, texts)
		if err != nil {
			return nil, err
		}
		if err := s.squashFile(t, result); err != nil {
			return nil, err
		}
	}
	return result, nil
}

// crosses reports whether moving a member's piece to a date changes its order with another entry's piece.
func crosses(own, other piece, date time.Time) bool {
	return own.Made().Before(other.Made()) != date.Before(other.Made())
}

// checkNames refuses to move a piece past one that gives its file's name to another file, or takes it from one.
func (s *squash) checkNames(date time.Time) error {
	type use struct {
		piece
		file int
	}
	uses := map[string][]use{}
	for i, pieces := range s.files {
		for _, p := range pieces {
			for _, name := range slices.Compact([]string{p.File().Path, p.File().SourcePath()}) {
				if p.captured() {
					uses[name] = append(uses[name], use{p, i})
				}
			}
		}
	}
	for _, own := range piecesOf(s.members...) {
		for _, name := range []string{own.File().Path, own.File().SourcePath()} {
			at := slices.IndexFunc(uses[name], func(u use) bool { return u.piece == own })
			for _, other := range uses[name] {
				if at >= 0 && other.file != uses[name][at].file && !s.isMember(other.piece) && crosses(own, other.piece, date) {
					return &conflictError{Entry: other.Entry, Path: name}
				}
			}
		}
	}
	return nil
}

// relevantPieces returns the members' pieces of one file, and the pieces of other entries that they must be reordered
// with to apply at a date. It leaves out work that was not in the file at the time, such as that of another branch or
// of a stash.
func (s *squash) relevantPieces(pieces []piece, date time.Time) []piece {
	own := slices.DeleteFunc(slices.Clone(pieces), func(p piece) bool { return !s.isMember(p) })
	passed := slices.DeleteFunc(slices.Clone(pieces), func(p piece) bool {
		return !s.isMember(p) && !slices.ContainsFunc(own, func(m piece) bool { return crosses(m, p, date) })
	})
	alongside := func(p piece) bool {
		return slices.ContainsFunc(s.members, func(e *store.Entry) bool {
			return e.Origin.Worktree == p.Entry.Origin.Worktree && e.Origin.Branch == p.Entry.Origin.Branch
		})
	}
	var chain []piece
	for i, p := range slices.Backward(passed) {
		keep := s.isMember(p) || len(chain) > 0 && p.leadsTo(chain[0]) || i > 0 && passed[i-1].leadsTo(p) && len(chain) == 0
		if !keep && alongside(p) {
			keep = len(chain) == 0 || !s.earlierLeadsTo(passed[:i], chain[0])
		}
		if keep {
			chain = slices.Insert(chain, 0, p)
		}
	}
	return chain
}

// earlierLeadsTo reports whether one of the pieces, from the last member's on, left the version that next starts from.
func (s *squash) earlierLeadsTo(pieces []piece, next piece) bool {
	for _, p := range slices.Backward(pieces) {
		if p.leadsTo(next) || s.isMember(p) {
			return p.leadsTo(next)
		}
	}
	return false
}

// squashFile joins the members' steps in one file, and adds the new pieces to the result.
func (s *squash) squashFile(t *fileWeave, result *squashedCode) error {
	var own, rest []*step
	// The members go after the first lo of the other steps. Changes that no entry owns have no date, so they may go after up to hi.
	lo, hi, nearest := 0, -1, 0
	for _, st := range t.steps {
		early := st.piece != nil && !st.piece.Made().After(result.Date)
		switch {
		case st.piece != nil && s.isMember(*st.piece):
			own = append(own, st)
		case early:
			rest = append(rest, st)
			lo = len(rest)
		case st.piece != nil && hi < 0:
			hi = len(rest)
			fallthrough
		default:
			rest = append(rest, st)
		}
		if early {
			nearest = len(rest)
		}
	}
	if hi < 0 {
		hi = len(rest)
	}
	order := arrange(own, rest, nearest)
	conflict := t.conflict(order, own)
	for slot := lo; conflict != nil; slot++ {
		if slot > hi {
			return conflict
		}
		if order = arrange(own, rest, slot); t.conflict(order, own) == nil {
			conflict = nil
		}
	}
	return t.collect(order, own, result)
}

// order is a fileWeave's steps in a new order. Those in one element are made at once.
type order [][]*step

func arrange(own, rest []*step, slot int) (o order) {
	for _, st := range rest {
		o = append(o, []*step{st})
	}
	return slices.Insert(o, slot, own)
}

// ranks returns the place of each step in the order, by the step's number in its fileWeave.
func (o order) ranks() map[int]int {
	ranks := map[int]int{}
	for rank, steps := range o {
		for _, st := range steps {
			ranks[st.Seq] = rank
		}
	}
	return ranks
}

// views returns the file before the order's first element, and after each.
func (t *fileWeave) views(o order) []weave.View {
	ranks, views := o.ranks(), make([]weave.View, len(o)+1)
	for i := range views {
		views[i] = t.weave.Read(func(s *weave.Step) bool { return ranks[s.Seq] < i })
	}
	return views
}

// conflict returns the conflict that makes an order of the steps impossible, or nil.
func (t *fileWeave) conflict(o order, own []*step) *conflictError {
	ranks := o.ranks()
	for _, l := range t.weave {
		if l.Added != nil && l.Removed != nil && ranks[l.Removed.Seq] < ranks[l.Added.Seq] {
			return t.conflictAt(o, own, l)
		}
	}
	// An edit also needs its file: no text may be left over where there is none.
	for _, v := range t.views(o) {
		if len(v.Lines) > 0 && weave.Fact(v.Lines, weave.FactName) == "" {
			name := slices.IndexFunc(t.weave, func(l weave.Line) bool { return l.Added != nil || l.Removed != nil })
			return t.conflictAt(o, own, weave.Line{Text: t.weave[name].Text, Added: t.weave[v.At[0]].Added, Removed: cmp.Or(t.weave[name].Removed, t.weave[name].Added)})
		}
	}
	return nil
}

// conflictAt describes the conflict at a line. Of the steps that added and removed the line, it names the one that is
// not a member's, and says where that step's lines touch the members'.
func (t *fileWeave) conflictAt(o order, own []*step, l weave.Line) *conflictError {
	ranks := o.ranks()
	other := t.steps[cmp.Or(l.Added, l.Removed).Seq]
	if slices.Contains(own, other) {
		other = t.steps[l.Removed.Seq]
	}
	left := t.weave.Read(func(s *weave.Step) bool { return s.Seq <= other.Seq })
	conflict := &conflictError{Path: cmp.Or(weave.Fact(left.Lines, weave.FactName), t.weave.Names()[0])}
	if other.piece != nil {
		conflict.Entry = other.piece.Entry
	}
	if left = textOf(left); weave.IsFact(l.Text) || len(left.At) == 0 {
		return conflict
	}
	for place, line := range t.weave {
		if line.Added != nil && line.Removed != nil && ranks[line.Removed.Seq] < ranks[line.Added.Seq] && (line.Added == &other.Step || line.Removed == &other.Step) {
			at, _ := slices.BinarySearch(left.At, place)
			conflict.LineEnd = min(at+1, len(left.At))
			conflict.LineStart = cmp.Or(conflict.LineStart, conflict.LineEnd)
		}
	}
	return conflict
}

// collect adds the deltas of an order to the result.
func (t *fileWeave) collect(o order, own []*step, result *squashedCode) error {
	views := t.views(o)
	for i, steps := range o {
		if steps[0].piece == nil {
			continue
		}
		was, isOwn := *steps[0].piece.File(), steps[0] == own[0]
		d, changes := t.delta(joined(steps, isOwn), views[i], views[i+1])
		d.Explanations = t.explanations(steps, views[i], views[i+1], anyLine)
		switch {
		case t.opaque && d.Content == store.ContentText && changes:
			// The file was text for this edit and is not for one that it would pass, so no lines can be given for it.
			return &conflictError{Entry: steps[0].piece.Entry, Path: d.Path}
		case isOwn && changes:
			result.Files = append(result.Files, d)
		case isOwn:
		case d.Path != was.Path || d.OldPath != was.OldPath || d.BeforeHash != was.BeforeHash || d.OldMode != was.OldMode:
			result.Between[*steps[0].piece] = d
		}
	}
	return nil
}

// joined merges the flags of the steps' pieces, such as Approximate and Content, into one file. The caller fills in its
// versions and hunks.
func joined(steps []*step, own bool) store.File {
	f := *steps[0].piece.File()
	if own {
		f.Later = store.Later{}
	}
	for _, st := range steps[1:] {
		next := st.piece.File()
		f.Approximate, f.Overlaps, f.Staged, f.Filter = f.Approximate || next.Approximate, f.Overlaps || next.Overlaps, next.Staged, next.Filter
		if f.Content == store.ContentText || next.Content == store.ContentSecret || next.Content == store.ContentLarge && f.Content != store.ContentSecret {
			f.Content = next.Content
		}
	}
	return f
}
