//go:build unix

package tui

import (
	"io"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"
	"golang.org/x/term"

	"code-timeline/tui/config"
)

// console is the reviewer running in a real pseudo-terminal that answers no query.
type console struct {
	t        *testing.T
	pty, tty *os.File
	ended    chan error
	// broken makes the reviewer's clock panic.
	broken atomic.Bool

	mu     sync.Mutex
	output strings.Builder
}

// console starts the reviewer, after typing the early keys.
func (s *shop) console(t *testing.T, early ...string) *console {
	c := &console{t: t, ended: make(chan error, 1)}
	blocking, tty, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer blocking.Close()
	// Only a non-blocking file really closes while it is being read.
	fd := must(syscall.Dup(int(blocking.Fd())))
	syscall.CloseOnExec(fd)
	if err := syscall.SetNonblock(fd, true); err != nil {
		t.Fatal(err)
	}
	c.pty, c.tty = os.NewFile(uintptr(fd), "pty"), tty
	t.Cleanup(func() { c.pty.Close(); c.tty.Close() })
	if err := pty.Setsize(c.tty, &pty.Winsize{Cols: 120, Rows: 30}); err != nil {
		t.Fatal(err)
	}
	r := newRunner(t.Context(), Options{Store: s.store, Settings: config.Default(), In: c.tty, Out: c.tty})
	r.env.Now = func() time.Time {
		if c.broken.Load() {
			panic("a panic that this test asks for")
		}
		return time.Now()
	}
	if err := r.load(s.w); err != nil {
		t.Fatal(err)
	}
	go io.Copy(c, c.pty) //nolint:errcheck // It ends with an error when the terminal closes.
	for _, typed := range early {
		c.exchange(typed+"\r", typed+"\r\n")
	}
	go func() { c.ended <- r.run() }()
	return c
}

func (c *console) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.output.Write(p)
}

// exchange sends input, and waits until the output from then on holds each text.
func (c *console) exchange(input string, texts ...string) {
	c.t.Helper()
	c.mu.Lock()
	if input != "" {
		c.output.Reset()
	}
	c.mu.Unlock()
	must(c.pty.WriteString(input))
	deadline := time.Now().Add(patience)
	for _, text := range texts {
		for !strings.Contains(c.printed(), text) && !strings.Contains(ansi.Strip(c.printed()), text) {
			if time.Now().After(deadline) {
				c.t.Fatalf("%q was not printed:\n%s", text, ansi.Strip(c.printed()))
			}
			time.Sleep(5 * time.Millisecond)
		}
	}
}

func (c *console) printed() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.output.String()
}

func (c *console) wait() error {
	c.t.Helper()
	select {
	case err := <-c.ended:
		return err
	case <-time.After(patience):
		c.t.Fatal("the reviewer did not end")
		return nil
	}
}

func TestInATerminalFromARecordedEntryToAClosedWindow(t *testing.T) {
	t.Setenv("VISUAL", `sh -c 'echo editing; read line' --`)
	s := newShop(t)
	c := s.console(t)
	c.exchange("", "Nothing is recorded yet")
	id := s.record("Round once", "cart/total.txt", "total 10", "ten")
	c.exchange("", "Because of round once.")

	c.exchange("]e", "editing")
	c.exchange("\n", "Round once", ansi.SetModeMouseButtonEvent)

	// Reports cut in two by a read must not turn into keys, such as 2 or m.
	c.exchange("\r", "Full file")
	c.exchange(strings.Repeat("\x1b[<65;62;12M", 300)+"c\x1b[200~貼り付け\x1b[201~ and more", "total 60", "貼り付け and more")
	c.pty.Close()
	if err := c.wait(); err != nil {
		t.Fatal(err)
	}
	s.review().shows("貼り付け and more").press("enter")
	equal(t, "the comment", s.entry(id).Threads[0].Messages[0].Text, "貼り付け and more")
}

func TestEnterTypedBeforeTheFirstFrameIsStillEnter(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	id := s.record("Round once", "cart/total.txt", "total 10", "ten")
	c := s.console(t, "cEarly")
	c.exchange("", "Commented on")
	c.exchange("Cone\ntwo\rq")
	if err := c.wait(); err != nil {
		t.Fatal(err)
	}
	equal(t, "the comment", s.entry(id).Threads[0].Messages[0].Text, "Early")
	equal(t, "the note", s.entry(id).Note, "one\ntwo")
}

func TestACrashRestoresTheTerminalAndKeepsTheDraft(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.record("Round once", "cart/total.txt", "total 10", "ten")
	cooked, tty, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer cooked.Close()
	defer tty.Close()

	c := s.console(t)
	c.exchange("", "Round once")
	c.exchange("cNearly there", "Nearly there")
	c.broken.Store(true)
	must(c.pty.WriteString("."))
	c.exchange("", ansi.ResetModeAltScreenSaveCursor, ansi.ResetModeMouseButtonEvent, ansi.ShowCursor)
	if c.wait() == nil {
		t.Error("the crash was not reported")
	}
	equal(t, "the terminal's mode", *must(term.GetState(int(c.tty.Fd()))), *must(term.GetState(int(tty.Fd()))))
	s.review().shows("Nearly there")
}
