package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"code-timeline/cmd/accuracy/replay"
	"code-timeline/cmd/bench/sandbox"
)

const (
	pileFile = "pile.txt"
	// A pile has a jump after every entriesPerTopic entries, and every rewriteEvery-th entry rewrites the one before it.
	entriesPerTopic, rewriteEvery = 25, 5
)

// pile is a repository with many uncommitted entries on one file, each of which changes one line.
type pile struct {
	replay.Repo
	lines, entries int
}

// content returns the file after so many entries.
func (p pile) content(entries int) string {
	lines := make([]string, p.lines)
	for i := range lines {
		lines[i] = fmt.Sprintf("Line %d is as it was committed.\n", i)
	}
	at := 0
	for n := 1; n <= entries; n++ {
		if n%rewriteEvery != 0 {
			at = n * 29 % p.lines
		}
		lines[at] = fmt.Sprintf("Entry %d wrote this.\n", n)
	}
	return strings.Join(lines, "")
}

func (p pile) write(entries int) error {
	return os.WriteFile(filepath.Join(p.Dir, pileFile), []byte(p.content(entries)), 0o644)
}

// recorder makes the edit after the given one for each sample, and times recording it.
func (p pile) recorder(s sandbox.Server, n int) sampler {
	return func() (float64, error) {
		n++
		if err := p.write(n); err != nil {
			return 0, err
		}
		return timed(func() error {
			_, err := replay.Record(s, fmt.Sprintf("Edit %d", n), n > 1 && n%entriesPerTopic == 1, pileFile)
			return err
		})()
	}
}

func (p pile) build() (err error) {
	if err := errors.Join(p.Init(), p.write(0)); err != nil {
		return err
	}
	if _, err := p.CommitAll("Add the file"); err != nil {
		return err
	}
	s, err := p.Link()
	if err != nil {
		return err
	}
	record := p.recorder(s, 0)
	for n := 0; n < p.entries && err == nil; n++ {
		_, err = record()
	}
	return errors.Join(err, s.Close())
}

// openPile returns a pile with a copy of its store. The file is as long whatever the number of entries.
func (b *bench) openPile(entries int) (pile, error) {
	folder := filepath.Join(b.dir, fmt.Sprintf("pile-%d-of-%d", entries, b.pileSize))
	p := pile{Repo: replay.At(folder, b.ct), lines: 2 * b.pileSize, entries: entries}
	if err := once(folder, p.build); err != nil {
		return p, err
	}
	var err error
	if p.Repo, err = b.withCopyOfStore(p.Repo); err != nil {
		return p, err
	}
	return p, p.write(entries) // An earlier run has left its own edits in the file.
}

// pile measures advice, the commit plan and recording as uncommitted entries gather on one file.
func (b *bench) pile() ([]row, error) {
	small, large := b.pileSize/growth, b.pileSize
	var readers, recorders []sampler
	for _, entries := range []int{small, large} {
		p, err := b.openPile(entries)
		if err != nil {
			return nil, err
		}
		s, err := p.Serve(b.ct)
		if err != nil {
			return nil, err
		}
		defer s.Close()
		readers = append(readers, timedCT(p.Repo, "Edit 1", "advice", "--json"),
			timedCT(p.Repo, fmt.Sprintf("Edit %d", entries), "commit", "--all", "--dry-run", "--json"))
		recorders = append(recorders, p.recorder(s, entries))
	}
	read, err := medians(min(b.runs, slowRuns), readers...)
	if err != nil {
		return nil, err
	}
	recorded, err := medians(b.runs, recorders...)
	if err != nil {
		return nil, err
	}
	against := fmt.Sprintf("with %d", small)
	return []row{
		{fmt.Sprintf("ct advice with %d uncommitted entries on one file", large), read[2], read[0], "ms", against, linear(small, large)},
		{"The commit plan there", read[3], read[1], "ms", against, linear(small, large)},
		{"add_change there", recorded[1], recorded[0], "ms", against, slack},
	}, nil
}
