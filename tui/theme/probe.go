package theme

import (
	"io"
	"os"
	"runtime"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
)

// patience is how long Ask listens. Nothing waits on it, so it can allow for a slow link.
const patience = time.Second

// BackgroundMsg reports the terminal's background.
type BackgroundMsg struct{ Dark bool }

// Probe asks the terminal for its background while the program runs. It sits in
// the program's input and takes out only the answer, so the first frame does
// not wait, no key is lost, and a late answer is not mistaken for typing.
// tmux answers for the terminal that it is attached to.
type Probe struct {
	in  *filteredInput
	out io.Writer
}

// NewProbe returns a probe of the terminal behind in and out.
func NewProbe(in, out *os.File) *Probe {
	return &Probe{in: &filteredInput{file: in, answers: make(chan bool, 1)}, out: out}
}

// Input is what the program must read. It is not an *os.File, so a command
// that is handed the terminal needs its Stdin set to the real one.
func (p *Probe) Input() io.Reader {
	if runtime.GOOS == "windows" {
		return p.in.file
	}
	return p.in
}

// Ask is a tea.Cmd for Init. It gives a BackgroundMsg, or nil if the terminal does not say.
func (p *Probe) Ask() tea.Msg {
	if runtime.GOOS == "windows" {
		// Bubble Tea reads console events there, so the answer would bypass the filter.
		return nil
	}
	if _, err := io.WriteString(p.out, ansi.RequestBackgroundColor); err != nil {
		return nil
	}
	select {
	case dark := <-p.in.answers:
		return BackgroundMsg{Dark: dark}
	case <-time.After(patience):
		return nil
	}
}
