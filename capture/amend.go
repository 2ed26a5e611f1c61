package capture

import (
	"context"
	"strings"

	"code-timeline/store"
)

// Amendment is a correction of what an entry says, or of where it belongs. An empty field changes nothing.
type Amendment struct {
	Title, Why string
	// Topic is a topic's name or the id of an entry in it. A name that no topic has makes a new one.
	Topic string
	// ByAgent sends a reviewed entry back to review. Agent is who asks, where that is known.
	ByAgent bool
	Agent   store.Agent
}

// Amend rewords an entry, moves it to another topic, or both. The entry keeps its id and its earlier wording.
func (w *Workspace) Amend(ctx context.Context, id string, a Amendment) (store.Revision, error) {
	e, err := w.Timeline.Get(id)
	if err != nil {
		return store.Revision{}, err
	}
	to, moves, err := w.destination(e, a.Topic)
	if err != nil {
		return store.Revision{}, err
	}
	words := Wording(a.Title, a.Why, w.Person(ctx))
	if a.ByAgent {
		words.ByAgent, words.Agent = true, a.Agent
	}
	return w.Timeline.Update(e.ID, func(e *store.Entry) error {
		if moves {
			e.MoveTo(to)
		}
		if reworded := e.Reword(words); a.ByAgent && (reworded || moves) {
			e.Verified = false
		}
		return nil
	})
}

// Wording returns a title and a reason, without the space around them, as the given person wrote them.
func Wording(title, why, by string) store.Wording {
	return store.Wording{Title: strings.TrimSpace(title), Explanation: strings.TrimSpace(why), By: by}
}

// destination returns the topic that a name stands for, and whether the entry has to move to be in it.
func (w *Workspace) destination(e *store.Entry, topic string) (to store.TopicName, moves bool, err error) {
	if strings.TrimSpace(topic) == "" {
		return to, false, nil
	}
	index, err := w.Timeline.Index()
	if err != nil {
		return to, false, err
	}
	topics := index.Topics()
	if to, err = topics.Destination(topic, e.Summary()); err != nil {
		return to, false, err
	}
	return to, topics.Of(e.ID) == nil || to.ID != topics.Of(e.ID).ID, nil
}
