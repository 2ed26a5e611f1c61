package act

import (
	"context"
	"errors"
	"fmt"
	"io"

	"code-timeline/advisor"
	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/tui/dialog"
	"code-timeline/tui/pane"
	"code-timeline/tui/session"
)

var onlyChangesHaveTests = pane.Say("Only a recorded change has a test state.")

func testMenu(env *pane.Env, f Focus, e Entry) pane.Effect {
	// A proposal normally has no test state. If an agent gave it one, the reviewer must be able to correct that.
	if !e.IsChange() && e.Test.Status == store.TestUntested {
		return onlyChangesHaveTests
	}
	test := e.Test
	passed := func(command string) pane.Effect {
		return setTest(e, "Passes its test: ", store.TestUpdate{Status: store.TestAuto, Command: &command})
	}
	setCommand := func(command string) pane.Save {
		return setTest(e, "Set the test command of ", store.TestUpdate{Command: &command})
	}
	auto := passed(test.Command)
	if test.Command == "" {
		auto = askCommand(env, e, passed)
	}
	run := func(wholeTopic bool) pane.Effect {
		if test.Command != "" {
			return confirmRun(env, f.Workspace, e, wholeTopic)
		}
		return askCommand(env, e, func(command string) pane.Effect {
			save := setCommand(command)
			save.Then = confirmRun(env, f.Workspace, e, wholeTopic)
			return save
		})
	}
	failing := pane.Call(func() pane.Effect {
		return write(env, session.Target{Purpose: session.ForFailure, Label: quoted(e), EntryID: e.ID}, "")
	})
	return dialog.Choose(env, "Test of "+quoted(e), 0,
		dialog.Choice{Key: "r", Label: "Run the command…", Aside: test.Command, Effect: run(false)},
		dialog.Choice{Key: "t", Label: "Run it for the whole topic…", Aside: "one run for all", Effect: run(true)},
		dialog.Choice{Key: "a", Label: "Passes an automatic test", Aside: "auto", Effect: auto},
		dialog.Choice{Key: "m", Label: "Tested by hand", Aside: "manual", Effect: setTest(e, "Tested by hand: ", store.TestUpdate{Status: store.TestManual})},
		dialog.Choice{Key: "f", Label: "Failing…", Aside: "failing", Effect: failing},
		dialog.Choice{Key: "u", Label: "Not tested", Aside: "untested", Effect: setTest(e, "Not tested: ", store.TestUpdate{Status: store.TestUntested})},
		dialog.Choice{Key: "c", Label: "Change the command…", Effect: askCommand(env, e, func(c string) pane.Effect { return setCommand(c) })},
	)
}

func setTest(e Entry, done string, update store.TestUpdate) pane.Save {
	return revise(done+quoted(e), func(ctx context.Context, w *capture.Workspace) (store.Revision, error) {
		return w.SetTest(ctx, e.ID, update)
	})
}

func saveFailure(t session.Target, what string) pane.Save {
	return revise("Failing: "+t.Label, func(ctx context.Context, w *capture.Workspace) (store.Revision, error) {
		return w.SetTest(ctx, t.EntryID, store.TestUpdate{Status: store.TestFailing, Note: &what})
	})
}

func askCommand(env *pane.Env, e Entry, then func(command string) pane.Effect) pane.Effect {
	return pane.Call(func() pane.Effect {
		return dialog.Ask(env, dialog.Question{
			Title: "Test command of " + quoted(e), Placeholder: "go test ./...", Verb: "save", Initial: e.Test.Command, Required: true,
			Submit: func(command string, _ pane.Effect) pane.Effect { return then(command) },
		})
	})
}

// confirmRun shows the command as it is stored now, and runs exactly that.
func confirmRun(env *pane.Env, w *capture.Workspace, e Entry, wholeTopic bool) pane.Effect {
	return pane.Prepare("Reading the command", func(ctx context.Context) (*advisor.TestRun, error) {
		run, err := advisor.PlanTest(w, e.ID)
		if err == nil && wholeTopic {
			err = run.CoverTopic(ctx)
		}
		return run, err
	}, func(run *advisor.TestRun) pane.Effect {
		what, explanation := quoted(e), "It came with the entry, so read it first. It runs in "+run.Dir
		if n := len(run.Covered); n > 1 {
			what = fmt.Sprintf("the topic of %s (%d entries)", what, n)
			explanation = fmt.Sprintf("Its result counts for all %d entries of the topic. %s", n, explanation)
		}
		return dialog.Confirm(env, "Run this command?", explanation, run.Command, "run", testJob(run, what))
	})
}

func testJob(run *advisor.TestRun, what string) pane.Job {
	return pane.Job{Title: run.Command, Watch: true, Do: func(ctx context.Context, w *capture.Workspace, output io.Writer) (pane.Saved, error) {
		revisions, err := run.RunAll(ctx, output)
		if len(revisions) == 0 {
			return pane.Saved{}, err
		}
		saved := pane.Saved{Text: "Test passed: " + what, Undo: func() (err error) {
			for _, revision := range revisions {
				err = errors.Join(err, w.Timeline.Undo(revision))
			}
			return err
		}}
		if revisions[0].After.Test.Status == store.TestFailing {
			saved.Text, err = "Test failed: "+what, errors.Join(errors.New("the test failed, so "+what+" is marked failing"), err)
		}
		return saved, err
	}}
}
