package review

import (
	"slices"

	"code-timeline/store"
	"code-timeline/tui/act"
)

// byTopic lists entries with each topic's together, under its heading. Proposals have no topic, and come first.
// A lone topic that nobody named has no heading, which would only repeat its first title.
func (b *builder) byTopic(entries []*store.Summary) {
	var changes []*store.Summary
	for _, entry := range entries {
		if s := (act.Entry{Summary: entry}); !s.IsChange() {
			b.add(s)
		} else if b.filter.admits(s) {
			changes = append(changes, entry)
		}
	}
	if len(changes) == 0 {
		return
	}
	b.addHeading()
	topics := b.filter.topics.Among(changes)
	for _, topic := range topics {
		if topic.Named || len(topics) > 1 {
			b.addTopic(topic.Entries[0])
		}
		for _, entry := range topic.Entries {
			b.list(act.Entry{Summary: entry})
		}
	}
}

// inOrder lists one commit's entries, or uncommitted ones, in the order given, with a heading wherever the topic
// changes. A commit that holds a single topic needs only its own heading.
func (b *builder) inOrder(entries []*store.Summary) {
	topics := b.filter.topics
	current := topics.Of(entries[0].ID)
	headed := current.Named && entries[0].Commit == "" ||
		slices.ContainsFunc(entries, func(e *store.Summary) bool { return topics.Of(e.ID) != current })
	for i, entry := range entries {
		if headed && (i == 0 || topics.Of(entry.ID) != current) {
			current = topics.Of(entry.ID)
			b.addTopic(entry)
		}
		b.list(act.Entry{Summary: entry})
	}
}

func (b *builder) addTopic(first *store.Summary) {
	b.rows = append(b.rows, row{kind: topicRow, first: first})
}
