package advisor

import (
	"slices"

	"code-timeline/capture"
	"code-timeline/store"
)

// untangler reorders the topics of conversations that took turns in one file. It holds the first entry of each topic that it has moved.
type untangler map[*store.Summary]bool

// untangle returns the waiting topics in a better order if the first builds on the lines or the file of a later
// one, and otherwise nil. That topic moves to the front. If it has moved before, each needs the other, and they become one.
func (moved untangler) untangle(waiting [][]*store.Summary, obstacles []capture.Obstacle) [][]*store.Summary {
	underneath := func(e *store.Summary) bool {
		return slices.ContainsFunc(obstacles, func(o capture.Obstacle) bool { return o.Needs == e.ID })
	}
	first, rest := waiting[0], slices.Clone(waiting[1:])
	at := slices.IndexFunc(rest, func(topic []*store.Summary) bool { return slices.ContainsFunc(topic, underneath) })
	if at < 0 {
		return nil
	}
	needed := rest[at]
	if rest = slices.Delete(rest, at, at+1); !moved[needed[0]] {
		moved[needed[0]] = true
		return append([][]*store.Summary{needed, first}, rest...)
	}
	both := slices.Concat(first, needed)
	slices.SortStableFunc(both, func(a, b *store.Summary) int { return a.Date.Compare(b.Date) })
	return append([][]*store.Summary{both}, rest...)
}
