package advisor

import (
	"context"
	"slices"

	"code-timeline/capture"
	"code-timeline/store"
)

// BranchTopic is a topic with the entries that it has on this branch.
type BranchTopic struct {
	*store.Topic
	// Commits lists the commits that hold some of them, and Uncommitted counts those that wait for one.
	Commits     []string
	Uncommitted int
	// Needs lists the uncommitted topics that it builds on.
	Needs []*store.Topic
}

// BranchTopics returns the topics since a base; see netdiff.FindBase. The committed ones come first,
// oldest first. The others follow in the order in which they would be committed.
func BranchTopics(ctx context.Context, w *capture.Workspace, base string) ([]BranchTopic, error) {
	branch, err := CheckBranch(ctx, w, base)
	if err != nil {
		return nil, err
	}
	s, err := w.SurveyKnown(ctx)
	if err != nil {
		return nil, err
	}
	return topicsOf(s, branch.Entries), nil
}

// UncommittedTopics returns the topics of the uncommitted entries, in the order in which they would be committed.
func UncommittedTopics(ctx context.Context, w *capture.Workspace) ([]BranchTopic, error) {
	s, err := w.Survey(ctx)
	if err != nil {
		return nil, err
	}
	return topicsOf(s, nil), nil
}

// topicsOf returns the topics of the live entries and some others.
func topicsOf(s *capture.Survey, others []*store.Summary) []BranchTopic {
	listed := map[string]bool{}
	for _, e := range slices.Concat(others, s.Live) {
		listed[e.ID] = true
	}
	g, position := s.TopicGraph(), map[string]int{}
	waiting := slices.Concat(g.Order()...)
	for i, t := range waiting {
		position[t.ID] = i + 1
	}
	var topics []BranchTopic
	for _, t := range s.Index.Topics().Among(where(s.Index.All(), func(e *store.Summary) bool { return listed[e.ID] })) {
		topic := BranchTopic{Topic: t}
		for _, e := range t.Entries {
			if commit := s.CommitOf(e.ID); commit != "" && !slices.Contains(topic.Commits, commit) {
				topic.Commits = append(topic.Commits, commit)
			}
		}
		if n := position[t.ID]; n > 0 {
			topic.Uncommitted = len(waiting[n-1].Entries)
			for _, d := range g.Needs(waiting[n-1]) {
				if !slices.Contains(topic.Needs, d.Needs) {
					topic.Needs = append(topic.Needs, d.Needs)
				}
			}
		}
		topics = append(topics, topic)
	}
	slices.SortStableFunc(topics, func(a, b BranchTopic) int { return position[a.ID] - position[b.ID] })
	return topics
}
