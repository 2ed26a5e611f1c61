// Package screen paints a Bubble Tea program's frames when they change.
//
// Bubble Tea paints on a tick. A fast tick costs over 1% of a core while
// nothing happens, and a slow one delays every key. So the tick is set to its
// slowest and given only a placeholder, which never reaches the terminal, while
// Bubble Tea goes on managing the terminal's modes. Frames are painted only on
// the alternate screen, and so never over an editor or the user's shell.
package screen

import (
	"bytes"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"code-timeline/tui/text"
)

const (
	// interval is the least time between paints, so that a burst of input makes no backlog of frames.
	interval    = time.Second / 120
	placeholder = "\x00"
)

// NewProgram returns a program that shows model on the alternate screen of the
// terminal out. A command that is handed the terminal needs its Stdout set to out.
func NewProgram(model tea.Model, out *os.File, options ...tea.ProgramOption) *tea.Program {
	p := &painter{out: out}
	options = append([]tea.ProgramOption{tea.WithAltScreen(), tea.WithFPS(1), tea.WithOutput(output{out, p})}, options...)
	return tea.NewProgram(painted{model, p}, options...)
}

// painted is a model whose view goes to the painter.
type painted struct {
	tea.Model
	painter *painter
}

func (m painted) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if size, ok := msg.(tea.WindowSizeMsg); ok {
		m.painter.resize(size.Width)
	}
	var cmd tea.Cmd
	m.Model, cmd = m.Model.Update(msg)
	return m, cmd
}

func (m painted) View() string {
	m.painter.show(m.Model.View())
	return placeholder
}

// output is the terminal as Bubble Tea sees it.
type output struct {
	file    *os.File
	painter *painter
}

func (o output) Fd() uintptr                 { return o.file.Fd() }
func (o output) Read(b []byte) (int, error)  { return o.file.Read(b) }
func (o output) Write(b []byte) (int, error) { return o.painter.pass(b) }
func (o output) Close() error                { return o.file.Close() }

// painter keeps the terminal showing the newest frame. It is safe for concurrent use.
type painter struct {
	mu    sync.Mutex
	out   io.Writer
	width int
	// active says that the alternate screen is in use.
	active bool

	frame string
	// stale says that the terminal may not be showing frame.
	stale bool
	// rows is what the terminal shows, or nil if that is not known.
	rows      []string
	paintedAt time.Time
	waiting   bool
	buffer    bytes.Buffer
}

// pass writes Bubble Tea's own output, less its frames, and follows what it does to the screen.
func (p *painter) pass(b []byte) (int, error) {
	if bytes.Contains(b, []byte(placeholder)) {
		return len(b), nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	n, err := p.out.Write(b)
	switch string(b) {
	case ansi.SetModeAltScreenSaveCursor:
		p.active = true
	case ansi.ResetModeAltScreenSaveCursor:
		p.active = false
	case ansi.EraseEntireScreen:
		p.rows, p.stale = nil, true
	}
	return n, err
}

// resize forgets what is shown: terminals crop or reflow it in their own ways.
func (p *painter) resize(width int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.width, p.rows, p.stale = width, nil, true
}

func (p *painter) show(frame string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.frame, p.stale = frame, p.stale || frame != p.frame
	switch wait := interval - time.Since(p.paintedAt); {
	case !p.stale || p.waiting:
	case wait <= 0:
		p.paint()
	default:
		p.waiting = true
		time.AfterFunc(wait, func() {
			p.mu.Lock()
			defer p.mu.Unlock()
			p.waiting = false
			p.paint()
		})
	}
}

// paint writes the rows that changed, in one piece. Wrapping is off meanwhile, so
// that a terminal which measures a character differently spoils only that row.
func (p *painter) paint() {
	if !p.active {
		return
	}
	rows, b := strings.Split(p.frame, "\n"), &p.buffer
	b.Reset()
	b.WriteString(ansi.SetModeSynchronizedOutput + ansi.ResetModeAutoWrap)
	if len(rows) < len(p.rows) || p.rows == nil {
		b.WriteString(ansi.CursorPosition(1, len(rows)) + ansi.EraseScreenBelow)
		p.rows = p.rows[:min(len(p.rows), len(rows)-1)]
	}
	for y, row := range rows {
		if y < len(p.rows) && p.rows[y] == row {
			continue
		}
		b.WriteString(ansi.CursorPosition(1, y+1))
		b.WriteString(row)
		// After a full row the cursor is still on its last cell, which erasing would take.
		if text.Width(row) < p.width {
			b.WriteString(ansi.EraseLineRight)
		}
	}
	b.WriteString(ansi.SetModeAutoWrap + ansi.ResetModeSynchronizedOutput)
	// A terminal that is gone ends the program through its input.
	_, _ = p.out.Write(b.Bytes())
	p.rows, p.stale, p.paintedAt = rows, false, time.Now()
}
