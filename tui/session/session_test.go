package session

import (
	"testing"

	"code-timeline/store"
)

func load(t *testing.T, st *store.Store, p store.Project) *Session {
	t.Helper()
	s, err := Load(st, p)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func save(t *testing.T, s *Session) {
	t.Helper()
	if err := s.Save(Place{}); err != nil {
		t.Fatal(err)
	}
}

func TestTwoReviewersKeepEachOthersDrafts(t *testing.T) {
	st, p := store.Open(t.TempDir()), store.Project{ID: "shop"}
	note, comment := Target{Purpose: ForNote}, Target{Purpose: ForComment, Quote: "caf\xe9"}
	a, b := load(t, st, p), load(t, st, p)
	a.SetDraft(note, "from a")
	save(t, a)
	b.SetDraft(comment, "from b")
	save(t, b)
	if s := load(t, st, p); s.Draft(note) != "from a" || s.Draft(comment) != "from b" {
		t.Fatalf("the drafts are %v", s.Drafts())
	}
	a.SetDraft(note, "")
	save(t, a)
	if s := load(t, st, p); len(s.Drafts()) != 1 || s.Draft(comment) != "from b" {
		t.Fatalf("after one was dropped the drafts are %v", s.Drafts())
	}
}

func TestADraftBegunBeforeLinkingIsFoundAfter(t *testing.T) {
	st, reason := store.Open(t.TempDir()), Target{Purpose: ForReason}
	unlinked, linked := store.Project{RepoPath: "/shop"}, store.Project{ID: "shop", RepoPath: "/shop"}
	before := load(t, st, unlinked)
	before.SetDraft(reason, "half")
	save(t, before)
	save(t, load(t, st, linked))
	after := load(t, st, linked)
	if got := after.Draft(reason); got != "half" {
		t.Fatalf("the draft is %q", got)
	}
	after.SetDraft(reason, "")
	save(t, after)
	if got := load(t, st, linked).Draft(reason); got != "" {
		t.Fatalf("the dropped draft came back: %q", got)
	}
}
