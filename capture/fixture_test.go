package capture_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"code-timeline/capture"
	"code-timeline/capture/repo/repotest"
	"code-timeline/store"
)

// shop is a real repository with a project linked to it.
type shop struct {
	*repotest.Repo
	t       *testing.T
	w       *capture.Workspace
	entries int
}

// numbered returns the lines "line 1" to "line n".
func numbered(n int) string {
	var out strings.Builder
	for i := range n {
		fmt.Fprintf(&out, "line %d\n", i+1)
	}
	return out.String()
}

// newShop starts with one commit, in which a.txt has 30 numbered lines.
func newShop(t *testing.T, initArgs ...string) *shop {
	t.Helper()
	t.Parallel()
	r := repotest.New(t, initArgs...)
	r.Write("a.txt", numbered(30))
	r.Commit("Start")
	return link(t, r)
}

func link(t *testing.T, r *repotest.Repo) *shop {
	t.Helper()
	w, err := capture.Link(t.Context(), store.Open(t.TempDir()), store.Project{RepoPath: r.Dir})
	if err != nil {
		t.Fatal(err)
	}
	return &shop{Repo: r, t: t, w: w}
}

// in returns the same project as seen from another folder.
func (s *shop) in(dir string) *shop {
	s.t.Helper()
	w, err := capture.Open(s.w.Store, "", dir)
	if err != nil {
		s.t.Fatal(err)
	}
	return &shop{Repo: repotest.At(s.t, w.Repo.Root), t: s.t, w: w, entries: s.entries + 100}
}

// request takes files as FILE, FILE:A or FILE:A-B.
func (s *shop) request(files ...string) capture.Request {
	s.entries++
	req := capture.Request{Title: fmt.Sprint("e", s.entries), Explanation: "Because."}
	for _, file := range files {
		path, lines, _ := strings.Cut(file, ":")
		f := capture.FileRequest{Path: path}
		_, _ = fmt.Sscanf(lines, "%d-%d", &f.LineStart, &f.LineEnd)
		req.Files = append(req.Files, f)
	}
	return req
}

func (s *shop) save(req capture.Request) *store.Entry {
	s.t.Helper()
	recorded, err := s.w.Record(s.t.Context(), req)
	if err != nil {
		s.t.Fatal(err)
	}
	return recorded.Entry
}

func (s *shop) record(files ...string) *store.Entry {
	s.t.Helper()
	return s.save(s.request(files...))
}

// explain gives an unexplained change a reason, as the reviewer does.
func (s *shop) explain(u capture.Unexplained) *store.Entry {
	s.t.Helper()
	req, named := u.Request(), s.request()
	req.Title, req.Explanation = named.Title, named.Explanation
	return s.save(req)
}

// loseJournal deletes the journal, and goes on as a new process would.
func (s *shop) loseJournal() {
	check(os.RemoveAll(filepath.Join(s.w.Timeline.Dir(), "journal")))
	s.w = must(capture.Open(s.w.Store, "", s.Dir))
}

// refuse fails unless recording is an error that holds want, and adds no entry.
func (s *shop) refuse(want string, req capture.Request) {
	s.t.Helper()
	before := must(s.w.Timeline.Index()).All()
	_, err := s.w.Record(s.t.Context(), req)
	wantError(s.t, err, want)
	equal(s.t, "entries after a refusal", len(must(s.w.Timeline.Index()).All()), len(before))
}

// change rewrites "line n" in a.txt.
func (s *shop) change(n int, text string) {
	s.t.Helper()
	s.Replace("a.txt", fmt.Sprintf("line %d\n", n), text)
}

func (s *shop) survey() *capture.Survey {
	s.t.Helper()
	survey, err := s.w.Survey(s.t.Context())
	if err != nil {
		s.t.Fatal(err)
	}
	if warnings := s.w.Store.Warnings(); len(warnings) > 0 {
		s.t.Fatal(warnings)
	}
	return survey
}

// wantSurvey compares the survey with a summary such as "live e1; unexplained a.txt:3; drift e2".
func (s *shop) wantSurvey(want string) {
	s.t.Helper()
	survey := s.survey()
	var parts []string
	for _, e := range survey.Live {
		parts = append(parts, "live "+e.Title)
	}
	for _, u := range survey.Unexplained {
		label := "unexplained "
		if u.Preexisting {
			label = "preexisting "
		}
		if u.OldPath != "" {
			label += u.OldPath + ">"
		}
		parts = append(parts, label+u.String())
	}
	for _, u := range survey.UnexplainedCommits {
		parts = append(parts, "commit "+u.Commit.Subject+" "+strings.Join(u.Commit.Files, ","))
	}
	for _, d := range survey.Drifted {
		parts = append(parts, "drift "+d.Entry.Title)
	}
	equal(s.t, "survey", strings.Join(parts, "; "), want)
}

// wantWhy compares a file's blame with a summary such as "3-4 e1; 9-9 e2".
func (s *shop) wantWhy(path, want string) {
	s.t.Helper()
	var parts []string
	for _, b := range must(s.w.Why(s.t.Context(), path, 0)) {
		parts = append(parts, fmt.Sprintf("%d-%d %s", b.LineStart, b.LineEnd, b.Entry.Title))
	}
	equal(s.t, "why "+path, strings.Join(parts, "; "), want)
}

// wantDelta compares an entry's changed lines with a summary such as "-old +new".
func (s *shop) wantDelta(e *store.Entry, want string) {
	s.t.Helper()
	equal(s.t, "delta of "+e.Title, changedLines(e.Files...), want)
}

func changedLines(files ...store.File) string {
	var lines []string
	for _, f := range files {
		for _, h := range f.Hunks {
			for _, line := range slices.DeleteFunc(slices.Clone(h.Lines), func(l store.HunkLine) bool { return l[0] == ' ' }) {
				lines = append(lines, strings.TrimSuffix(string(line), "\n"))
			}
		}
	}
	return strings.Join(lines, " ")
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s:\n got %#v\nwant %#v", what, got, want)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("got error %v, want one with %q", err, want)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
