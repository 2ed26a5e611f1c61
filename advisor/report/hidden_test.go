package report_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"code-timeline/advisor"
	"code-timeline/advisor/report"
	"code-timeline/capture"
	"code-timeline/capture/repo/repotest"
	"code-timeline/store"
)

// team is a versioned project on a topic branch.
type team struct {
	*repotest.Repo
	t *testing.T
	w *capture.Workspace
}

func (s *team) check(_ any, err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *team) link(st *store.Store) {
	w, err := capture.Link(s.t.Context(), st, store.Project{RepoPath: s.Dir, StorageMode: store.StorageVersioned})
	s.check(nil, err)
	s.w = w
}

func newTeam(t *testing.T, r *repotest.Repo) *team {
	s := &team{Repo: r, t: t}
	s.Commit("Start")
	s.Git("switch", "-qc", "topic")
	s.link(store.Open(t.TempDir()))
	return s
}

func (s *team) record(why string, files ...capture.FileRequest) *store.Entry {
	recorded, err := s.w.Record(s.t.Context(), capture.Request{Title: why, Explanation: why, Files: files})
	s.check(nil, err)
	return recorded.Entry
}

func (s *team) plan() *advisor.CommitPlan {
	plan, err := advisor.PlanCommits(s.t.Context(), s.w, nil, advisor.CommitChoice{All: true})
	s.check(nil, err)
	return plan
}

func (s *team) filesIn(dir string) (all string) {
	s.check(nil, filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			var data []byte
			data, err = os.ReadFile(path)
			all += string(data)
		}
		return err
	}))
	return all
}

// sharesNo commits everything, and fails if any route that leaves the machine holds the text.
func (s *team) sharesNo(text string) {
	s.t.Helper()
	ctx := s.t.Context()
	s.check(advisor.Commit(ctx, s.w, s.plan(), nil))
	pr, err := report.PullRequest(ctx, s.w, "main")
	s.check(nil, err)
	routes := map[string]string{"records": s.filesIn(s.Path(".code-timeline")), "commits": s.Git("log", "-p", "--text"), "PR": pr.Title + pr.Body}
	for _, format := range []report.Format{report.FormatMarkdown, report.FormatHTML} {
		var out bytes.Buffer
		s.check(report.Export(ctx, s.w, report.ExportRequest{Format: format, Out: &out}))
		routes[string(format)] = out.String()
	}
	for route, shared := range routes {
		if at := strings.Index(shared, text); at >= 0 || !strings.Contains(shared, "Rotate") {
			s.t.Errorf("%s must name the entry and must not hold %q, but has:\n%.400s", route, text, shared[max(at-200, 0):])
		}
	}
}

func TestNothingThatGitHidesIsShared(t *testing.T) {
	t.Parallel()
	repotest.Need(t, "git-crypt")
	ctx, r := t.Context(), repotest.New(t)
	r.Git("crypt", "init")
	r.Write(".gitattributes", "vault.txt filter=git-crypt\n")
	r.Write(".gitignore", "notes.txt\n")
	r.Write("vault.txt", "door = quince old\nshed = quince shed\n")
	r.Write("notes.txt", "quince in the notes\n")
	r.Write("local.txt", "host = example\n")
	s := newTeam(t, r)
	s.Git("update-index", "--skip-worktree", "local.txt")
	s.Write("local.txt", "host = quince.internal\n")
	s.Replace("vault.txt", "quince old", "quince new")

	typed := "quince typed by hand\n"
	s.record("Rotate quince old to quince new, on quince.internal", capture.FileRequest{Path: "vault.txt"},
		capture.FileRequest{Path: "local.txt"}, capture.FileRequest{Path: "notes.txt", After: &typed})
	for _, path := range []string{"vault.txt", "local.txt", "notes.txt"} {
		after := "gate = quince proposed\n"
		proposed, err := s.w.Propose(ctx, capture.Request{
			Title: "Add a gate", Explanation: "It needs quince proposed.", Files: []capture.FileRequest{{Path: path, LineStart: 1, After: &after}},
			LineNotes: []capture.LineNote{{Line: 1, Text: "A kind of quince."}},
		})
		s.check(nil, err)
		s.check(s.w.Comment(ctx, capture.CommentRequest{
			EntryID: proposed.Entry.ID, Span: capture.Span{Path: path, LineStart: 1}, Recorded: true, Text: "Is quince proposed right?",
		}))
	}
	s.sharesNo("quince")
	if journal := s.filesIn(filepath.Join(s.w.Timeline.Dir(), "journal")); strings.Contains(journal, "quince") {
		t.Errorf("the journal holds hidden text: %q", journal)
	}
}

func TestARecordFromBeforeTheFileWasHiddenIsWrittenAgain(t *testing.T) {
	t.Parallel()
	s := newTeam(t, repotest.New(t))
	s.Write("code.txt", "code\n")
	s.Write("notes.txt", "quince in the notes\n")
	s.record("Rotate", capture.FileRequest{Path: "code.txt"}, capture.FileRequest{Path: "notes.txt"})
	s.Write(".git/info/exclude", "notes.txt\n")
	if c := s.plan().Commits[0]; c.Records != 2 || !strings.Contains(fmt.Sprint(c.Warnings), "ct link --versioned") {
		t.Fatalf("the commit takes %d files of the shared history, and warns of %v", c.Records, c.Warnings)
	}
	s.link(s.w.Store)
	s.sharesNo("quince")
}

func TestACommitWarnsOfARecordThatWasNeverWritten(t *testing.T) {
	t.Parallel()
	s := newTeam(t, repotest.New(t))
	// With a file in the folder's place the write fails, as it does on a full disk.
	s.check(nil, os.RemoveAll(s.Path(".code-timeline")))
	s.Write(".code-timeline", "")
	s.Write("code.txt", "code\n")
	s.record("Rotate", capture.FileRequest{Path: "code.txt"})
	s.Remove(".code-timeline")
	warns := func() bool {
		return strings.Contains(fmt.Sprint(s.plan().Commits[0].Warnings), "The shared history lacks")
	}
	before := warns()
	if s.link(s.w.Store); !before || warns() {
		t.Errorf("warned before linking again: %v; after: %v", before, warns())
	}
}
