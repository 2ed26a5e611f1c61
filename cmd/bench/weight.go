package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"code-timeline/capture/diff"
	"code-timeline/cmd/accuracy/replay"
)

// weight measures the reviewer's launch, keys and memory beside lazygit's, on the store that a real history left.
func (b *bench) weight() (rows []row, err error) {
	after, err := b.afterHistory()
	if err != nil {
		return nil, err
	}
	r, file := after.copy, after.mostEdited
	defer func() {
		_, restoreErr := r.Git("checkout", "--", file)
		err = errors.Join(err, restoreErr)
	}()
	id, err := recordMarkedLines(r, file)
	if err != nil {
		return nil, err
	}
	lazygit, err := b.lazygitIn(r.Sandbox)
	if err != nil {
		return nil, err
	}
	reviewer := b.reviewerIn(r.Sandbox)
	reviewer.args = []string{"review", id}
	launch, err := medians(b.runs, reviewer.launch, lazygit.launch)
	if err != nil {
		return nil, err
	}
	latency, memory, err := browseEach(b.runs, reviewer, lazygit)
	if err != nil {
		return nil, err
	}
	return []row{
		{fmt.Sprintf("Launch until the diff shows, after %d commits", after.commits), launch[0], launch[1], "ms", "lazygit", maxLaunch},
		{"Key until output there", latency[0], latency[1], "ms", "lazygit", maxKey},
		{"Peak memory there", memory[0], memory[1], "MB", "lazygit", maxMemory},
	}, nil
}

// recordMarkedLines changes every fortieth line of a file, and returns the id of the entry that records it.
func recordMarkedLines(r replay.Repo, file string) (id string, err error) {
	path := filepath.Join(r.Dir, file)
	content, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	if err := os.WriteFile(path, []byte(strings.Join(markEveryFortieth(diff.Lines(string(content))), "")), 0o644); err != nil {
		return "", err
	}
	var added struct {
		ID string `json:"id"`
	}
	err = r.JSON(&added, "add", "--title", "Mark every fortieth line", "--why", "The reviewer needs a diff to show.", "--", file)
	return added.ID, err
}
