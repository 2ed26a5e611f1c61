package advisor

import (
	"fmt"
	"slices"
	"strings"

	"code-timeline/capture"
	"code-timeline/store"
)

// CommitChoice says which topics to commit. The zero value is the first one.
type CommitChoice struct {
	// Topics holds names or entries' ids, in the order wanted.
	Topics []string
	// All adds every other topic, after those.
	All bool
	// Join lets a chosen topic take along the topics that it needs and that would not be committed before it.
	Join bool
}

// Inseparable is a set of topics that cannot be committed apart, or not in the order that was chosen.
type Inseparable struct {
	Topics []*store.Topic
	// Lines says, a line for each pair of topics, where one builds on the other.
	Lines []string
}

// Names lists the topics' names as a sentence does.
func (t Inseparable) Names() string {
	names := make([]string, len(t.Topics))
	for i, topic := range t.Topics {
		names[i] = quotedName(topic)
	}
	return inWords(names)
}

func (t Inseparable) String() string { return t.Names() + " cannot be separated: " + t.places() }

func (t Inseparable) places() string {
	return named(t.Lines, "; ", func(line string) string { return line })
}

// EntryIDs returns an entry of each topic, as Timeline.JoinTopics takes them.
func (t Inseparable) EntryIDs() []string {
	ids := make([]string, len(t.Topics))
	for i, topic := range t.Topics {
		ids[i] = topic.Entries[0].ID
	}
	return ids
}

// OrderError reports that a chosen topic, the first of Topics, cannot be committed before the others.
type OrderError struct {
	Inseparable
	// Mutual says that no other order would do either.
	Mutual bool
}

func (e *OrderError) Error() string {
	problem := fmt.Sprintf("%s cannot be committed before %s", quotedName(e.Topics[0]), Inseparable{Topics: e.Topics[1:]}.Names())
	if e.Mutual {
		problem = e.Names() + " cannot be separated"
	}
	return problem + ":\n  " + strings.Join(e.Lines, "\n  ")
}

// dependenciesAmong describes the dependencies between some topics.
func dependenciesAmong(g *capture.TopicGraph, topics []*store.Topic) Inseparable {
	joined := Inseparable{Topics: topics}
	for _, t := range topics {
		for _, other := range topics {
			var places []string
			for _, d := range g.Needs(t) {
				if place := spanName(d.Span); d.Needs == other && !slices.Contains(places, place) {
					places = append(places, place)
				}
			}
			if len(places) > 0 {
				at := named(places, ", ", func(place string) string { return place })
				joined.Lines = append(joined.Lines, fmt.Sprintf("%s builds on %s at %s", quotedName(t), quotedName(other), at))
			}
		}
	}
	return joined
}

// commitOrder returns the topics of each commit, in order. The commits of the chosen topics come
// first, and chosen is their number.
func commitOrder(s *capture.Survey, g *capture.TopicGraph, choice CommitChoice) (order [][]*store.Topic, chosen int, err error) {
	placed, natural := map[*store.Topic]bool{}, g.Order()
	for _, name := range choice.Topics {
		t, err := uncommittedTopic(s, g.Topics, name)
		if err != nil {
			return nil, 0, err
		}
		if placed[t] {
			continue
		}
		together := []*store.Topic{t}
		placed[t] = true
		for i := 0; i < len(together); i++ {
			for _, d := range g.Needs(together[i]) {
				if !placed[d.Needs] {
					placed[d.Needs], together = true, append(together, d.Needs)
				}
			}
		}
		if len(together) > 1 && !choice.Join {
			mutual := slices.ContainsFunc(natural, func(topics []*store.Topic) bool { return len(topics) == len(together) && slices.Contains(topics, t) })
			return nil, 0, &OrderError{Inseparable: dependenciesAmong(g, together), Mutual: mutual}
		}
		order = append(order, together)
	}
	chosen = len(order)
	return append(order, slices.DeleteFunc(natural, func(topics []*store.Topic) bool { return placed[topics[0]] })...), chosen, nil
}

// uncommittedTopic finds a topic, by its name or an entry's id, among those that wait for a commit.
func uncommittedTopic(s *capture.Survey, waiting []*store.Topic, name string) (*store.Topic, error) {
	whole, err := s.Index.Topics().Find(name, waiting...)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(waiting, func(t *store.Topic) bool { return t.ID == whole.ID }); i >= 0 {
		return waiting[i], nil
	}
	return nil, fmt.Errorf("%w: no entry of %s is uncommitted in this working tree; `ct topics` lists the topics", ErrNothingToCommit, quotedName(whole))
}
