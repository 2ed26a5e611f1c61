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
	on   subject
}

// subject is the repository that an experiment runs on.
type subject int

const (
	goSources   subject = iota // A copy of Go's sources.
	realHistory                // A replay of the commits that -history names.
	realRange                  // A clone of the repository that -repo names.
	ownFiles                   // A repository that the experiment makes up.
)

var experiments = []experiment{
	{"launch", (*bench).launch, goSources},
	{"scroll", (*bench).scroll, goSources},
	{"record", (*bench).record, goSources},
	{"hooks", (*bench).hooks, goSources},
	{"query", (*bench).query, goSources},
	{"bulk", (*bench).bulk, goSources},
	{"idle", (*bench).idle, goSources},
	{"replayed", (*bench).replayed, realHistory},
	{"weight", (*bench).weight, realHistory},
	{"stamp", (*bench).stamp, realHistory},
	{"range", (*bench).netDiff, realRange},
	{"pile", (*bench).pile, ownFiles},
	{"wide", (*bench).wide, ownFiles},
}

type options struct {
	only, dir, lazygit, history       string
	rangeRepo, commitRange            string
	runs, commits, pileSize, wideSize int
	idle                              time.Duration
}

func main() {
	var o options
	flag.StringVar(&o.only, "only", "", "run only these `experiments`, of "+strings.Join(experimentNames(), ","))
	flag.StringVar(&o.dir, "dir", "", "keep the fixtures in this `folder` and reuse them (default: a temporary one)")
	flag.StringVar(&o.lazygit, "lazygit", "lazygit", "the lazygit `program`")
	flag.IntVar(&o.runs, "runs", 15, "samples for each median")
	flag.DurationVar(&o.idle, "idle", 20*time.Second, "how long the reviewer is left idle")
	flag.StringVar(&o.history, "history", "", "the `repository` whose commits are replayed, for replayed, weight and stamp")
	flag.IntVar(&o.commits, "commits", 1000, "how many of its commits are replayed")
	flag.StringVar(&o.rangeRepo, "repo", "", "the `repository` that has the range, for range")
	flag.StringVar(&o.commitRange, "range", "", "a large `range` of its commits, as A..B between tags or ids")
	flag.IntVar(&o.pileSize, "pile", 1000, "uncommitted entries on one file, for pile")
	flag.IntVar(&o.wideSize, "files", 1000, "files in each entry, for wide")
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

// choose returns the experiments that -only names, or else all that can be run.
func choose(o options) ([]experiment, error) {
	lacksHistory := func(e experiment) bool { return e.on == realHistory && o.history == "" }
	lacksRange := func(e experiment) bool { return e.on == realRange && (o.rangeRepo == "" || o.commitRange == "") }
	if o.only == "" {
		return slices.DeleteFunc(slices.Clone(experiments), func(e experiment) bool { return lacksHistory(e) || lacksRange(e) }), nil
	}
	var chosen []experiment
	for name := range strings.SplitSeq(o.only, ",") {
		i := slices.Index(experimentNames(), strings.TrimSpace(name))
		if i < 0 {
			return nil, fmt.Errorf("no experiment is named %q; choose from %s", name, strings.Join(experimentNames(), ", "))
		}
		if lacksHistory(experiments[i]) {
			return nil, fmt.Errorf("%s needs a repository to replay; name one with -history", name)
		}
		if lacksRange(experiments[i]) {
			return nil, fmt.Errorf("%s needs a repository and a range of its commits; name them with -repo and -range", name)
		}
		chosen = append(chosen, experiments[i])
	}
	return chosen, nil
}

func run(o options) error {
	chosen, err := choose(o)
	switch {
	case err != nil:
		return err
	case o.runs < 1 || o.idle <= 0:
		return errors.New("-runs and -idle must be more than 0")
	case o.commits < growth || o.pileSize < growth || o.wideSize < 1:
		return fmt.Errorf("-commits and -pile must be at least %d, and -files at least 1", growth)
	case runtime.GOOS != "linux":
		return errors.New("memory and processor time are read from /proc; run this on Linux")
	}
	b, err := newBench(o)
	if err != nil {
		return err
	}
	defer b.close()
	if slices.ContainsFunc(chosen, func(e experiment) bool { return e.on == goSources }) {
		if err := b.prepareGoSources(); err != nil {
			return err
		}
	}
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
	if o.only == "" && o.history == "" {
		fmt.Println("\nThe experiments replayed, weight and stamp were left out, as they need -history.")
	}
	if o.only == "" && (o.rangeRepo == "" || o.commitRange == "") {
		fmt.Println("\nThe experiment range was left out, as it needs -repo and -range.")
	}
	if missed := len(slices.DeleteFunc(rows, row.met)); missed > 0 {
		failures = append(failures, fmt.Errorf("%d of the targets missed", missed))
	}
	return errors.Join(failures...)
}

func progress(format string, args ...any) {
	fmt.Fprintf(os.Stderr, format+"…\n", args...)
}
