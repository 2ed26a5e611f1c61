package capture

import (
	"cmp"
	"slices"

	"code-timeline/capture/journal"
	"code-timeline/store"
)

// Dependency is lines at which one topic builds on another, which must therefore be committed first.
type Dependency struct {
	Span
	Topic, Needs *store.Topic
}

// TopicGraph is the uncommitted topics, and which of them build on which.
type TopicGraph struct {
	// Topics is in the order of their first entries. Each holds only its uncommitted entries.
	Topics []*store.Topic
	needs  map[*store.Topic][]Dependency
}

// TopicGraph looks up the dependencies between the uncommitted topics.
func (s *Survey) TopicGraph() *TopicGraph {
	g := &TopicGraph{needs: map[*store.Topic][]Dependency{}}
	if len(s.Live) == 0 {
		return g
	}
	if g.Topics = s.Index.Topics().Among(s.Live); len(g.Topics) < 2 {
		return g
	}
	numbers := make(map[string]int, len(s.Live))
	for i, t := range g.Topics {
		for _, e := range t.Entries {
			numbers[e.ID] = i + 1
		}
	}
	for _, state := range s.StatesOf(s.Live) {
		for _, n := range state.Needs(func(id string) int { return numbers[id] }) {
			d := Dependency{SpanOnDisk(state.DiskLines(n.Path), Span(n.Place)), g.Topics[numbers[n.EntryID]-1], g.Topics[numbers[n.Needs]-1]}
			g.needs[d.Topic] = append(g.needs[d.Topic], d)
		}
	}
	return g
}

// StatesOf returns the states of some entries' files, each once.
func (s *Survey) StatesOf(entries []*store.Summary) (states []*journal.State) {
	seen := map[*journal.State]bool{nil: true}
	for _, e := range entries {
		for _, f := range e.Files {
			if state := s.states[f.Path]; !seen[state] {
				seen[state], states = true, append(states, state)
			}
		}
	}
	return states
}

// Needs lists where a topic builds on others.
func (g *TopicGraph) Needs(t *store.Topic) []Dependency { return g.needs[t] }

// Order returns the topics by their first entries, except that each comes after those it builds on. Topics that
// build on each other cannot be separated, and share a place in the order.
func (g *TopicGraph) Order() (order [][]*store.Topic) {
	position := make(map[*store.Topic]int, len(g.Topics))
	for i, t := range g.Topics {
		position[t] = i
	}
	oldestFirst := func(a, b *store.Topic) int { return cmp.Compare(position[a], position[b]) }
	// This is Tarjan's algorithm for strongly connected components. depth is a topic's place on the stack.
	var stack []*store.Topic
	depth := map[*store.Topic]int{}
	var visit func(t *store.Topic) (lowest int)
	visit = func(t *store.Topic) int {
		if known, seen := depth[t]; seen {
			return known
		}
		own := len(stack)
		depth[t], stack = own, append(stack, t)
		var needed []*store.Topic
		for _, d := range g.needs[t] {
			needed = append(needed, d.Needs)
		}
		lowest := own
		for _, other := range slices.SortedFunc(slices.Values(needed), oldestFirst) {
			lowest = min(lowest, visit(other))
		}
		if lowest == own {
			for _, placed := range stack[own:] {
				depth[placed] = len(g.Topics)
			}
			order, stack = append(order, slices.SortedFunc(slices.Values(stack[own:]), oldestFirst)), stack[:own]
		}
		return lowest
	}
	for _, t := range g.Topics {
		visit(t)
	}
	return order
}

// Topics returns the uncommitted topics in the order in which they would be committed. Each holds only its uncommitted entries.
func (s *Survey) Topics() []*store.Topic { return slices.Concat(s.TopicGraph().Order()...) }
