package exchange

import (
	"testing"

	"code-timeline/store"
)

func TestARevisionOfARecordMaskedByOtherRulesKeepsTheExactText(t *testing.T) {
	a, b := newSite(t), newSite(t)
	e := a.add(t, "Set MAX_TOKEN=100000", "+MAX_TOKEN=100000\n")
	exact := must(a.Update(e.ID, func(e *store.Entry) error {
		e.Files = append(e.Files, store.File{Path: "vault.txt", Content: store.ContentTyped, After: "hidden text\n", Filter: "git-crypt"})
		return nil
	}))(t).After

	// The first release masked this setting, which today's rules leave alone.
	shared, _ := masked(exact.Parts(), "", nil)
	story, code := shared.Story.Value, shared.Code.Value
	story.Title = "Set MAX_TOKEN=[masked]"
	code.Files[0].Masked, code.Files[0].Hunks[0].Lines = true, []store.HunkLine{"+MAX_TOKEN=[masked]\n"}
	shared.Story, shared.Code = shared.Story.Rewritten(story, true), shared.Code.Rewritten(code, true)
	must(b.Merge(t.Context(), store.Batch{Entries: []store.Parts{shared}}))(t)
	revise := func(e *store.Entry) error {
		e.Explanation, e.Files[0].Explanations.After = "Revised.", &store.Explanation{Summary: "Explained."}
		return nil
	}
	same(t, true, must(b.Update(e.ID, revise))(t).After.Files[1].Withheld)
	b.publish(t)
	a.receive(t, b)

	got := must(a.Get(e.ID))(t)
	ok(t, revise(exact))
	exact.Clocks = got.Clocks
	same(t, exact, got)
}
