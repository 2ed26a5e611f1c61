package advisor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"

	"code-timeline/advisor/markup"
	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/store/process"
)

// failureNote starts the note that a failed run leaves.
const failureNote = "The command failed: "

// TestRun is an entry's test command, ready to be shown and then run.
type TestRun struct {
	Entry   *store.Entry
	Command string
	// Note, if set, is the note of the result.
	Note *string
	// Dir is the working tree that the entry was recorded in, while that exists.
	Dir string
	// Covered lists the entries that the result will count for, oldest first. Entry is one of them.
	Covered []*store.Summary

	workspace *capture.Workspace
}

// PlanTest returns what running an entry's test would do. It runs nothing.
func PlanTest(w *capture.Workspace, id string) (*TestRun, error) {
	e, err := w.Timeline.Get(id)
	if err != nil {
		return nil, err
	}
	return PlanTestWith(w, e, e.Test.Command)
}

// PlanTestWith plans a run of the given command, which will replace the entry's own test command.
func PlanTestWith(w *capture.Workspace, e *store.Entry, command string) (*TestRun, error) {
	if strings.TrimSpace(command) == "" {
		return nil, fmt.Errorf("%s has no test command; give it one with `ct test %[1]s --command COMMAND`", store.ShortID(e.ID))
	}
	dir, err := w.WorktreeOf(e)
	return &TestRun{Entry: e, Command: command, Dir: dir, Covered: []*store.Summary{e.Summary()}, workspace: w}, err
}

// TopicOf returns the entries of an entry's topic, oldest first, committed or not. It leaves out the
// entries whose code is not in the working tree, since a test there does not cover them. It also leaves
// out those that are already on the main branch, unless they are in the same commit as this entry.
func TopicOf(ctx context.Context, w *capture.Workspace, id string) ([]*store.Summary, error) {
	e, err := w.Timeline.Get(id)
	if err != nil {
		return nil, err
	}
	s, err := w.Survey(ctx)
	if err != nil {
		return nil, err
	}
	if e.Status != store.StatusChange {
		return []*store.Summary{e.Summary()}, nil
	}
	topic := s.Index.Topics().Of(e.ID).Entries
	if s.Elsewhere(e.Summary()) {
		return topic, nil
	}
	onBranch, err := branchCommits(ctx, w)
	return where(topic, func(other *store.Summary) bool {
		state, commit := s.State(other.ID), s.CommitOf(other.ID)
		merged := commit != "" && !onBranch[commit] && commit != s.CommitOf(e.ID)
		return other.ID == e.ID || state != capture.StateDropped && state != capture.StateParked && !merged
	}), err
}

// CoverTopic makes the run count for every entry of its entry's topic.
func (t *TestRun) CoverTopic(ctx context.Context) error {
	topic, err := TopicOf(ctx, t.workspace, t.Entry.ID)
	if err == nil {
		t.Covered = topic
	}
	return err
}

// Run calls RunAll, and returns only the revision of the planned entry.
func (t *TestRun) Run(ctx context.Context, output io.Writer) (store.Revision, error) {
	revisions, err := t.RunAll(ctx, output)
	if err != nil {
		return store.Revision{}, err
	}
	return revisions[0], nil
}

// RunAll runs exactly the command that was planned, even if the entry's command has changed since. It
// records the result for each covered entry, the planned one first. The result applies to the files as
// they were when the command started. A cancelled run records nothing.
func (t *TestRun) RunAll(ctx context.Context, output io.Writer) ([]store.Revision, error) {
	entries := append([]*store.Summary{t.Entry.Summary()}, where(t.Covered, func(e *store.Summary) bool { return e.ID != t.Entry.ID })...)
	files := make([][]store.TestedFile, len(entries))
	for i, e := range entries {
		var err error
		if files[i], err = t.workspace.FilesToTest(ctx, e); err != nil {
			return nil, err
		}
	}
	cmd := process.Shell(ctx, t.Command)
	cmd.Dir, cmd.Stdout, cmd.Stderr = t.Dir, output, output
	err := cmd.Run()
	exit, failed := errors.AsType[*exec.ExitError](err)
	switch {
	case ctx.Err() != nil:
		return nil, fmt.Errorf("the test was cancelled, and nothing was recorded: %w", ctx.Err())
	case err != nil && !failed && !errors.Is(err, exec.ErrWaitDelay):
		return nil, fmt.Errorf("start the test: %w", err)
	}
	var revisions []store.Revision
	for i, e := range entries {
		revision, err := t.workspace.Timeline.SetTest(e.ID, t.result(e, exit), files[i]...)
		if err != nil {
			return revisions, err
		}
		revisions = append(revisions, revision)
	}
	return revisions, nil
}

// result returns an entry's new test state after a run. exit is nil if the command passed.
func (t *TestRun) result(e *store.Summary, exit *exec.ExitError) store.TestUpdate {
	update := store.TestUpdate{Status: store.TestAuto, Command: &t.Command, Note: t.Note}
	if exit == nil {
		return update
	}
	// A note that a person or an agent wrote stays; only one that an earlier run left is replaced.
	if update.Status = store.TestFailing; t.Note == nil && (e.Test.Note == "" || strings.HasPrefix(e.Test.Note, failureNote)) {
		update.Note = new(failureNote + exit.Error() + ".")
	}
	return update
}

// StaleTest is a passing result, and the files that have changed since.
type StaleTest struct {
	Entry   *store.Summary
	Changed []string
}

// DescribeStale says which files have changed since a test result.
func DescribeStale(paths []string) string {
	return "The code has changed since this result: " + named(slices.Sorted(slices.Values(paths)), ", ", markup.Name)
}

// WholeEntries reads the full entry, with its code, for each summary.
func WholeEntries(w *capture.Workspace, summaries []*store.Summary) (entries []*store.Entry, err error) {
	entries = make([]*store.Entry, len(summaries))
	for i, s := range summaries {
		if entries[i], err = w.Timeline.Get(s.ID); err != nil {
			return nil, err
		}
	}
	return entries, nil
}
