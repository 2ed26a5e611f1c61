package proposal_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"code-timeline/capture"
	"code-timeline/capture/proposal"
	"code-timeline/store"
	"code-timeline/store/atomicfile"
)

func (s *shop) apply(id string) (*store.Entry, error) {
	plan, err := proposal.Prepare(s.T.Context(), s.W, id)
	if err != nil {
		return nil, err
	}
	revision, err := proposal.Apply(s.T.Context(), s.W, plan)
	return revision.After, err
}

func TestApplyClearsAwayWhatAKilledOneLeft(t *testing.T) {
	s := newShop(t)
	s.Write(".ct-apply"+atomicfile.TempSuffix, "half of the fi")
	must(s.apply(s.Accept(proposed("a.txt", "line 5\n", "five\n"))))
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
			equal(t, "status", must(s.apply(s.Accept(c.code))).Status, store.StatusChange)
			equal(t, "file", s.Read("f"), c.want)
			s.WantSurvey("live e1")
		})
	}
}

func TestApplyFollowsAShiftAndLeavesOtherEditsOut(t *testing.T) {
	s := newShop(t)
	insertion := proposed("a.txt", "", "inserted")
	insertion.LineStart = 20
	id := s.Accept(proposed("a.txt", "line 7\n", "seven\n"), insertion, proposed("dir/new.txt", "", "new"))
	s.Change(1, "stray\nline 1\n")
	s.WantDelta(must(s.apply(id)), "-line 7 +seven +inserted +new")
	equal(t, "place", strings.Contains(s.Read("a.txt"), "line 19\ninserted\nline 20\n"), true)
	s.WantSurvey("live e1; unexplained a.txt:1")
}

func TestApplyChangesAllFilesOrNone(t *testing.T) {
	s := newShop(t)
	id := s.Accept(proposed("a.txt", "line 7\n", "seven\n"), proposed("dir/new.txt", "", "new"))
	untouched := func() {
		t.Helper()
		equal(t, "a.txt", s.Read("a.txt"), numbered(30))
		equal(t, "status", must(s.W.Timeline.Get(id)).Status, store.StatusAccepted)
	}
	plan := must(proposal.Prepare(t.Context(), s.W, id))
	s.Write("dir/new.txt", "someone else's\n")
	_, err := proposal.Apply(t.Context(), s.W, plan)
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
	check(os.WriteFile(s.W.Timeline.Dir()+"/snapshots", nil, 0o600))
	_, err = s.apply(id)
	wantError(t, err, "was not applied")
	untouched()
	s.WantSurvey("")

	check(os.Remove(s.W.Timeline.Dir() + "/snapshots"))
	s.WantDelta(must(s.apply(id)), "-line 7 +seven +new")
}

func TestAnApplyThatWasCutShortCanBeFinished(t *testing.T) {
	s := newShop(t)
	id := s.Accept(proposed("a.txt", "line 7\n", "seven\n"), proposed("new.txt", "", "new"))
	s.Change(7, "seven\n")
	s.WantDelta(must(s.apply(id)), "-line 7 +seven +new")
	s.WantSurvey("live e1")

	id = s.Accept(proposed("a.txt", "line 20\n", "twenty\n"))
	s.Change(20, "twenty\n")
	_, err := s.apply(id)
	wantError(t, err, "mark the proposal applied")
}

func TestAnEditedProposalIsAppliedAsEdited(t *testing.T) {
	for name, saved := range map[string]string{
		"plain": "three\nmine\n", "no final newline": "three\nmine", "as Notepad saves it": "\ufeffthree\r\nmine\r\n",
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			req := s.Request()
			req.Files = []capture.FileRequest{{Path: "a.txt", Before: new("line 3\n"), After: new("theirs\nthree")}, {Path: "new.txt", After: new("left alone")}}
			req.LineNotes = []capture.LineNote{{Path: "a.txt", Line: 1, Text: "Gone."}, {Path: "a.txt", Line: 2, Text: "Stays."}}
			id := must(s.W.Propose(t.Context(), req)).Entry.ID
			s.Change(1, "one\nmore\n")

			texts := must(proposal.Code(t.Context(), s.W, id))
			equal(t, "edited before anything is", must(proposal.Edit(t.Context(), s.W, id, texts)).After.Summary().CodeEdited, false)
			texts[0].Text = "\n"
			_, err := proposal.Edit(t.Context(), s.W, id, texts)
			wantError(t, err, "the code is empty")
			texts[0].Text = saved
			edited := must(proposal.Edit(t.Context(), s.W, id, texts)).After
			equal(t, "marks and notes", fmt.Sprint(edited.Summary().CodeEdited, edited.Files[1].Later.Date.IsZero(), edited.Files[0].Explanations.After.Lines), "true true [{4 Stays.}]")

			must(s.W.Timeline.Decide(id, store.Decision{Accept: true}))
			applied := must(proposal.Apply(t.Context(), s.W, must(proposal.Prepare(t.Context(), s.W, id)))).After
			s.WantDelta(applied, "-line 3 +three +mine +left alone")
		})
	}
}
