package agent_test

import (
	"errors"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"code-timeline/advisor/agent"
	"code-timeline/capture"
	"code-timeline/store"
)

const goodAnswer = `{"summary":"Shouts.","lines":[{"line":3,"text":"Louder."},{"line":1,"text":"Begins."}]}`

func (s scene) record(t *testing.T) string {
	t.Helper()
	s.repo.Write("a.txt", "zero\none\nTWO\nthree\n")
	s.repo.Write("logo.bin", "\x00\x01")
	r, err := s.w.Record(t.Context(), capture.Request{Title: "Shout", Explanation: "Too quiet.", Files: []capture.FileRequest{{Path: "a.txt"}, {Path: "logo.bin"}}})
	must(t, err)
	return r.Entry.ID
}

func TestExplainSavesCheckedLinesAndUsage(t *testing.T) {
	s := newScene(t)
	claude := s.Install("claude", `[ ! -e a.txt ] || exit 9`+"\n"+claudeSays("Here {you} are:\n```json\n"+goodAnswer+"\n```"))
	got, err := agent.Explain(t.Context(), s.w, agent.ExplainRequest{EntryID: s.record(t)})
	must(t, err)

	x := got.Entry.Files[0].Explanations.After
	want := &store.Explanation{
		Lines: []store.LineNote{{Line: 1, Text: "Begins."}, {Line: 3, Text: "Louder."}}, Summary: "Shouts.", Date: x.Date,
		Level: store.LevelNormal, Engine: "claude", Model: "sonnet", Usage: store.Usage{Input: 7909, Output: 200, USD: 0.04},
	}
	if d := cmp.Diff(want, x); d != "" {
		t.Error(d)
	}
	contains(t, agent.FormatUsage(got.Usage), "7909 tokens in, 200 out, $0.04")
	contains(t, got.Skipped[0], "logo.bin")
	contains(t, claude.Calls()[0], "--model sonnet --tools  --strict-mcp-config")
	contains(t, claude.Input(), "1* zero\n2  one\n3* TWO\n4  three\n", "Too quiet.")
}

func TestTheChoiceIsRememberedAndAModelStaysWithItsEngine(t *testing.T) {
	s := newScene(t)
	codex, claude := s.Install("codex", codexSays(goodAnswer)), s.Install("claude", claudeSays(goodAnswer))
	id := s.record(t)
	if _, chosen, _ := agent.Remembered(s.w.Store); chosen {
		t.Error("a level counts as chosen before any was")
	}
	choice := agent.Choice{Level: store.LevelConcise, Engine: agent.Codex, Model: "model-a"}
	_, err := agent.Explain(t.Context(), s.w, agent.ExplainRequest{EntryID: id, Choice: choice})
	must(t, err)

	got, err := agent.Explain(t.Context(), s.w, agent.ExplainRequest{EntryID: id, Side: store.SideBefore})
	must(t, err)
	if both := got.Entry.Files[0].Explanations; got.Choice != choice || both.Before == nil || both.After == nil {
		t.Errorf("got %+v and %+v", got.Choice, both)
	}
	contains(t, codex.Calls()[1], "--sandbox read-only", "--ignore-user-config", "features.shell_tool=false", "-m model-a -")
	contains(t, codex.Input(), "1  one\n2* two\n3  three\n", "one short sentence")

	_, err = agent.Explain(t.Context(), s.w, agent.ExplainRequest{EntryID: id, Choice: agent.Choice{Engine: agent.Claude}})
	must(t, err)
	contains(t, claude.Calls()[0], "--model sonnet")
}

func TestAFailureKeepsTheOldExplanation(t *testing.T) {
	s := newScene(t)
	s.Install("claude", claudeSays(goodAnswer))
	id := s.record(t)
	first, err := agent.Explain(t.Context(), s.w, agent.ExplainRequest{EntryID: id})
	must(t, err)
	for _, c := range []struct {
		script  string
		timeout time.Duration
		want    error
		says    string
	}{
		{claudeSays(`{"lines":[{"line":1,"text":"Fine."},{"line":99,"text":"Not there."}]}`), 0, agent.ErrFailed, "line 99"},
		{claudeSays("I would rather not."), 0, agent.ErrFailed, "not the JSON"},
		{claudeSays(`{"lines":[]}`), 0, agent.ErrFailed, "explains nothing"},
		{"sleep 600", 50 * time.Millisecond, agent.ErrTimeout, "50ms"},
	} {
		s.Install("claude", c.script)
		_, err := agent.Explain(t.Context(), s.w, agent.ExplainRequest{EntryID: id, Timeout: c.timeout, Choice: agent.Choice{Model: "typo"}})
		if !errors.Is(err, c.want) {
			t.Fatalf("got %v, want %v", err, c.want)
		}
		contains(t, err.Error(), c.says)
	}
	e, err := s.w.Timeline.Get(id)
	must(t, err)
	if d := cmp.Diff(first.Entry.Files, e.Files); d != "" {
		t.Error(d)
	}
	if c, _, _ := agent.Remembered(s.w.Store); c.Model != "sonnet" {
		t.Errorf("the model %q is remembered, though it never worked", c.Model)
	}
}
