package report_test

import (
	"strings"
	"testing"
	"time"

	"code-timeline/advisor/report"
	"code-timeline/capture"
	"code-timeline/capture/repo/repotest"
	"code-timeline/store"
)

// shop is a linked repository that tests record into through the real capture code.
type shop struct {
	*capture.Workspace
	t    testing.TB
	repo *repotest.Repo
}

const totalSource = `package cart

func Total(items []Item) float64 {
	sum := 0.0
	for _, item := range items {
		sum += round(item.Price * item.Qty)
	}
	return sum
}
`

func newShop(t testing.TB, name string) *shop {
	t.Helper()
	repo := repotest.New(t)
	repo.Git("config", "user.name", "Demo")
	repo.Git("config", "user.email", "demo@example.invalid")
	repo.Write("cart/total.go", totalSource)
	repo.Write("README.md", "# Shop\n")
	repo.Commit("Start")
	w, err := capture.Link(t.Context(), store.Open(t.TempDir()), store.Project{Name: name, RepoPath: repo.Dir})
	if err != nil {
		t.Fatal(err)
	}
	return &shop{w, t, repo}
}

// ok ends the test if the call whose results it is given failed.
func (s *shop) ok(_ any, err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *shop) record(req capture.Request, paths ...string) string {
	s.t.Helper()
	for _, path := range paths {
		req.Files = append(req.Files, capture.FileRequest{Path: path})
	}
	recorded, err := s.Record(s.t.Context(), req)
	s.ok(recorded, err)
	return recorded.Entry.ID
}

func (s *shop) propose(title, reason, path, after string) string {
	s.t.Helper()
	proposal, err := s.Propose(s.t.Context(), capture.Request{Title: title, Explanation: reason, Files: []capture.FileRequest{{Path: path, After: &after}}})
	s.ok(proposal, err)
	return proposal.Entry.ID
}

func (s *shop) export(format report.Format, filter report.Filter) (string, report.Exported) {
	s.t.Helper()
	var out strings.Builder
	result, err := report.Export(s.t.Context(), s.Workspace, report.ExportRequest{Format: format, Filter: filter, Out: &out})
	s.ok(result, err)
	return out.String(), result
}

func march(day int) time.Time {
	return time.Date(2026, time.March, day, 23, 30, 0, 0, time.Local)
}

// storyShop has one of everything that a document shows.
func storyShop(t testing.TB) *shop {
	s := newShop(t, "Shop")
	s.repo.Replace("cart/total.go", "round(item.Price * item.Qty)", "item.Price * item.Qty")
	s.repo.Replace("cart/total.go", "return sum", "return round(sum)")
	rounding := s.record(capture.Request{
		Title: "Round once, on the total", Explanation: "Each `Item` in a List<T> was rounded **on its own**.\n\n```go\nunclosed(",
		Date: march(1), Unit: store.Unit{Type: "func", Name: "Total"}, Test: store.Test{Status: store.TestAuto, Command: "go test ./cart"},
		LineNotes: []capture.LineNote{{Path: "cart/total.go", Line: 6, Text: "Keeps the fraction until the end."}},
	}, "cart/total.go")
	thread, err := s.Comment(t.Context(), capture.CommentRequest{
		EntryID: rounding, Span: capture.Span{Path: "cart/total.go", LineStart: 8, LineEnd: 8}, Text: "Half up or half even?",
	})
	s.ok(thread, err)
	s.ok(s.Timeline.Reply(thread.ID, store.Message{Role: store.RoleAgent, Text: "Half even, as the invoice does."}))
	s.ok(s.Timeline.Mark(rounding, "", true, new("Checked against an invoice.")))

	s.repo.Git("checkout", "-q", "-b", "logo")
	s.repo.Write("logo.png", "\x89PNG\x00\x01")
	s.repo.Write("NOTICE", "caf\xe9 \x1b[2J")
	logo := s.record(capture.Request{
		Title: "Add the <img> logo", Explanation: "The header had none.", Date: march(2),
		Relation: store.Relation{Type: store.RelationJump, Note: "From pricing to branding."},
		Test:     store.Test{Status: store.TestFailing, Note: "The snapshot is stale."},
	}, "logo.png", "NOTICE")
	s.ok(s.Comment(t.Context(), capture.CommentRequest{EntryID: logo, Text: "Use an SVG."}))

	s.propose("Cache the tax table", "It is read for every cart.", "cart/tax.go", "package cart\n")
	s.ok(s.Timeline.Decide(s.propose("Refuse negative quantities", "They are refunds.", "cart/qty.go", "package cart\n"), store.Decision{Accept: true}))
	s.ok(s.Timeline.Decide(s.propose("Use a decimal library", "Floats drift.", "cart/money.go", "package cart\n"), store.Decision{Note: "No new dependency."}))
	s.repo.Write("README.md", "# Shop\nA stray edit.\n")
	s.ok(s.Timeline.AddRun(store.Run{At: march(1), Result: store.RunFail, Environment: "staging"}))
	s.ok(s.Timeline.AddRun(store.Run{At: march(2), Result: store.RunPass, Environment: "staging", Command: "make e2e", Detail: "41 passed"}))
	return s
}

// fillEveryField puts text(name) into each field that a person, an agent or an import can write, and returns the names.
func (s *shop) fillEveryField(text func(field string) string) (fields []string) {
	in := func(field string) string {
		fields = append(fields, field)
		return text(field)
	}
	message := store.Message{ID: store.NewID(), Role: store.RoleReviewer, Author: in("commenter"), Text: in("comment"), Date: march(3)}
	s.ok(nil, s.Timeline.Add(&store.Entry{
		Status: store.StatusChange, Title: in("title"), Explanation: in("reason"), Author: in("author"),
		Unit: store.Unit{Type: in("unitType"), Name: in("unitName")}, Origin: store.Origin{Branch: in("branch")},
		Relation: store.Relation{Type: store.RelationJump, Note: in("jump")},
		Note:     in("note"), DecisionNote: in("decision"), AppliedNote: in("applied"),
		Test: store.Test{Status: store.TestAuto, Command: in("command"), Note: in("testNote")},
		Files: []store.File{{
			Path: strings.ReplaceAll(in("path"), "//", "/") + " .go", Kind: store.FileAdded, Content: store.ContentText, Added: 1,
			Hunks: []store.Hunk{{OldStart: 1, NewStart: 1, Lines: []store.HunkLine{store.HunkLine("+" + in("code") + "\n")}}},
			Explanations: store.Explanations{After: &store.Explanation{
				Summary: in("summary"), Lines: []store.LineNote{{Line: 1, Text: in("lineNote")}, {Line: 90, Text: in("strayNote")}},
			}},
		}},
		Threads: []store.Thread{{
			ID: store.NewID(), Messages: []store.Message{message},
			Anchor: store.Anchor{Path: "gone.go", LineStart: 4, LineEnd: 4, Quote: []store.Text{store.Text(in("quote"))}},
		}},
	}))
	s.ok(s.Timeline.AddRun(store.Run{Result: store.RunPass, Command: in("qaCommand"), Environment: in("qaEnvironment"), Detail: in("qaDetail")}))
	return fields
}

// reopen forgets all that the process had in memory.
func (s *shop) reopen() {
	w, err := capture.Open(store.Open(s.Store.Dir()), s.Project.ID, "")
	s.ok(w, err)
	s.Workspace = w
}
