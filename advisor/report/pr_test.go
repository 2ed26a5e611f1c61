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
	b.Write("scratch.txt", "notes\n")

	pr := b.pr()
	want := strings.ReplaceAll(`> [!WARNING]
> - 1 entry has failing tests: Log it
> - 2 entries are unreviewed
> - 1 change is unexplained: 'stray.txt:1'
> - 1 entry is not committed yet

## What changes

### Use List\<T> \*here\*
'f2.go'

See https://bot:\[masked\]@example.invalid/

**Big \<div> ␛\[2J**

### Log it
'f4.go'

Support asked.

## How it was tested

- **Failing**: 1 entry. No id yet.
- Passing, 'go test ./...': 1 entry

_2 entries since 'main' (`+base[:8]+")._\n", "'", "`")
	if pr.Body != want || pr.Notice() != "Masked 1 secret." || pr.Title != "Use List<T> *here*" {
		t.Errorf("got %q, %q and\n%s\nwant\n%s", pr.Title, pr.Notice(), pr.Body, want)
	}
}

func TestPullRequestTellsTheResultByTopic(t *testing.T) {
	t.Parallel()
	b := newBranchWork(t)
	b.Write("cart.txt", "total\nlegacy one\nlegacy two\nlegacy three\nend\n")
	b.Commit("Cart")
	b.Git("switch", "-qc", "work")
	record := func(topic, title, reason string, paths ...string) {
		req := capture.Request{Topic: topic, Title: title, Explanation: reason, Test: store.Test{Status: store.TestAuto, Command: "make test"}}
		for _, path := range paths {
			req.Files = append(req.Files, capture.FileRequest{Path: path})
		}
		if _, err := b.w.Record(t.Context(), req); err != nil {
			t.Fatal(err)
		}
	}
	b.Write("load.txt", "load {\nparse the JSON\n}\n")
	record("Config from a file", "Add a JSON loader", "JSON is at hand.", "load.txt")
	b.Replace("cart.txt", "total\n", "round the total once, at the very end\n")
	record("Round once", "Round once", "Cents drifted.", "cart.txt")
	b.Replace("cart.txt", "\nend\n", "\nend\nprint(total)\n")
	record("Round once", "Print the total", "To debug.", "cart.txt")
	b.Commit("Some of it")
	b.Write("load.txt", "read {\nparse the TOML\n}\n")
	record("Config from a file", "Read TOML", "Operators want:\n\n- comments\n- dates", "load.txt")
	b.Replace("cart.txt", "print(total)\n", "")
	record("Round once", "Stop printing", "It works now.", "cart.txt")
	b.Replace("cart.txt", "legacy two\n", "")
	record("Round once", "Drop the second rule", "Cents drifted.", "cart.txt")
	b.Replace("cart.txt", "round the total once, at the very end\n", "")
	b.Write("money.txt", "round the total once, at the very end\n")
	record("Round once", "Give money a file", "1. It grew.", "cart.txt", "money.txt")

	want := strings.ReplaceAll(`## What changes

### Config from a file
'load.txt'

- **Read TOML.** Operators want:

  - comments
  - dates

### Round once
'cart.txt', 'money.txt'

Cents drifted.

- **Drop the second rule.**
- **Give money a file.**

  1. It grew.

## How it was tested

- Passing, 'make test': all 4 entries (for 2 of them the code has changed since)

_4 entries since`, "'", "`")
	for _, state := range []string{"partly committed", "committed", "squashed"} {
		if pr := b.pr(); !strings.Contains(pr.Body, want) || !strings.Contains(pr.Body, "without 3 others") || pr.Title != "Config from a file" {
			t.Errorf("%s: got %q and\n%s\nwant\n%s", state, pr.Title, pr.Body, want)
		}
		if state == "committed" {
			b.Git("reset", "-q", "--soft", "main")
		}
		b.Commit("The rest")
	}
}

func TestPullRequestStaysWithinWhatAHostAccepts(t *testing.T) {
	t.Parallel()
	b := newBranchWork(t)
	for i := range 3 {
		b.add(fmt.Sprint("Long ", i), strings.Repeat(fmt.Sprint("wor", i, " "), 6000), store.Test{Status: store.TestAuto, Command: strings.Repeat("x", 40000)})
	}
	if body := b.pr().Body; len(body) > 65536 || !strings.Contains(body, "**Long 2.**\n\n2 reasons are left out") || !strings.Contains(body, "## How it was tested") {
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
