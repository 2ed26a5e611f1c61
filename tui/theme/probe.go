package theme

import (
	"context"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"
)

const (
	// answerTimeout is how long Ask waits for an answer. Nothing else waits for Ask, so it can allow for a slow link.
	answerTimeout = time.Second
	// tmuxTimeout is how long tmux gets to answer by itself.
	tmuxTimeout = 50 * time.Millisecond
)

// BackgroundMsg reports the terminal's background.
type BackgroundMsg struct{ Dark bool }

// Probe asks the terminal for its background while the program runs. It sits in
// the program's input and takes out only the answer, so the first frame does
// not wait, no key is lost, and a late answer is not mistaken for typing.
type Probe struct {
	in  *filteredInput
	out io.Writer
}

// NewProbe returns a probe of the terminal behind in and out.
func NewProbe(in, out *os.File) *Probe {
	return &Probe{in: &filteredInput{file: in, fd: in.Fd(), answers: make(chan bool, 1)}, out: out}
}

// Input is what the program must read. It is not an *os.File, so a command
// that is handed the terminal needs its Stdin set to the real one.
func (p *Probe) Input() io.Reader {
	if runtime.GOOS == "windows" {
		return p.in.file
	}
	return p.in
}

// Begin must be called between the switch to raw mode and the first read. In keys typed before raw mode, the terminal
// has turned enter into ctrl+j. Begin notes whether there are any, so that Input can turn it back.
func (p *Probe) Begin() { p.in.cooked = waiting(p.in.file) }

// Ask is a tea.Cmd for Init. It gives a BackgroundMsg, or nil if the terminal does not say.
func (p *Probe) Ask() tea.Msg {
	if runtime.GOOS == "windows" {
		// Bubble Tea reads console events there, so the answer would bypass the filter.
		return nil
	}
	if _, err := io.WriteString(p.out, ansi.RequestBackgroundColor); err != nil {
		return nil
	}
	if os.Getenv("TMUX") != "" {
		if msg := p.listen(tmuxTimeout); msg != nil {
			return msg
		}
		askPastTmux()
	}
	return p.listen(answerTimeout)
}

func (p *Probe) listen(timeout time.Duration) tea.Msg {
	select {
	case dark := <-p.in.answers:
		return BackgroundMsg{Dark: dark}
	case <-time.After(timeout):
		return nil
	}
}

// askPastTmux puts the question to the terminal that tmux is attached to, for a
// tmux that does not know the answer (3.3 does not). tmux hands the answer to
// the pane that has the keyboard, so this asks only if that is ours alone.
func askPastTmux() {
	const ttyIfOurs = "#{?#{==:#{pane_active}#{window_active}#{pane_in_mode}#{pane_synchronized}#{client_control_mode}#{session_attached},110001}," +
		"#{?#{==:#{client_session},#{session_name}},#{client_tty},},}"
	ctx, cancel := context.WithTimeout(context.Background(), answerTimeout)
	defer cancel()
	name, err := exec.CommandContext(ctx, "tmux", "display-message", "-p", "-t", os.Getenv("TMUX_PANE"), ttyIfOurs).Output()
	if err != nil {
		return
	}
	tty, err := os.OpenFile(strings.TrimSpace(string(name)), os.O_WRONLY|syscall.O_NOCTTY, 0)
	if err != nil {
		return
	}
	defer tty.Close()
	if term.IsTerminal(int(tty.Fd())) {
		_, _ = tty.WriteString(ansi.RequestBackgroundColor)
	}
}
