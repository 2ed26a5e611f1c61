//go:build unix

package main

import (
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

// patience is long so that a loaded machine does not fail a test; nothing waits for it when all is well.
const patience = 60 * time.Second

// terminal is a program in a real pseudo-terminal, drawn by an emulator that answers its queries.
type terminal struct {
	t      *testing.T
	cmd    *exec.Cmd
	tty    *os.File
	screen *vt.Emulator
	lock   sync.Mutex // guards screen
	exited chan struct{}
}

func startTerminal(t *testing.T, cmd *exec.Cmd) *terminal {
	t.Helper()
	const columns, rows = 120, 36
	tty, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: columns, Rows: rows})
	if err != nil {
		t.Fatal(err)
	}
	term := &terminal{t: t, cmd: cmd, tty: tty, screen: vt.NewEmulator(columns, rows), exited: make(chan struct{})}
	go term.answerQueries()
	go func() {
		defer close(term.exited)
		// Reading ends with an error when the program does, and its exit code is checked by wait.
		_, _ = io.Copy(term, tty)
		_ = cmd.Wait()
	}()
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		<-term.exited
		term.screen.InputPipe().(io.Closer).Close()
		tty.Close()
	})
	return term
}

// answerQueries keeps reading when the program has gone, or the emulator would block on its next answer.
func (term *terminal) answerQueries() {
	_, _ = io.Copy(term.tty, term.screen)
	_, _ = io.Copy(io.Discard, term.screen)
}

func (term *terminal) Write(output []byte) (int, error) {
	term.lock.Lock()
	defer term.lock.Unlock()
	return term.screen.Write(output)
}

func (term *terminal) text() string {
	term.lock.Lock()
	defer term.lock.Unlock()
	return term.screen.String()
}

func (term *terminal) press(keys string) {
	term.t.Helper()
	if _, err := term.tty.WriteString(keys); err != nil {
		term.t.Fatal(err)
	}
}

func (term *terminal) until(what string, holds func() bool) {
	term.t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			term.t.Fatalf("gave up waiting for %s; the screen is:\n%s", what, term.text())
		}
	}
}

// shows waits until the screen holds every one of texts.
func (term *terminal) shows(texts ...string) {
	term.t.Helper()
	for _, text := range texts {
		term.until(text, func() bool { return strings.Contains(term.text(), text) })
	}
}

// exits waits for the program to end with a code and to give the screen back.
func (term *terminal) exits(code int) {
	term.t.Helper()
	select {
	case <-term.exited:
	case <-time.After(patience):
		term.t.Fatalf("the program did not exit; the screen is:\n%s", term.text())
	}
	if got := term.cmd.ProcessState.ExitCode(); got != code || term.screen.IsAltScreen() {
		term.t.Fatalf("exit code %d, want %d on the main screen; the screen is:\n%s", got, code, term.text())
	}
}
