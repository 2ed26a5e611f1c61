package tui

import (
	"context"
	"errors"
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"code-timeline/tui/pane"
	"code-timeline/tui/session"
)

type sessionSavedMsg struct{ err error }

// flush saves drafts as they are typed, one write at a time, so that even a kill loses none.
func (p *project) flush(place func() session.Place) pane.Effect {
	if p.flushing || !p.session.Dirty() {
		return nil
	}
	p.flushing = true
	s, at := p.session, place()
	return pane.Load(func(context.Context) tea.Msg { return sessionSavedMsg{s.Save(at)} })
}

func (p *project) flushed(err error) pane.Effect {
	failedBefore := p.flushFailed
	if p.flushing, p.flushFailed = false, err != nil; err == nil || failedBefore {
		return nil
	}
	return pane.Notice{Level: pane.Warning, Text: "Drafts cannot be saved: " + err.Error()}
}

// saveSession saves the session for the last time. If the drafts cannot be saved, the error includes their text so that
// it is not lost.
func saveSession(s *session.Session, linked bool, place session.Place) error {
	drafts := s.Drafts()
	if !linked && len(drafts) == 0 && !s.Dirty() {
		return nil
	}
	err := s.Save(place)
	if err == nil || len(drafts) == 0 {
		return nil // A lost place is not worth an error.
	}
	for _, t := range drafts {
		err = errors.Join(err, fmt.Errorf("unsaved %s on %s:\n%s", t.Purpose, t.Label, s.Draft(t)))
	}
	return err
}

// sessionSaver returns a function that saves the open project's session with the place that it has now.
func (m *model) sessionSaver() func() error {
	s, linked, place := m.project.session, m.project.workspace().Linked(), m.place()
	return func() error { return saveSession(s, linked, place) }
}
