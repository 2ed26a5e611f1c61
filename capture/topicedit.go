package capture

import (
	"context"

	"code-timeline/store"
)

// RenameTopic is like Timeline.RenameTopic. If several topics have the name, it prefers one that is uncommitted here.
func (w *Workspace) RenameTopic(ctx context.Context, nameOrEntryID, to string) (store.TopicEdit, error) {
	ids, err := w.entriesOfTopics(ctx, []string{nameOrEntryID})
	if err != nil {
		return store.TopicEdit{}, err
	}
	return w.Timeline.RenameTopic(ids[0], to)
}

// JoinTopics is like Timeline.JoinTopics. If several topics have a name, it prefers one that is uncommitted here.
func (w *Workspace) JoinTopics(ctx context.Context, namesOrEntryIDs []string, name string) (store.TopicEdit, error) {
	ids, err := w.entriesOfTopics(ctx, namesOrEntryIDs)
	if err != nil {
		return store.TopicEdit{}, err
	}
	return w.Timeline.JoinTopics(ids, name)
}

// entriesOfTopics returns the id of an entry in each of some topics.
func (w *Workspace) entriesOfTopics(ctx context.Context, namesOrEntryIDs []string) ([]string, error) {
	if w.Repo == nil {
		return namesOrEntryIDs, nil
	}
	s, err := w.SurveyKnown(ctx)
	if err != nil {
		return nil, err
	}
	topics := s.Index.Topics()
	ids, waiting := make([]string, len(namesOrEntryIDs)), topics.Among(s.Live)
	for i, name := range namesOrEntryIDs {
		topic, err := topics.Find(name, waiting...)
		if err != nil {
			return nil, err
		}
		if ids[i] = name; len(topic.Entries) > 0 {
			ids[i] = topic.Entries[0].ID
		}
	}
	return ids, nil
}
