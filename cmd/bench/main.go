// Command bench measures the real ct against its speed targets, beside lazygit
// and git on the same repository. docs/performance.md gives the method.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"
)

// experiment measures one or more rows of the table.
type experiment struct {
	name string
	run  func(*bench) ([]row, error)
}

var experiments = []experiment{
	{"launch", (*bench).launch},
	{"scroll", (*bench).scroll},
	{"record", (*bench).record},
	{"query", (*bench).query},
	{"bulk", (*bench).bulk},
	{"idle", (*bench).idle},
}

type options struct {
	only, dir, lazygit string
	runs               int
	idle               time.Duration
}

func main() {
	var o options
	flag.StringVar(&o.only, "only", strings.Join(experimentNames(), ","), "the experiments to run")
	flag.StringVar(&o.dir, "dir", "", "keep the fixtures in this `folder` and reuse them (default: a temporary one)")
	flag.StringVar(&o.lazygit, "lazygit", "lazygit", "the lazygit `program`")
	flag.IntVar(&o.runs, "runs", 15, "samples for each median")
	flag.DurationVar(&o.idle, "idle", 20*time.Second, "how long the reviewer is left idle")
	flag.Parse()
	if err := run(o); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func experimentNames() []string {
	var names []string
	for _, e := range experiments {
		names = append(names, e.name)
	}
	return names
}

func choose(only string) ([]experiment, error) {
	var chosen []experiment
	for name := range strings.SplitSeq(only, ",") {
		i := slices.Index(experimentNames(), strings.TrimSpace(name))
		if i < 0 {
			return nil, fmt.Errorf("no experiment is named %q; choose from %s", name, strings.Join(experimentNames(), ", "))
		}
		chosen = append(chosen, experiments[i])
	}
	return chosen, nil
}

func run(o options) error {
	chosen, err := choose(o.only)
	switch {
	case err != nil:
		return err
	case o.runs < 1 || o.idle <= 0:
		return errors.New("-runs and -idle must be more than 0")
	case runtime.GOOS != "linux":
		return errors.New("memory and processor time are read from /proc; run this on Linux")
	}
	b, err := newBench(o)
	if err != nil {
		return err
	}
	defer b.close()
	var rows []row
	var failures []error
	for _, e := range chosen {
		progress("measuring %s", e.name)
		measured, err := e.run(b)
		if rows = append(rows, measured...); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", e.name, err))
		}
	}
	fmt.Printf("%s/%s, %d cores, %s, -runs %d\n\n%s", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version(), o.runs, table(rows))
	if missed := len(slices.DeleteFunc(rows, row.met)); missed > 0 {
		failures = append(failures, fmt.Errorf("%d of the targets missed", missed))
	}
	return errors.Join(failures...)
}

func progress(format string, args ...any) {
	fmt.Fprintf(os.Stderr, format+"…\n", args...)
}
