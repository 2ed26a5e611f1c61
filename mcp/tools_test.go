package mcp

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"code-timeline/capture"
	"code-timeline/capture/repo/repotest"
	"code-timeline/mcp/jsonout"
	"code-timeline/store"
)

func TestRecordingHoldsEachEditOnce(t *testing.T) {
	s := newShop(t)
	s.edit(3)
	s.edit(20)
	s.call("status", `{}`, `{"unexplained":[{"file":"cart/total.go","lineStart":3,"lineEnd":3},`, `"git":{"branch":"main","clean":false,"ahead":0}`)

	first := `{"title":"Round once","explanation":"Cents drifted.","files":[{"file":"cart/total.go","lineStart":3,"lineEnd":3}],
		"lineNotes":[{"file":"cart/total.go","line":3,"text":"Keeps the fraction."}],"test":{"status":"auto","command":"go test"}}`
	id := s.id("add_change", first, `","files":[{"file":"cart/total.go","added":1,"removed":1,"unexplained":"20"}]}`)
	s.call("add_change", first, id)
	second := s.id("add_change", `{"title":"Log","explanation":"Support.","relationType":"jump","relationNote":"To logging","files":[`+
		strconv.Quote(s.repo.Path("cart/total.go"))+`]}`)

	s.call("get_change", on(id), `-line 3\n+edited 3\n`, `"lineNotes":[{"line":3,"text":"Keeps the fraction."}]`, `"status":"auto"`)
	if reply := s.call("get_change", on(second), `+edited 20\n`); strings.Contains(reply, "edited 3") {
		t.Errorf("the second entry repeats the first: %s", reply)
	}
	s.call("why", `{"file":"cart/total.go","line":"20"}`, `[{"lineStart":20,"lineEnd":20,"id":"`+second+`","title":"Log","explanation":"Support."}]`)
	s.call("set_test", with(on(id), `"status":"failing"`), `{"id":"`+id+`"}`)
	s.call("status", `{}`, `"failing":[{"id":"`+id+`","title":"Round once"}]`)
	for _, reply := range []string{s.call("list_changes", `{}`, id, `"jump":"To logging"`), s.call("search", `{"query":"cents"}`, id)} {
		if strings.Contains(reply, "edited") {
			t.Errorf("a list carries code: %s", reply)
		}
	}
}

func TestRefusalsNameTheCauseAndRecordNothing(t *testing.T) {
	s := newShop(t)
	s.refused("add_change", aChange, "cart/total.go")
	s.edit(3)
	s.repo.Write("../outside.txt", "not the project's\n")
	for members, want := range map[string]string{
		`"title":" "`:                "title",
		`"explanation":""`:           "explanation",
		`"relationType":"jump"`:      "relationNote",
		`"test":{"status":"auto"}`:   "command",
		`"files":[]`:                 "file",
		`"files":["missing.go"]`:     "missing.go",
		`"files":["../outside.txt"]`: "outside",
		`"files":[".git/config"]`:    ".git",
		`"date":"yesterday"`:         "date",
		`"projectId":"nowhere"`:      "nowhere",
		`"files":[{"file":"cart/total.go","lineStart":30,"lineEnd":31}]`: "3",
	} {
		s.refused("add_change", with(aChange, members), want)
	}
	s.refused("get_change", on("ffffffff"), "ffffffff", "search")
	s.refused("search", `{"query":" "}`, "query")
	s.refused("set_test", on("ffffffff"), "status is required")
	s.call("list_changes", `{}`, `[]`)
}

func TestProposalBecomesHistoryOnlyWhenAcceptedAndWritten(t *testing.T) {
	s := newShop(t)
	id := s.id("propose_change", aProposal)
	s.call("list_proposals", `{}`, id)
	s.refused("mark_applied", on(id), "accept")
	s.call("decide_proposal", with(on(id), `"decision":"accept","note":"Go on"`))
	s.call("status", `{}`, `"accepted":[{"id":"`+id+`","title":"Cache the tax table","decisionNote":"Go on"}]`)
	s.call("get_change", on(id), `"relayed":true`, `"after":"cached 30\n"`)
	s.refused("mark_applied", on(id))
	s.call("list_changes", `{}`, `[]`)

	s.repo.Replace("cart/total.go", "line 30\n", "memoised 30\n")
	s.call("mark_applied", with(on(id), `"note":"Renamed it","verified":true`), id)
	s.call("get_change", on(id), `"status":"change"`, `+memoised 30`, `"proposed":[`, `"verified":false`, `"note":""`, `"appliedNote":"Renamed it"`)
}

func TestRejectionComesBackWhenTheLikeIsProposed(t *testing.T) {
	s := newShop(t)
	id := s.id("propose_change", aProposal)
	s.call("decide_proposal", with(on(id), `"decision":"reject","note":"Rates change at run time"`))
	s.call("list_proposals", `{"status":"rejected"}`, "Rates change at run time")
	s.call("search", `{"query":"tax table"}`, `"status":"rejected"`, "Rates change at run time")
	s.call("propose_change", with(aProposal, `"title":"Cache the tax table in memory"`), `"similarRejected":[{"id":"`+id+`"`, "Rates change at run time")
}

func TestCommentReachesTheAgentAndItsAnswerTheReviewer(t *testing.T) {
	s := newShop(t)
	s.edit(3)
	entry := s.stored(s.id("add_change", aChange))
	_, err := s.w.Comment(t.Context(), capture.CommentRequest{EntryID: entry.ID, Span: capture.Span{Path: "cart/total.go", LineStart: 3, LineEnd: 3}, Text: "Overflow?"})
	if err != nil {
		t.Fatal(err)
	}
	s.repo.Replace("cart/total.go", "line 1\n", "new top\nline 1\n")
	comment := parse[jsonout.Status](t, s.call("status", `{}`, `"lineStart":4,"lineEnd":4,"text":"Overflow?","quote":"edited 3"`)).Comments[0]
	s.call("reply", `{"commentId":"`+comment.ID+`","text":"It cannot."}`, `{"id":"`+comment.ID+`"}`)
	s.call("status", `{}`, `"replies":[{"role":"agent","text":"It cannot."}],"answered":true`)
	s.refused("reply", `{"commentId":"ffffffff","text":"?"}`, "ffffffff")
}

func TestUnlinkedRepositorySaysHowToLinkAndFollowsLaterChanges(t *testing.T) {
	repo := repotest.New(t)
	repo.Write("cart/total.go", "one\n")
	opts := testOptions(t, filepath.Join(repo.Dir, "cart"))
	a := connect(t, opts)
	a.refused("add_change", aChange, "ct link", "link_project")
	a.call("status", `{}`, "ct link")
	linked := a.call("link_project", `{"repoPath":".","name":"My Shop"}`, `"id":"my-shop"`, `"storageMode":"private"`)
	a.call("link_project", `{"repoPath":`+strconv.Quote(repo.Dir)+`}`, linked)
	a.call("add_change", aChange)
	a.call("list_projects", `{}`, `"changes":1`)

	elsewhere := opts
	elsewhere.Dir = t.TempDir()
	b := connect(t, elsewhere)
	b.call("status", `{}`, `"projects":[{"id":"my-shop"`)
	b.refused("add_change", aChange, "projectId")
	b.call("get_project", `{"projectId":`+strconv.Quote(opts.Dir)+`}`, `"unreviewed":1`)

	if err := opts.Store.Unlink("my-shop"); err != nil {
		t.Fatal(err)
	}
	a.refused("add_change", aChange, "link")
}

func TestEachWorktreeHasItsOwnBaseline(t *testing.T) {
	s := newShop(t)
	other := repotest.At(t, filepath.Join(t.TempDir(), "other"))
	s.repo.Git("worktree", "add", "-q", "-b", "other", other.Dir)
	s.edit(3)
	other.Replace("cart/total.go", "line 9\n", "there 9\n")
	s.call("get_change", on(s.id("add_change", aChange)), "+edited 3")
	s.call("get_change", on(s.id("add_change", with(aChange, `"projectId":`+strconv.Quote(other.Dir)))), "+there 9")
}

// fill adds n changes that hold typed code, a minute apart.
func (s *shop) fill(n int) {
	s.t.Helper()
	var batch store.Batch
	for i := range n {
		e := store.Entry{
			ID: fmt.Sprintf("%08d-filler", i), Status: store.StatusChange, Date: time.Unix(int64(1e9+60*i), 0), Title: fmt.Sprint("Change ", i),
			Explanation: strings.Repeat("A long reason. ", 40), Test: store.Test{Status: store.TestUntested}, Relation: store.Relation{Type: store.RelationContinuation},
			Files: []store.File{{Path: "other.go", Kind: store.FileModified, Content: store.ContentTyped, After: "code"}},
		}
		batch.Entries = append(batch.Entries, e.Parts())
	}
	if _, err := s.w.Timeline.Merge(s.t.Context(), batch); err != nil {
		s.t.Fatal(err)
	}
}

func TestLongListsArePagedByOffset(t *testing.T) {
	const total = 120
	s := newShop(t)
	s.fill(total)
	s.call("status", `{}`, `"unreviewed":100`, "Change 119")
	s.call("list_changes", `{}`, "90 older entries are left out; call again with offset=30.")
	if two := parse[[]summary](t, s.call("list_changes", `{"limit":2,"offset":1}`)); len(two) != 2 || two[0].Title != "Change 117" || two[1].Title != "Change 118" {
		t.Errorf("limit 2, offset 1 gave %+v", two)
	}
	seen := map[string]bool{}
	for more := true; more; {
		page := parse[[]struct{ ID, More string }](t, s.call("list_changes", fmt.Sprintf(`{"limit":1000,"offset":%d}`, len(seen))))
		last := page[len(page)-1]
		if more = last.More != ""; more {
			page = page[:len(page)-1]
		}
		for _, item := range page {
			seen[item.ID] = true
		}
		if more && !strings.Contains(last.More, fmt.Sprintf("offset=%d.", len(seen))) {
			t.Fatalf("after %d entries: %s", len(seen), last.More)
		}
	}
	if len(seen) != total {
		t.Errorf("paging showed %d of %d entries", len(seen), total)
	}
}

func TestNodeNamesAndArgumentsStillWork(t *testing.T) {
	s := newShop(t)
	s.edit(10)
	id := s.id("add_change", `{"projectId":"shop","title":"Redondear","explanation":"Céntimos.","date":"2026-01-02T03:04:05.000Z",
		"files":[{"file":"cart/total.go","language":"go","before":null}],
		"explicaLineas":[{"file":"cart/total.go","lineas":[{"n":4,"que":"La cuarta del fragmento"}],"resumen":"Resumen"}]}`)
	e := s.stored(id)
	if x := e.Files[0].Explanations.After; x == nil || x.Summary != "Resumen" || x.Lines[0].Line != 10 || e.Date.Day() != 2 {
		t.Errorf("stored %+v on %v", x, e.Date)
	}
	s.call("estado", `{"projectId":"shop"}`, id)
	s.call("buscar", `{"consulta":"redondear"}`, id)
	s.call("set_test", `{"changeId":"`+e.ID+`","note":"Only a note"}`, id)
}

func TestDamagedEntryIsNamedOnceAndHidesNoOther(t *testing.T) {
	s := newShop(t)
	s.edit(3)
	broken := s.stored(s.id("add_change", aChange))
	sound := s.id("propose_change", aProposal)
	if err := os.WriteFile(filepath.Join(s.w.Timeline.Dir(), "entries", broken.ID+".json"), []byte(`{"id":`), 0o600); err != nil {
		t.Fatal(err)
	}
	s.call("list_proposals", `{}`, sound, `{"warning":"`, broken.ID)
	if again := s.call("list_proposals", `{}`, sound); strings.Contains(again, "warning") {
		t.Errorf("warned again: %s", again)
	}
}
