package store

import "slices"

// Topic returns the changes from the jump before an entry up to the next jump, oldest first. Only those of the
// same conversation, working tree and branch count. An entry that is no change is a topic by itself.
func (x *Index) Topic(e *Summary) []*Summary {
	if e.Status != StatusChange {
		return []*Summary{e}
	}
	var topic []*Summary
	for _, s := range x.All() {
		if s.Status != StatusChange || s.Agent.Conversation != e.Agent.Conversation || s.Origin.Worktree != e.Origin.Worktree || s.Origin.Branch != e.Origin.Branch {
			continue
		}
		if s.Relation.Type == RelationJump {
			if compareSummaries(s, e) > 0 {
				break
			}
			topic = nil
		}
		topic = append(topic, s)
	}
	return topic
}

// passOnJump makes the entry after a forgotten jump start the topic. The jump's note is forgotten with it.
func (t *Timeline) passOnJump(forgotten *Entry, before *Index) error {
	if forgotten.Relation.Type != RelationJump {
		return nil
	}
	rest := slices.DeleteFunc(before.Topic(forgotten.Summary()), func(s *Summary) bool { return s.ID == forgotten.ID })
	if len(rest) == 0 {
		return nil
	}
	_, err := t.Update(rest[0].ID, func(e *Entry) error {
		e.Relation = Relation{Type: RelationJump, Note: e.Title}
		return nil
	})
	return err
}
