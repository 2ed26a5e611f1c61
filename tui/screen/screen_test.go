package screen

import (
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
)

// terminal is an emulator that counts writes.
type terminal struct {
	*vt.Emulator
	writes atomic.Int32
}

func (t *terminal) Write(b []byte) (int, error) {
	t.writes.Add(1)
	return t.Emulator.Write(b)
}

func start() (*painter, *terminal) {
	term := &terminal{Emulator: vt.NewEmulator(6, 3)}
	p := &painter{out: term}
	p.resize(6)
	send(p, ansi.SetModeAltScreenSaveCursor, ansi.EraseEntireScreen)
	term.writes.Store(0)
	return p, term
}

// send writes as Bubble Tea does.
func send(p *painter, writes ...string) {
	for _, s := range writes {
		_, _ = io.WriteString(output{painter: p}, s)
	}
}

func (t *terminal) wants(test *testing.T, want string) {
	test.Helper()
	time.Sleep(interval)
	synctest.Wait()
	rows := strings.Split(t.String(), "\n")
	for i := range rows {
		rows[i] = strings.TrimRight(rows[i], " ")
	}
	if got := strings.TrimRight(strings.Join(rows, "\n"), "\n"); got != want {
		test.Errorf("the screen is %q, want %q", got, want)
	}
}

func TestEachFrameReplacesTheLast(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, term := start()
		for _, frame := range []string{"abcdef\n世界世\nuvwxyz", "abcdef\nb\nuvwxy!", "abcdef\nb", "c\nb\nd", ""} {
			p.show(frame)
			send(p, ansi.CursorHomePosition+placeholder+ansi.EraseLineRight)
			term.wants(t, frame)
		}
	})
}

func TestBurstIsPaintedAtOnceAndThenAtItsEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, term := start()
		for n := range 1000 {
			if p.show(fmt.Sprint(n)); term.writes.Load() != 1 {
				t.Fatalf("%d writes after frame %d", term.writes.Load(), n)
			}
		}
		term.wants(t, "999")
		p.show("999")
		if term.wants(t, "999"); term.writes.Load() != 2 {
			t.Errorf("%d writes, want 2", term.writes.Load())
		}
	})
}

func TestNothingIsPaintedOverAnEditor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, term := start()
		p.show("first")
		p.show("second")
		send(p, ansi.ResetModeAltScreenSaveCursor, "editor")
		term.wants(t, "editor")
		send(p, ansi.SetModeAltScreenSaveCursor, ansi.EraseEntireScreen)
		p.show("second")
		term.wants(t, "second")
	})
}
