package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"code-timeline/cmd/accuracy/replay"
)

// A mode says what happens in git around the entries.
type mode string

const (
	commitMode mode = "commit" // Each entry is committed on main.
	neverMode  mode = "never"  // Nothing is committed until ct does it at the end.
	squashMode mode = "squash" // Each batch of entries is a branch that is squashed into main.
	rebaseMode mode = "rebase" // All entries are one branch, which is rebased at the end.
	cloneMode  mode = "clone"  // The history is shared, and read in a fresh clone.

	allModes = "commit,never,squash,rebase,clone"
)

// batchSize is the number of commits on a squashed branch, and between two looks at the status.
const batchSize = 10

func parseModes(list string) ([]mode, error) {
	var modes []mode
	for name := range strings.SplitSeq(list, ",") {
		if !slices.Contains(strings.Split(allModes, ","), name) {
			return nil, fmt.Errorf("no mode is named %q; choose from %s", name, allModes)
		}
		if !slices.Contains(modes, mode(name)) {
			modes = append(modes, mode(name))
		}
	}
	return modes, nil
}

// A trial is one replay in one mode.
type trial struct {
	*result
	repo    replay.Repo
	history replay.History
	entries []replay.Entry
	// holders maps each entry's title to the commit that should be its stamp.
	holders map[string]string
}

func measure(m mode, history replay.History, repo replay.Repo) (*result, error) {
	t := &trial{result: &result{mode: m}, repo: repo, history: history, holders: map[string]string{}}
	if err := t.play(); err != nil {
		return nil, err
	}
	base := history.Start
	expected, err := t.blameFiles()
	if err != nil {
		return nil, err
	}
	switch m {
	case rebaseMode:
		base = "main"
		expected, err = t.rebase(expected)
	case cloneMode:
		err = t.moveToClone()
	}
	if err != nil {
		return nil, err
	}
	if err := errors.Join(t.checkWhy(expected), t.checkStatus(), t.checkGate(base), t.checkStamps()); err != nil {
		return nil, err
	}
	if m == neverMode {
		err = t.checkTrees()
	}
	return t.result, err
}

func (t *trial) play() (err error) {
	var linkFlags []string
	if t.mode == cloneMode {
		linkFlags = []string{"--versioned"}
	}
	player, err := replay.Start(t.repo, t.history, linkFlags...)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, player.Close()) }()
	if t.mode == squashMode || t.mode == rebaseMode {
		if _, err := t.repo.Git("checkout", "-q", "-b", "topic"); err != nil {
			return err
		}
	}
	for batch := range slices.Chunk(t.history.Commits, batchSize) {
		for _, commit := range batch {
			if err := t.playCommit(player, commit); err != nil {
				return err
			}
		}
		if t.mode == squashMode {
			if err := t.squash(batch); err != nil {
				return err
			}
		}
		if err := t.checkStatus(); err != nil {
			return err
		}
	}
	return nil
}

func (t *trial) playCommit(player *replay.Player, commit string) error {
	e, err := player.Play(commit, t.mode == neverMode)
	if err != nil || len(e.Files) == 0 {
		return err
	}
	title := replay.Title(commit)
	t.entries = append(t.entries, e)
	if e.ID == "" {
		t.note(refused, title, e.Refusal)
	} else {
		t.recorded++
	}
	if t.mode != neverMode {
		t.holders[title], err = t.repo.CommitAll(title)
	}
	return err
}

// squash merges the branch as one commit, deletes it and starts the next.
func (t *trial) squash(batch []string) error {
	if err := t.checkGate("main"); err != nil {
		return err
	}
	if _, err := t.repo.Text("stamp"); err != nil {
		return err
	}
	err := t.repo.GitEach([]string{"checkout", "-q", "main"}, []string{"merge", "-q", "--squash", "topic"},
		[]string{"commit", "-q", "--allow-empty", "-m", "Squash the branch"}, []string{"branch", "-q", "-D", "topic"},
		[]string{"checkout", "-q", "-b", "topic"})
	if err != nil {
		return err
	}
	head, err := t.repo.Git("rev-parse", "HEAD")
	for _, commit := range batch {
		t.holders[replay.Title(commit)] = head
	}
	return err
}

// moveToClone goes on in a clone with an empty store, as a teammate would.
func (t *trial) moveToClone() error {
	origin := t.repo
	t.repo = replay.At(filepath.Join(origin.Home, "teammate"), origin.CT)
	_, err := origin.Git("clone", "-q", "--shared", ".", t.repo.Dir)
	return err
}
