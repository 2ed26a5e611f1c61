package jsonout

import (
	"slices"
	"strings"
	"time"

	"code-timeline/store"
)

// Wording is a title and a reason that an entry has had.
type Wording struct {
	Title       string      `json:"title"`
	Explanation string      `json:"explanation"`
	By          string      `json:"by,omitempty"`
	ByAgent     bool        `json:"byAgent,omitempty"`
	Agent       store.Agent `json:"agent,omitzero"`
	Date        time.Time   `json:"date"`
}

func newWording(w store.Wording) Wording {
	return Wording{Title: w.Title, Explanation: w.Explanation, By: w.By, ByAgent: w.ByAgent, Agent: w.Agent, Date: w.Date.UTC().Truncate(time.Millisecond)}
}

// Regrouping is a squash or a split that gave an entry code, or took some from it.
type Regrouping struct {
	// Kind is "squash" or "split". The code went from the entries in From to the one in To.
	Kind string    `json:"kind"`
	From []string  `json:"from"`
	To   string    `json:"to"`
	By   string    `json:"by,omitempty"`
	Date time.Time `json:"date"`
	// State is one of the four below.
	State RegroupingState `json:"state"`
}

// RegroupingState says whether a squash or a split counts.
type RegroupingState string

const (
	// InEffect counts.
	InEffect RegroupingState = "inEffect"
	// Undone was taken back.
	Undone RegroupingState = "undone"
	// Overruled does not count, because another clone squashed or split the same entries later.
	Overruled RegroupingState = "overruled"
	// Incomplete waits for the records of one of its entries to arrive.
	Incomplete RegroupingState = "incomplete"
)

// Squashed is what an entry said before its code went to another.
type Squashed struct {
	ID          string `json:"id"`
	Title       string `json:"title"`
	Explanation string `json:"explanation"`
	// Note is the reviewer's, if the other entry's note does not hold it. A teammate may have written it meanwhile.
	Note string `json:"note,omitempty"`
}

// SquashedInto returns the entries whose ids find the one with an id, for Entry.Squashed. It is empty if the index cannot be read.
func SquashedInto(t *store.Timeline, id string, form IDForm) (squashed []Squashed) {
	index, err := t.Index()
	if err != nil {
		return nil
	}
	for _, s := range index.WithSquashed() {
		if s.Into != id {
			continue
		}
		shown := Squashed{ID: form(s.ID), Title: s.Title, Explanation: s.Explanation}
		if into := index.Find(id); into != nil && !strings.Contains(into.Note, s.Note) {
			shown.Note = s.Note
		}
		squashed = append(squashed, shown)
	}
	return squashed
}

// setHistory adds what has been corrected in an entry.
func (entry *Entry) setHistory(e *store.Entry, form IDForm) {
	earlier, present := e.WordingHistory()
	if entry.EarlierWordings = each(earlier, newWording); len(earlier) > 0 && present.ID != "" {
		entry.Wording = new(newWording(present))
	}
	for _, r := range e.Regroupings {
		if role := r.Member(e.ID).Role; role == store.Between || role == "" {
			continue
		}
		shown := Regrouping{Kind: "squash", By: r.By, Date: r.Date.UTC().Truncate(time.Millisecond), State: stateOf(r, e)}
		for _, m := range r.Members {
			switch m.Role {
			case store.SplitOff:
				shown.Kind, shown.To = "split", form(m.ID)
			case store.SquashTarget:
				shown.To = form(m.ID)
			case store.Squashed, store.SplitSource:
				shown.From = append(shown.From, form(m.ID))
			}
		}
		entry.Regroupings = append(entry.Regroupings, shown)
	}
}

func stateOf(r store.Regrouping, e *store.Entry) RegroupingState {
	switch {
	case r.Undone:
		return Undone
	case slices.Contains(e.Regrouped.Void, r.ID):
		return Overruled
	case e.InEffect(r.ID):
		return InEffect
	}
	return Incomplete
}
