package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"code-timeline/cmd/accuracy/replay"
)

// A blamedLine is what git blame says of one line.
type blamedLine struct {
	text           string
	title          string // The entry that wrote it, or empty if it is older than the replay.
	originalNumber int    // Its number in the commit that it is blamed on.
}

// blamedFiles maps paths to their lines.
type blamedFiles map[string][]blamedLine

// blameFiles blames, in the real history, the text files that the replay changed and that still exist.
func (t *trial) blameFiles() (blamedFiles, error) {
	stats, err := t.repo.Git("diff", "--numstat", "--no-renames", "--diff-filter=d", "-z", t.history.Start, t.history.Tip(), "--")
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, stat := range replay.SplitNul(stats) {
		fields := strings.SplitN(stat, "\t", 3)
		isText, path := fields[0] != "-", fields[2]
		if info, err := os.Lstat(filepath.Join(t.repo.Dir, path)); err == nil && isText && info.Mode().IsRegular() {
			paths = append(paths, path)
		}
	}
	titles := map[string]string{}
	for _, commit := range t.history.Commits {
		titles[commit] = replay.Title(commit)
	}
	return t.blame(t.history.Start+".."+t.history.Tip(), paths, titles)
}

// blame runs git blame over a range of commits. Titles maps each of those commits to its entry.
func (t *trial) blame(commits string, paths []string, titles map[string]string) (blamedFiles, error) {
	files := blamedFiles{}
	for _, path := range paths {
		out, err := t.repo.Git("blame", "--first-parent", "--porcelain", commits, "--", path)
		if err != nil {
			return nil, err
		}
		if files[path], err = parseBlame(out, titles); err != nil {
			return nil, fmt.Errorf("read the blame of %s: %w", path, err)
		}
	}
	return files, nil
}

// parseBlame reads git's porcelain format, where each line of the file is a header, some details, and a tab with its text.
func parseBlame(out string, titles map[string]string) ([]blamedLine, error) {
	var lines []blamedLine
	header := ""
	for row := range strings.Lines(out) {
		if header == "" {
			header = row
		} else if text, ok := strings.CutPrefix(row, "\t"); ok {
			line, commit := blamedLine{text: strings.TrimSpace(text)}, ""
			if _, err := fmt.Sscan(header, &commit, &line.originalNumber); err != nil {
				return nil, err
			}
			line.title, header = titles[commit], ""
			lines = append(lines, line)
		}
	}
	return lines, nil
}
