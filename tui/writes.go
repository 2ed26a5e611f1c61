package tui

import (
	"context"
	"fmt"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/tui/pane"
)

const maxUndo = 200

type savedMsg struct {
	save      pane.Save
	workspace *capture.Workspace
	// subject is the key of what was selected.
	subject string
	saved   pane.Saved
	err     error
}

// undoStep is a write that can be undone.
type undoStep struct {
	text   string
	undo   func() error
	undone pane.Effect
	survey bool
}

func (p *project) save(s pane.Save) pane.Effect {
	p.saving = true
	msg := savedMsg{save: s, workspace: p.workspace(), subject: p.review.Selected()}
	return pane.Load(func(ctx context.Context) tea.Msg {
		if w := msg.workspace; !w.Linked() {
			linked, err := capture.Link(ctx, w.Store, store.Project{RepoPath: w.Repo.Root})
			if err != nil {
				msg.err = err
				return msg
			}
			msg.workspace = linked
		}
		msg.saved, msg.err = s.Do(ctx, msg.workspace)
		return msg
	})
}

func (p *project) saved(msg savedMsg) pane.Effect {
	p.saving = false
	linked := msg.workspace.Linked() && !p.workspace().Linked()
	if msg.saved.Workspace != nil {
		msg.workspace = msg.saved.Workspace
	}
	reload := p.loader.wrote(msg.workspace, msg.save.Survey)
	if msg.err != nil {
		return pane.All{reload, msg.save.Else, pane.Fail(msg.err)}
	}
	p.remember(msg.saved, msg.subject, msg.save.Survey)
	if linked {
		msg.saved.Text = strings.TrimSuffix("Linked this repository. "+msg.saved.Text, " ")
	}
	return pane.All{reload, pane.Notice{Level: pane.Success, Text: msg.saved.Text}, msg.save.Then}
}

// finished takes in the result of a job or a handover, which may have changed anything.
func (p *project) finished(saved pane.Saved) pane.Effect {
	p.remember(saved, "", true)
	return p.loader.wrote(p.workspace(), true)
}

// remember adds a write to the undo history, and queues its After effect.
func (p *project) remember(saved pane.Saved, subject string, survey bool) {
	p.after = append(p.after, saved.After)
	if saved.Undo != nil {
		if saved.Undone == nil {
			saved.Undone = pane.Reveal{Key: subject}
		}
		p.steps = append(p.steps[max(len(p.steps)-maxUndo, 0):], undoStep{saved.Text, saved.Undo, saved.Undone, survey})
	}
}

func (p *project) undo() pane.Effect {
	if len(p.steps) == 0 {
		return pane.Say("Nothing to undo.")
	}
	last := p.steps[len(p.steps)-1]
	p.steps = p.steps[:len(p.steps)-1]
	return pane.Save{Survey: last.survey, Do: func(context.Context, *capture.Workspace) (pane.Saved, error) {
		if err := last.undo(); err != nil {
			return pane.Saved{}, fmt.Errorf("not undone: %w", err)
		}
		return pane.Saved{Text: "Undone: " + last.text, After: last.undone}, nil
	}}
}
