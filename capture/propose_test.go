package capture_test

import (
	"errors"
	"fmt"
	"testing"

	"code-timeline/capture"
	"code-timeline/store"
)

func TestAProposalIsCheckedAgainstTheFile(t *testing.T) {
	s := newShop(t)
	s.Write("b.txt", "same\nother\nsame\n")
	for want, f := range map[string]capture.FileRequest{
		"not found":                     proposed("b.txt", "absent", "x"),
		"more than once, at lines 1, 3": proposed("b.txt", "same", "x"),
		"does not exist":                proposed("c.txt", "same", "x"),
		"nothing is proposed":           proposed("b.txt", "other", "other"),
		"after is missing":              {Path: "b.txt"},
		"secrets":                       proposed(".env", "", "x"),
	} {
		_, err := s.Propose(f)
		wantError(t, err, want)
	}
	second := proposed("b.txt", "same", "x")
	second.LineStart = 3
	equal(t, "line", must(s.Propose(second)).Entry.Files[0].LineStart, 3)
	s.WantSurvey("unexplained b.txt:1-3")
}

func TestARejectedProposalIsRemembered(t *testing.T) {
	s := newShop(t)
	req := s.Request()
	req.Files = []capture.FileRequest{proposed("a.txt", "line 7\n", "cached\n")}
	first := must(s.W.Propose(t.Context(), req)).Entry
	equal(t, "the same call again", must(s.W.Propose(t.Context(), req)).Entry.ID, first.ID)
	must(s.W.Timeline.Decide(first.ID, store.Decision{Note: "Goes stale."}))
	equal(t, "on the same lines", must(s.Propose(proposed("a.txt", "line 7\n", "memo\n"))).Similar[0].DecisionNote, "Goes stale.")
	equal(t, "elsewhere", len(must(s.Propose(proposed("a.txt", "line 27\n", "x\n"))).Similar), 0)
}

func TestMarkAppliedCapturesWhatWasWritten(t *testing.T) {
	s := newShop(t)
	req := s.Request()
	req.Files = []capture.FileRequest{proposed("a.txt", "line 7\n", "one\ntwo\n")}
	req.LineNotes = []capture.LineNote{{Path: "a.txt", Line: 2, Text: "The second."}}
	id := must(s.W.Propose(t.Context(), req)).Entry.ID
	_, err := s.W.MarkApplied(t.Context(), id, capture.Applied{})
	wantError(t, err, "not accepted")
	must(s.W.Timeline.Decide(id, store.Decision{Accept: true}))
	must(s.W.Timeline.SetNote(id, "Mine."))
	_, err = s.W.MarkApplied(t.Context(), id, capture.Applied{})
	equal(t, "not written", errors.Is(err, capture.ErrNotWritten), true)

	s.Change(7, "zero\none\ntwo\n")
	e := must(s.W.MarkApplied(t.Context(), id, capture.Applied{Note: "The agent's."})).After
	s.WantDelta(e, "-line 7 +zero +one +two")
	equal(t, "kept", fmt.Sprint(e.Status, e.Proposed[0].After, e.Note, e.Files[0].Explanations.After.Lines), "changeone\ntwo\nMine.[{9 The second.}]")
	s.WantSurvey("live e1")
}
