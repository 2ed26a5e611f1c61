package netdiff_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"code-timeline/advisor/netdiff"
	"code-timeline/capture"
	"code-timeline/capture/repo/repotest"
	"code-timeline/store"
)

func TestMain(m *testing.M) {
	// In CI this names a base that the tests' repositories lack.
	check(os.Unsetenv(netdiff.BaseVariable))
	os.Exit(m.Run())
}

// site is a real repository on the branch "work", with a project linked to it.
type site struct {
	*repotest.Repo
	t *testing.T
	w *capture.Workspace
}

var (
	branch = netdiff.Scope{}
	unread = netdiff.Scope{Unread: true}
)

func rangeOf(text string) netdiff.Scope { return netdiff.Scope{Kind: netdiff.Range, Range: text} }

func topicOf(e *store.Entry) netdiff.Scope { return netdiff.Scope{Kind: netdiff.Topic, Topic: e.ID} }

func unreadOf(s netdiff.Scope) netdiff.Scope {
	s.Unread = true
	return s
}

// numbered returns the lines "a1" to "aN" for the prefix "a".
func numbered(prefix string, n int) string {
	var out strings.Builder
	for i := range n {
		fmt.Fprintf(&out, "%s%d\n", prefix, i+1)
	}
	return out.String()
}

// newSite starts with one commit on main, in which a.txt and b.txt have 30 numbered lines each.
func newSite(t *testing.T) *site {
	t.Helper()
	t.Parallel()
	r := repotest.New(t)
	r.Write("a.txt", numbered("a", 30))
	r.Write("b.txt", numbered("b", 30))
	r.Commit("Start")
	r.Git("switch", "-qc", "work")
	return &site{r, t, must(capture.Link(t.Context(), store.Open(t.TempDir()), store.Project{RepoPath: r.Dir}))}
}

// set replaces a line of the file that its first letter names with some others.
func (s *site) set(line string, with ...string) {
	s.t.Helper()
	s.Replace(line[:1]+".txt", "\n"+line+"\n", "\n"+strings.Join(append(with, ""), "\n"))
}

func (s *site) record(title string, files ...string) *store.Entry {
	s.t.Helper()
	req := capture.Request{Title: title, Explanation: "Because."}
	if note, jumps := strings.CutPrefix(title, "jump "); jumps {
		req.Title, req.Relation = note, store.Relation{Type: store.RelationJump, Note: note}
	}
	for _, file := range files {
		req.Files = append(req.Files, capture.FileRequest{Path: file})
	}
	return must(s.w.Record(s.t.Context(), req)).Entry
}

// onMain commits an edit to main, and comes back.
func (s *site) onMain(edit func()) {
	s.Git("switch", "-q", "main")
	edit()
	s.Commit("Main moves on")
	s.Git("switch", "-q", "work")
}

func (s *site) open(scope netdiff.Scope, paths ...string) *netdiff.Diff {
	s.t.Helper()
	scope.Paths = paths
	d, err := netdiff.Open(s.t.Context(), s.w, scope)
	if err != nil {
		s.t.Fatal(err)
	}
	return d
}

func (s *site) read(scope netdiff.Scope, paths ...string) *netdiff.Marked {
	s.t.Helper()
	return must(s.open(scope, paths...).MarkAll(s.t.Context()))
}

func (s *site) review(entries ...*store.Entry) {
	for _, e := range entries {
		must(s.w.Review(s.t.Context(), e.ID, true, nil))
	}
}

// describe writes a diff as "a.txt -old +new; old.txt>new.txt". With reasons, each line is followed by
// its entry's title in brackets, its commit's subject in braces, or a question mark.
func (s *site) describe(scope netdiff.Scope, withReasons bool) string {
	s.t.Helper()
	d := s.open(scope)
	var files []string
	for _, f := range d.Files {
		c, words := must(d.Load(s.t.Context(), f)), []string{strings.TrimPrefix(f.OldPath+">"+f.Path, ">")}
		var reasons *netdiff.Reasons
		if withReasons {
			if reasons = must(d.Reasons(s.t.Context(), c)); c.ChangesWhole() {
				words[0] += describeHunk(reasons.File)
			}
		}
		eachChange(c, func(side store.Side, number int, line string) {
			if withReasons {
				line += describeReason(reasons.Line(side, number))
			}
			words = append(words, line)
		})
		files = append(files, strings.Join(words, " "))
	}
	return strings.Join(files, "; ")
}

// eachChange passes on each removed or added line, with its sign and without its ending.
func eachChange(c *netdiff.Content, do func(side store.Side, number int, line string)) {
	for _, h := range c.Delta.Hunks {
		oldLine, newLine := h.OldStart, h.NewStart
		for _, line := range h.Lines {
			switch text := strings.TrimSuffix(string(line), "\n"); line[0] {
			case '-':
				do(store.SideBefore, oldLine, text)
				oldLine++
			case '+':
				do(store.SideAfter, newLine, text)
				newLine++
			default:
				oldLine, newLine = oldLine+1, newLine+1
			}
		}
	}
}

func describeReason(r netdiff.Reason) string {
	switch {
	case r.Entry != nil:
		return "[" + r.Entry.Title + "]"
	case r.Commit != nil:
		return "{" + r.Commit.Subject + "}"
	case r.TakenBack:
		return "<"
	}
	return "?"
}

func describeHunk(h netdiff.Hunk) (text string) {
	for _, e := range h.Entries {
		text += describeReason(netdiff.Reason{Entry: e})
	}
	for _, c := range h.Commits {
		text += describeReason(netdiff.Reason{Commit: &c})
	}
	if h.NoReason {
		text += "?"
	}
	return text
}

func (s *site) wantDiff(scope netdiff.Scope, want string) {
	s.t.Helper()
	equal(s.t, "diff", s.describe(scope, false), want)
}

func (s *site) wantReasons(scope netdiff.Scope, want string) {
	s.t.Helper()
	equal(s.t, "diff with reasons", s.describe(scope, true), want)
}

// wantWaiting compares the titles of the entries that this person has not reviewed.
func (s *site) wantWaiting(want string) {
	s.t.Helper()
	var titles []string
	for _, e := range must(s.w.Timeline.Index()).All() {
		if !e.HasMarkOf(s.w.Person(s.t.Context())) {
			titles = append(titles, e.Title)
		}
	}
	equal(s.t, "entries that wait", strings.Join(titles, " "), want)
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s:\n got %#v\nwant %#v", what, got, want)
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
