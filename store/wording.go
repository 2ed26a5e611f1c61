package store

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// Wording is a title and a reason that an entry has had.
type Wording struct {
	ID          string `json:"id"`
	Title       string `json:"title"`
	Explanation string `json:"explanation"`
	// By is a git identity. ByAgent says that an agent wrote the words for that person, and Agent which, if that is known.
	By      string    `json:"by,omitempty"`
	ByAgent bool      `json:"byAgent,omitempty"`
	Agent   Agent     `json:"agent,omitzero"`
	Date    time.Time `json:"date"`
}

// Wordings holds every wording of an entry that has been reworded, the present one too, oldest first.
// It only grows, so two rewordings that were made side by side both stay.
type Wordings []Part[Wording]

func (ws Wordings) merge(other Wordings) Wordings {
	all := slices.Concat(ws, other)
	slices.SortFunc(all, func(a, b Part[Wording]) int {
		return cmp.Or(cmp.Compare(a.Value.ID, b.Value.ID), b.Clock.compare(a.Clock))
	})
	all = slices.CompactFunc(all, func(a, b Part[Wording]) bool { return a.Value.ID == b.Value.ID })
	slices.SortStableFunc(all, func(a, b Part[Wording]) int { return cmp.Compare(a.Clock.Tick, b.Clock.Tick) })
	return all
}

func (ws Wordings) beyond(known Wordings) (news Wordings) {
	for _, w := range ws {
		if !slices.ContainsFunc(known, func(k Part[Wording]) bool { return k.Value.ID == w.Value.ID && k.Clock.compare(w.Clock) >= 0 }) {
			news = append(news, w)
		}
	}
	return news
}

// presentWording returns the place in Wordings of the words that the entry has now, or -1.
func (e *Entry) presentWording() int {
	for i, w := range slices.Backward(e.Wordings) {
		if w.Value.Title == e.Title && w.Value.Explanation == e.Explanation {
			return i
		}
	}
	return -1
}

// WordingHistory returns the entry's other wordings, oldest first, and the present one.
// The present one is zero if the entry was never reworded, or was last edited by hand.
func (e *Entry) WordingHistory() (earlier []Wording, present Wording) {
	at := e.presentWording()
	for i, w := range e.Wordings {
		if i == at {
			present = w.Value
		} else {
			earlier = append(earlier, w.Value)
		}
	}
	return earlier, present
}

// Reword gives the entry the title and the reason of w, and keeps the ones that it had. An empty one stays as it is.
// It reports whether anything changed. Call it inside Update.
func (e *Entry) Reword(w Wording) bool {
	w.Title, w.Explanation = cmp.Or(w.Title, e.Title), cmp.Or(w.Explanation, e.Explanation)
	if w.Title == e.Title && w.Explanation == e.Explanation {
		return false
	}
	keep := func(w Wording, tick int64) {
		e.Wordings = e.Wordings.merge(Wordings{{Clock: Clock{Tick: tick, Sum: digest(w), Masked: e.Clocks.Story.Masked}, Value: w}})
	}
	tick := e.Clocks.Story.Tick
	if e.presentWording() < 0 {
		// Every copy that finds these words must give them the same id.
		old := Wording{ID: fmt.Sprint("at-", tick), Title: e.Title, Explanation: e.Explanation, Date: time.UnixMilli(tick).UTC()}
		if len(e.Wordings) == 0 {
			old.By, old.ByAgent, old.Agent, old.Date = e.Author, e.Agent != Agent{}, e.Agent, cmp.Or(e.ProposedAt, e.Date)
		}
		keep(old, tick)
	}
	w.ID, w.Date = fmt.Sprintf("%.13s", NewID()), now()
	keep(w, max(tickOf(w.Date), tick+1))
	e.Title, e.Explanation = w.Title, w.Explanation
	return true
}
