package store

import (
	"cmp"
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

	// given is the latest of the names that its entries know.
	given TopicName
	// reverted lists the entries that would be in it again if their code were restored.
	reverted []*Summary
}

// Topics says which topic each change of an Index is in. What its methods return is shared and must not be modified.
type Topics struct {
	index  *Index
	all    []*Topic
	byID   map[string]*Topic
	places map[string]place
}

// place is the topic that an entry was recorded in, and the one that it is in now.
type place struct{ recorded, present *Topic }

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
	ts := &Topics{index: x, byID: map[string]*Topic{}, places: make(map[string]place, len(x.all))}
	// Where an entry was recorded depends on no move, so moving one entry never takes others along.
	sequences := sequences{}
	for _, e := range x.InRecordedOrder() {
		if !e.WasWritten() {
			continue
		}
		sequence := sequences.of(e)
		recorded := sequence.continuedBy(e)
		if e.Topic.Recorded != "" || recorded == nil {
			recorded = ts.withID(cmp.Or(e.Topic.Recorded, e.ID))
		}
		sequence.add(e, recorded)
		ts.places[e.ID] = place{recorded, recorded}
	}
	for _, e := range x.WithSquashed() {
		if e.WasWritten() && e.Into == "" {
			ts.addToTopic(e)
		}
		for _, name := range [...]TopicName{e.Topic.TopicName, e.TopicRename} {
			if name.Tick > 0 {
				ts.withID(name.ID).learnName(name)
			}
		}
	}
	for _, e := range x.squashed {
		ts.places[e.ID] = place{ts.places[e.ID].recorded, ts.Of(e.Into)}
	}
	for _, t := range ts.byID {
		t.Named, t.given.ID = t.given.Name != "", t.ID
		t.setName()
	}
	return ts
}

// withID returns the topic that a stored id stands for, and makes it if it is new.
func (ts *Topics) withID(id string) *Topic {
	if p := ts.places[id]; p.recorded != nil {
		return p.recorded
	}
	t := ts.byID[id]
	if t == nil {
		t = &Topic{ID: id}
		ts.byID[id] = t
	}
	return t
}

func (ts *Topics) addToTopic(e *Summary) {
	p := ts.places[e.ID]
	if e.Topic.ID != "" && e.Topic.ID != p.recorded.ID {
		p.present = ts.withID(e.Topic.ID)
		ts.places[e.ID] = p
	}
	t := p.present
	if e.Status != StatusChange {
		t.reverted = append(t.reverted, e)
		return
	}
	if t.Entries = append(t.Entries, e); len(t.Entries) == 1 {
		ts.all = append(ts.all, t)
	}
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
func (ts *Topics) Of(entryID string) *Topic { return ts.places[entryID].present }

// NameOf returns the name of an entry's topic, or nothing for a proposal.
func (ts *Topics) NameOf(entryID string) string {
	if t := ts.Of(entryID); t != nil {
		return t.Name
	}
	return ""
}

// Among sorts some entries into their topics, in the order of each one's first entry. Each topic
// holds only those entries, and one that has no name goes by the first of them. Proposals are left out.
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
