package report_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"code-timeline/advisor/report"
	"code-timeline/capture"
	"code-timeline/capture/repo/repotest"
	"code-timeline/store"
)

// branchWork records entries that each add a file of their own.
type branchWork struct {
	*repotest.Repo
	t *testing.T
	w *capture.Workspace
	n int
}

func newBranchWork(t *testing.T) *branchWork {
	r := repotest.New(t)
	r.Commit("Start")
	w, err := capture.Link(t.Context(), store.Open(t.TempDir()), store.Project{RepoPath: r.Dir})
	if err != nil {
		t.Fatal(err)
	}
	return &branchWork{Repo: r, t: t, w: w}
}

func (b *branchWork) add(title, reason string, test store.Test) {
	b.n++
	path := fmt.Sprintf("f%d.go", b.n)
	b.Write(path, "package "+path+"\n")
	if _, err := b.w.Record(b.t.Context(), capture.Request{Title: title, Explanation: reason, Test: test, Files: []capture.FileRequest{{Path: path}}}); err != nil {
		b.t.Fatal(err)
	}
}

func (b *branchWork) pr() *report.PR {
	pr, err := report.PullRequest(b.t.Context(), b.w, "main")
	if err != nil {
		b.t.Fatal(err)
	}
	return pr
}

func TestPullRequestHoldsOnlyThisBranch(t *testing.T) {
	t.Parallel()
	b := newBranchWork(t)
	b.add("Already on main", "Old.", store.Test{})
	base := b.Commit("On main")
	b.Git("switch", "-qc", "topic")
	b.add("Use List<T> *here*", "See https://bot:hunter2secret@example.invalid/\n\n# Big <div> \x1b[2J", store.Test{Status: store.TestAuto, Command: "go test ./..."})
	b.Write("stray.txt", "one\n")
	b.Commit("First")
	b.Git("switch", "-qc", "other", "main")
	b.add("On another branch", "Newer, but elsewhere.", store.Test{})
	b.Commit("Other")
	b.Git("switch", "-q", "topic")
	b.add("Log it", "Support asked.", store.Test{Status: store.TestFailing, Note: "No id yet"})

	pr := b.pr()
	want := strings.ReplaceAll(`> [!WARNING]
> - 1 entry has failing tests: Log it
> - 2 entries are unreviewed
> - 1 change is unexplained: 'stray.txt:1'
> - 1 entry is not committed yet

## What changes

- Use List\<T> \*here\* ('f2.go')
- Log it ('f4.go')

## Why

**Use List\<T> \*here\***

See https://bot:\[masked\]@example.invalid/

**Big \<div> ␛\[2J**

**Log it**

Support asked.

## How it was tested

- Use List\<T> \*here\*: automated, 'go test ./...'
- Log it: **failing**. No id yet

_2 entries since 'main' (`+base[:8]+")._\n", "'", "`")
	if pr.Body != want || pr.Notice() != "Masked 1 secret." || pr.Title != "Use List<T> *here*" {
		t.Errorf("got %q, %q and\n%s\nwant\n%s", pr.Title, pr.Notice(), pr.Body, want)
	}
}

func TestPullRequestStaysWithinWhatAHostAccepts(t *testing.T) {
	t.Parallel()
	b := newBranchWork(t)
	for range 3 {
		b.add("Long", strings.Repeat("word ", 6000), store.Test{})
	}
	if body := b.pr().Body; len(body) > 65536 || !strings.Contains(body, "2 more entries are left out") || !strings.Contains(body, "## How it was tested") {
		t.Errorf("a body of %d bytes ends in %q", len(body), body[len(body)-200:])
	}
}

func TestPullRequestReplacesOnlyAnEarlierBody(t *testing.T) {
	t.Parallel()
	b := newBranchWork(t)
	b.add("Entry", "Why.", store.Test{})
	pr, path := b.pr(), filepath.Join(t.TempDir(), "pr.md")
	if err := errors.Join(pr.Save(path, false), pr.Save(path, false)); err != nil {
		t.Fatal(err)
	}
	if err := pr.Save(b.Path("f1.go"), false); !errors.Is(err, report.ErrExists) || b.Read("f1.go") != "package f1.go\n" {
		t.Errorf("saving over a source file: %v", err)
	}
}
