// Package terminal runs a real program in a pseudo-terminal, behind an emulator
// that answers its queries, for benchmarks and screenshots.
//
// Times are taken as output is read, before it is emulated, so that they do not
// include the emulator's work.
package terminal

import (
	"bytes"
	"errors"
	"fmt"
	"image/color"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

// patience is how long anything is waited for.
const patience = 30 * time.Second

// Look is a terminal's size and its own colours.
type Look struct {
	Columns, Rows          int
	Foreground, Background color.Color
}

// Terminal is a running program and its screen. One goroutine at a time may use it.
type Terminal struct {
	// Started is the moment just before the program was started.
	Started time.Time

	cmd    *exec.Cmd
	pty    *os.File
	screen *vt.Emulator
	output chan chunk
	// lastOutput is when the newest output on the screen was read.
	lastOutput time.Time
	answering  sync.WaitGroup
}

type chunk struct {
	data []byte
	at   time.Time
}

// Start runs cmd in a new terminal.
func Start(cmd *exec.Cmd, look Look) (*Terminal, error) {
	t := &Terminal{cmd: cmd, screen: vt.NewEmulator(look.Columns, look.Rows), output: make(chan chunk, 4096)}
	t.screen.SetDefaultForegroundColor(look.Foreground)
	t.screen.SetDefaultBackgroundColor(look.Background)
	t.Started = time.Now()
	var err error
	if t.pty, err = pty.StartWithSize(cmd, &pty.Winsize{Cols: uint16(look.Columns), Rows: uint16(look.Rows)}); err != nil {
		return nil, fmt.Errorf("start %s in a terminal: %w", cmd.Path, err)
	}
	go t.read()
	t.answering.Go(func() {
		_, _ = io.Copy(t.pty, t.screen)
		// The emulator blocks on an answer that nobody reads.
		_, _ = io.Copy(io.Discard, t.screen)
	})
	return t, nil
}

func (t *Terminal) read() {
	defer close(t.output)
	buffer := make([]byte, 64<<10)
	for {
		n, err := t.pty.Read(buffer)
		if n > 0 {
			t.output <- chunk{at: time.Now(), data: bytes.Clone(buffer[:n])}
		}
		if err != nil {
			return
		}
	}
}

var errSilent = errors.New("no output")

// receive puts the next output on the screen.
func (t *Terminal) receive(timeout time.Duration) error {
	select {
	case c, open := <-t.output:
		if !open {
			return errors.New("the program ended")
		}
		t.lastOutput = c.at
		_, err := t.screen.Write(c.data)
		return err
	case <-time.After(timeout):
		return errSilent
	}
}

// WaitFor waits until the screen shows a text, and returns when the output that completed it arrived.
func (t *Terminal) WaitFor(text string) (time.Time, error) {
	for deadline := time.Now().Add(patience); !strings.Contains(t.screen.String(), text); {
		if err := t.receive(time.Until(deadline)); err != nil {
			return time.Time{}, fmt.Errorf("wait for %q: %w; the screen is:\n%s", text, err, t.screen.String())
		}
	}
	return t.lastOutput, nil
}

// Settle waits until the program has written nothing for a while.
func (t *Terminal) Settle(quiet time.Duration) error {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); {
		if err := t.receive(quiet); errors.Is(err, errSilent) {
			return nil
		} else if err != nil {
			return fmt.Errorf("%w; the screen is:\n%s", err, t.screen.String())
		}
	}
	return errors.New("the program never stops drawing")
}

// Type sends keys.
func (t *Terminal) Type(keys string) error {
	_, err := t.pty.WriteString(keys)
	return err
}

// Answer sends a key to a settled program and returns how long its first output took.
func (t *Terminal) Answer(key string) (time.Duration, error) {
	sent := time.Now()
	if err := t.Type(key); err != nil {
		return 0, err
	}
	for !t.lastOutput.After(sent) {
		if err := t.receive(patience); err != nil {
			return 0, fmt.Errorf("wait for an answer to %q: %w; the screen is:\n%s", key, err, t.screen.String())
		}
	}
	return t.lastOutput.Sub(sent), nil
}

// Screen returns the screen as of the last wait.
func (t *Terminal) Screen() *vt.Emulator { return t.screen }

// Pid returns the program's process id.
func (t *Terminal) Pid() int { return t.cmd.Process.Pid }

// Close kills the program, which so saves nothing for the next run to find.
func (t *Terminal) Close() {
	_ = t.cmd.Process.Kill()
	_ = t.cmd.Wait()
	_ = t.pty.Close()
	if answers, ok := t.screen.InputPipe().(io.Closer); ok {
		_ = answers.Close()
	}
	t.answering.Wait()
}
