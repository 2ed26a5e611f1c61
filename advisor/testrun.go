package advisor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"

	"code-timeline/advisor/proc"
	"code-timeline/capture"
	"code-timeline/store"
)

// TestRun is an entry's test command, ready to be shown and then run.
type TestRun struct {
	Entry   *store.Entry
	Command string
	// Dir is the working tree that the entry was recorded in, while that exists.
	Dir string

	timeline *store.Timeline
}

// PlanTest returns what running an entry's test would do. It runs nothing.
func PlanTest(w *capture.Workspace, id string) (*TestRun, error) {
	e, err := w.Timeline.Get(id)
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(e.Test.Command) == "" {
		return nil, fmt.Errorf("%s has no test command; give it one with `ct test %[1]s --command COMMAND`", store.ShortID(e.ID))
	}
	dir, err := w.WorktreeOf(e)
	return &TestRun{Entry: e, Command: e.Test.Command, Dir: dir, timeline: w.Timeline}, err
}

// Run runs exactly the command that was planned, whatever the entry has been
// changed to since, and records the result. A cancelled run records nothing.
func (t *TestRun) Run(ctx context.Context, output io.Writer) (store.Revision, error) {
	cmd := proc.Shell(ctx, t.Command)
	cmd.Dir, cmd.Stdout, cmd.Stderr = t.Dir, output, output
	err := cmd.Run()
	update := store.TestUpdate{Status: store.TestAuto, Command: &t.Command}
	var exit *exec.ExitError
	switch {
	case ctx.Err() != nil:
		return store.Revision{}, fmt.Errorf("the test was cancelled, and nothing was recorded: %w", ctx.Err())
	case errors.As(err, &exit):
		update.Status = store.TestFailing
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return store.Revision{}, fmt.Errorf("start the test: %w", err)
	}
	// A note that a person or an agent wrote stays; only one that an earlier run left is replaced.
	const failed = "The command failed: "
	if note := t.Entry.Test.Note; note == "" || strings.HasPrefix(note, failed) {
		update.Note = new(string)
		if exit != nil {
			*update.Note = failed + exit.Error() + "."
		}
	}
	return t.timeline.SetTest(t.Entry.ID, update)
}
