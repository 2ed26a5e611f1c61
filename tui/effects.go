package tui

import (
	"context"
	"fmt"
	"runtime/debug"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"code-timeline/tui/job"
	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
)

type waitedMsg struct{ effect pane.Effect }

type handedBackMsg struct {
	saved pane.Saved
	err   error
}

// crashMsg reports a panic in the background.
type crashMsg struct{ err error }

func (m *model) perform(effect pane.Effect) {
	switch e := effect.(type) {
	case pane.All:
		for _, each := range e {
			m.perform(each)
		}
	case pane.Call:
		m.perform(e())
	case pane.Press:
		m.input.held = slices.Insert(m.input.held, 0, tea.Msg(e))
	case pane.Show:
		m.dialogs.Push(e.Dialog)
	case pane.Notice:
		m.notify(e)
	case pane.Load:
		m.start(m.ctx, e)
	case pane.Later:
		m.commands = append(m.commands, m.system.after(e.Delay, e.Msg))
	case pane.Wait:
		m.wait(e)
	case pane.Save:
		m.perform(m.project.save(e))
	case pane.Job:
		m.startJob(e)
	case pane.Handover:
		m.handOver(e)
	case pane.Copy:
		m.copy(e)
	case pane.Reveal:
		m.project.review.Reveal(e.Key)
	case pane.ShowDiff:
		m.project.diff.Open(e.Scope, e.Path, e.Line)
		m.showDiff()
	case pane.Visit:
		m.project.review.OpenEntry(e.EntryID, true)
		m.active, m.project.visited = m.project.review, true
	case pane.Switch:
		m.perform(m.switchTo(e.ProjectID))
	}
}

func (m *model) notify(n pane.Notice) {
	m.footer.Say(n)
	if n.Level == pane.Failure {
		// Keys that were typed ahead assumed that the action would succeed, so all but ctrl+c are dropped.
		m.input.held = slices.DeleteFunc(m.input.held, func(event tea.Msg) bool {
			key, ok := event.(tea.KeyMsg)
			return !ok || key.Type != tea.KeyCtrlC
		})
	}
}

// start runs work in the background. Bubble Tea would print a panic there onto
// the screen that it is about to clear, so it comes back as a message.
func (m *model) start(ctx context.Context, load pane.Load) {
	m.commands = append(m.commands, func() (msg tea.Msg) {
		defer func() {
			if p := recover(); p != nil {
				msg = crashMsg{fmt.Errorf("internal error: %v\n%s", p, debug.Stack())}
			}
		}()
		return load(ctx)
	})
}

func (m *model) wait(w pane.Wait) {
	ctx, cancel := context.WithCancel(m.ctx)
	m.input.waiting, m.input.cancel = w.Label, cancel
	m.start(ctx, func(ctx context.Context) tea.Msg {
		defer cancel()
		effect := w.Do(ctx)
		if ctx.Err() != nil {
			effect = pane.Say("Cancelled.")
		}
		return waitedMsg{effect}
	})
}

func (m *model) waited(msg waitedMsg) {
	m.input.waiting, m.input.cancel = "", nil
	m.perform(msg.effect)
}

func (m *model) handOver(run pane.Handover) {
	ctx := m.ctx
	m.input.handedOver = true
	m.commands = append(m.commands, m.system.handOver(func(terminal pane.Terminal) tea.Msg {
		saved, err := run(ctx, terminal)
		return handedBackMsg{saved, err}
	}))
}

func (m *model) handedBack(msg handedBackMsg) {
	m.input.handedOver = false
	m.restoreMouse()
	if msg.err != nil {
		m.notify(pane.Fail(msg.err))
	} else if msg.saved.Text != "" {
		m.notify(pane.Notice{Level: pane.Success, Text: msg.saved.Text})
	}
	m.perform(m.project.finished(msg.saved))
}

func (m *model) copy(c pane.Copy) {
	toClipboard := m.system.copy
	m.perform(pane.Wait{Label: "Copying", Do: func(ctx context.Context) pane.Effect {
		if err := toClipboard(ctx, c.Text); err != nil {
			return pane.Fail(fmt.Errorf("copy %s: %w", c.What, err))
		}
		return pane.Notice{Level: pane.Success, Text: "Copied " + c.What}
	}})
}

func (m *model) jobRunning() bool { return m.job != nil && m.job.Running() }

func (m *model) stillRunning() pane.Effect {
	return pane.Say("“%s” is still running: %s shows or cancels it.", m.job.Title(), m.env.Keys.Press(keys.Jobs))
}

func (m *model) startJob(spec pane.Job) {
	if m.jobRunning() {
		m.perform(m.stillRunning())
		return
	}
	var run pane.Effect
	m.job, run = job.Start(m.env, spec, m.project.workspace())
	m.perform(run)
	if spec.Watch {
		m.dialogs.Push(m.job)
	}
}

func (m *model) jobDone(msg job.DoneMsg) {
	m.footer.Say(m.job.Finish(msg))
	if m.dialogs.Top() == pane.Dialog(m.job) {
		m.footer.Clear() // The dialog says it.
	}
	m.perform(m.project.finished(msg.Saved))
}
