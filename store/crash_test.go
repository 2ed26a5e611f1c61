package store

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"code-timeline/store/atomicfile"
)

// TestMain lets the test binary act as another process that writes to a store.
func TestMain(m *testing.M) {
	if job := os.Getenv("STORE_TEST_JOB"); job != "" {
		if err := runJob(job, os.Args[1], os.Args[2]); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
		return
	}
	// The same cases on every run, unless the command line asks for others.
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "50")
	os.Exit(m.Run())
}

func runJob(job, dir, argument string) error {
	n, _ := strconv.Atoi(argument)
	if job != "write" {
		kill := failing(n, func() error {
			self, _ := os.FindProcess(os.Getpid())
			_ = self.Kill()
			select {}
		})
		return operations[job].run(OpenWith(dir, kill).Timeline("shop"))
	}
	tl := Open(dir).Timeline("shop")
	for range n {
		e := change("Added")
		if err := tl.Add(e); err != nil {
			return err
		}
		th, err := tl.AddThread(fixtureID, Anchor{}, Message{Text: "From one of many."})
		if err != nil {
			return err
		}
		fmt.Println(e.ID, th.ID)
	}
	return nil
}

// failing returns a writer whose step number n, from 0, is left to fail.
func failing(n int, fail func() error) atomicfile.Writer {
	var steps atomic.Int64
	return atomicfile.Writer{Before: func(atomicfile.Step, string) error {
		if steps.Add(1) == int64(n)+1 {
			return fail()
		}
		return nil
	}}
}

func job(tl *Timeline, name string, n int) *exec.Cmd {
	cmd := exec.Command(os.Args[0], tl.store.dir, strconv.Itoa(n))
	cmd.Env = append(os.Environ(), "STORE_TEST_JOB="+name, "GORACE=atexit_sleep_ms=0")
	cmd.Stderr = os.Stderr
	return cmd
}

// runWriters starts eight writers, killing each after killAfter(i) acknowledged rounds if that is above 0.
func runWriters(t *testing.T, tl *Timeline, rounds int, killAfter func(i int) int) (acknowledged []string) {
	var mu sync.Mutex
	var group sync.WaitGroup
	for i := range 8 {
		cmd := job(tl, "write", rounds)
		lines := bufio.NewScanner(must(cmd.StdoutPipe())(t))
		ok(t, cmd.Start())
		group.Go(func() {
			for n := 1; lines.Scan(); n++ {
				mu.Lock()
				acknowledged = append(acknowledged, lines.Text())
				mu.Unlock()
				if _, err := tl.Index(); err != nil {
					t.Error(err)
				}
				if n == killAfter(i) {
					_ = cmd.Process.Kill()
				}
			}
			if err := cmd.Wait(); err != nil && killAfter(i) == 0 {
				t.Error(err)
			}
		})
	}
	group.Wait()
	return acknowledged
}

func checkAcknowledged(t *testing.T, tl *Timeline, acknowledged []string) {
	for _, reader := range []*Timeline{tl, reopened(tl)} {
		x, shared := must(reader.Index())(t), must(reader.Get(fixtureID))(t)
		for _, line := range acknowledged {
			entryID, threadID, _ := strings.Cut(line, " ")
			if x.Find(entryID) == nil || threadByID(shared.Threads, threadID) == nil || !slices.Contains(x.Find(fixtureID).ThreadIDs, threadID) {
				t.Fatalf("lost the acknowledged writes %s", line)
			}
		}
		same(t, x.All(), must(reader.Scan())(t).All())
		same(t, nil, reader.store.Warnings())
	}
}

func TestEightProcessesWritingAtOnceLoseNothing(t *testing.T) {
	tl := format1(t)
	acknowledged := runWriters(t, tl, 10, func(int) int { return 0 })
	same(t, 80, len(acknowledged))
	checkAcknowledged(t, tl, acknowledged)
}

func TestKilledWritersLoseNothingAcknowledged(t *testing.T) {
	tl := format1(t)
	checkAcknowledged(t, tl, runWriters(t, tl, 1000, func(i int) int { return i + 1 }))
	added(t, tl, change("The lock died with its holder"))
}

// operations are writes to the format 1 fixture, each with the state that it leads to.
var operations = map[string]struct {
	run  func(*Timeline) error
	done string
}{
	"add": {
		func(tl *Timeline) error { return tl.Add(change("New")) },
		"Round once, on the total: Matches the invoice now.|Cache the tax table: |New: |1 runs",
	},
	"update": {
		func(tl *Timeline) error { return errOf(tl.SetNote(fixtureID, "Changed.")) },
		"Round once, on the total: Changed.|Cache the tax table: |1 runs",
	},
	"forget": {
		func(tl *Timeline) error { return errOf(tl.Forget(fixtureID)) },
		"Cache the tax table: |1 runs",
	},
	"split": {
		func(tl *Timeline) error {
			source, err := tl.Get(fixtureID)
			if err != nil {
				return err
			}
			half := change("Half")
			half.ID, half.Status, half.Date = NewID(), StatusChange, source.Date.Add(time.Millisecond)
			moved := Patch{Date: half.Date, Files: half.Files}
			half.Files = nil
			return errOf(tl.Split(MemberCode{source, SplitSource, source.patch()}, MemberCode{half, SplitOff, moved}, nil, ""))
		},
		"Round once, on the total: Matches the invoice now.|Half: |Cache the tax table: |1 runs",
	},
	"merge": {
		func(tl *Timeline) error {
			known, err := tl.Get(fixtureID)
			if err != nil {
				return err
			}
			known.Note = "Changed."
			batch := Batch{Entries: []Parts{foreign(change("A"), 0), foreign(change("B"), 1), known.Parts()}, Runs: []Run{{ID: "run", Result: RunFail}}}
			return errOf(tl.Merge(context.Background(), batch))
		},
		"A: |B: |Round once, on the total: Changed.|Cache the tax table: |2 runs",
	},
}

func describe(t *testing.T, tl *Timeline) string {
	var state strings.Builder
	for _, s := range must(tl.Index())(t).All() {
		same(t, s.Note, must(tl.Get(s.ID))(t).Note)
		fmt.Fprintf(&state, "%s: %s|", s.Title, s.Note)
	}
	same(t, must(tl.Index())(t).All(), must(tl.Scan())(t).All())
	return fmt.Sprint(state.String(), len(must(tl.Runs())(t)), " runs")
}

// eachStep interrupts every operation at each of its steps in turn. attempt
// reports whether the step was reached, and whether the write was acknowledged.
func eachStep(t *testing.T, attempt func(t *testing.T, tl *Timeline, operation string, step int) (reached, acknowledged bool)) {
	for name, op := range operations {
		t.Run(name, func(t *testing.T) {
			for step, reached := 0, true; reached; step++ {
				running := format1(t)
				untouched := describe(t, running)
				var acknowledged bool
				reached, acknowledged = attempt(t, running, name, step)
				if !reached && step < 5 {
					t.Fatalf("the write has only %d steps", step)
				}
				got := describe(t, reopened(running))
				if got != op.done && (acknowledged || got != untouched) {
					t.Fatalf("after step %d (acknowledged: %t) the store holds %q", step, acknowledged, got)
				}
				same(t, got, describe(t, running))
				added(t, running, change("The next write"))
			}
		})
	}
}

func TestEachStepOfAWriteMayFail(t *testing.T) {
	causes := []error{syscall.ENOSPC, syscall.EROFS, syscall.EIO}
	eachStep(t, func(t *testing.T, tl *Timeline, operation string, step int) (reached, acknowledged bool) {
		cause := causes[step%len(causes)]
		writer := OpenWith(tl.store.dir, failing(step, func() error {
			reached = true
			return cause
		}))
		err := operations[operation].run(writer.Timeline("shop"))
		if err != nil {
			refused(t, err, tl.dir, cause.Error())
		}
		same(t, false, slices.ContainsFunc(filesUnder(t, tl.dir), func(path string) bool { return strings.Contains(path, atomicfile.TempSuffix) }))
		return reached, err == nil
	})
}

func TestAWriterMayBeKilledAtEachStep(t *testing.T) {
	eachStep(t, func(_ *testing.T, tl *Timeline, operation string, step int) (reached, acknowledged bool) {
		err := job(tl, operation, step).Run()
		return err != nil, err == nil
	})
}

func TestAFullDiskStillReads(t *testing.T) {
	tl := format1(t)
	full := OpenWith(tl.store.dir, atomicfile.Writer{Before: func(atomicfile.Step, string) error { return syscall.ENOSPC }}).Timeline("shop")
	same(t, 2, len(must(full.Index())(t).All()))
	refused(t, full.Add(change("New")), "free some space")
	added(t, tl, change("From elsewhere"))
	same(t, 3, len(must(full.Index())(t).All()))
}
