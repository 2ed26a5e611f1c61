package hook_test

import (
	"testing"

	"code-timeline/capture/revert"
	"code-timeline/mcp/hosts/hook"
	"code-timeline/store"
)

func (s scene) reverts(id, note string) {
	plan, err := revert.Prepare(s.t.Context(), s.w, revert.Request{ID: id})
	s.must(err)
	_, err = revert.Apply(s.t.Context(), s.w, plan, note)
	s.must(err)
}

func TestARevertIsToldToItsWriterAndIsNeverTheAgentsEdit(t *testing.T) {
	s := newScene(t)
	a, b := s.talker("claude", "a"), s.talker("codex", "b")
	id := a.writes("a.txt", "ONE\ntwo\nthree\n")
	b.writes("a.txt", "ONE\ntwo\nTHREE\n")

	s.reverts(id, "Too loud.")
	b.hears(hook.Stop)
	a.hears(hook.Stop, "Change "+store.ShortID(id), `was reverted: its code is no longer in "a.txt"`, `"Too loud."`)
	a.hears(hook.Stop)
	s.must(revert.Undo(t.Context(), s.w, id))
	a.hears(hook.Prompt, `its code is back in "a.txt"`)
	a.hears(hook.Prompt)

	s.repo.Commit("Shout")
	s.reverts(id, "Still too loud.")
	b.hears(hook.Prompt)
	a.hears(hook.Prompt, `Revert \"Write a.txt\"`, `"Still too loud."`)
	next, err := s.w.Timeline.Get(a.writes("a.txt", "one\ntwo\nTHREE\nfour\n"))
	if s.must(err); next.Files[0].Added != 1 || next.Files[0].Removed != 0 {
		t.Errorf("the agent's next entry took the revert's lines: %+v", next.Files[0].Hunks)
	}
}
