package exchange

import (
	"encoding/json"
	"strings"
	"testing"

	"code-timeline/store"
)

const correctedSecret = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"

// corrected has a secret in an earlier wording, a topic's name, a moved comment and the code of a squash.
func corrected(t *testing.T) (site, *store.Entry) {
	s := newSite(t)
	target, squashed := s.add(t, "Use "+correctedSecret, "+one\n"), s.add(t, "Two", "+token = "+correctedSecret+"\n")
	must(s.AddThread(squashed.ID, store.Anchor{}, store.Message{Text: "Is " + correctedSecret + " live?"}))(t)
	must(s.MoveToTopic([]string{target.ID}, "Rotate "+correctedSecret))(t)
	must(s.RenameTopic(target.ID, "Revoke "+correctedSecret))(t)
	both := store.Patch{Date: target.Date, Files: append(target.Files, squashed.Files...)}
	shares := []store.MemberCode{{Entry: target, Role: store.SquashTarget, Patch: both}, {Entry: squashed, Role: store.Squashed}}
	return s, must(s.Squash(shares, store.Wording{Title: "Use a token", Explanation: "It is " + correctedSecret}))(t)[0]
}

func TestCorrectionsAreMaskedAndTheAuthorKeepsTheExactText(t *testing.T) {
	s, e := corrected(t)
	all := must(s.Index())(t).WithSquashed()
	must(s.sharedHistory().PublishAll(t.Context(), all, func(*store.Entry) bool { return true }, nothingHidden, nil))(t)
	shared := string(must(json.Marshal(s.shared(t)))(t))
	holds(t, shared, `"wordings"`, `"regroupings"`, `"movedThreads"`, `"inTopic"`, `"topicRename"`)
	same(t, false, strings.Contains(shared, correctedSecret))

	mate := newSite(t)
	mate.receive(t, s)
	must(mate.Update(e.ID, func(e *store.Entry) error {
		e.Reword(store.Wording{Title: "Use a short-lived token"})
		e.Files[1].Explanations.After = &store.Explanation{Summary: "Explained."}
		return nil
	}))(t)
	mate.publish(t)
	s.receive(t, mate)
	got := must(s.Get(e.ID))(t)
	_, present := got.WordingHistory()
	same(t, []string{"Use a short-lived token", e.Explanation}, []string{present.Title, present.Explanation})
	same(t, []any{e.Files[1].Hunks, "Explained."}, []any{got.Files[1].Hunks, got.Files[1].Explanations.After.Summary})
}

func TestABackupRestoresCorrectionsExactly(t *testing.T) {
	s, e := corrected(t)
	restored := newSite(t)
	same(t, 2, restored.merge(t, s.export(t)).Imported)
	same(t, e.Parts(), must(restored.Get(e.ID))(t).Parts())
	same(t, 1, len(must(restored.Index())(t).All()))
	same(t, 0, restored.merge(t, s.export(t)).Updated)
}
