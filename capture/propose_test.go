package capture_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/store/atomicfile"
)

func proposed(path, before, after string) capture.FileRequest {
	return capture.FileRequest{Path: path, Before: &before, After: &after}
}

func (s *shop) propose(files ...capture.FileRequest) (capture.Proposal, error) {
	req := s.request()
	req.Files = files
	return s.w.Propose(s.t.Context(), req)
}

func (s *shop) accept(files ...capture.FileRequest) string {
	id := must(s.propose(files...)).Entry.ID
	must(s.w.Timeline.Decide(id, store.Decision{Accept: true}))
	return id
}

func (s *shop) apply(id string) (*store.Entry, error) {
	plan, err := s.w.PlanApply(s.t.Context(), id)
	if err != nil {
		return nil, err
	}
	revision, err := s.w.Apply(s.t.Context(), plan)
	return revision.After, err
}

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
		_, err := s.propose(f)
		wantError(t, err, want)
	}
	second := proposed("b.txt", "same", "x")
	second.LineStart = 3
	equal(t, "line", must(s.propose(second)).Entry.Files[0].LineStart, 3)
	s.wantSurvey("unexplained b.txt:1-3")
}

func TestARejectedProposalIsRemembered(t *testing.T) {
	s := newShop(t)
	req := s.request()
	req.Files = []capture.FileRequest{proposed("a.txt", "line 7\n", "cached\n")}
	first := must(s.w.Propose(t.Context(), req)).Entry
	equal(t, "the same call again", must(s.w.Propose(t.Context(), req)).Entry.ID, first.ID)
	must(s.w.Timeline.Decide(first.ID, store.Decision{Note: "Goes stale."}))
	equal(t, "on the same lines", must(s.propose(proposed("a.txt", "line 7\n", "memo\n"))).Similar[0].DecisionNote, "Goes stale.")
	equal(t, "elsewhere", len(must(s.propose(proposed("a.txt", "line 27\n", "x\n"))).Similar), 0)
}

func TestMarkAppliedCapturesWhatWasWritten(t *testing.T) {
	s := newShop(t)
	req := s.request()
	req.Files = []capture.FileRequest{proposed("a.txt", "line 7\n", "one\ntwo\n")}
	req.LineNotes = []capture.LineNote{{Path: "a.txt", Line: 2, Text: "The second."}}
	id := must(s.w.Propose(t.Context(), req)).Entry.ID
	_, err := s.w.MarkApplied(t.Context(), id, capture.Applied{})
	wantError(t, err, "not accepted")
	must(s.w.Timeline.Decide(id, store.Decision{Accept: true}))
	must(s.w.Timeline.SetNote(id, "Mine."))
	_, err = s.w.MarkApplied(t.Context(), id, capture.Applied{})
	equal(t, "not written", errors.Is(err, capture.ErrNotWritten), true)

	s.change(7, "zero\none\ntwo\n")
	e := must(s.w.MarkApplied(t.Context(), id, capture.Applied{Note: "The agent's."})).After
	s.wantDelta(e, "-line 7 +zero +one +two")
	equal(t, "kept", fmt.Sprint(e.Status, e.Proposed[0].After, e.Note, e.Files[0].Explanations.After.Lines), "changeone\ntwo\nMine.[{9 The second.}]")
	s.wantSurvey("live e1")
}

func TestApplyClearsAwayWhatAKilledOneLeft(t *testing.T) {
	s := newShop(t)
	s.Write(".ct-apply"+atomicfile.TempSuffix, "half of the fi")
	must(s.apply(s.accept(proposed("a.txt", "line 5\n", "five\n"))))
	equal(t, "status", s.Git("status", "--short"), " M a.txt")
}

func TestApplyWritesTheProposedCode(t *testing.T) {
	at := func(f capture.FileRequest, start, end int) capture.FileRequest {
		f.LineStart, f.LineEnd = start, end
		return f
	}
	const file = "a\nb c\nd\n"
	for name, c := range map[string]struct {
		file string
		code capture.FileRequest
		want string
	}{
		"whole lines":     {file, proposed("f", "b c\n", "x"), "a\nx\nd\n"},
		"a spare newline": {file, proposed("f", "b c", "x\n"), "a\nx\nd\n"},
		"part of a line":  {file, proposed("f", "c", "x"), "a\nb x\nd\n"},
		"a removal":       {file, proposed("f", "b c", ""), "a\nd\n"},
		"by range":        {file, at(proposed("f", "", "x"), 2, 3), "a\nx\n"},
		"above a line":    {file, at(proposed("f", "", "x"), 2, 0), "a\nx\nb c\nd\n"},
		"at the end":      {"a\nb", proposed("f", "", "x"), "a\nb\nx\n"},
		"the whole file":  {file, proposed("f", "", file+"e\n"), file + "e\n"},
		"CRLF":            {"a\r\nb\r\nc\r\n", proposed("f", "a\nb", "x\ny"), "x\r\ny\r\nc\r\n"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			s.Write("f", c.file)
			s.Pull("File")
			equal(t, "status", must(s.apply(s.accept(c.code))).Status, store.StatusChange)
			equal(t, "file", s.Read("f"), c.want)
			s.wantSurvey("live e1")
		})
	}
}

func TestApplyFollowsAShiftAndLeavesOtherEditsOut(t *testing.T) {
	s := newShop(t)
	insertion := proposed("a.txt", "", "inserted")
	insertion.LineStart = 20
	id := s.accept(proposed("a.txt", "line 7\n", "seven\n"), insertion, proposed("dir/new.txt", "", "new"))
	s.change(1, "stray\nline 1\n")
	s.wantDelta(must(s.apply(id)), "-line 7 +seven +inserted +new")
	equal(t, "place", strings.Contains(s.Read("a.txt"), "line 19\ninserted\nline 20\n"), true)
	s.wantSurvey("live e1; unexplained a.txt:1")
}

func TestApplyChangesAllFilesOrNone(t *testing.T) {
	s := newShop(t)
	id := s.accept(proposed("a.txt", "line 7\n", "seven\n"), proposed("dir/new.txt", "", "new"))
	untouched := func() {
		t.Helper()
		equal(t, "a.txt", s.Read("a.txt"), numbered(30))
		equal(t, "status", must(s.w.Timeline.Get(id)).Status, store.StatusAccepted)
	}
	plan := must(s.w.PlanApply(t.Context(), id))
	s.Write("dir/new.txt", "someone else's\n")
	_, err := s.w.Apply(t.Context(), plan)
	wantError(t, err, "changed after the preview")
	_, err = s.apply(id)
	wantError(t, err, "no longer fits")
	untouched()

	// A file where a folder must go fails the second write.
	check(os.RemoveAll(s.Path("dir")))
	s.Write("dir", "")
	_, err = s.apply(id)
	wantError(t, err, "was not applied")
	untouched()

	// A file where the snapshots go fails the last step.
	s.Remove("dir")
	check(os.WriteFile(s.w.Timeline.Dir()+"/snapshots", nil, 0o600))
	_, err = s.apply(id)
	wantError(t, err, "was not applied")
	untouched()
	s.wantSurvey("")

	check(os.Remove(s.w.Timeline.Dir() + "/snapshots"))
	s.wantDelta(must(s.apply(id)), "-line 7 +seven +new")
}

func TestAnApplyThatWasCutShortCanBeFinished(t *testing.T) {
	s := newShop(t)
	id := s.accept(proposed("a.txt", "line 7\n", "seven\n"), proposed("new.txt", "", "new"))
	s.change(7, "seven\n")
	s.wantDelta(must(s.apply(id)), "-line 7 +seven +new")
	s.wantSurvey("live e1")

	id = s.accept(proposed("a.txt", "line 20\n", "twenty\n"))
	s.change(20, "twenty\n")
	_, err := s.apply(id)
	wantError(t, err, "mark the proposal applied")
}
