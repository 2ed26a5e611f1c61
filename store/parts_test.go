package store

import (
	"os"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"code-timeline/store/jsonfile"
)

// edit returns e after a random revision, as Update or a text editor would leave it.
func edit(t *rapid.T, e *Entry, at time.Time) *Entry {
	next := e.Clone()
	word := rapid.SampledFrom([]string{"", "red", "green", "blue"}).Draw(t, "word")
	switch rapid.IntRange(0, 9).Draw(t, "edit") {
	case 0:
		next.Title = "Title " + word
	case 1:
		next.Verified = !next.Verified
	case 2:
		next.Note = word
	case 3:
		next.Test = Test{Status: TestManual, Note: word, At: at}
	case 4:
		if e.Status != StatusChange {
			next.Status = rapid.SampledFrom([]Status{StatusProposal, StatusAccepted, StatusRejected}).Draw(t, "status")
			next.DecidedAt, next.DecisionNote = at, word
		}
	case 5:
		_ = next.Apply(change("", word).Files, Origin{Branch: word}, word, word, at)
	case 6:
		next.Files[0].Explanations.After = &Explanation{Summary: word}
	case 7:
		next.Threads = append(next.Threads, Thread{ID: NewID(), Messages: []Message{{ID: NewID(), Text: word, Date: at}}})
	case 8:
		th := &next.Threads[0]
		th.Messages, th.Resolved = append(th.Messages, Message{ID: NewID(), Text: word, Date: at}), word == ""
	case 9:
		m := &next.Threads[0].Messages[0]
		m.Text, m.Deleted = word, word == ""
	}
	if rapid.IntRange(0, 4).Draw(t, "by hand") > 0 {
		next.advanceClocks(e.Parts(), at)
	}
	return next
}

// merged goes through the stored form, as every real merge does.
func merged(t tester, entries ...*Entry) *Entry {
	var p Parts
	for _, e := range entries {
		p = p.Merge(e.Parts())
		doc := must(parse[Entry]("entry", must(jsonfile.Encode(p.Entry(), nil))(t)))(t)
		p = doc.value.Parts()
	}
	return p.Entry()
}

func TestCopiesConvergeInAnyOrderAndLoseNoWords(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		start := proposal("Shared")
		start.Threads = []Thread{{ID: "thread", Messages: []Message{{ID: "first", Text: "Why?"}}}}
		origin := foreign(start, 0).Entry()
		copies := []*Entry{origin, origin, origin}
		for range rapid.IntRange(1, 20).Draw(t, "steps") {
			i, from := rapid.IntRange(0, 2).Draw(t, "copy"), rapid.IntRange(0, 8).Draw(t, "from")
			if from < len(copies) {
				copies[i] = merged(t, copies[i], copies[from])
			} else {
				// The machines' clocks disagree, and often tie.
				copies[i] = edit(t, copies[i], origin.Date.Add(time.Duration(rapid.IntRange(-2, 2).Draw(t, "hour"))*time.Hour))
			}
		}
		all := merged(t, copies...)
		same(t, all, merged(t, rapid.Permutation(copies).Draw(t, "order")...))
		same(t, all, merged(t, copies[0], merged(t, copies[1], copies[2])))
		for _, c := range copies {
			same(t, all, merged(t, all, c))
			news, _ := all.Parts().Beyond(c.Parts())
			same(t, all, c.Parts().Merge(news).Entry())
			_, more := c.Parts().Beyond(all.Parts())
			same(t, false, more)
			for _, th := range c.Threads {
				for _, m := range th.Messages {
					same(t, true, threadByID(all.Threads, th.ID).message(m.ID) != nil)
				}
			}
		}
	})
}

func TestARevisionWinsOverWhatItsWriterHadSeen(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		start := proposal("Shared")
		start.Threads = []Thread{{ID: "thread", Messages: []Message{{ID: "first"}}}}
		e := foreign(start, 0).Entry()
		for range 6 {
			next := merged(t, edit(t, e, e.Date.Add(-time.Hour)))
			same(t, next, merged(t, e, next))
			e = next
		}
	})
}

// twoCopies returns two timelines that hold the same entry, and a way to exchange it.
func twoCopies(t *testing.T, e *Entry) (a, b *Timeline, exchange func() *Entry) {
	a, b = newTestTimeline(t), newTestTimeline(t)
	added(t, a, e)
	send := func(from, to *Timeline) {
		must(to.Merge(t.Context(), Batch{Entries: []Parts{must(from.Parts(e.ID))(t)}}))(t)
	}
	exchange = func() *Entry {
		send(a, b)
		send(b, a)
		same(t, must(a.Parts(e.ID))(t), must(b.Parts(e.ID))(t))
		return must(a.Get(e.ID))(t)
	}
	exchange()
	return a, b, exchange
}

func TestNotesWrittenSideBySideAreBothKept(t *testing.T) {
	e := change("One")
	a, b, exchange := twoCopies(t, e)
	must(a.SetNote(e.ID, "Looks right."))(t)
	must(b.SetNote(e.ID, "Needs a test."))(t)
	note := exchange().Note
	same(t, true, strings.Contains(note, "Looks right.") && strings.Contains(note, "Needs a test."))
	must(b.SetNote(e.ID, "Tested."))(t)
	same(t, "Tested.", exchange().Note)
	must(a.SetNote(e.ID, ""))(t)
	same(t, "", exchange().Note)
}

func TestApplyingOutranksWhatHappenedToTheProposalMeanwhile(t *testing.T) {
	e := proposal("One")
	e.Status = StatusAccepted
	a, b, exchange := twoCopies(t, e)
	applied := must(apply(a, e.ID))(t)
	must(b.Decide(e.ID, Decision{Note: "Second thoughts."}))(t)
	must(b.Update(e.ID, func(e *Entry) error {
		e.Files[0].Explanations.After = &Explanation{Summary: "Explained."}
		return nil
	}))(t)
	got := exchange()
	same(t, []any{StatusChange, StatusRejected, "Second thoughts."}, []any{got.Status, got.Overruled, got.DecisionNote})
	same(t, applied.After.Files, got.Files)
}

func TestAHandEditIsALaterRevision(t *testing.T) {
	e := change("One")
	a, _, exchange := twoCopies(t, e)
	for i, titles := range [][2]string{{"One", "Two"}, {"Two", "Three"}, {"Three", "Four"}} {
		editByHand(t, fileOf(a, e), titles[0], titles[1])
		ok(t, os.Chtimes(fileOf(a, e), time.Time{}, now().Add(time.Duration(i)*time.Minute)))
		same(t, titles[1], exchange().Title)
	}
}
