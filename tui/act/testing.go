package act

import (
	"context"
	"errors"
	"io"

	"code-timeline/advisor"
	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/tui/dialog"
	"code-timeline/tui/pane"
	"code-timeline/tui/session"
)

func testMenu(env *pane.Env, f Focus) pane.Effect {
	// A state that an agent gave a proposal must stay correctable.
	if f.Entry == nil || !f.Is(store.StatusChange) && f.Entry.Test.Status == store.TestUntested {
		return pane.Say("Only a recorded change has a test state.")
	}
	s, test := f.Subject, f.Entry.Test
	passed := func(command string) pane.Effect {
		return setTest(s, "Passes its test: ", store.TestUpdate{Status: store.TestAuto, Command: &command})
	}
	setCommand := func(command string) pane.Save {
		return setTest(s, "Set the test command of ", store.TestUpdate{Command: &command})
	}
	run, auto := confirmRun(env, f), passed(test.Command)
	if test.Command == "" {
		auto = askCommand(env, s, passed)
		run = askCommand(env, s, func(command string) pane.Effect {
			save := setCommand(command)
			save.Then = confirmRun(env, f)
			return save
		})
	}
	failing := pane.Call(func() pane.Effect {
		return write(env, session.Target{Purpose: session.ForFailure, Label: s.quoted(), EntryID: s.Entry.ID}, "")
	})
	return dialog.Choose(env, "Test of "+s.quoted(), 0,
		dialog.Choice{Key: "r", Label: "Run the command…", Aside: test.Command, Effect: run},
		dialog.Choice{Key: "a", Label: "Passes an automatic test", Aside: "auto", Effect: auto},
		dialog.Choice{Key: "m", Label: "Tested by hand", Aside: "manual", Effect: setTest(s, "Tested by hand: ", store.TestUpdate{Status: store.TestManual})},
		dialog.Choice{Key: "f", Label: "Failing…", Aside: "failing", Effect: failing},
		dialog.Choice{Key: "u", Label: "Not tested", Aside: "untested", Effect: setTest(s, "Not tested: ", store.TestUpdate{Status: store.TestUntested})},
		dialog.Choice{Key: "c", Label: "Change the command…", Effect: askCommand(env, s, func(c string) pane.Effect { return setCommand(c) })},
	)
}

func setTest(s Subject, done string, update store.TestUpdate) pane.Save {
	return revise(done+s.quoted(), func(_ context.Context, w *capture.Workspace) (store.Revision, error) {
		return w.Timeline.SetTest(s.Entry.ID, update)
	})
}

func saveFailure(t session.Target, what string) pane.Save {
	return revise("Failing: "+t.Label, func(_ context.Context, w *capture.Workspace) (store.Revision, error) {
		return w.Timeline.SetTest(t.EntryID, store.TestUpdate{Status: store.TestFailing, Note: &what})
	})
}

func askCommand(env *pane.Env, s Subject, then func(command string) pane.Effect) pane.Effect {
	return pane.Call(func() pane.Effect {
		return dialog.Ask(env, dialog.Question{
			Title: "Test command of " + s.quoted(), Placeholder: "go test ./...", Verb: "save", Initial: s.Entry.Test.Command, Required: true,
			Submit: func(command string, _ pane.Effect) pane.Effect { return then(command) },
		})
	})
}

// confirmRun shows the command as it is stored now, and runs exactly that.
func confirmRun(env *pane.Env, f Focus) pane.Effect {
	return pane.Prepare("Reading the command", func(context.Context) (*advisor.TestRun, error) {
		return advisor.PlanTest(f.Workspace, f.Entry.ID)
	}, func(run *advisor.TestRun) pane.Effect {
		job := pane.Job{Title: run.Command, Watch: true, Do: func(ctx context.Context, w *capture.Workspace, output io.Writer) (pane.Saved, error) {
			revision, err := run.Run(ctx, output)
			if err != nil {
				return pane.Saved{}, err
			}
			saved := pane.Saved{Text: "Test passed: " + f.quoted(), Undo: func() error { return w.Timeline.Undo(revision) }}
			if revision.After.Test.Status == store.TestFailing {
				saved.Text, err = "Test failed: "+f.quoted(), errors.New("the test failed, so "+f.quoted()+" is marked failing")
			}
			return saved, err
		}}
		return dialog.Confirm(env, "Run this command?", "It came with the entry, so read it first. It runs in "+run.Dir, run.Command, "run", job)
	})
}
