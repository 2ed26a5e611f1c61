package store

import (
	"cmp"
	"slices"
	"sync"
)

// Topic is a set of changes that becomes one commit.
type Topic struct {
	ID string
	// Name is the name that the topic was given if it is Named, and otherwise its first entry's title.
	Name  string
	Named bool
	// Entries lists its changes, oldest first.
	Entries []*Summary

	// given is the latest of the names that its entries store.
	given TopicName
	// reverted lists the entries that would be in it again if their code were restored.
	reverted []*Summary
}

// Topics says which topic each change of an Index is in. What its methods return is shared and must not be modified.
type Topics struct {
	index *Index
	all   []*Topic
	byID  map[string]*Topic
	// places has an element for each entry that was written, oldest first. numbers maps an entry's id to its position
	// there.
	places  []place
	numbers func() map[string]int
}

// place is the topic that an entry was recorded in, and the one that it is in now.
type place struct {
	entry             *Summary
	recorded, present *Topic
}

type lazyTopics struct {
	once  sync.Once
	value *Topics
}

// Topics returns the index's topics, which it works out once.
func (x *Index) Topics() *Topics {
	x.topics.once.Do(func() { x.topics.value = newTopics(x) })
	return x.topics.value
}

// WasWritten reports whether the entry is a change, or was one until it was reverted.
func (s *Summary) WasWritten() bool {
	return s.Status == StatusChange || s.Reverted()
}

func newTopics(x *Index) *Topics {
	ts := &Topics{index: x, byID: map[string]*Topic{}, places: make([]place, 0, len(x.all)+len(x.squashed))}
	ts.placeAsRecorded()
	if len(x.squashed) > 0 {
		slices.SortFunc(ts.places, func(a, b place) int { return compareSummaries(a.entry, b.entry) })
	}
	ts.numbers = sync.OnceValue(ts.numberPlaces)
	for i := range ts.places {
		ts.placeAsMoved(&ts.places[i])
	}
	for _, e := range x.squashed {
		ts.placeOf(e.ID).present = ts.Of(e.Into)
	}
	for _, t := range ts.byID {
		t.Named, t.given.ID = t.given.Name != "", t.ID
		t.setName()
	}
	return ts
}

// placeAsRecorded finds the topic that each entry was recorded in. It ignores moves, so moving one entry never takes
// the following ones along.
func (ts *Topics) placeAsRecorded() {
	entries, sequences := ts.index.all, sequences{}
	if len(ts.index.squashed) > 0 {
		entries = ts.index.InRecordedOrder()
	}
	for _, e := range entries {
		if !e.WasWritten() {
			continue
		}
		sequence := sequences.of(e)
		var recorded *Topic
		if e.Topic.Recorded == "" {
			recorded = sequence.continuedBy(e)
		}
		if recorded == nil {
			recorded = ts.withID(cmp.Or(e.Topic.Recorded, e.ID), e)
		}
		sequence.add(e, recorded)
		ts.places = append(ts.places, place{e, recorded, recorded})
	}
}

// placeAsMoved puts an entry into its present topic, and applies the topic names that it stores.
func (ts *Topics) placeAsMoved(p *place) {
	e := p.entry
	if id := e.Topic.ID; id != "" && id != p.recorded.ID {
		p.present = ts.withID(id, e)
	}
	p.present.learnName(e.Topic.TopicName)
	if e.TopicRename.Tick > 0 {
		ts.withID(e.TopicRename.ID, e).learnName(e.TopicRename)
	}
	switch t := p.present; {
	case e.Into != "":
	case e.Status != StatusChange:
		t.reverted = append(t.reverted, e)
	default:
		if t.Entries = append(t.Entries, e); len(t.Entries) == 1 {
			ts.all = append(ts.all, t)
		}
	}
}

// withID returns the topic that an id stored in e stands for, and makes it if it is new.
func (ts *Topics) withID(id string, e *Summary) *Topic {
	t := ts.byID[id]
	if t != nil {
		return t
	}
	// The id may be that of an entry of the first release which no longer starts a topic, as after it lost its stamp.
	// It then stands for the topic that this entry was recorded in.
	if id != e.ID {
		if start := ts.index.record(id); start != nil {
			if i := slices.IndexFunc(ts.places, func(p place) bool { return p.entry == &start.Summary }); i >= 0 {
				t = ts.places[i].recorded
			}
		}
	}
	if t == nil {
		t = &Topic{ID: id}
	}
	ts.byID[id] = t
	return t
}

// recentPlaces is how many of the newest entries placeOf searches before it builds a map of all. Most lookups are for
// those.
const recentPlaces = 32

// placeOf returns an empty place for a proposal.
func (ts *Topics) placeOf(entryID string) *place {
	for i := len(ts.places) - 1; i >= max(0, len(ts.places)-recentPlaces); i-- {
		if ts.places[i].entry.ID == entryID {
			return &ts.places[i]
		}
	}
	if i, ok := ts.numbers()[entryID]; ok {
		return &ts.places[i]
	}
	return &place{}
}

func (ts *Topics) numberPlaces() map[string]int {
	numbers := make(map[string]int, len(ts.places))
	for i, p := range ts.places {
		numbers[p.entry.ID] = i
	}
	return numbers
}

// learnName keeps the later of two names. Entries are read in the same order in every clone, so a tie goes the same way.
func (t *Topic) learnName(name TopicName) {
	if name.Tick > t.given.Tick {
		t.given = name
	}
}

func (t *Topic) setName() {
	switch {
	case t.Named:
		t.Name = t.given.Name
	case len(t.Entries) > 0:
		t.Name = t.Entries[0].Title
	case len(t.reverted) > 0:
		t.Name = t.reverted[0].Title
	}
}

// All returns the topics that have changes, in the order of their first entries.
func (ts *Topics) All() []*Topic { return ts.all }

// Of returns the topic of the entry with exactly this id, or nil for a proposal. A reverted entry keeps its
// topic, but is not among its Entries.
func (ts *Topics) Of(entryID string) *Topic { return ts.placeOf(entryID).present }

// NameOf returns the name of an entry's topic, or nothing for a proposal.
func (ts *Topics) NameOf(entryID string) string {
	if t := ts.Of(entryID); t != nil {
		return t.Name
	}
	return ""
}

// Among sorts some entries into their topics, in the order of each topic's first entry. Each returned topic holds only
// those entries, and one that has no name is called by the title of the first. Proposals are left out.
func (ts *Topics) Among(entries []*Summary) []*Topic {
	var topics []*Topic
	parts := map[*Topic]*Topic{}
	for _, e := range entries {
		whole := ts.Of(e.ID)
		if whole == nil {
			continue
		}
		part := parts[whole]
		if part == nil {
			part = &Topic{ID: whole.ID, Named: whole.Named, given: whole.given}
			parts[whole], topics = part, append(topics, part)
		}
		part.Entries = append(part.Entries, e)
		part.setName()
	}
	return topics
}

// Has reports whether the entry with exactly this id is among the topic's entries.
func (t *Topic) Has(entryID string) bool {
	for _, e := range t.Entries {
		if e.ID == entryID {
			return true
		}
	}
	return false
}

// EntryIDs returns the ids of the topic's entries.
func (t *Topic) EntryIDs() []string {
	ids := make([]string, len(t.Entries))
	for i, e := range t.Entries {
		ids[i] = e.ID
	}
	return ids
}
