package main

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"code-timeline/cmd/accuracy/replay"
)

// margin is how many untouched lines lie on each side of the line that main gains.
const margin = 6

// rebase stamps the entries, adds a line on main to the files that they edit, and rebases their branch onto that.
// It returns the files as git blames them afterwards.
func (t *trial) rebase(files blamedFiles) (blamedFiles, error) {
	if _, err := t.repo.Text("stamp"); err != nil {
		return nil, err
	}
	if err := t.advanceMain(files); err != nil {
		return nil, err
	}
	_, err := t.repo.Git("rebase", "-q", "-X", "theirs", "--empty=keep", "--reapply-cherry-picks", "main", "topic")
	for err != nil {
		if unresolved := t.resolveConflicts(); unresolved != nil {
			return nil, errors.Join(err, unresolved)
		}
		_, err = t.repo.Git("-c", "core.editor=true", "rebase", "--continue")
	}
	log, err := t.repo.Git("log", "--format=%H %s", "main..topic")
	if err != nil {
		return nil, err
	}
	titles := map[string]string{}
	clear(t.holders)
	for line := range strings.Lines(log) {
		commit, title, _ := strings.Cut(strings.TrimSpace(line), " ")
		titles[commit], t.holders[title] = title, commit
	}
	return t.blame("main..topic", slices.Collect(maps.Keys(files)), titles)
}

func (t *trial) advanceMain(files blamedFiles) error {
	if _, err := t.repo.Git("checkout", "-q", "main"); err != nil {
		return err
	}
	for path, lines := range files {
		at := untouchedLine(lines)
		if at == 0 {
			continue
		}
		file := filepath.Join(t.repo.Dir, path)
		content, err := os.ReadFile(file)
		if errors.Is(err, fs.ErrNotExist) {
			continue // The file has another name on main.
		} else if err != nil {
			return err
		}
		old := strings.SplitAfter(string(content), "\n")
		edited := slices.Insert(old, min(at, len(old))-1, "a line from upstream\n")
		if err := os.WriteFile(file, []byte(strings.Join(edited, "")), 0o644); err != nil {
			return err
		}
	}
	_, err := t.repo.CommitAll("Edit the same files upstream")
	return err
}

// untouchedLine returns the number, before the replay, of a line in the middle of a run that no entry wrote, or else 0.
func untouchedLine(lines []blamedLine) int {
	run := 0
	for i, line := range lines {
		switch {
		case line.title != "":
			run = 0
		case run > 0 && line.originalNumber == lines[i-1].originalNumber+1:
			run++
		default:
			run = 1
		}
		if run == 2*margin {
			return line.originalNumber - margin + 1
		}
	}
	return 0
}

// resolveConflicts takes the branch's side where the rebase has stopped, as it does on a file that the branch deleted.
func (t *trial) resolveConflicts() error {
	conflicts, err := t.repo.Git("diff", "--name-only", "--diff-filter=U", "-z")
	if err != nil {
		return err
	}
	if conflicts == "" {
		return errors.New("the rebase stopped without a conflict")
	}
	for _, path := range replay.SplitNul(conflicts) {
		resolve := []string{"--literal-pathspecs", "checkout", "REBASE_HEAD", "--", path}
		if _, err := t.repo.Git("cat-file", "-e", "REBASE_HEAD:"+path); err != nil {
			resolve = []string{"--literal-pathspecs", "rm", "-q", "-f", "--", path}
		}
		if _, err := t.repo.Git(resolve...); err != nil {
			return err
		}
	}
	return nil
}
