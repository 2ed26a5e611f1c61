package store

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// TopicEdit is a move, a renaming or a join that has been made.
type TopicEdit struct {
	// Topic is the topic as it is afterwards.
	Topic *Topic
	Undo  func() error
}

// MoveTo puts the entry in a topic. Call it inside Update.
func (e *Entry) MoveTo(topic TopicName) { e.Topic.TopicName = topic }

func (t *Timeline) topics() (*Topics, error) {
	x, err := t.Index()
	if err != nil {
		return nil, err
	}
	return x.Topics(), nil
}

// MoveToTopic moves changes to a topic. A name that no topic has makes a new one.
func (t *Timeline) MoveToTopic(ids []string, nameOrEntryID string) (TopicEdit, error) {
	ts, err := t.topics()
	if err != nil {
		return TopicEdit{}, err
	}
	var entries []*Summary
	for _, id := range ids {
		e, err := t.Get(id)
		if err != nil {
			return TopicEdit{}, err
		}
		if ts.Of(e.ID) == nil {
			return TopicEdit{}, inNoTopic(e.ID)
		}
		entries = append(entries, e.Summary())
	}
	if len(entries) == 0 {
		return TopicEdit{}, errors.New("no entry was named; say which to move")
	}
	to, err := ts.Destination(nameOrEntryID, entries[0])
	if err != nil {
		return TopicEdit{}, err
	}
	undo, err := t.moveAll(entries, to)
	return t.edited(entries[0], undo, err)
}

// moveAll moves all of the entries or none, and returns what moves them back.
func (t *Timeline) moveAll(entries []*Summary, to TopicName) (undo func() error, err error) {
	var moves []Revision
	undo = func() (err error) {
		for _, r := range moves {
			err = errors.Join(err, t.Undo(r))
		}
		return err
	}
	for _, s := range entries {
		r, err := t.Update(s.ID, func(e *Entry) error {
			e.MoveTo(to)
			return nil
		})
		if err != nil {
			return nil, errors.Join(err, undo())
		}
		moves = append(moves, r)
	}
	return undo, nil
}

func (t *Timeline) edited(member *Summary, undo func() error, err error) (TopicEdit, error) {
	if err != nil {
		return TopicEdit{}, err
	}
	ts, err := t.topics()
	if err != nil {
		return TopicEdit{}, err
	}
	return TopicEdit{Topic: ts.Of(member.ID), Undo: undo}, nil
}

// members lists the topic's entries and then its reverted ones. A topic that Find returns has at least one.
func (t *Topic) members() []*Summary { return slices.Concat(t.Entries, t.reverted) }

// RenameTopic gives a topic a name, which no other uncommitted topic of its branch may have.
func (t *Timeline) RenameTopic(nameOrEntryID, to string) (TopicEdit, error) {
	ts, err := t.topics()
	if err != nil {
		return TopicEdit{}, err
	}
	topic, err := ts.Find(nameOrEntryID)
	if err != nil {
		return TopicEdit{}, err
	}
	if to, err = ts.freeName(to, topic); err != nil {
		return TopicEdit{}, err
	}
	undo, err := t.rename(topic, to)
	return t.edited(topic.members()[0], undo, err)
}

// freeName returns a name as it is stored, for giving to topics. It fails if another uncommitted topic on their branch
// has that name.
func (ts *Topics) freeName(name string, topics ...*Topic) (string, error) {
	name, err := checkedName(name)
	if err != nil {
		return "", err
	}
	for _, other := range called(ts.all, name) {
		if !slices.Contains(topics, other) && other.Uncommitted() && other.onBranch(topics[0].members()[0].Origin.Branch) {
			return "", fmt.Errorf("another topic is called %q; choose another name, or join the two with `ct topics --join %s --join %s`",
				other.Name, ShortID(other.Entries[0].ID), ShortID(topics[0].members()[0].ID))
		}
	}
	return name, nil
}

// maxNameCopies is the most entries that a new name is written to. One would be enough, but with more the name survives
// when one of them is forgotten.
const maxNameCopies = 16

// rename gives a topic a name, and returns a function that undoes that. Undoing is a second renaming, since entries
// that have joined the topic meanwhile hold a copy of the new name.
func (t *Timeline) rename(topic *Topic, to string) (undo func() error, err error) {
	write := func(name TopicName) error {
		members := topic.members()
		for _, s := range members[max(0, len(members)-maxNameCopies):] {
			_, err := t.Update(s.ID, func(e *Entry) error {
				e.TopicRename = name
				return nil
			})
			if err != nil && !errors.Is(err, ErrNotFound) {
				return err
			}
		}
		return nil
	}
	name := topic.renamed(to)
	return func() error { return write((&Topic{ID: topic.ID, given: name}).renamed(topic.given.Name)) }, write(name)
}

// JoinTopics makes one topic of several. Without a name, it has the name of the first of them that was given one.
func (t *Timeline) JoinTopics(namesOrEntryIDs []string, name string) (TopicEdit, error) {
	ts, err := t.topics()
	if err != nil {
		return TopicEdit{}, err
	}
	var topics []*Topic
	for _, ref := range namesOrEntryIDs {
		topic, err := ts.Find(ref)
		if err != nil {
			return TopicEdit{}, err
		}
		if name = cmp.Or(name, topic.given.Name); !slices.Contains(topics, topic) {
			topics = append(topics, topic)
		}
	}
	if len(topics) < 2 {
		return TopicEdit{}, errors.New("joining needs two different topics; `ct topics` lists them")
	}
	if name != "" {
		if name, err = ts.freeName(name, topics...); err != nil {
			return TopicEdit{}, err
		}
	}
	// The oldest topic takes in the others, so that two clones which join them in different orders agree.
	slices.SortFunc(topics, func(a, b *Topic) int { return compareSummaries(a.members()[0], b.members()[0]) })
	undo, err := t.join(topics[0], topics[1:], name)
	return t.edited(topics[0].members()[0], undo, err)
}

func (t *Timeline) join(into *Topic, others []*Topic, name string) (undo func() error, err error) {
	var entries []*Summary
	for _, other := range others {
		entries = append(entries, other.members()...)
	}
	moveBack, err := t.moveAll(entries, into.given)
	if err != nil || name == into.given.Name {
		return moveBack, err
	}
	renameBack, err := t.rename(into, name)
	return func() error { return errors.Join(renameBack(), moveBack()) }, err
}

// keepTopicsWithout keeps the rest of a topic together after one of its entries has been removed. The next entry now
// stores the topic that it was recorded in. If the removed entry was a jump, the next becomes one, with its own title
// as the note.
func (t *Timeline) keepTopicsWithout(removed *Entry, before *Index) error {
	ts := before.Topics()
	recorded := ts.placeOf(removed.ID).recorded
	gone := removed.Summary()
	next := slices.IndexFunc(before.all, func(s *Summary) bool { return compareSummaries(s, gone) > 0 && ts.placeOf(s.ID).recorded == recorded })
	if recorded == nil || next < 0 {
		return nil
	}
	_, err := t.Update(before.all[next].ID, func(e *Entry) error {
		if removed.Relation.Type == RelationJump && e.Relation.Type != RelationJump {
			e.Relation = Relation{Type: RelationJump, Note: e.Title}
		}
		if e.Topic.Recorded = recorded.ID; ts.Of(e.ID) == recorded {
			e.MoveTo(recorded.given)
		}
		return nil
	})
	return err
}
