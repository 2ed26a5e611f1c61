// Package tui is the reviewer. Its root model only routes: input goes to the
// top dialog, then the pane, then the global actions, and whatever they return
// is carried out here. Update and View do no I/O. Every mark is on disk before
// the screen shows it, and a draft is on disk from its first key.
package tui

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"golang.org/x/term"

	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/tui/bar"
	"code-timeline/tui/clipboard"
	"code-timeline/tui/config"
	"code-timeline/tui/pane"
	"code-timeline/tui/projects"
	"code-timeline/tui/theme"
	"code-timeline/tui/watch"
)

const (
	framesPerSecond = 120
	// jobGrace is how long quitting waits for a cancelled job's processes to end.
	jobGrace = 5 * time.Second
)

// Options says what to review, and where.
type Options struct {
	Store *store.Store
	// Workspace is the project to open, or nil to list the projects.
	Workspace *capture.Workspace
	Settings  config.Config
	// In and Out are the terminal.
	In, Out *os.File
}

// Run shows the reviewer until its user quits, the terminal closes or ctx ends.
// It handles SIGINT, SIGTERM and SIGHUP itself, and however it ends it restores
// the terminal and saves the place and the drafts.
func Run(ctx context.Context, o Options) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	probe, watcher := theme.NewProbe(o.In, o.Out), watch.New()
	var handedOver atomic.Bool
	m := newModel(ctx, o, theme.DetectDepth(os.Getenv), theme.GuessDark(os.Getenv), host{
		after: func(d time.Duration, msg tea.Msg) tea.Cmd {
			return tea.Tick(d, func(time.Time) tea.Msg { return msg })
		},
		lend: func(run func(pane.Terminal) tea.Msg) tea.Cmd {
			l := &loan{run: run, terminal: pane.Terminal{In: o.In, Out: o.Out}, active: &handedOver}
			return tea.Exec(l, l.ended)
		},
		copy:       clipboard.Clipboard{Terminal: o.Out, Getenv: os.Getenv}.Copy,
		aim:        watcher.Aim,
		background: probe.Ask,
	})
	if width, height, err := term.GetSize(int(o.Out.Fd())); err == nil {
		m.resize(width, height)
	}
	if err := m.load(o.Workspace); err != nil {
		return err
	}
	options := []tea.ProgramOption{
		tea.WithContext(ctx), tea.WithInput(probe.Input()), tea.WithOutput(o.Out), tea.WithAltScreen(),
		tea.WithFPS(framesPerSecond), tea.WithReportFocus(), tea.WithoutSignalHandler(),
	}
	if o.Settings.Mouse {
		options = append(options, tea.WithMouseCellMotion())
	}
	program := tea.NewProgram(m, options...)
	go watcher.Run(ctx, func() { program.Send(changedMsg{}) })
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer signal.Stop(signals)
	go quitOnSignal(ctx, signals, &handedOver, program)

	_, err := program.Run()
	cancel()
	return errors.Join(failure(err), m.close())
}

// loan is a tea.ExecCommand that runs a function. It ignores the streams that
// Bubble Tea offers, because other programs need the terminal's own files.
type loan struct {
	run      func(pane.Terminal) tea.Msg
	terminal pane.Terminal
	active   *atomic.Bool
	result   tea.Msg
}

func (l *loan) SetStdin(io.Reader)  {}
func (l *loan) SetStdout(io.Writer) {}
func (l *loan) SetStderr(io.Writer) {}

func (l *loan) Run() error {
	l.active.Store(true)
	l.result = l.run(l.terminal)
	return nil
}

func (l *loan) ended(err error) tea.Msg {
	l.active.Store(false)
	if l.result == nil {
		return handedBackMsg{err: err}
	}
	return l.result
}

func quitOnSignal(ctx context.Context, signals <-chan os.Signal, handedOver *atomic.Bool, program *tea.Program) {
	for {
		select {
		case <-ctx.Done():
			return
		case sig := <-signals:
			// While an editor or git has the terminal, ctrl+c is meant for it.
			if sig != os.Interrupt || !handedOver.Load() {
				program.Quit()
			}
		}
	}
}

// failure returns nil for the ordinary ends of a run: a quit, a cancelled context or a closed terminal.
func failure(err error) error {
	if err == nil || errors.Is(err, context.Canceled) || errors.Is(err, syscall.EIO) {
		return nil
	}
	return fmt.Errorf("run the reviewer: %w", err)
}

func newModel(ctx context.Context, o Options, depth theme.Depth, dark bool, h host) *model {
	env := &pane.Env{Theme: theme.New(o.Settings.Theme, dark, depth), Keys: o.Settings.Keys, Now: time.Now}
	m := &model{
		ctx: ctx, host: h, store: o.Store, settings: o.Settings, env: env, dark: dark, width: 80, height: 24,
		projects: projects.New(env, o.Store), footer: bar.NewFooter(env),
	}
	m.active = m.projects
	return m
}

// load reads what the first frame shows: the index, and the one entry that is selected.
func (m *model) load(w *capture.Workspace) error {
	if w == nil {
		m.perform(m.showProjects())
		return nil
	}
	o, err := readProject(w)
	if err != nil {
		return err
	}
	m.perform(m.open(o))
	m.layout()
	m.project.review.Preload(m.ctx)
	return nil
}

// close ends a run whose context is cancelled.
func (m *model) close() error {
	err := m.crash
	if m.project != nil {
		err = errors.Join(err, m.leaver()())
	}
	if m.jobRunning() {
		select {
		case <-m.job.Ended():
		case <-time.After(jobGrace):
		}
	}
	return err
}
