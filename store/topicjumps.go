package store

// An entry that does not say where it was recorded, such as one from the first release, gets its topic from the
// entries before it. It continues its conversation's topic, unless it is a jump or that topic was committed without it.

// entrySequence is what one conversation has recorded on one branch since its last jump.
type entrySequence struct {
	last *Summary
	// topic is the topic that last was recorded in, and uncommitted the one that the entries with no stamp were
	// recorded in.
	topic, uncommitted *Topic
}

func (s *entrySequence) add(e *Summary, recorded *Topic) {
	if e.Relation.Type == RelationJump || e.Topic.Recorded != "" && recorded != s.topic {
		s.uncommitted = nil
	}
	if s.last, s.topic = e, recorded; e.Commit == "" && e.Status == StatusChange {
		s.uncommitted = recorded
	}
}

// continuedBy returns the topic that e continues, or nil if it starts one.
func (s *entrySequence) continuedBy(e *Summary) *Topic {
	switch {
	case s.last == nil || e.Relation.Type == RelationJump:
		return nil
	case e.Commit == "" && s.uncommitted != nil:
		return s.uncommitted
	case e.Commit == s.last.Commit || e.Origin.Base == s.last.Origin.Base && e.Origin.Base != "":
		return s.topic
	}
	return nil
}

// recorder is a conversation in a worktree. Entries from other machines have no worktree, and are told apart by their
// author.
type recorder struct{ conversation, worktree, author string }

// recorderSequences holds a recorder's latest sequence, and those of the branches that it has left.
type recorderSequences struct {
	latest entrySequence
	left   map[string]entrySequence
}

type sequences map[recorder]*recorderSequences

// of returns the sequence that an entry comes next in.
func (all sequences) of(e *Summary) *entrySequence {
	who := recorder{conversation: e.Agent.Conversation, worktree: e.Origin.Worktree}
	if who.worktree == "" {
		who.author = e.Author
	}
	r := all[who]
	if r == nil {
		r = &recorderSequences{}
		all[who] = r
	}
	if last := r.latest.last; last != nil && last.Origin.Branch != e.Origin.Branch {
		if r.left == nil {
			r.left = map[string]entrySequence{}
		}
		r.left[last.Origin.Branch] = r.latest
		// Uncommitted work comes along when the branch is switched, and its topic with it.
		own := r.left[e.Origin.Branch]
		carried := last.Commit == e.Commit && last.Origin.Base == e.Origin.Base ||
			own.continuedBy(e) == nil && (last.Commit == e.Commit || r.latest.uncommitted != nil)
		if !carried {
			r.latest = own
		}
	}
	return &r.latest
}
