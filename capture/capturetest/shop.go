// Package capturetest is the fixture for the tests of capture and of the packages that build on it.
package capturetest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"code-timeline/capture"
	"code-timeline/capture/repo/repotest"
	"code-timeline/store"
)

// Shop is a real repository with a project linked to it.
type Shop struct {
	*repotest.Repo
	T *testing.T
	W *capture.Workspace
	// Requests counts the requests so far, which have the titles e1, e2 and so on.
	Requests int
}

// Numbered returns the lines "line 1" to "line n".
func Numbered(n int) string {
	var out strings.Builder
	for i := range n {
		fmt.Fprintf(&out, "line %d\n", i+1)
	}
	return out.String()
}

// NewShop starts with one commit, in which a.txt has 30 numbered lines.
func NewShop(t *testing.T, initArgs ...string) *Shop {
	t.Helper()
	t.Parallel()
	r := repotest.New(t, initArgs...)
	r.Write("a.txt", Numbered(30))
	r.Commit("Start")
	return Link(t, r)
}

// Link gives a repository a project in a new store.
func Link(t *testing.T, r *repotest.Repo) *Shop {
	t.Helper()
	w, err := capture.Link(t.Context(), store.Open(t.TempDir()), store.Project{RepoPath: r.Dir})
	if err != nil {
		t.Fatal(err)
	}
	return &Shop{Repo: r, T: t, W: w}
}

// Request takes files as FILE, FILE:A or FILE:A-B.
func (s *Shop) Request(files ...string) capture.Request {
	s.Requests++
	req := capture.Request{Title: fmt.Sprint("e", s.Requests), Explanation: "Because."}
	for _, file := range files {
		path, lines, _ := strings.Cut(file, ":")
		f := capture.FileRequest{Path: path}
		_, _ = fmt.Sscanf(lines, "%d-%d", &f.LineStart, &f.LineEnd)
		req.Files = append(req.Files, f)
	}
	return req
}

// Save records a request, and fails the test if that is refused.
func (s *Shop) Save(req capture.Request) *store.Entry {
	s.T.Helper()
	recorded, err := s.W.Record(s.T.Context(), req)
	if err != nil {
		s.T.Fatal(err)
	}
	return recorded.Entry
}

// Record makes an entry of the files, which are named as for Request.
func (s *Shop) Record(files ...string) *store.Entry {
	s.T.Helper()
	return s.Save(s.Request(files...))
}

// Explain gives an unexplained change a reason, as the reviewer does.
func (s *Shop) Explain(u capture.Unexplained) *store.Entry {
	s.T.Helper()
	req, named := u.Request(), s.Request()
	req.Title, req.Explanation = named.Title, named.Explanation
	return s.Save(req)
}

// LoseJournal deletes the journal, and goes on as a new process would.
func (s *Shop) LoseJournal() {
	Check(os.RemoveAll(filepath.Join(s.W.Timeline.Dir(), "journal")))
	s.W = Must(capture.Open(s.W.Store, "", s.Dir))
}

// Refuse fails unless recording is an error that holds want, and adds no entry.
func (s *Shop) Refuse(want string, req capture.Request) {
	s.T.Helper()
	before := Must(s.W.Timeline.Index()).All()
	_, err := s.W.Record(s.T.Context(), req)
	WantError(s.T, err, want)
	Equal(s.T, "entries after a refusal", len(Must(s.W.Timeline.Index()).All()), len(before))
}

// Change rewrites "line n" in a.txt.
func (s *Shop) Change(n int, text string) {
	s.T.Helper()
	s.Replace("a.txt", fmt.Sprintf("line %d\n", n), text)
}

// Survey surveys the working tree, and fails the test on any warning.
func (s *Shop) Survey() *capture.Survey {
	s.T.Helper()
	survey, err := s.W.Survey(s.T.Context())
	if err != nil {
		s.T.Fatal(err)
	}
	if warnings := s.W.Store.Warnings(); len(warnings) > 0 {
		s.T.Fatal(warnings)
	}
	return survey
}

// WantSurvey compares the survey with a summary such as "live e1; unexplained a.txt:3; drift e2".
func (s *Shop) WantSurvey(want string) {
	s.T.Helper()
	survey := s.Survey()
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
	Equal(s.T, "survey", strings.Join(parts, "; "), want)
}

// WantWhy compares a file's blame with a summary such as "3-4 e1; 9-9 e2".
func (s *Shop) WantWhy(path, want string) {
	s.T.Helper()
	var parts []string
	for _, b := range Must(s.W.Why(s.T.Context(), path, 0)) {
		parts = append(parts, fmt.Sprintf("%d-%d %s", b.LineStart, b.LineEnd, b.Entry.Title))
	}
	Equal(s.T, "why "+path, strings.Join(parts, "; "), want)
}

// WantDelta compares an entry's changed lines with a summary such as "-old +new".
func (s *Shop) WantDelta(e *store.Entry, want string) {
	s.T.Helper()
	Equal(s.T, "delta of "+e.Title, ChangedLines(e.Files...), want)
}

// Edited records one rewritten line of a.txt.
func (s *Shop) Edited(old, replacement string) *store.Entry {
	s.Replace("a.txt", old+"\n", replacement+"\n")
	return s.Record("a.txt")
}

// Again reads an entry from the store as it is now.
func (s *Shop) Again(e *store.Entry) *store.Entry { return Must(s.W.Timeline.Get(e.ID)) }

// Proposed asks to replace some code in a file.
func Proposed(path, before, after string) capture.FileRequest {
	return capture.FileRequest{Path: path, Before: &before, After: &after}
}

// Propose makes a proposal of the files.
func (s *Shop) Propose(files ...capture.FileRequest) (capture.Proposal, error) {
	req := s.Request()
	req.Files = files
	return s.W.Propose(s.T.Context(), req)
}

// Accept makes a proposal of the files, accepts it and returns its id.
func (s *Shop) Accept(files ...capture.FileRequest) string {
	id := Must(s.Propose(files...)).Entry.ID
	Must(s.W.Timeline.Decide(id, store.Decision{Accept: true}))
	return id
}

// TypeOver replaces a line of a.txt outside any tool call, as a person would.
func (s *Shop) TypeOver(from, to string) {
	data, err := os.ReadFile(filepath.Join(s.Dir, "a.txt"))
	Check(err)
	s.Write("a.txt", strings.Replace(string(data), from+"\n", to+"\n", 1))
}
