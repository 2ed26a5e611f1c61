package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"code-timeline/capture/repo/repotest"
	"code-timeline/cmd/accuracy/replay"
	"code-timeline/cmd/bench/sandbox"
)

// madeUpHistory has a first commit and four to replay, which leave four new lines with a word.
func madeUpHistory(t *testing.T) *repotest.Repo {
	r := repotest.New(t)
	var lines strings.Builder
	for n := range 30 {
		fmt.Fprintf(&lines, "line %d.\n", n)
	}
	r.Write("a.txt", lines.String())
	r.Write("old.txt", "soon gone\n")
	r.Commit("Start")
	r.Replace("a.txt", "line 20.\n", "twenty\n\n")
	r.Commit("Rewrite a line")
	r.Write("new folder/b.txt", "one\ntwo\n")
	r.Remove("old.txt")
	r.Commit("Add a file and delete one")
	r.Git("commit", "-q", "--allow-empty", "-m", "Change nothing")
	r.Replace("a.txt", "line 28.\n", "almost last\n")
	r.Commit("Rewrite another line")
	return r
}

// hasRow reports whether the report has a row of these cells.
func hasRow(report, row string) bool {
	return slices.ContainsFunc(strings.Split(report, "\n"), func(line string) bool {
		return strings.Join(strings.Fields(strings.ReplaceAll(line, "|", " ")), " ") == row
	})
}

func TestReplay(t *testing.T) {
	ct, err := sandbox.BuildCT(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}

	t.Run("a simple history meets every target", func(t *testing.T) {
		t.Parallel()
		var out strings.Builder
		if err := run(options{repo: madeUpHistory(t).Dir, tip: "HEAD", modes: allModes, ct: ct, commits: 200}, &out, io.Discard); err != nil {
			t.Fatalf("%v\n%s", err, &out)
		}
		rows := []string{"Patches 3 0 0", "Commits 3 0 0", "squash 0 0 0 0 of 2 0 0"}
		for m := range strings.SplitSeq(allModes, ",") {
			rows = append(rows, m+" 3 4 100.00% 0 0 0 0 3 0 0")
		}
		for _, row := range rows {
			if !hasRow(out.String(), row) {
				t.Errorf("no row reads %q in\n%s", row, &out)
			}
		}
	})

	t.Run("a secret file is reported apart, and its line as missing", func(t *testing.T) {
		t.Parallel()
		r := madeUpHistory(t)
		r.Write(".env", "MODE=test\n")
		r.Replace("a.txt", "line 1.\n", "first\n")
		r.Commit("Add settings")
		var out strings.Builder
		keep := t.TempDir()
		err := run(options{repo: r.Dir, tip: "HEAD", modes: "never", ct: ct, keep: keep, commits: 2}, &out, io.Discard)
		if err == nil || !strings.Contains(err.Error(), "why agrees on 66.67%") {
			t.Errorf("got %v", err)
		}
		for _, row := range []string{"Patches 1 1 0", "Commits 1 1 0", "`.env` secret"} {
			if !hasRow(out.String(), row) {
				t.Errorf("no row reads %q in\n%s", row, &out)
			}
		}
		if list, _ := os.ReadFile(filepath.Join(keep, "never.tsv")); !strings.Contains(string(list), "missing line\t.env:1\t") {
			t.Errorf("the disagreements are\n%s", list)
		}
	})

	t.Run("the rebase gets past a file that upstream edits and the branch deletes", func(t *testing.T) {
		t.Parallel()
		r := madeUpHistory(t)
		r.Write("c.txt", strings.Repeat("another file\n", 20))
		r.Commit("Add a second long file")
		r.Remove("c.txt")
		r.Commit("Delete it")
		r.Git("mv", "a.txt", "c.txt")
		r.Commit("Give its name to the first")
		history, err := replay.Load(r.Dir, "HEAD", 2)
		if err != nil {
			t.Fatal(err)
		}
		repo := replay.At(t.TempDir(), ct)
		if _, err := measure(rebaseMode, history, repo); err != nil {
			t.Fatal(err)
		}
		rebased := repotest.At(t, repo.Dir)
		upstream, count := rebased.Git("show", "main:c.txt"), rebased.Git("rev-list", "--count", "main..topic")
		if !strings.Contains(upstream, "from upstream") || count != "2" || rebased.Read("c.txt") != r.Read("c.txt") {
			t.Errorf("the branch has %s commits and this file:\n%s\nmain has:\n%s", count, rebased.Read("c.txt"), upstream)
		}
	})

	t.Run("wrong patches, commits, stamps and gates are found", func(t *testing.T) {
		t.Parallel()
		history, err := replay.Load(madeUpHistory(t).Dir, "HEAD", 4)
		if err != nil {
			t.Fatal(err)
		}
		tr := &trial{result: &result{mode: neverMode}, repo: replay.At(t.TempDir(), ct), history: history}
		if err := tr.play(); err != nil {
			t.Fatal(err)
		}
		// With their ids swapped, ct's right answers about two entries are wrong.
		tr.entries[0].ID, tr.entries[1].ID = tr.entries[1].ID, tr.entries[0].ID
		if err := os.WriteFile(filepath.Join(tr.repo.Dir, "unrecorded.txt"), []byte("by hand\n"), 0o644); err != nil {
			t.Fatal(err)
		}
		for _, check := range []func() error{tr.checkStatus, func() error { return tr.checkGate(history.Start) }, tr.checkTrees, tr.checkStamps} {
			if err := check(); err != nil {
				t.Fatal(err)
			}
		}
		want := []string{"unexplained (1)", "shut gate (1)", "wrong stamp (3)", "wrong patch (2)", "wrong commit (2)"}
		if got := tr.missedTargets(); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q\n%s", got, want, tr.disagreements())
		}
	})
}

func TestWhyIsScoredOnLinesWithAWord(t *testing.T) {
	lines := []blamedLine{{text: "right", title: "a"}, {text: "}", title: "b"}, {text: "wrong", title: "b"}, {text: "extra"}, {text: "missing", title: "a"}, {text: "old"}}
	var r result
	disputes := r.scoreWhy("f", lines, []whySpan{{1, 4, "a"}})
	want := "wrong line\tf:3\tgit=b ct=a wrong\nextra line\tf:4\tgit= ct=a extra\nmissing line\tf:5\tgit=a ct= missing\n"
	if got := r.disagreements(); got != want || r.rightLines != 1 || r.lines() != 3 || len(disputes) != 2 {
		t.Errorf("got %d of %d lines right, the disputes %v and\n%s", r.rightLines, r.lines(), disputes, got)
	}
}

func TestAnAlarmThatStaysCountsOnce(t *testing.T) {
	var s status
	if err := json.Unmarshal([]byte(`{"drifted":[{"title":"a"}],"unexplainedCommits":[{"commit":"c","subject":"wip","files":["f"]}]}`), &s); err != nil {
		t.Fatal(err)
	}
	var r result
	r.scoreStatus(s)
	r.scoreStatus(s)
	if got, want := r.missedTargets(), []string{"drift (1)", "unexplained commit (1)"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOneStampInFiftyMayBeMissing(t *testing.T) {
	for recorded, missed := range map[int]int{49: 1, 50: 0} {
		r := result{recorded: recorded}
		r.note(missingStamp, "a", "")
		if got := r.missedTargets(); len(got) != missed {
			t.Errorf("with %d entries, got %q", recorded, got)
		}
	}
}
