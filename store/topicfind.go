package store

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// tidyName puts a name on one line, with single spaces and composed accents.
func tidyName(name string) string {
	return norm.NFC.String(strings.Join(strings.Fields(strings.TrimPrefix(name, "\uFEFF")), " "))
}

// checkedName returns a name as it is stored, or why it cannot be one.
func checkedName(name string) (string, error) {
	name = tidyName(name)
	if name == "" {
		return "", errors.New("topic: the name is empty; say in one line what its commit does")
	}
	if n := utf8.RuneCountInString(name); n > MaxTitle {
		return "", fmt.Errorf("topic: %d characters is over the limit of %d; shorten the name", n, MaxTitle)
	}
	return name, nil
}

// Uncommitted reports whether one of the topic's entries has no stamp.
func (t *Topic) Uncommitted() bool {
	return slices.ContainsFunc(t.Entries, func(e *Summary) bool { return e.Commit == "" })
}

func (t *Topic) onBranch(branch string) bool {
	return slices.ContainsFunc(t.Entries, func(e *Summary) bool { return e.Origin.Branch == branch })
}

func topicsWhere(topics []*Topic, keep func(*Topic) bool) (kept []*Topic) {
	for _, t := range topics {
		if keep(t) {
			kept = append(kept, t)
		}
	}
	return kept
}

// called returns the topics with a name, whatever its case and spacing.
func called(topics []*Topic, name string) []*Topic {
	name = tidyName(name)
	return topicsWhere(topics, func(t *Topic) bool { return strings.EqualFold(tidyName(t.Name), name) })
}

// onlyTopic returns the one topic of a list, nil if it is empty, and an error if it has several.
func onlyTopic(topics []*Topic) (*Topic, error) {
	switch len(topics) {
	case 0:
		return nil, nil
	case 1:
		return topics[0], nil
	}
	return nil, fmt.Errorf("%d topics are called %q; give an entry's id instead, such as %s or %s",
		len(topics), topics[0].Name, ShortID(topics[0].Entries[0].ID), ShortID(topics[1].Entries[0].ID))
}

// Find returns the topic with a name, or the one that holds the entry with an id or its prefix, or ErrNotFound.
// The names of the preferred topics, such as those that wait for a commit here, are tried first.
func (ts *Topics) Find(nameOrEntryID string, preferred ...*Topic) (*Topic, error) {
	t, err := onlyTopic(called(preferred, nameOrEntryID))
	if t != nil {
		return ts.Of(t.Entries[0].ID), nil
	}
	if err == nil {
		t, err = ts.find(nameOrEntryID, func(*Topic) bool { return true })
	}
	if t != nil || err != nil {
		return t, err
	}
	// A list that shows only a part of a topic names it after the first entry of that part.
	for _, e := range slices.Backward(ts.index.all) {
		if e.Status == StatusChange && strings.EqualFold(tidyName(e.Title), tidyName(nameOrEntryID)) {
			return ts.Of(e.ID), nil
		}
	}
	return nil, notFound(fmt.Sprintf("no topic is called %.80q and no entry has that id; `ct topics` lists the topics", strings.TrimSpace(nameOrEntryID)))
}

// find returns nil if nothing fits. If several topics have the name, it prefers an uncommitted one for which near is
// true, then the latest uncommitted one, and then the latest.
func (ts *Topics) find(nameOrEntryID string, near func(*Topic) bool) (*Topic, error) {
	named := called(ts.all, nameOrEntryID)
	uncommitted := topicsWhere(named, (*Topic).Uncommitted)
	if nearby := topicsWhere(uncommitted, near); len(nearby) > 0 {
		return onlyTopic(nearby)
	}
	if len(uncommitted) > 0 {
		return uncommitted[len(uncommitted)-1], nil
	}
	if t, err := ts.holding(strings.TrimSpace(nameOrEntryID)); t != nil || len(named) == 0 {
		return t, err
	}
	return named[len(named)-1], nil
}

// holding returns the topic of the entry with an id or its prefix, or nil if there is no such entry.
func (ts *Topics) holding(idOrPrefix string) (*Topic, error) {
	if !ValidID(idOrPrefix) {
		return nil, nil
	}
	var ids []string
	for _, e := range ts.index.WithSquashed() {
		if e.ID == idOrPrefix {
			ids = []string{e.ID}
			break
		}
		if standsFor(idOrPrefix, e.ID) {
			ids = append(ids, e.ID)
		}
	}
	if len(ids) != 1 {
		return nil, ambiguity(idOrPrefix, ids)
	}
	if t := ts.Of(ids[0]); t != nil {
		return t, nil
	}
	return nil, inNoTopic(ids[0])
}

func inNoTopic(id string) error {
	return fmt.Errorf("%s is in no topic, because it is a proposal; it joins one when its code is written", ShortID(id))
}

// Destination returns the topic for an entry to be recorded in or moved to. A name that no topic has makes a new one.
func (ts *Topics) Destination(nameOrEntryID string, e *Summary) (TopicName, error) {
	name, err := checkedName(nameOrEntryID)
	if err != nil {
		return TopicName{}, err
	}
	t, err := ts.find(name, func(t *Topic) bool { return t.onBranch(e.Origin.Branch) })
	switch {
	case err != nil:
		return TopicName{}, err
	case t == nil:
		return ts.newNamed(name, e.Origin.Branch), nil
	case !t.Named && !t.Uncommitted() && len(called([]*Topic{t}, name)) > 0:
		// The topic is called by the title of an entry that is committed. Store the name, so that the next commit has
		// the one that was asked for.
		return t.renamed(t.Name), nil
	}
	return t.given, nil
}

// newNamed makes a topic whose id follows from its name, so that two clones which both make it on a branch make the same one.
func (ts *Topics) newNamed(name, branch string) TopicName {
	for id := strings.ToLower(name) + "\n" + branch; ; {
		id = Hash([]byte(id))[:16]
		switch t := ts.byID[id]; {
		case t == nil:
			return (&Topic{ID: id}).renamed(name)
		case len(t.Entries) == 0 && strings.EqualFold(t.given.Name, name):
			return t.renamed(name)
		}
	}
}

// renamed returns a name whose tick is above that of every name the topic has had here.
func (t *Topic) renamed(name string) TopicName {
	return TopicName{ID: t.ID, Name: name, Tick: min(max(tickOf(now()), t.given.Tick+1), maxTick)}
}

// Joining returns the membership of an entry that is recorded in the topic.
func (t *Topic) Joining() Membership { return t.given.Joining() }

// Joining returns the membership of an entry that is recorded in the topic.
func (n TopicName) Joining() Membership { return Membership{TopicName: n, Recorded: n.ID} }

// Beside returns the membership of an entry that is split off e. It leaves the conversation's current topic as it is.
func (ts *Topics) Beside(e *Summary) Membership {
	if t := ts.Of(e.ID); t != nil {
		return Membership{TopicName: t.given}
	}
	return Membership{}
}

// OwnTopic returns the membership of an entry that is a topic by itself. It leaves the conversation's current topic as it is.
func OwnTopic() Membership { return Membership{TopicName: TopicName{ID: NewID()}} }

// After returns the topic that the next entry of e's conversation continues. That is where e was
// recorded, even if e has been moved since, unless no entry is left there.
func (ts *Topics) After(e *Summary) *Topic {
	p := ts.placeOf(e.ID)
	if p.recorded != nil && len(p.recorded.Entries) == 0 {
		return p.present
	}
	return p.recorded
}
