package store

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// MemberCode is what a squash or a split gives to one entry.
type MemberCode struct {
	// Entry is the entry as the caller read it. Nothing is saved if its code has changed since. For SplitOff it is the
	// new entry.
	Entry *Entry
	Role  MemberRole
	Patch Patch
}

// Squash saves a squash whose target is the first share, and returns the entries in the order of the shares. An empty title
// in w keeps the target's, and an empty reason joins those of all. The target stays reviewed only by those who had reviewed all.
func (t *Timeline) Squash(shares []MemberCode, w Wording) ([]*Entry, error) {
	return t.regroup(shares, Regrouping{By: w.By}, func(r *Regrouping, entries []*Entry) (reviewers []string) {
		target := entries[0]
		var squashed []*Entry
		for i, e := range entries {
			if shares[i].Role == Squashed {
				squashed = append(squashed, e)
			}
		}
		r.Replaced.Test, reviewers = target.Test.Status, target.coveredBy()
		for _, e := range squashed {
			reviewers = slices.DeleteFunc(reviewers, func(person string) bool { return !e.isCoveredBy(person) })
			target.joinTest(e)
		}
		r.Replaced.Reviewers = slices.DeleteFunc(target.coveredBy(), func(person string) bool { return slices.Contains(reviewers, person) })
		target.Note += notesOf(squashed, target.Note != "")
		if w.Explanation == "" {
			w.Explanation = joinedReasons(target, squashed)
		}
		title, reason := target.Title, target.Explanation
		if target.Reword(w) {
			for _, known := range target.Wordings {
				if known.Value.Title == title && known.Value.Explanation == reason {
					r.Replaced.Wording = known.Value.ID
				}
			}
			r.Replaced.By = target.Wordings[target.presentWording()].Value.ID
		}
		return reviewers
	})
}

func joinedReasons(target *Entry, squashed []*Entry) string {
	reason := target.Explanation
	for _, e := range squashed {
		if next := strings.TrimSpace(e.Explanation); !strings.Contains(reason, next) {
			reason = strings.TrimRight(reason, "\n") + "\n\n" + next
		}
	}
	return reason
}

// notesOf joins the reviewer's notes on some entries. With afterOther, the text is to be appended to another note, and
// starts with a blank line.
func notesOf(entries []*Entry, afterOther bool) (text string) {
	for _, e := range entries {
		if e.Note != "" && (afterOther || text != "") {
			text += "\n\n"
		}
		text += e.Note
	}
	return text
}

// joinTest gives the entry the worse of two test states, and adds the other's tested files. It is for an entry that
// gains the other's code.
func (e *Entry) joinTest(other *Entry) {
	worstFirst := []TestStatus{TestFailing, TestUntested, TestManual, TestAuto}
	if slices.Index(worstFirst, other.Test.Status) < slices.Index(worstFirst, e.Test.Status) {
		e.Test.Status = other.Test.Status
	}
	own, known := e.TestedFiles()
	theirs, _ := other.TestedFiles()
	for _, f := range theirs {
		if known && !slices.ContainsFunc(own, func(o TestedFile) bool { return o.Path == f.Path }) {
			e.Tested.Files = append(e.Tested.Files, f)
		}
	}
}

// dropTestedOfOthers drops from Tested the files that the entry is about to lose. files is its new code.
func (e *Entry) dropTestedOfOthers(files []File) {
	e.Tested.Files = slices.DeleteFunc(slices.Clone(e.Tested.Files), func(tested TestedFile) bool {
		isIt := func(f File) bool { return f.Path == tested.Path }
		return slices.ContainsFunc(e.Files, isIt) && !slices.ContainsFunc(files, isIt)
	})
}

// coveredBy returns those whose marks cover all of the entry. A mark with no name that was set here is "".
func (e *Entry) coveredBy() []string {
	s := e.Summary()
	people := s.ReviewedBy()
	if s.Verified && (s.Reviewers == "" || slices.Contains(strings.Split(s.Reviewers, "\n"), unnamedHere)) {
		people = append(people, "")
	}
	return people
}

func (e *Entry) isCoveredBy(person string) bool {
	if person == "" {
		return len(e.coveredBy()) > 0
	}
	return e.HasMarkOf(person)
}

// markAgain leaves the entry with the marks of exactly these people, on its code as it now is.
func (e *Entry) markAgain(people []string, files int) {
	tick := tickOf(now())
	e.Marks = e.Marks.cleared(tick)
	for _, person := range people {
		e.Marks = e.Marks.with(Mark{By: person, Reviewed: true, Files: files, Gains: e.gains()}, tick)
	}
	e.Verified = len(people) > 0
}

// Split saves a split, and returns the source and the new entry. The new entry gets the source's marks and test state.
func (t *Timeline) Split(source, splitOff MemberCode, threads []string, by string) ([]*Entry, error) {
	return t.regroup([]MemberCode{source, splitOff}, Regrouping{By: by, Threads: threads}, func(_ *Regrouping, entries []*Entry) []string {
		from, fresh := entries[0], entries[1]
		fresh.Files, fresh.Test, fresh.Tested = from.Files, from.Test, from.Tested
		fresh.dropTestedOfOthers(splitOff.Patch.Files)
		fresh.Files = nil
		fresh.markAgain(from.coveredBy(), len(splitOff.Patch.Files))
		for _, mark := range from.Marks.People {
			// A mark covers the entry's first mark.Files files. The split may move an edit that the mark did not cover
			// to among those, so it now covers none.
			if mark.Reviewed && !mark.covers(from.Files) {
				mark.Files = 0
				from.Marks = from.Marks.with(mark, tickOf(now()))
			}
		}
		return nil
	})
}

// regroup saves a regrouping. finish may change the entries, and returns who has reviewed all of a squash's target.
func (t *Timeline) regroup(shares []MemberCode, r Regrouping, finish func(*Regrouping, []*Entry) (reviewers []string)) ([]*Entry, error) {
	var ids []string
	var added []*Entry
	for _, s := range shares {
		if s.Role == SplitOff {
			added = append(added, s.Entry)
		} else {
			ids = append(ids, s.Entry.ID)
		}
	}
	revisions, err := t.UpdateTogether(ids, func(entries []*Entry) ([]*Entry, error) {
		entries = append(entries, added...)
		r.ID, r.Date = NewID(), now()
		for i, e := range entries {
			if was := shares[i].Entry; e.Status != was.Status || e.Regrouped.Current != was.Regrouped.Current || digest(e.Files) != digest(was.Files) {
				return nil, fmt.Errorf("%s has changed meanwhile, and nothing was saved; try again", ShortID(e.ID))
			}
			r.Members = append(r.Members, Member{ID: e.ID, Role: shares[i].Role, After: e.Regrouped.Current, Sum: sumOf(shares[i].Patch.Files)})
			if n := len(e.Regroupings); n > 0 && !r.Date.After(e.Regroupings[n-1].Date) {
				r.Date = e.Regroupings[n-1].Date.Add(time.Millisecond)
			}
		}
		reviewers, earlier := finish(&r, entries), buildsOn(r, entries)
		for i, e := range entries {
			r.Code.Value = shares[i].Patch
			if e.Regroupings = e.Regroupings.merge(append(earlier, r)); shares[i].Role == SquashTarget {
				e.markAgain(reviewers, len(r.Code.Value.Files))
			}
		}
		return added, nil
	})
	return afterEach(revisions), err
}

// buildsOn returns, without their code, the regroupings that the members' code has come through.
// Each member keeps these too, because a clone may have it without the others.
func buildsOn(r Regrouping, entries []*Entry) (earlier Regroupings) {
	var known Regroupings
	for _, e := range entries {
		known = known.merge(e.Regroupings)
	}
	for waiting := slices.Clone(r.Members); len(waiting) > 0; waiting = waiting[1:] {
		if found := known.find(waiting[0].After); found != nil && waiting[0].Role != Between && earlier.find(found.ID) == nil {
			found.Code = Part[Patch]{}
			earlier, waiting = append(earlier, *found), append(waiting, found.Members...)
		}
	}
	return slices.Clip(earlier)
}

func afterEach(revisions []Revision) []*Entry {
	entries := make([]*Entry, len(revisions))
	for i, r := range revisions {
		entries[i] = r.After
	}
	return entries
}

// sumOf fingerprints the files' line counts, which neither masking nor a new explanation changes.
func sumOf(files []File) string {
	var counts []int
	for i := range files {
		counts = append(counts, files[i].Added, files[i].Removed)
	}
	return digest(counts)
}

// UndoRegrouping undoes the squash or the split that last changed an entry. It returns that regrouping, and its members in
// their order.
func (t *Timeline) UndoRegrouping(id string) (Regrouping, []*Entry, error) {
	e, err := t.Get(id)
	if err != nil {
		return Regrouping{}, nil, err
	}
	r := e.Regroupings.find(e.Regrouped.Current)
	if r == nil {
		return Regrouping{}, nil, fmt.Errorf("%s has no squash or split to undo", ShortID(e.ID))
	}
	var ids []string
	for _, m := range r.Members {
		if _, _, err := t.readEntry(m.ID, false); err == nil {
			ids = append(ids, m.ID)
		} else if m.Role != Between {
			return Regrouping{}, nil, fmt.Errorf("that cannot be undone without %s: %w", ShortID(m.ID), err)
		}
	}
	revisions, err := t.UpdateTogether(ids, func(entries []*Entry) ([]*Entry, error) {
		for _, e := range entries {
			if own := e.Regroupings.find(r.ID); own != nil {
				if err := e.checkUnchangedSince(r); err != nil {
					return nil, err
				}
				own.Undone = true
			}
		}
		if r.Members[0].Role == SquashTarget {
			entries[0].unsquash(r, entries)
		} else {
			// The source gets its lines back, and stays reviewed by those who have reviewed both halves.
			both := slices.DeleteFunc(entries[0].coveredBy(), func(person string) bool { return !entries[1].isCoveredBy(person) })
			entries[0].markAgain(both, len(entries[0].filesBefore(r)))
		}
		return nil, nil
	})
	return *r, afterEach(revisions), err
}

func (e *Entry) checkUnchangedSince(r *Regrouping) error {
	switch id := ShortID(e.ID); {
	case e.Regrouped.Current != r.ID:
		return fmt.Errorf("a later squash or split has changed %s; undo that one first", id)
	case e.Status != StatusChange:
		return fmt.Errorf("%s has been reverted since; bring it back first", id)
	case sumOf(e.Files) != r.Member(e.ID).Sum:
		return fmt.Errorf("edits have joined or left %s since, which undoing would lose; squash or split it anew instead", id)
	}
	return nil
}

// filesBefore returns the code that a regrouping replaced.
func (e *Entry) filesBefore(r *Regrouping) []File {
	if earlier := e.Regroupings.find(r.Member(e.ID).After); earlier != nil {
		return earlier.Code.Value.Files
	}
	return e.Stored().Files
}

// unsquash gives a squash's target back what the squash changed besides its code, unless somebody has changed that since.
func (e *Entry) unsquash(r *Regrouping, members []*Entry) {
	squashed := slices.DeleteFunc(slices.Clone(members), func(m *Entry) bool { return r.Member(m.ID).Role != Squashed })
	if _, present := e.WordingHistory(); present.ID == r.Replaced.By {
		for _, w := range e.Wordings {
			if w.Value.ID == r.Replaced.Wording {
				e.Title, e.Explanation = w.Value.Title, w.Value.Explanation
			}
		}
	}
	if e.Note == notesOf(squashed, false) {
		e.Note = ""
	}
	e.Note = strings.TrimSuffix(e.Note, notesOf(squashed, true))
	if !e.Test.At.After(r.Date) {
		e.Test.Status = cmp.Or(r.Replaced.Test, e.Test.Status)
	}
	files, reviewers := e.filesBefore(r), e.coveredBy()
	e.dropTestedOfOthers(files)
	e.markAgain(append(reviewers, r.Replaced.Reviewers...), len(files))
}
