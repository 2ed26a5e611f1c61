package advisor_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"code-timeline/advisor"
	"code-timeline/capture"
	"code-timeline/capture/repo/repotest"
	"code-timeline/store"
)

// site is a real repository with a linked project.
type site struct {
	*repotest.Repo
	t testing.TB
	w *capture.Workspace
}

// newSite has a.txt and b.txt, of thirty lines each, in a first commit.
func newSite(t testing.TB, initArgs ...string) *site {
	t.Helper()
	r := repotest.New(t, initArgs...)
	r.Write("a.txt", numberedLines("a", 30))
	r.Write("b.txt", numberedLines("b", 30))
	r.Commit("Start")
	return linkSite(t, r)
}

func linkSite(t testing.TB, r *repotest.Repo) *site {
	t.Helper()
	w, err := capture.Link(t.Context(), store.Open(t.TempDir()), store.Project{RepoPath: r.Dir})
	noError(t, err)
	return &site{Repo: r, t: t, w: w}
}

func numberedLines(name string, n int) string {
	var text strings.Builder
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&text, "%s line %d;\n", name, i)
	}
	return text.String()
}

func noError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

func mentions(t testing.TB, text any, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(fmt.Sprint(text), part) {
			t.Fatalf("%q is missing from:\n%v", part, text)
		}
	}
}

// record adds an entry for whole files. A title that starts with "Jump" starts a topic.
func (s *site) record(title string, paths ...string) string {
	s.t.Helper()
	var files []capture.FileRequest
	for _, path := range paths {
		files = append(files, capture.FileRequest{Path: path})
	}
	return s.recordFiles(title, files...)
}

func (s *site) recordFiles(title string, files ...capture.FileRequest) string {
	s.t.Helper()
	req := capture.Request{Title: title, Explanation: "The reason for it.", Files: files}
	if strings.HasPrefix(title, "Jump") {
		req.Relation = store.Relation{Type: store.RelationJump, Note: "Another topic"}
	}
	recorded, err := s.w.Record(s.t.Context(), req)
	noError(s.t, err)
	return recorded.Entry.ID
}

// rewrite replaces one numbered line of a.txt or b.txt.
func (s *site) rewrite(path string, line int, text string) {
	s.t.Helper()
	s.Replace(path, fmt.Sprintf("%s line %d;", path[:1], line), text)
}

// change rewrites a line to the title, and records that line alone.
func (s *site) change(title, path string, line int) string {
	s.t.Helper()
	s.rewrite(path, line, title)
	return s.recordFiles(title, capture.FileRequest{Path: path, LineStart: line, LineEnd: line})
}

func (s *site) plan(all bool) *advisor.CommitPlan {
	s.t.Helper()
	plan, err := advisor.PlanCommits(s.t.Context(), s.w, nil, advisor.CommitChoice{All: all})
	noError(s.t, err)
	return plan
}

func (s *site) tryCommit() (advisor.Committed, error) {
	s.t.Helper()
	return advisor.Commit(s.t.Context(), s.w, s.plan(true), nil)
}

func (s *site) commitAll() advisor.Committed {
	s.t.Helper()
	done, err := s.tryCommit()
	noError(s.t, err)
	return done
}

func (s *site) stampOf(id string) string {
	s.t.Helper()
	e, err := s.w.Timeline.Get(id)
	noError(s.t, err)
	return e.Commit
}

// changedLines returns the added and removed lines that a git command prints.
func (s *site) changedLines(args ...string) []string {
	s.t.Helper()
	lines := strings.Split(s.Git(args...), "\n")
	return slices.DeleteFunc(lines, func(line string) bool {
		return strings.IndexAny(line, "+-") != 0 || strings.HasPrefix(line, "+++ ") || strings.HasPrefix(line, "--- ")
	})
}

// tree returns every file on disk with its mode, content and time.
func (s *site) tree() map[string]string {
	s.t.Helper()
	files := map[string]string{}
	noError(s.t, filepath.WalkDir(s.Dir, func(path string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case d.Name() == ".git" && d.IsDir():
			return filepath.SkipDir
		case d.IsDir():
			return nil
		}
		info, err := d.Info()
		if err != nil {
			return err
		}
		content, _ := os.ReadFile(path)
		files[path] = fmt.Sprint(info.Mode(), info.ModTime(), string(content))
		return nil
	}))
	return files
}

func (s *site) hook(path, script string) {
	s.t.Helper()
	s.Write(path, "#!/bin/sh\n"+script+"\n")
	noError(s.t, os.Chmod(s.Path(path), 0o755))
}

func (s *site) advise() *advisor.Advice {
	s.t.Helper()
	advice, err := advisor.Advise(s.t.Context(), s.w, nil)
	noError(s.t, err)
	return advice
}

// advised checks the kinds of advice, and returns the first item of each.
func (s *site) advised(want ...advisor.ItemID) map[advisor.ItemID]advisor.Item {
	s.t.Helper()
	var got []advisor.ItemID
	items := map[advisor.ItemID]advisor.Item{}
	for _, item := range s.advise().Items {
		if got = append(got, item.ID); items[item.ID].ID == "" {
			items[item.ID] = item
		}
	}
	same(s.t, "advice", got, want)
	return items
}

func (s *site) withRemote() *repotest.Repo {
	s.t.Helper()
	remote := filepath.Join(s.t.TempDir(), "origin.git")
	s.Git("init", "-q", "--bare", "-b", "main", remote)
	s.Git("remote", "add", "origin", remote)
	s.Git("push", "-q", "-u", "origin", "main")
	return repotest.At(s.t, remote)
}
