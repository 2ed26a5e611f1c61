package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"code-timeline/cmd/accuracy/replay"
)

// wide measures the status with three and with four uncommitted entries, each of which edits every one of many files.
func (b *bench) wide() ([]row, error) {
	const small, large = 3, 4
	var samplers []sampler
	for _, entries := range []int{small, large} {
		folder := filepath.Join(b.dir, fmt.Sprintf("wide-%d-on-%d", entries, b.wideSize))
		r := replay.At(folder, b.ct)
		if err := once(folder, func() error { return buildWide(r, entries, b.wideSize) }); err != nil {
			return nil, err
		}
		r, err := b.withCopyOfStore(r)
		if err != nil {
			return nil, err
		}
		samplers = append(samplers, timedCT(r, fmt.Sprintf("Sweep %d", entries), "status", "--json"))
	}
	m, err := medians(min(b.runs, slowRuns), samplers...)
	if err != nil {
		return nil, err
	}
	measure := fmt.Sprintf("ct status with %d entries on the same %d files", large, b.wideSize)
	return []row{{measure, m[1], m[0], "ms", fmt.Sprintf("with %d", small), linear(small, large)}}, nil
}

func buildWide(r replay.Repo, entries, count int) (err error) {
	files := make([]string, count)
	for i := range files {
		files[i] = fmt.Sprintf("file%04d.txt", i)
	}
	if err := errors.Join(r.Init(), writeWide(r.Dir, files, 0)); err != nil {
		return err
	}
	if _, err := r.CommitAll("Add the files"); err != nil {
		return err
	}
	s, err := r.Link()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	for n := 1; n <= entries; n++ {
		if err := writeWide(r.Dir, files, n); err != nil {
			return err
		}
		if _, err := replay.Record(s, fmt.Sprintf("Sweep %d", n), false, files...); err != nil {
			return err
		}
	}
	return nil
}

// writeWide writes the files as they are after so many entries. Entry n changes line 10n of each.
func writeWide(dir string, files []string, entries int) error {
	for _, file := range files {
		var content strings.Builder
		for line := 1; line <= 50; line++ {
			state := "as it was committed"
			if line%10 == 0 && line/10 <= entries {
				state = "changed"
			}
			fmt.Fprintf(&content, "Line %d of %s is %s.\n", line, file, state)
		}
		if err := os.WriteFile(filepath.Join(dir, file), []byte(content.String()), 0o644); err != nil {
			return err
		}
	}
	return nil
}
