package main

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"code-timeline/capture/diff"
	"code-timeline/store"
)

const (
	// Each file of the history has entriesPerFile entries, each of which wrote linesPerEntry of its lines.
	entriesPerFile, linesPerEntry = 10, 24
	// explainedFile is the first file of the history, whose lines why is asked about.
	explainedFile = "bufio/bufio.go"
)

var topics = []string{"retry", "timeout", "encoding", "rounding", "caching", "logging", "paging"}

// addHistory adds reviewed and committed changes that wrote real lines of the repository's files.
func (b *bench) addHistory(t *store.Timeline, count int) error {
	head, err := b.repo.Run("git", "rev-parse", "HEAD")
	if err != nil {
		return err
	}
	listed, err := b.repo.Run("git", "ls-files", "*.go")
	if err != nil {
		return err
	}
	files := slices.DeleteFunc(strings.Fields(listed), func(f string) bool { return f == bigFile || f == explainedFile })
	start := time.Now().Add(-time.Duration(count+60) * time.Minute)
	n := 0
	for _, file := range append([]string{explainedFile}, files...) {
		lines, err := b.read(file)
		if err != nil {
			return err
		}
		for _, delta := range deltas(file, lines) {
			if n == count {
				return nil
			}
			e := pastEntry(n, delta)
			e.Date, e.Commit = start.Add(time.Duration(n)*time.Minute), strings.TrimSpace(head)
			e.Origin = store.Origin{Worktree: b.repo.Dir, Branch: "main"}
			if err := t.Add(e); err != nil {
				return err
			}
			n++
		}
	}
	return fmt.Errorf("the repository has lines for only %d entries", n)
}

// deltas returns changes that, one after the other, add runs of a file's lines
// and leave it as it is. A file that is too short or too long has none.
func deltas(file string, lines []string) []store.File {
	stride := len(lines) / (entriesPerFile + 1)
	if stride < linesPerEntry+2*diff.Context || len(lines) > 3000 {
		return nil
	}
	all := make([]store.File, entriesPerFile)
	after := lines
	for i := range slices.Backward(all) {
		at := (i + 1) * stride
		before := slices.Concat(after[:at], after[at+linesPerEntry:])
		all[i] = store.File{
			Path: file, Kind: store.FileModified, Content: store.ContentText, OldMode: "100644", Mode: "100644",
			Added: linesPerEntry, LineStart: at + 1, LineEnd: at + linesPerEntry,
			Hunks: diff.Hunks(before, after, []diff.Edit{{OldStart: at, OldEnd: at, NewStart: at, NewEnd: at + linesPerEntry}}),
		}
		after = before
	}
	return all
}

func pastEntry(n int, delta store.File) *store.Entry {
	topic := topics[n%len(topics)]
	return &store.Entry{
		Status: store.StatusChange, Verified: true, Files: []store.File{delta},
		Title: fmt.Sprintf("Handle %s in %s, step %d", topic, path.Base(delta.Path), n),
		Explanation: fmt.Sprintf("Callers of %s each handled %s on their own, and two of them disagreed about the empty case. "+
			"Doing it once, here, keeps them in step, and leaves the exported names as they were. "+
			"A wrapper type was the alternative, but every caller would have had to change with it.", path.Dir(delta.Path), topic),
		Test: store.Test{Status: store.TestAuto, Command: "go test ./" + path.Dir(delta.Path)},
	}
}
