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
	"runtime/debug"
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
	"code-timeline/tui/screen"
	"code-timeline/tui/theme"
	"code-timeline/tui/watch"
)

const (
	// jobGrace is how long quitting waits for a cancelled job's processes to end.
	jobGrace = 5 * time.Second
	// gcPercent applies once the first frame is loaded. The reviewer stays open all day and is mostly idle, so it
	// collects garbage more often in order to use less memory.
	gcPercent = 20
)

// Options says what to review, and where.
type Options struct {
	Store *store.Store
	// Workspace is the project to open, or nil to list the projects.
	Workspace *capture.Workspace
	Settings  config.Config
	Start     Start
	// In and Out are the terminal.
	In, Out *os.File
}

// Run shows the reviewer until its user quits, the terminal closes or ctx ends.
// It handles SIGINT, SIGTERM and SIGHUP itself, and however it ends it restores
// the terminal and saves the place and the drafts.
func Run(ctx context.Context, o Options) error {
	r := newRunner(ctx, o)
	defer r.cancel()
	if err := r.load(o.Workspace); err != nil {
		return err
	}
	if os.Getenv("GOGC") == "" {
		defer debug.SetGCPercent(debug.SetGCPercent(gcPercent))
	}
	return r.run()
}

// runner joins the root model to a real terminal, the watcher and the signals.
type runner struct {
	*model
	cancel     context.CancelFunc
	out        *os.File
	probe      *theme.Probe
	keyboard   *screen.Keyboard
	watcher    *watch.Watcher
	handedOver atomic.Bool
}

func newRunner(ctx context.Context, o Options) *runner {
	r := &runner{out: o.Out, probe: theme.NewProbe(o.In, o.Out), watcher: watch.New()}
	ctx, r.cancel = context.WithCancel(ctx)
	r.keyboard = screen.NewKeyboard(r.probe.Input(), r.cancel)
	r.model = newModel(ctx, o, theme.DetectDepth(os.Getenv), theme.GuessDark(os.Getenv), system{
		after: func(d time.Duration, msg tea.Msg) tea.Cmd {
			return tea.Tick(d, func(time.Time) tea.Msg { return msg })
		},
		handOver: func(run func(pane.Terminal) tea.Msg) tea.Cmd {
			l := &handoverCommand{run: run, terminal: pane.Terminal{In: o.In, Out: o.Out}, active: &r.handedOver}
			return r.keyboard.Release(tea.Exec(l, l.ended))
		},
		suspend:    r.keyboard.Release(tea.Suspend),
		copy:       clipboard.Clipboard{Terminal: o.Out, Getenv: os.Getenv}.Copy,
		watch:      r.watcher.SetTarget,
		background: r.probe.Ask,
	})
	if width, height, err := term.GetSize(int(o.Out.Fd())); err == nil {
		r.resize(width, height)
	}
	return r
}

// Init is the one moment at which Bubble Tea has the terminal in raw mode and has read nothing.
func (r *runner) Init() tea.Cmd {
	r.probe.Begin()
	return r.model.Init()
}

func (r *runner) run() error {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer signal.Stop(signals)
	options := []tea.ProgramOption{
		tea.WithContext(r.ctx), tea.WithInput(r.keyboard.Input()),
		tea.WithReportFocus(), tea.WithoutSignalHandler(),
	}
	if r.settings.Mouse {
		options = append(options, tea.WithMouseCellMotion())
	}
	program := screen.NewProgram(r, r.out, options...)
	go r.watcher.Run(r.ctx, func() { program.Send(changedMsg{}) })
	go r.quitOnSignal(signals, program)
	_, err := program.Run()
	r.keyboard.Stop()
	r.cancel()
	return errors.Join(failure(err), r.close())
}

// handoverCommand is a tea.ExecCommand that runs a function. It ignores the streams that Bubble Tea offers, because
// other programs need the terminal's own files.
type handoverCommand struct {
	run      func(pane.Terminal) tea.Msg
	terminal pane.Terminal
	active   *atomic.Bool
	result   tea.Msg
}

func (l *handoverCommand) SetStdin(io.Reader)  {}
func (l *handoverCommand) SetStdout(io.Writer) {}
func (l *handoverCommand) SetStderr(io.Writer) {}

func (l *handoverCommand) Run() error {
	l.active.Store(true)
	l.result = l.run(l.terminal)
	return nil
}

func (l *handoverCommand) ended(err error) tea.Msg {
	l.active.Store(false)
	if l.result == nil {
		return handedBackMsg{err: err}
	}
	return l.result
}

func (r *runner) quitOnSignal(signals <-chan os.Signal, program *tea.Program) {
	for {
		select {
		case <-r.ctx.Done():
			return
		case sig := <-signals:
			// While an editor or git has the terminal, ctrl+c is meant for it.
			if sig != os.Interrupt || !r.handedOver.Load() {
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

func newModel(ctx context.Context, o Options, depth theme.Depth, dark bool, h system) *model {
	env := &pane.Env{Theme: theme.New(o.Settings.Theme, dark, depth), Keys: o.Settings.Keys, Now: time.Now}
	m := &model{
		ctx: ctx, system: h, store: o.Store, settings: o.Settings, opening: o.Start, env: env, dark: dark, width: 80, height: 24,
		projects: projects.New(env, o.Store), footer: bar.NewFooter(env),
	}
	m.active = m.projects
	return m
}

// load reads what the first frame shows: the index, and the one entry that is selected.
func (m *model) load(w *capture.Workspace) error {
	if w == nil {
		m.system.watch(watch.Target{StoreDir: m.store.Dir()})
		m.perform(m.showProjects())
		return nil
	}
	o, err := readProject(w)
	if err != nil {
		return err
	}
	m.perform(m.open(o))
	m.layout()
	if err := m.begin(m.opening); err != nil {
		return err
	}
	m.layout()
	m.project.review.Preload(m.ctx)
	return nil
}

// close saves the session and waits briefly for a running job to stop. The model's context must already be cancelled.
func (m *model) close() error {
	err := m.crash
	if m.project != nil {
		err = errors.Join(err, m.sessionSaver()())
	}
	if m.jobRunning() {
		select {
		case <-m.job.Ended():
		case <-time.After(jobGrace):
		}
	}
	return err
}
