package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"code-timeline/cmd/bench/sandbox"
)

// bulkRuns caps the samples of commands that take seconds each.
const bulkRuns = 3

// cost is the samples of one command.
type cost struct{ time, memory []float64 }

// sample runs a command to its end.
func (c *cost) sample(cmd *exec.Cmd) error {
	var output bytes.Buffer
	cmd.Stdout, cmd.Stderr = &output, &output
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return err
	}
	done := make(chan error)
	go func() { done <- cmd.Wait() }()
	// The peak can be read only while the process lives.
	for peak := 0.0; ; {
		select {
		case err := <-done:
			if err != nil {
				return fmt.Errorf("%s: %w\n%s", cmd, err, &output)
			}
			c.time, c.memory = append(c.time, milliseconds(time.Since(start))), append(c.memory, peak)
			return nil
		case <-time.After(2 * time.Millisecond):
			if now, err := peakMemory(cmd.Process.Pid); err == nil {
				peak = now
			}
		}
	}
}

// sampleBulk exports a project, imports that into an empty store, and prints the project.
func (b *bench) sampleBulk(s sandbox.Sandbox, costs *[3]cost) error {
	out, err := os.MkdirTemp(b.scratch, "bulk-")
	if err != nil {
		return err
	}
	empty, backup := s, filepath.Join(out, "backup.json")
	empty.Data = filepath.Join(out, "store")
	for i, cmd := range []*exec.Cmd{
		s.Command(b.ct, "export", "--format", "json", "--out", backup),
		empty.Command(b.ct, "import", backup, "--repo", s.Dir),
		s.Command(b.ct, "export", "--format", "html", "--out", filepath.Join(out, "print.html")),
	} {
		if err := costs[i].sample(cmd); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) bulk() ([]row, error) {
	smallProject, err := b.project(some)
	if err != nil {
		return nil, err
	}
	largeProject, err := b.project(many)
	if err != nil {
		return nil, err
	}
	var small, large [3]cost
	for range min(b.runs, bulkRuns) {
		if err := errors.Join(b.sampleBulk(smallProject, &small), b.sampleBulk(largeProject, &large)); err != nil {
			return nil, err
		}
	}
	var rows []row
	for i, name := range []string{"Export", "Import", "Print"} {
		rows = append(rows,
			row{name + " of 10,000 entries", median(large[i].time), median(small[i].time), "ms", "of 1,000", many / some},
			row{"Its peak memory", median(large[i].memory), median(small[i].memory), "MB", "of 1,000", many / some})
	}
	return rows, nil
}
