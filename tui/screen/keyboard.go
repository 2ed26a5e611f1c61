package screen

import (
	"errors"
	"io"
	"runtime"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/muesli/cancelreader"
)

// Keyboard is a terminal's input, which can be put aside while another program has the terminal.
//
// Given a plain file, Bubble Tea opens a new poller each time that it takes the
// terminal back, and never closes the old one. A Keyboard has no Name method, so
// Bubble Tea leaves the polling to it.
type Keyboard struct {
	in     io.Reader
	hungUp func()
	// polling belongs to the goroutine that reads. It is also offered in started, to whoever will stop it.
	polling *polling
	started chan *polling
}

// polling is one spell of reading, from taking the terminal to giving it up.
type polling struct {
	cancelreader.CancelReader
	stopped chan struct{}
}

// NewKeyboard calls hungUp when the terminal is gone. Under nohup no signal says so, and Bubble Tea would wait for ever.
func NewKeyboard(in io.Reader, hungUp func()) *Keyboard {
	return &Keyboard{in: in, hungUp: hungUp, started: make(chan *polling, 1)}
}

// file returns the input if the Keyboard polls it. On Windows, Bubble Tea reads console events by itself.
func (k *Keyboard) file() (cancelreader.File, bool) {
	file, ok := k.in.(cancelreader.File)
	return file, ok && runtime.GOOS != "windows"
}

// Input is what the program must read.
func (k *Keyboard) Input() io.Reader {
	if file, ok := k.file(); ok {
		return polledFile{file, k}
	}
	return k.in
}

// polledFile keeps the methods by which Bubble Tea puts a terminal in raw mode.
type polledFile struct {
	rawFile
	keyboard *Keyboard
}

type rawFile interface {
	io.WriteCloser
	Fd() uintptr
}

func (f polledFile) Read(b []byte) (int, error) { return f.keyboard.read(b) }

func (k *Keyboard) read(b []byte) (int, error) {
	if k.polling == nil {
		reader, err := cancelreader.NewReader(k.in)
		if err != nil {
			return 0, err
		}
		k.polling = &polling{reader, make(chan struct{})}
		k.started <- k.polling
	}
	n, err := k.polling.Read(b)
	if err != nil {
		ended := k.polling
		k.polling = nil
		_ = ended.Close() // Nothing was written that could be lost.
		close(ended.stopped)
	}
	if errors.Is(err, io.EOF) {
		k.hungUp()
	}
	return n, err
}

// Release stops reading and then runs handOver, which must be tea.Suspend or a
// tea.Exec. Reading starts again when Bubble Tea takes the terminal back.
func (k *Keyboard) Release(handOver tea.Cmd) tea.Cmd {
	if _, ok := k.file(); !ok {
		return handOver
	}
	return func() tea.Msg {
		current := <-k.started
		current.Cancel()
		<-current.stopped
		return handOver()
	}
}

// Stop ends the reading once the program has ended, so that the next key goes to the shell.
func (k *Keyboard) Stop() {
	select {
	case current := <-k.started:
		current.Cancel()
	default:
	}
}
