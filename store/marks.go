package store

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Marks says who has reviewed an entry. The first release knows only Entry.Verified, one mark for everybody, so that
// field is kept true while anybody's mark is set. If that release or a hand edit sets the field, the entry has a "mark
// with no name".
type Marks struct {
	// People has one mark for each person, in the order of their addresses.
	People []Mark `json:"people,omitempty"`
	// Summed is the tick of the latest revision of Verified that only reflected People. A later revision that sets it
	// is a mark with no name.
	Summed int64 `json:"summed,omitempty"`
}

// Mark says whether one person has reviewed an entry. A mark that was taken back is kept, so that no other copy
// restores it.
type Mark struct {
	// By is a git identity, and empty where git had none.
	By       string `json:"by"`
	Reviewed bool   `json:"reviewed"`
	// Files is how many files the entry had when the mark was set. The mark does not cover an edit that somebody else
	// adds to the entry later.
	Files int `json:"files,omitempty"`
	// Gains is how often the entry had gained the lines of another by then. The mark does not cover lines that it gains
	// later.
	Gains int `json:"gains,omitempty"`
	// Tick orders one person's marks, as Clock.Tick does.
	Tick int64 `json:"tick"`
}

// SamePerson reports whether two git identities have the same address or, having none, the same name.
func SamePerson(a, b string) bool { return a == b || personKey(a) == personKey(b) }

func personKey(identity string) string {
	if at := strings.LastIndexByte(identity, '<'); at >= 0 {
		identity = identity[at:]
	}
	return strings.ToLower(identity)
}

// IsZero reports whether nobody has ever set a mark.
func (m Marks) IsZero() bool { return len(m.People) == 0 && m.Summed == 0 }

func (m Marks) of(person string) Mark {
	if i := slices.IndexFunc(m.People, func(mark Mark) bool { return SamePerson(mark.By, person) }); i >= 0 {
		return m.People[i]
	}
	return Mark{By: person}
}

func (m Marks) anySet() bool {
	return slices.ContainsFunc(m.People, func(mark Mark) bool { return mark.Reviewed })
}

// unnamed reports whether a revision of Verified is a mark of its own, set by the first release or by hand.
func (m Marks) unnamed(r Part[Review]) bool { return r.Value.Verified && r.Clock.Tick > m.Summed }

func (m Marks) verified(r Part[Review]) bool { return m.anySet() || m.unnamed(r) }

// merge keeps each person's later mark. Of two with the same tick, the one that says "not reviewed" wins.
func (m Marks) merge(other Marks) Marks {
	people := slices.Concat(m.People, other.People)
	slices.SortFunc(people, func(a, b Mark) int {
		return cmp.Or(cmp.Compare(personKey(a.By), personKey(b.By)), cmp.Compare(b.Tick, a.Tick), cmp.Compare(bit(a.Reviewed), bit(b.Reviewed)), cmp.Compare(a.Files, b.Files), cmp.Compare(a.Gains, b.Gains), cmp.Compare(a.By, b.By))
	})
	return Marks{People: slices.CompactFunc(people, func(a, b Mark) bool { return SamePerson(a.By, b.By) }), Summed: max(m.Summed, other.Summed)}
}

// beyond returns all of m if any of it is new to known. A record must not hold Summed without the marks that it sums
// up.
func (m Marks) beyond(known Marks) Marks {
	if digest(known.merge(m)) == digest(known.merge(Marks{})) {
		return Marks{}
	}
	return m
}

// with returns the marks after a person has set or cleared theirs.
func (m Marks) with(mark Mark, tick int64) Marks {
	old := m.of(mark.By)
	if old.Reviewed == mark.Reviewed && old.Files == mark.Files && old.Gains == mark.Gains {
		return m
	}
	mark.Tick = max(tick, old.Tick+1)
	return m.merge(Marks{People: []Mark{mark}})
}

// covers reports whether no other person has kept an edit with the entry since the mark was set.
func (mark Mark) covers(files []File) bool {
	return !slices.ContainsFunc(files[min(max(mark.Files, 0), len(files)):], func(f File) bool {
		return !f.Later.Date.IsZero() && !f.Later.Hook && !SamePerson(f.Later.By, mark.By)
	})
}

// cleared returns the marks after all have been taken back.
func (m Marks) cleared(tick int64) Marks {
	for _, mark := range m.People {
		m = m.with(Mark{By: mark.By}, tick)
	}
	return m
}

func (m Marks) check() error {
	for i, mark := range m.People {
		if mark.Tick < 0 || mark.Tick > maxTick {
			return fmt.Errorf("marks.people[%d].tick: %d is not a time; delete it", i, mark.Tick)
		}
	}
	return nil
}

// reviewPart returns the revision of Verified that the entry's clock belongs to. After a merge, its value can differ
// from the field: one person may have cleared it while another set their mark.
func (e *Entry) reviewPart() Part[Review] {
	opposite := Part[Review]{Clock: e.Clocks.Review, Value: Review{Verified: !e.Verified, DriftSeen: e.DriftSeen}}
	if !e.Marks.IsZero() && opposite.Clock.Sum == digest(opposite.Value) && e.Marks.verified(opposite) == e.Verified {
		return opposite
	}
	return e.plainReviewPart()
}

func (e *Entry) plainReviewPart() Part[Review] {
	review := Review{Verified: e.Verified, DriftSeen: e.DriftSeen}
	return newPart(e.Clocks.Review, review, review == Review{}, undated)
}

// nextReview returns the revision of Verified that follows old. If that only reflects the named marks, it updates
// Marks.Summed.
func (e *Entry) nextReview(old Parts, tick int64) Part[Review] {
	if !e.Verified {
		e.Marks = e.Marks.cleared(tick)
	}
	review := e.reviewPart()
	if !e.Marks.beyond(old.Marks).IsZero() {
		review = e.plainReviewPart()
	}
	if review.Clock.follow(old.Review.Clock, tick); review.Clock == old.Review.Clock || !review.Value.Verified {
		return review
	}
	switch unnamed := e.Marks.unnamed(old.Review); {
	case unnamed && e.PulledMark == old.Review.Clock.Tick:
		e.PulledMark = review.Clock.Tick
	case !unnamed && e.Marks.anySet():
		e.Marks.Summed = max(e.Marks.Summed, review.Clock.Tick)
	}
	return review
}

// hasUnnamedMark reports whether somebody has reviewed the entry without leaving a name.
func (e *Entry) hasUnnamedMark() bool {
	return e.Verified && (!e.Marks.anySet() || e.Marks.unnamed(e.reviewPart()))
}

// setMark sets or clears one person's mark.
func (e *Entry) setMark(person string, reviewed bool) {
	unnamed, tick := e.hasUnnamedMark(), tickOf(now())
	if !reviewed && e.Summary().ownsUnnamedMark(person) {
		if e.Marks = e.Marks.with(Mark{}, tick); unnamed {
			e.Marks.Summed, unnamed = max(e.Marks.Summed, e.Clocks.Review.Tick), false
		}
	}
	mark := Mark{By: person, Reviewed: reviewed}
	if reviewed {
		mark.Files, mark.Gains = len(e.Files), e.gains()
	}
	e.Marks = e.Marks.with(mark, tick)
	e.Verified = unnamed || e.Marks.anySet()
}

// dropOutgrownMarks clears the marks that were set, in any clone, before the entry gained lines in a regrouping. That
// includes a mark with no name, since the first release shows only the recorded code.
func (e *Entry) dropOutgrownMarks() {
	gains := e.gains()
	if gains == 0 {
		return
	}
	e.Marks.People = slices.Clone(e.Marks.People)
	for i, mark := range e.Marks.People {
		if mark.Reviewed && mark.Gains < gains {
			// The tick stays, so that every copy arrives at the same mark.
			e.Marks.People[i] = Mark{By: mark.By, Tick: mark.Tick}
		}
	}
	e.Marks.Summed = max(e.Marks.Summed, e.Clocks.Review.Tick)
	e.Verified = e.Verified && e.Marks.anySet()
}

// undoMarks reverts the marks that changed from before to after, and leaves those that others have set since.
func (e *Entry) undoMarks(before, after *Entry) {
	unnamed, tick := e.hasUnnamedMark(), tickOf(now())
	for _, mark := range after.Marks.People {
		if was := before.Marks.of(mark.By); was != mark {
			e.Marks = e.Marks.with(was, tick)
		}
	}
	switch had, has := before.hasUnnamedMark(), after.hasUnnamedMark(); {
	case had && !has && e.Marks.anySet():
		e.Marks = e.Marks.with(Mark{Reviewed: true, Files: len(e.Files), Gains: e.gains()}, tick)
	case had != has:
		unnamed = had
	}
	e.Verified = e.Status == StatusChange && (unnamed || e.Marks.anySet())
}

// In Summary.Reviewers, these stand in for a name.
const (
	// unnamedHere is a mark with no name that may have been set in this data folder, and unnamedPulled one that a pull brought.
	unnamedHere   = "?"
	unnamedPulled = "!"
	// outgrown is a mark that does not cover all of the entry any more.
	outgrown = "~"
)

func (e *Entry) reviewers() string {
	if !e.Verified {
		return ""
	}
	var names []string
	for _, mark := range e.Marks.People {
		if mark.Reviewed && !mark.covers(e.Files) {
			names = append(names, outgrown)
		} else if mark.Reviewed {
			names = append(names, cmp.Or(strings.ReplaceAll(mark.By, "\n", " "), unnamedHere))
		}
	}
	switch {
	case !e.hasUnnamedMark():
	case e.PulledMark != 0 && e.PulledMark == e.Clocks.Review.Tick:
		names = append(names, unnamedPulled)
	case len(names) > 0:
		names = append(names, unnamedHere)
	}
	slices.Sort(names)
	return strings.Join(names, "\n")
}

// ReviewedBy returns the people whose marks the entry has, sorted. A mark with no name is left out.
func (s *Summary) ReviewedBy() (people []string) {
	for name := range strings.SplitSeq(s.Reviewers, "\n") {
		if !slices.Contains([]string{"", unnamedHere, unnamedPulled, outgrown}, name) {
			people = append(people, name)
		}
	}
	return people
}

// HasMarkOf reports whether a person has reviewed the entry.
func (s *Summary) HasMarkOf(person string) bool {
	if !s.Verified {
		return false
	}
	for name := range strings.SplitSeq(s.Reviewers, "\n") {
		if name == "" || name == unnamedHere {
			if s.ownsUnnamedMark(person) {
				return true
			}
		} else if SamePerson(name, person) {
			return true
		}
	}
	return false
}

// ownsUnnamedMark reports whether a mark with no name is taken to be a person's. It is on their
// own entries and those recorded in this clone, unless it was seen to come from a teammate.
func (s *Summary) ownsUnnamedMark(person string) bool {
	own := person == "" || s.Origin.Worktree != "" || s.Author == "" || SamePerson(s.Author, person)
	return own && !slices.Contains(strings.Split(s.Reviewers, "\n"), unnamedPulled)
}

// ReviewedBy is Summary.ReviewedBy.
func (e *Entry) ReviewedBy() []string { return e.Summary().ReviewedBy() }

// HasMarkOf is Summary.HasMarkOf.
func (e *Entry) HasMarkOf(person string) bool { return e.Summary().HasMarkOf(person) }

// NotePulledMark returns the incoming parts p, with PulledMark set if they bring a teammate's mark with no name.
func (p Parts) NotePulledMark(local Parts) Parts {
	alreadyHere := local.Marks.unnamed(local.Review) && local.PulledMark != local.Review.Clock.Tick
	if p.Review.Clock.compare(local.Review.Clock) > 0 && p.Marks.merge(local.Marks).unnamed(p.Review) && !alreadyHere {
		p.PulledMark = p.Review.Clock.Tick
	}
	return p
}

// Mark sets or clears one person's mark on a change and, if note is not nil, replaces the reviewer's note.
func (t *Timeline) Mark(id, person string, reviewed bool, note *string) (Revision, error) {
	return t.Update(id, func(e *Entry) error {
		if reviewed && e.Status != StatusChange {
			return fmt.Errorf("%s is a proposal, and only a change can be marked reviewed; accept or reject it instead", ShortID(e.ID))
		}
		e.setMark(person, reviewed)
		if note != nil {
			e.Note = *note
		}
		return nil
	})
}
