package store

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Regrouping is a squash or a split, as each of the entries that it changed keeps it.
//
// It never replaces the code that an entry was recorded with, which is all that the first release reads.
// It holds the entry's new code beside that, and an entry is shown with the code of the regrouping in effect.
type Regrouping struct {
	ID string `json:"id"`
	// By is a git identity.
	By string `json:"by,omitempty"`
	// Date is later than that of every regrouping that its writer had seen in these entries.
	Date    time.Time `json:"date"`
	Members []Member  `json:"members"`
	// Threads lists the comments that a split gave to its new entry.
	Threads []string `json:"threads,omitempty"`
	// Replaced is what a squash changed in its target besides the code.
	Replaced Replaced `json:"replaced,omitzero"`
	// Undone is never cleared. Doing the same again is another regrouping.
	Undone bool `json:"undone,omitempty"`
	// Code is this entry's new code. All the other fields are the same in every member.
	Code Part[Patch] `json:"code,omitzero"`
}

// Member is an entry that a regrouping changed.
type Member struct {
	ID   string     `json:"id"`
	Role MemberRole `json:"role"`
	// After is the regrouping that was in effect in the entry, or empty if it had its recorded code.
	After string `json:"after,omitempty"`
	// Sum fingerprints the counts of the files that the entry was given, to tell whether edits have joined or left it since.
	Sum string `json:"sum,omitempty"`
}

// MemberRole is what a regrouping did to an entry.
type MemberRole string

const (
	// SquashTarget gained the code of the entries that were Squashed.
	SquashTarget MemberRole = "target"
	// Squashed gave all its code away.
	Squashed MemberRole = "squashed"
	// SplitSource gave some of its code to the entry that was SplitOff.
	SplitSource MemberRole = "source"
	// SplitOff is a new entry.
	SplitOff MemberRole = "new"
	// Between kept its edits, which now apply to another version of a file.
	Between MemberRole = "between"
)

// Patch is an entry's code and its place in the history.
type Patch struct {
	Date  time.Time `json:"date"`
	Base  string    `json:"base,omitempty"`
	Files []File    `json:"files,omitempty"`
}

// Replaced is what undoing a squash gives back to its target.
type Replaced struct {
	// Wording is the id of the wording that the target had, and By that of the one that the squash gave it.
	Wording string `json:"wording,omitempty"`
	By      string `json:"by,omitempty"`
	// Reviewers lists those whose marks the squash cleared.
	Reviewers []string   `json:"reviewers,omitempty"`
	Test      TestStatus `json:"test,omitempty"`
}

// Regrouped is the outcome of an entry's regroupings, worked out together with those of the other entries. It is never
// shared.
type Regrouped struct {
	// Current is the regrouping in effect, or empty if the entry has its recorded code.
	Current string `json:"current,omitempty"`
	// Into is the entry that has this one's code. Lists leave this entry out, and looking up its id finds the other.
	Into string `json:"into,omitempty"`
	// Void lists the regroupings that were undone, or lost to a later one that started from the same code.
	Void []string `json:"void,omitempty"`
	// Away lists the threads that this entry's file holds and another entry shows.
	Away []string `json:"away,omitempty"`
}

// With returns the ids of the members that have a role.
func (r Regrouping) With(role MemberRole) (ids []string) {
	for _, m := range r.Members {
		if m.Role == role {
			ids = append(ids, m.ID)
		}
	}
	return ids
}

// Member returns an entry's part in the regrouping. It is zero if the entry had none.
func (r Regrouping) Member(id string) Member {
	if at := slices.IndexFunc(r.Members, func(m Member) bool { return m.ID == id }); at >= 0 {
		return r.Members[at]
	}
	return Member{}
}

// Regroupings lists an entry's regroupings in the order in which they were made. None is ever removed.
type Regroupings []Regrouping

func (rs Regroupings) find(id string) *Regrouping {
	if at := slices.IndexFunc(rs, func(r Regrouping) bool { return r.ID == id }); at >= 0 {
		return &rs[at]
	}
	return nil
}

func (rs Regroupings) merge(other Regroupings) (merged Regroupings) {
	for _, r := range slices.Concat(rs, other) {
		if known := merged.find(r.ID); known != nil {
			known.Undone, known.Code = known.Undone || r.Undone, known.Code.merge(r.Code)
		} else {
			merged = append(merged, r)
		}
	}
	slices.SortFunc(merged, func(a, b Regrouping) int { return cmp.Or(a.Date.Compare(b.Date), cmp.Compare(a.ID, b.ID)) })
	return merged
}

func (rs Regroupings) beyond(known Regroupings) (news Regroupings) {
	for _, r := range rs {
		old := known.find(r.ID)
		if old != nil {
			r.Code = r.Code.beyond(old.Code)
		}
		if old == nil || !r.Code.IsZero() || r.Undone && !old.Undone {
			news = append(news, r)
		}
	}
	return news
}

// clocked returns a copy in which code that does not match its clock counts as a later revision.
func (rs Regroupings) clocked() Regroupings {
	rs = slices.Clone(rs)
	for i, r := range rs {
		rs[i].Code = newPart(r.Code.Clock, r.Code.Value, len(r.Code.Value.Files) == 0, undated)
	}
	return rs
}

// related returns the ids of all the members, each once.
func (rs Regroupings) related() (ids []string) {
	for _, r := range rs {
		for _, m := range r.Members {
			ids = append(ids, m.ID)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

func (rs Regroupings) check() error {
	for i, r := range rs {
		err := cmp.Or(checkID("id", r.ID), checkFiles("code.files", r.Code.Value.Files))
		for _, m := range r.Members {
			err = cmp.Or(err, checkID("members.id", m.ID), oneOf("members.role", m.Role, SquashTarget, Squashed, SplitSource, SplitOff, Between))
		}
		if err == nil && len(r.Members) < 2 {
			err = errors.New("members: a squash or a split has at least two")
		}
		if err != nil {
			return fmt.Errorf("regroupings[%d].%w", i, err)
		}
	}
	return nil
}

// InEffect reports whether one of the entry's regroupings is the current one, or one that the current one builds on.
func (e *Entry) InEffect(id string) bool {
	current := e.Regrouped.Current
	for _, r := range slices.Backward(e.Regroupings) {
		if r.ID == current {
			if current == id {
				return true
			}
			current = r.Member(e.ID).After
		}
	}
	return false
}

// gains counts the times that the entry has gained lines of another. A review mark covers only the gains that came
// before it.
func (e *Entry) gains() (count int) {
	for _, r := range e.Regroupings {
		role := r.Member(e.ID).Role
		if role == SquashTarget || role == SplitSource && (r.Undone || slices.Contains(e.Regrouped.Void, r.ID)) {
			count++
		}
	}
	return count
}

// StoredForm keeps the values from an entry's file that Entry.shown replaces.
type StoredForm struct {
	Recorded       Patch
	Threads, Moved []Thread
}

// recordedShape is the Summary.Shape of a regrouped entry that has its recorded code.
const recordedShape = "recorded"

func (e *Entry) shape() string {
	if e.AsStored == nil {
		return ""
	}
	return cmp.Or(e.Regrouped.Current, recordedShape)
}

func (e *Entry) patch() Patch { return Patch{Date: e.Date, Base: e.Origin.Base, Files: e.Files} }

func (e *Entry) setPatch(p Patch) { e.Date, e.Origin.Base, e.Files = p.Date.UTC(), p.Base, p.Files }

// shown returns the entry as its regroupings leave it. Every entry that a timeline hands out is in this form.
func (e *Entry) shown() *Entry {
	if len(e.Regroupings) == 0 || e.AsStored != nil {
		return e
	}
	s := *e
	s.AsStored = &StoredForm{Recorded: e.patch(), Threads: e.Threads, Moved: e.MovedThreads}
	if current := e.Regroupings.find(e.Regrouped.Current); e.Regrouped.Into != "" {
		s.Files = nil
	} else if current != nil {
		s.setPatch(current.Code.Value)
	}
	s.Files = withShape(deepCopy(s.Files), s.shape())
	s.MovedThreads = nil
	s.Threads = slices.DeleteFunc(mergeThreads(deepCopy(e.Threads), deepCopy(e.MovedThreads)), s.isAway)
	s.dropOutgrownMarks()
	return &s
}

func (e *Entry) isAway(th Thread) bool { return slices.Contains(e.Regrouped.Away, th.ID) }

// Stored returns the entry as its file holds it: with its recorded code, and with any other code in its regroupings.
func (e *Entry) Stored() *Entry {
	if e.AsStored == nil {
		return e
	}
	s := *e
	s.AsStored, s.Regroupings, s.Files = nil, slices.Clone(e.Regroupings), withShape(slices.Clone(e.Files), "")
	if current := s.Regroupings.find(e.Regrouped.Current); e.Regrouped.Into != "" {
		s.setPatch(e.AsStored.Recorded)
	} else if current != nil {
		current.Code.Value = s.patch()
		s.setPatch(e.AsStored.Recorded)
	}
	present := func(th Thread) bool { return !e.isAway(th) }
	s.Threads, s.MovedThreads = slices.DeleteFunc(slices.Clone(e.AsStored.Threads), present), slices.DeleteFunc(slices.Clone(e.AsStored.Moved), present)
	for _, th := range e.Threads {
		if threadByID(e.AsStored.Moved, th.ID) != nil {
			s.MovedThreads = append(s.MovedThreads, th)
		} else {
			s.Threads = append(s.Threads, th)
		}
	}
	s.Threads, s.MovedThreads = mergeThreads(s.Threads, nil), mergeThreads(s.MovedThreads, nil)
	return &s
}

func withShape(files []File, shape string) []File {
	for i := range files {
		files[i].Shape = shape
	}
	return files
}

// AllFiles returns every file that the parts hold code of: recorded, proposed or regrouped.
func (p Parts) AllFiles() []File {
	files := slices.Concat(p.Code.Value.Files, p.Code.Value.Proposed)
	for _, r := range p.Regroupings {
		files = append(files, r.Code.Value.Files...)
	}
	return files
}

// RelatedTo reports whether a squash or a split has involved both this entry and the one with an id.
func (s *Summary) RelatedTo(id string) bool { return slices.Contains(strings.Fields(s.Related), id) }
