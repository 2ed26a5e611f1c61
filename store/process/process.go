package process

import (
	"context"
	"os"
	"slices"
	"time"
)

// recheckEvery is how often Ended looks at a process where the system cannot report its exit.
const recheckEvery = 5 * time.Second

// Process identifies a running program, also after its id has been given to another. The zero Process is unknown.
type Process struct {
	PID int `json:"pid"`
	// Started is the time of its start, in the system's own unit.
	Started int64 `json:"started,omitempty"`
	// Space names the set of ids that PID belongs to, which differs in a container.
	Space string `json:"space,omitempty"`
}

// facts is what the system says of a running process.
type facts struct {
	name    string
	parent  int
	started int64
}

// Self returns this process.
func Self() Process { return withID(os.Getpid()) }

// Parent returns the process that waits for this one's exit code.
func Parent() Process { return withID(os.Getppid()) }

func withID(pid int) Process {
	f, _ := inspect(pid)
	return Process{pid, f.started, idSpace()}
}

// Caller returns the program that started this one, past any shell or wrapper in between.
func Caller() Process {
	wrappers := []string{"sh", "bash", "dash", "ash", "ksh", "zsh", "fish", "nu", "pwsh", "env", "nice", "timeout"}
	for pid := os.Getppid(); pid > 0; {
		f, running := inspect(pid)
		if !running || f.name == "" {
			break
		}
		if !slices.Contains(wrappers, f.name) {
			return Process{pid, f.started, idSpace()}
		}
		pid = f.parent
	}
	return Process{}
}

// Visible reports whether this process can tell if p is running.
func (p Process) Visible() bool { return p.PID > 0 && p.Space == idSpace() }

// Gone reports whether p is known to have ended.
func (p Process) Gone() bool {
	if !p.Visible() {
		return false
	}
	f, running := inspect(p.PID)
	return !running || f.started != p.Started
}

// Ended returns a channel that is closed when p ends. For a process that is not visible, that is never.
func (p Process) Ended(ctx context.Context) <-chan struct{} {
	ended := make(chan struct{})
	if !p.Visible() {
		return ended
	}
	go func() {
		awaitExit(ctx, p)
		for !p.Gone() {
			select {
			case <-ctx.Done():
				return
			case <-time.After(recheckEvery):
			}
		}
		close(ended)
	}()
	return ended
}
