package tui

import (
	"io"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
)

const frameGap = time.Second / 120

// parked is the view that Bubble Tea's own renderer is given: a move to the
// last cell, where the erasing that it adds does no harm.
const parked = "\x1b[9999;9999H"

// paintMsg reports that a frame which was put off is due.
type paintMsg struct{}

// painter draws a frame as soon as it changes, at most 120 times a second.
// Bubble Tea's renderer draws on a ticker instead, which makes every key wait
// for the next tick and costs more than the idle budget by waking alone.
type painter struct {
	out io.Writer
	// rows is what the terminal shows; nil if that is unknown.
	rows   []string
	last   time.Time
	putOff bool
}

// forget follows whatever else may have drawn on the terminal.
func (p *painter) forget() { p.rows = nil }

// request paints the view now, or returns the command that asks again when a
// frame is due. A burst of input so costs one view, not one for each event.
func (p *painter) request(view func() string) tea.Cmd {
	switch wait := frameGap - time.Since(p.last); {
	case p.putOff:
	case wait > 0:
		p.putOff = true
		return tea.Tick(wait, func(time.Time) tea.Msg { return paintMsg{} })
	default:
		p.paint(view())
	}
	return nil
}

// paint writes the rows that differ from those on screen.
func (p *painter) paint(frame string) {
	p.putOff = false
	rows := strings.Split(frame, "\n")
	var out strings.Builder
	at := -1
	for i, row := range rows {
		if i < len(p.rows) && row == p.rows[i] {
			continue
		}
		if at >= 0 && at == i-1 {
			out.WriteString("\r\n")
		} else {
			out.WriteString(ansi.CursorPosition(1, i+1))
		}
		out.WriteString(row)
		at = i
	}
	if p.rows = rows; at < 0 {
		return
	}
	// With wrapping off, a terminal that measures a character wider than we do spoils one row, not the screen.
	// A terminal that cannot be written to has closed, which reading it reports.
	_, _ = io.WriteString(p.out, ansi.ResetModeAutoWrap+out.String()+ansi.SetModeAutoWrap)
	p.last = time.Now()
}
