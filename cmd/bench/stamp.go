package main

import (
	"fmt"

	"code-timeline/cmd/accuracy/replay"
)

// stamp measures stamping all of a replayed history, and the first part of it.
func (b *bench) stamp() ([]row, error) {
	h, err := replay.Load(b.history, "HEAD", b.commits)
	if err != nil {
		return nil, err
	}
	large := len(h.Commits)
	small := max(1, large/growth)
	var samplers []sampler
	for _, commits := range []int{small, large} {
		r, err := b.replayFixture(h.First(commits))
		if err != nil {
			return nil, err
		}
		samplers = append(samplers, b.firstCall(r, `"commit"`, "stamp", "--json"))
	}
	m, err := medians(min(b.runs, slowRuns), samplers...)
	if err != nil {
		return nil, err
	}
	return []row{{fmt.Sprintf("ct stamp after %d commits", large), m[1], m[0], "ms", fmt.Sprintf("after %d", small), linear(small, large)}}, nil
}
