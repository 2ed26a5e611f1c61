// Command hosts drives the real agent hosts through scenarios, against a scripted model. It runs them in
// namespaces of its own, with no network, an empty environment and a temporary home, and so needs Linux.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"
)

type options struct {
	ct, modules, keep, record, run string
	sealed                         bool
}

// scenario is one story, played in a world of its own with each of the hosts that it names.
type scenario struct {
	name  string
	hosts []string
	play  func(*world)
}

func scenarios() []scenario {
	return slices.Concat(actorScenarios(), feedbackScenarios(), setupScenarios())
}

func main() {
	var o options
	flag.StringVar(&o.ct, "ct", "", "the ct `binary` to try")
	flag.StringVar(&o.modules, "modules", "", "the node_modules `folder` that holds the hosts")
	flag.StringVar(&o.keep, "keep", "", "keep the homes, repositories and model requests in this `folder`")
	flag.StringVar(&o.record, "record", "", "record the hooks' events anew for each SCENARIO-HOST.jsonl in this `folder`")
	flag.StringVar(&o.run, "run", "", "play only the runs whose SCENARIO-HOST matches this `pattern`")
	flag.BoolVar(&o.sealed, "sealed", false, "say that this process is already inside the namespaces")

	var err error
	if filepath.Base(os.Args[0]) == relayName {
		err = relay(os.Args[1:])
	} else if flag.Parse(); o.sealed {
		err = playAll(o)
	} else {
		err = runSealed(o)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "hosts:", err)
		os.Exit(1)
	}
}

func playAll(o options) error {
	wanted, err := regexp.Compile(o.run)
	if err != nil {
		return err
	}
	var fixtures []string
	if o.record != "" {
		if fixtures, err = fs.Glob(os.DirFS(o.record), "*.jsonl"); err != nil {
			return err
		}
	}
	if err := seal(o); err != nil {
		return err
	}
	var failed []string
	played := 0
	for _, s := range scenarios() {
		for _, h := range allHosts() {
			name := s.name + "-" + h.name
			if !slices.Contains(s.hosts, h.name) || !wanted.MatchString(name) {
				continue
			}
			played++
			began := time.Now()
			if err := playIn(name, h, slices.Contains(fixtures, name+".jsonl"), s.play); err != nil {
				failed = append(failed, name)
				fmt.Printf("FAIL %s\n%v\n", name, err)
			} else {
				fmt.Printf("ok   %s (%s)\n", name, time.Since(began).Round(time.Second))
			}
		}
	}
	switch {
	case played == 0:
		return errors.New("no run matches -run")
	case len(failed) > 0:
		return fmt.Errorf("these runs failed: %v; -keep keeps their files", failed)
	}
	return nil
}
