package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"code-timeline/advisor/netdiff"
	"code-timeline/capture"
	"code-timeline/cmd/bench/sandbox"
	"code-timeline/cmd/bench/terminal"
	"code-timeline/store"
)

const (
	// filesPerRun is how many files of the range are visited before its memory is read.
	filesPerRun = 100
	nextFileKey = "."
	// keyBudget is the most milliseconds that a key may take in the Diff tab.
	keyBudget = 2
)

// rangeFixture returns a linked clone of the repository, with one small entry for a plain launch to show.
func (b *bench) rangeFixture() (sandbox.Sandbox, error) {
	source, err := filepath.Abs(b.rangeRepo)
	if err != nil {
		return sandbox.Sandbox{}, err
	}
	folder := filepath.Join(b.dir, "range-"+store.Hash([]byte(source))[:8])
	s := sandbox.Sandbox{Home: b.repo.Home, Dir: filepath.Join(folder, "clone"), Data: filepath.Join(folder, "store")}
	return s, once(folder, func() error {
		if err := os.MkdirAll(s.Dir, 0o755); err != nil {
			return err
		}
		if _, err := s.Run("git", "clone", "-q", source, "."); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(s.Dir, "bench.txt"), []byte(marker+"\n"), 0o644); err != nil {
			return err
		}
		if _, err := s.Run(b.ct, "link"); err != nil {
			return err
		}
		_, err := s.Run(b.ct, "add", "--title", "Add a line", "--why", "A plain launch needs a diff to show.", "bench.txt")
		return err
	})
}

// firstChange returns some words from the first hunk of the range, which show that it is on screen.
func (b *bench) firstChange(s sandbox.Sandbox) (string, error) {
	ctx := context.Background()
	w, err := capture.Open(store.Open(s.Data), "", s.Dir)
	if err != nil {
		return "", err
	}
	d, err := netdiff.Open(ctx, w, netdiff.Scope{Kind: netdiff.Range, Range: b.commitRange})
	if err != nil {
		return "", err
	}
	const shortest, longest = 12, 24
	for _, f := range d.Files {
		c, err := d.Load(ctx, f)
		if err != nil {
			return "", err
		}
		for _, h := range c.Delta.Hunks {
			for _, line := range h.Lines {
				if words, _, _ := strings.Cut(strings.TrimSpace(line.Text()), "\t"); line.Changed() && len(words) >= shortest {
					return strings.ToValidUTF8(words[:min(len(words), longest)], ""), nil
				}
			}
		}
	}
	return "", errors.New("the range changes no text")
}

// netDiff measures the Diff tab on a large range, beside a plain launch and git diff --stat in the same repository.
func (b *bench) netDiff() ([]row, error) {
	s, err := b.rangeFixture()
	if err != nil {
		return nil, err
	}
	size, err := s.Run("git", "diff", "--shortstat", b.commitRange)
	if err != nil {
		return nil, err
	}
	progress("%s has %s", b.commitRange, strings.TrimSpace(size))
	plain, onRange := viewer{sandbox: s, program: b.ct}, viewer{sandbox: s, program: b.ct, args: []string{"review", b.commitRange}}
	if onRange.shows, err = b.firstChange(s); err != nil {
		return nil, err
	}
	launches, err := medians(b.runs, onRange.launch, plain.launch, timed(func() error {
		_, err := s.Run("git", "diff", "--stat", b.commitRange)
		return err
	}))
	if err != nil {
		return nil, err
	}
	var scroll, nextFile, memory, plainMemory []float64
	for range min(b.runs, 3) {
		err := onRange.during(func(t *terminal.Terminal) (err error) {
			if nextFile, err = timeKeys(t, nextFileKey, filesPerRun, nextFile); err == nil {
				scroll, err = timeKeys(t, "j", 4*keysPerRun, scroll)
			}
			return err
		}, &memory)
		if err == nil {
			err = plain.during(func(*terminal.Terminal) error { return nil }, &plainMemory)
		}
		if err != nil {
			return nil, err
		}
	}
	return []row{
		{"Launch on the range until its first hunk shows", launches[0], launches[1] + launches[2], "ms",
			fmt.Sprintf("a plain launch (%.0f) and git diff --stat (%.0f)", launches[1], launches[2]), 1},
		{"Key until output there, next line", median(scroll), keyBudget, "ms", "the budget", 1},
		{"Key until output there, next file", median(nextFile), keyBudget, "ms", "the budget", 1},
		{fmt.Sprintf("Peak memory after %d files", filesPerRun), median(memory), median(plainMemory), "MB", "a plain launch", 2},
	}, nil
}

// during starts the viewer, lets it settle, uses it, and adds its peak memory to some samples.
func (v viewer) during(use func(*terminal.Terminal) error, memory *[]float64) error {
	t, _, err := v.open()
	if err != nil {
		return err
	}
	defer t.Close()
	if err := t.Settle(2 * time.Second); err != nil {
		return err
	}
	if err := use(t); err != nil {
		return err
	}
	megabytes, err := peakMemory(t.Pid())
	*memory = append(*memory, megabytes)
	return err
}

// timeKeys presses a key several times, and adds each one's milliseconds to some samples.
func timeKeys(t *terminal.Terminal, key string, times int, samples []float64) ([]float64, error) {
	for range times {
		// The pause lets the files near the screen load, as they do while a person reads.
		if err := t.Settle(100*time.Millisecond + rand.N(17*time.Millisecond)); err != nil {
			return nil, err
		}
		took, err := t.Answer(key)
		if err != nil {
			return nil, err
		}
		samples = append(samples, milliseconds(took))
	}
	return samples, nil
}
