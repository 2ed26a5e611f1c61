package store

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"
)

// MaxRuns is how many QA runs a project keeps. Older ones are dropped.
const MaxRuns = 200

// RunResult is the outcome of a QA run.
type RunResult string

// The two outcomes.
const (
	RunPass RunResult = "pass"
	RunFail RunResult = "fail"
)

// Run is one run of an outside QA harness. It belongs to no entry.
type Run struct {
	ID          string    `json:"id"`
	At          time.Time `json:"at"`
	Result      RunResult `json:"result"`
	Command     string    `json:"command"`
	Environment string    `json:"environment"`
	Detail      string    `json:"detail"`
}

// Check reports what is wrong with a run, naming the field.
func (r Run) Check() error {
	if r.Result == "" {
		return errors.New("result: missing; give pass or fail")
	}
	return cmp.Or(checkID("id", r.ID), oneOf("result", r.Result, RunPass, RunFail))
}

type runsFile struct {
	formatHeader
	Runs []Run `json:"runs"`
}

func (f *runsFile) check() error {
	for i, r := range f.Runs {
		if err := r.Check(); err != nil {
			return fmt.Errorf("runs[%d].%w", i, err)
		}
	}
	return nil
}

// add adds runs, keeps the newest MaxRuns, and returns how many of those it kept are new.
func (f *runsFile) add(runs ...Run) (added int) {
	known := map[string]bool{}
	for _, r := range f.Runs {
		known[r.ID] = true
	}
	fresh := map[string]bool{}
	for _, r := range runs {
		if !known[r.ID] && !fresh[r.ID] {
			fresh[r.ID] = true
			f.Runs = append(f.Runs, r)
		}
	}
	slices.SortFunc(f.Runs, func(a, b Run) int { return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.ID, b.ID)) })
	f.Runs = f.Runs[max(0, len(f.Runs)-MaxRuns):]
	for _, r := range f.Runs {
		if fresh[r.ID] {
			added++
		}
	}
	return added
}

// AddRun saves a run, filling in its id and time where they are empty.
func (t *Timeline) AddRun(r Run) (Run, error) {
	r.ID = cmp.Or(r.ID, NewID())
	if r.At.IsZero() {
		r.At = now()
	}
	if err := cmp.Or(r.Check(), textLimit("command", r.Command), textLimit("env", r.Environment), textLimit("detail", r.Detail)); err != nil {
		return Run{}, err
	}
	return r, t.write(func() error {
		return rewrite(t.folder, runsName, func(f *runsFile) error {
			f.add(r)
			return nil
		})
	})
}

// Runs returns the QA runs, oldest first.
func (t *Timeline) Runs() ([]Run, error) {
	f, err := load[runsFile](t.folder, runsName)
	return f.Runs, err
}
