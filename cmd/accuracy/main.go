// Command accuracy replays a repository's commits through the real ct, and holds its answers against git's.
// docs/accuracy.md gives the method.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"code-timeline/cmd/accuracy/replay"
	"code-timeline/cmd/bench/sandbox"
)

type options struct {
	repo, tip, modes, ct, keep string
	commits                    int
}

func main() {
	var o options
	flag.IntVar(&o.commits, "n", 200, "how many commits to replay")
	flag.StringVar(&o.tip, "tip", "HEAD", "the last `commit` to replay")
	flag.StringVar(&o.modes, "modes", allModes, "the modes to run")
	flag.StringVar(&o.ct, "ct", "", "the ct `program` (default: build it from this module)")
	flag.StringVar(&o.keep, "keep", "", "keep the repositories and the disagreements in this new `folder`")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: accuracy REPO [flags]")
		flag.PrintDefaults()
	}
	flag.Parse()
	if o.repo = flag.Arg(0); o.repo != "" {
		_ = flag.CommandLine.Parse(flag.Args()[1:]) // Flags may follow the repository too. A bad one exits.
	}
	if o.repo == "" || flag.NArg() > 0 || o.commits < 1 {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(o, os.Stdout, os.Stderr); err != nil {
		fmt.Fprintln(os.Stderr, "accuracy:", err)
		os.Exit(1)
	}
}

// run prints the figures, and returns an error if a target is missed or a mode could not be finished.
func run(o options, stdout, stderr io.Writer) error {
	modes, err := parseModes(o.modes)
	if err != nil {
		return err
	}
	history, err := replay.Load(o.repo, o.tip, o.commits)
	if err != nil {
		return err
	}
	dir, err := workFolder(o.keep)
	if err != nil {
		return err
	}
	if o.keep == "" {
		defer os.RemoveAll(dir)
	}
	ct, err := program(o.ct, dir)
	if err != nil {
		return err
	}
	var results []*result
	var failures []error
	for _, m := range modes {
		fmt.Fprintf(stderr, "replaying %d commits in the mode %s…\n", len(history.Commits), m)
		r, err := measure(m, history, replay.At(filepath.Join(dir, string(m)), ct))
		if err != nil {
			failures = append(failures, fmt.Errorf("%s could not be finished: %w", m, err))
			continue
		}
		results = append(results, r)
		if missed := r.missedTargets(); len(missed) > 0 {
			failures = append(failures, fmt.Errorf("%s missed its targets: %s", m, strings.Join(missed, ", ")))
		}
		failures = append(failures, os.WriteFile(filepath.Join(dir, string(m)+".tsv"), []byte(r.disagreements()), 0o644))
	}
	fmt.Fprintf(stdout, "%d commits, up to %s\n\n%s", len(history.Commits), replay.Title(history.Tip()), report(results))
	return errors.Join(failures...)
}

// workFolder returns an empty folder: the one to keep, or else a temporary one.
func workFolder(keep string) (string, error) {
	if keep == "" {
		return os.MkdirTemp("", "ct-accuracy-")
	}
	if files, _ := os.ReadDir(keep); len(files) > 0 {
		return "", fmt.Errorf("%s is not empty; remove it or give another -keep", keep)
	}
	if err := os.MkdirAll(keep, 0o755); err != nil {
		return "", err
	}
	return filepath.Abs(keep)
}

// program returns the ct to run from any folder, and builds one into dir if none is named.
func program(named, dir string) (string, error) {
	switch {
	case named == "":
		return sandbox.BuildCT(dir)
	case filepath.Base(named) == named:
		return named, nil
	}
	return filepath.Abs(named)
}
