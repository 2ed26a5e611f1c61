package store

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"
)

const (
	first  = "First <first@example.invalid>"
	second = "Second <second@example.invalid>"
	third  = "Third <third@example.invalid>"
)

// written returns a copy of e after a write at a given moment.
func written(e *Entry, at time.Time, change func(*Entry)) *Entry {
	next := e.Clone()
	old := next.syncClocks(time.Time{})
	change(next)
	next.advanceClocks(old, at)
	return next
}

// asFirstRelease returns what the first release keeps of an entry's records.
func asFirstRelease(p Parts) Parts {
	p.Marks, p.Tested = Marks{}, Part[Tested]{}
	return p
}

// Each person marks in a clone of their own, and clones merge at random. The model
// gives each clone the number of each person's latest act that has reached it.
func TestMarksMergeInAnyOrder(t *testing.T) {
	people := []string{first, second, third}
	rapid.Check(t, func(t *rapid.T) {
		start := change("Round once")
		start.ID, start.Status = "a", StatusChange
		start.syncClocks(time.Time{})
		clones, heard := []*Entry{start, start, start}, []map[string]int{{}, {}, {}}
		acts := []bool{false}
		for range rapid.IntRange(1, 25).Draw(t, "steps") {
			i, at := rapid.IntRange(0, 2).Draw(t, "clone"), time.UnixMilli(rapid.Int64Range(1, 50).Draw(t, "clock"))
			switch rapid.IntRange(0, 3).Draw(t, "act") {
			case 0, 1:
				reviewed := rapid.Bool().Draw(t, "reviewed")
				clones[i] = written(clones[i], at, func(e *Entry) { e.setMark(people[i], reviewed) })
				heard[i][people[i]], acts = len(acts), append(acts, reviewed)
			case 2:
				clones[i] = written(clones[i], at, func(e *Entry) { e.DriftSeen = fmt.Sprint(at) })
			default:
				from := rapid.IntRange(0, 2).Draw(t, "from")
				news, _ := clones[from].Parts().Beyond(clones[i].Parts())
				clones[i] = clones[i].Parts().Merge(news).Entry()
				for person, act := range heard[from] {
					heard[i][person] = max(heard[i][person], act)
				}
			}
			want := slices.DeleteFunc(slices.Sorted(maps.Keys(heard[i])), func(person string) bool { return !acts[heard[i][person]] })
			same(t, fmt.Sprint(want), fmt.Sprint(clones[i].ReviewedBy()))
			same(t, len(want) > 0, clones[i].Verified)
			same(t, slices.Contains(want, people[i]), clones[i].HasMarkOf(people[i]))
		}
		same(t, digest(merged(t, clones[0], clones[1], clones[2])), digest(merged(t, clones[2], clones[0], clones[1])))
	})
}

func TestMarksBesideATeammateOnTheFirstRelease(t *testing.T) {
	e := change("Round once")
	e.Author, e.Origin.Worktree = first, "/shop"
	tl := newTestTimeline(t)
	added(t, tl, e)
	teammate := func(verified bool) {
		theirs := asFirstRelease(must(tl.Parts(e.ID))(t)).Entry()
		theirs = written(theirs, time.Now(), func(e *Entry) { e.Verified = verified })
		must(tl.Merge(t.Context(), Batch{Entries: []Parts{theirs.Parts()}, Adjust: Parts.NotePulledMark}))(t)
	}
	check := func(verified, mine bool, names ...string) {
		t.Helper()
		s := must(reopened(tl).Index())(t).Find(e.ID)
		same(t, fmt.Sprint(verified, mine, names), fmt.Sprint(s.Verified, s.HasMarkOf(first), s.ReviewedBy()))
	}
	seenByThem := func() bool { return asFirstRelease(must(tl.Parts(e.ID))(t)).Entry().Verified }

	teammate(true)
	check(true, false)
	must(tl.Mark(e.ID, first, true, nil))(t)
	check(true, true, first)
	must(tl.Mark(e.ID, first, false, nil))(t)
	check(true, false)
	teammate(false)
	check(false, false)

	must(tl.Mark(e.ID, first, true, nil))(t)
	same(t, true, seenByThem())
	must(tl.Mark(e.ID, first, false, nil))(t)
	same(t, false, seenByThem())
	must(tl.Mark(e.ID, first, true, nil))(t)
	teammate(false)
	check(true, true, first)
}

func TestAMarkOfTheFirstReleaseIsTheAuthorsAndThisClones(t *testing.T) {
	tl := newTestTimeline(t)
	theirs, ours := change("Theirs"), change("Ours")
	theirs.Author, theirs.Verified = second, true
	ours.Author, ours.Verified, ours.Origin.Worktree = second, true, "/shop"
	added(t, tl, theirs)
	added(t, tl, ours)
	same(t, []bool{false, true, true}, []bool{theirs.HasMarkOf(first), theirs.HasMarkOf("Renamed <SECOND@example.invalid>"), ours.HasMarkOf(first)})

	same(t, true, must(tl.Mark(theirs.ID, first, false, nil))(t).After.Verified)
	cleared := must(tl.Mark(ours.ID, first, false, nil))(t)
	same(t, false, cleared.After.Verified)
	ok(t, tl.Undo(cleared))
	same(t, true, must(tl.Get(ours.ID))(t).HasMarkOf(first))
}

func TestUndoAndHandEditsOfMarks(t *testing.T) {
	tl := newTestTimeline(t)
	e := added(t, tl, change("Round once"))
	mine := must(tl.Mark(e.ID, first, true, nil))(t)
	must(tl.Mark(e.ID, second, true, nil))(t)
	ok(t, tl.Undo(mine))
	same(t, []string{second}, must(tl.Get(e.ID))(t).ReviewedBy())

	editByHand(t, fileOf(tl, e), `"verified": true`, `"verified": false`)
	same(t, false, must(tl.Parts(e.ID))(t).Entry().Verified)
	same(t, []string{first}, must(tl.Mark(e.ID, first, true, nil))(t).After.ReviewedBy())
}

func TestAFailuresNoteGoesWithIt(t *testing.T) {
	tl := newTestTimeline(t)
	e := added(t, tl, change("Round once"))
	must(tl.SetTest(e.ID, TestUpdate{Status: TestFailing, Note: new("Off by a cent.")}))(t)
	same(t, "Off by a cent.", must(tl.SetTest(e.ID, TestUpdate{Status: TestFailing}))(t).After.Test.Note)
	same(t, "", must(tl.SetTest(e.ID, TestUpdate{Status: TestManual}))(t).After.Test.Note)
}

func TestAnEditThatAnotherPersonKeepsNeedsANewMark(t *testing.T) {
	tl := newTestTimeline(t)
	e := added(t, tl, change("Round once"))
	must(tl.Mark(e.ID, first, true, nil))(t)
	must(tl.Mark(e.ID, second, true, nil))(t)
	kept := must(tl.Update(e.ID, func(e *Entry) error {
		edit := e.Files[0]
		edit.Later = Later{By: first, Date: time.Now()}
		e.Files = append(e.Files, edit)
		return nil
	}))(t).After
	same(t, []string{first}, kept.ReviewedBy())
	same(t, false, kept.HasMarkOf(second))
	same(t, []string{first, second}, must(tl.Mark(e.ID, second, true, nil))(t).After.ReviewedBy())
}
