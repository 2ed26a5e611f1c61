package main

import (
	"fmt"
	"os"
	"strings"

	"code-timeline/cmd/accuracy/replay"
)

const (
	// growth is how many times more entries the larger of two fixtures has.
	growth = 4
	// slack is the allowance for noise and for entries of uneven size. It is also the target for a time that should be flat.
	slack = 1.5
	// slowRuns caps the samples of commands that may take many seconds, or that need a fresh store each time.
	slowRuns = 3
)

// linear returns the most that a time may grow by between two sizes, if it is to count as linear.
func linear(small, large int) float64 { return slack * float64(large) / float64(small) }

// withCopyOfStore returns the repository with a copy of its store, so that the fixture stays as it was built.
func (b *bench) withCopyOfStore(r replay.Repo) (replay.Repo, error) {
	original := r.Data
	var err error
	if r.Data, err = os.MkdirTemp(b.scratch, "store-"); err != nil {
		return r, err
	}
	// The files keep their dates, by which ct tells that its index is current.
	_, err = r.Run("cp", "-a", original+"/.", r.Data)
	return r, err
}

// timedCT times a command of ct. It fails unless the output holds want, so that no error or empty answer is timed.
func timedCT(r replay.Repo, want string, args ...string) sampler {
	return timed(func() error {
		out, err := r.Text(args...)
		if err == nil && !strings.Contains(out, want) {
			return fmt.Errorf("ct %s did not answer with %q: %.500s", args[0], want, out)
		}
		return err
	})
}

// firstCall times a command of ct on a fresh copy of the store for each sample.
func (b *bench) firstCall(r replay.Repo, want string, args ...string) sampler {
	return func() (float64, error) {
		fresh, err := b.withCopyOfStore(r)
		if err != nil {
			return 0, err
		}
		defer os.RemoveAll(fresh.Data)
		return timedCT(fresh, want, args...)()
	}
}

func timedGit(r replay.Repo, args ...string) sampler {
	return timed(func() error {
		_, err := r.Git(args...)
		return err
	})
}
