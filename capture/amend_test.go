package capture_test

import (
	"fmt"
	"testing"

	"code-timeline/capture"
)

func TestOnlyAnAgentsCorrectionSendsAnEntryBackToReview(t *testing.T) {
	s := newShop(t)
	e := s.Edited("line 3", "three")
	for _, c := range []struct {
		capture.Amendment
		stays bool
	}{
		{capture.Amendment{Title: "By the person", Topic: "Numbers"}, true},
		{capture.Amendment{Title: "By the person", Topic: "Numbers", ByAgent: true}, true},
		{capture.Amendment{Why: "By the agent.", ByAgent: true}, false},
		{capture.Amendment{Topic: "Words", ByAgent: true}, false},
	} {
		must(s.W.Review(t.Context(), e.ID, true, nil))
		equal(t, fmt.Sprintf("reviewed after %+v", c.Amendment), must(s.W.Amend(t.Context(), e.ID, c.Amendment)).After.Verified, c.stays)
	}
	earlier, present := s.Again(e).WordingHistory()
	equal(t, "wordings", fmt.Sprint(len(earlier), earlier[0].Title, earlier[1].ByAgent, present.ByAgent), "2e1false true")
}

func TestUndoingARewordingBringsTheWordsAndTheTopicBack(t *testing.T) {
	s := newShop(t)
	e := s.Edited("line 3", "three")
	check(s.W.Timeline.Undo(must(s.W.Amend(t.Context(), e.ID, capture.Amendment{Title: "Other", Topic: "Numbers"}))))
	equal(t, "title and topic", s.Again(e).Title+must(s.W.Timeline.Index()).Topics().NameOf(e.ID), "e1e1")
}
