package capture_test

import (
	"fmt"
	"testing"

	"code-timeline/capture"
	"code-timeline/store"
)

func TestOnlyAnAgentsCorrectionSendsAnEntryBackToReview(t *testing.T) {
	s := newShop(t)
	e := s.edited("line 3", "three")
	for _, c := range []struct {
		capture.Amendment
		stays bool
	}{
		{capture.Amendment{Title: "By the person", Topic: "Numbers"}, true},
		{capture.Amendment{Title: "By the person", Topic: "Numbers", ByAgent: true}, true},
		{capture.Amendment{Why: "By the agent.", ByAgent: true}, false},
		{capture.Amendment{Topic: "Words", ByAgent: true}, false},
	} {
		must(s.w.Review(t.Context(), e.ID, true, nil))
		equal(t, fmt.Sprintf("reviewed after %+v", c.Amendment), must(s.w.Amend(t.Context(), e.ID, c.Amendment)).After.Verified, c.stays)
	}
	earlier, present := s.again(e).WordingHistory()
	equal(t, "wordings", fmt.Sprint(len(earlier), earlier[0].Title, earlier[1].ByAgent, present.ByAgent), "2e1false true")
}

func TestUndoingARewordingBringsTheWordsAndTheTopicBack(t *testing.T) {
	s := newShop(t)
	e := s.edited("line 3", "three")
	check(s.w.Timeline.Undo(must(s.w.Amend(t.Context(), e.ID, capture.Amendment{Title: "Other", Topic: "Numbers"}))))
	equal(t, "title and topic", s.again(e).Title+must(s.w.Timeline.Index()).Topics().NameOf(e.ID), "e1e1")
}

func TestAnEditedProposalIsAppliedAsEdited(t *testing.T) {
	for name, saved := range map[string]string{
		"plain": "three\nmine\n", "no final newline": "three\nmine", "as Notepad saves it": "\ufeffthree\r\nmine\r\n",
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			req := s.request()
			req.Files = []capture.FileRequest{{Path: "a.txt", Before: new("line 3\n"), After: new("theirs\nthree")}, {Path: "new.txt", After: new("left alone")}}
			req.LineNotes = []capture.LineNote{{Path: "a.txt", Line: 1, Text: "Gone."}, {Path: "a.txt", Line: 2, Text: "Stays."}}
			id := must(s.w.Propose(t.Context(), req)).Entry.ID
			s.change(1, "one\nmore\n")

			texts := must(s.w.ProposedCode(t.Context(), id))
			equal(t, "edited before anything is", must(s.w.EditProposal(t.Context(), id, texts)).After.Summary().CodeEdited, false)
			texts[0].Text = "\n"
			_, err := s.w.EditProposal(t.Context(), id, texts)
			wantError(t, err, "the code is empty")
			texts[0].Text = saved
			edited := must(s.w.EditProposal(t.Context(), id, texts)).After
			equal(t, "marks and notes", fmt.Sprint(edited.Summary().CodeEdited, edited.Files[1].Later.Date.IsZero(), edited.Files[0].Explanations.After.Lines), "true true [{4 Stays.}]")

			must(s.w.Timeline.Decide(id, store.Decision{Accept: true}))
			applied := must(s.w.Apply(t.Context(), must(s.w.PlanApply(t.Context(), id)))).After
			s.wantDelta(applied, "-line 3 +three +mine +left alone")
		})
	}
}
