package theme

import (
	"bytes"
	"io"
	"os"
	"runtime"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
)

const (
	// patience is how long Ask listens. Nothing waits on it, so it can allow for a slow link.
	patience     = time.Second
	answerPrefix = "\x1b]11;"
	// maxAnswer bounds what is held back while an answer is incomplete.
	maxAnswer = 48
)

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

// filteredInput is a terminal's input less its answers about the background.
// It keeps the methods by which Bubble Tea recognises and polls a terminal.
type filteredInput struct {
	file    *os.File
	answers chan bool
	held    []byte // the start of an answer that a read cut short
}

func (f *filteredInput) Fd() uintptr                 { return f.file.Fd() }
func (f *filteredInput) Name() string                { return f.file.Name() }
func (f *filteredInput) Close() error                { return f.file.Close() }
func (f *filteredInput) Write(b []byte) (int, error) { return f.file.Write(b) }

func (f *filteredInput) Read(b []byte) (int, error) {
	held := copy(b, f.held)
	n, err := f.file.Read(b[held:])
	return len(f.filter(b[:held+n])), err
}

// filter removes answers from data in place, and returns the keys.
func (f *filteredInput) filter(data []byte) []byte {
	f.held = f.held[:0]
	keys := data[:0]
	for {
		start := bytes.Index(data, []byte(answerPrefix[:2]))
		if start < 0 {
			return append(keys, data...)
		}
		keys, data = append(keys, data[:start]...), data[start:]
		color, size, possible := scanAnswer(data)
		switch {
		case size > 0:
			f.report(color)
			data = data[size:]
		case possible:
			f.held = append(f.held, data...)
			return keys
		default:
			keys, data = append(keys, data[:2]...), data[2:]
		}
	}
}

// scanAnswer returns the colour and size of the answer that starts data, or
// else whether more bytes could still make it one.
func scanAnswer(data []byte) (color string, size int, possible bool) {
	if !bytes.HasPrefix(data, []byte(answerPrefix)) {
		return "", 0, bytes.HasPrefix([]byte(answerPrefix), data)
	}
	for i := len(answerPrefix); i < min(len(data), maxAnswer); i++ {
		switch {
		case data[i] == ansi.BEL:
			return string(data[len(answerPrefix):i]), i + 1, false
		case data[i] == '\\' && data[i-1] == ansi.ESC:
			return string(data[len(answerPrefix) : i-1]), i + 1, false
		}
	}
	return "", 0, len(data) < maxAnswer
}

func (f *filteredInput) report(answer string) {
	color := ansi.XParseColor(answer)
	if color == nil {
		return
	}
	r, g, b, _ := color.RGBA()
	luma := (299*r + 587*g + 114*b) / 1000
	select {
	case f.answers <- luma < 0x8000:
	default:
	}
}
