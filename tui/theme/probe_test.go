package theme

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/creack/pty"
)

const (
	whiteAnswer = "\x1b]11;rgb:ffff/ffff/ffff\x1b\\"
	blackAnswer = "\x1b]11;rgb:1a/1b/26\a"
)

// listener records keys until it has both a "q" and the background.
type listener struct {
	probe      *Probe
	typed      string
	background *BackgroundMsg
}

func (l *listener) Init() tea.Cmd { return l.probe.Ask }
func (l *listener) View() string  { return "" }

func (l *listener) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.KeyMsg:
		l.typed += msg.String()
	case BackgroundMsg:
		l.background = &msg
	}
	if l.background != nil && bytes.HasSuffix([]byte(l.typed), []byte("q")) {
		return l, tea.Quit
	}
	return l, nil
}

// answer plays a terminal that replies to each question about its background, and returns all it was shown.
func answer(terminal *os.File, reply string) string {
	var shown strings.Builder
	for screen := bufio.NewReader(terminal); ; {
		seen, err := screen.ReadByte()
		if err != nil {
			return shown.String()
		}
		if shown.WriteByte(seen); strings.HasSuffix(shown.String(), "]11;?\a") || strings.HasSuffix(shown.String(), "]11;?\x1b\\") {
			_, _ = io.WriteString(terminal, reply)
		}
	}
}

func (l *listener) run(t *testing.T, tty *os.File) {
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	if _, err := tea.NewProgram(l, tea.WithContext(ctx), tea.WithInput(l.probe.Input()), tea.WithOutput(tty)).Run(); err != nil {
		t.Fatal(err)
	}
}

func TestProbeKeepsKeysTypedAroundTheAnswer(t *testing.T) {
	t.Setenv("TMUX", "")
	terminal, tty, err := pty.Open()
	if err != nil {
		t.Skipf("no pseudo-terminal: %v", err)
	}
	defer terminal.Close()
	defer tty.Close()
	go answer(terminal, "jé"+whiteAnswer+"kq")
	l := &listener{probe: NewProbe(tty, tty)}
	if l.run(t, tty); l.typed != "jékq" || l.background.Dark {
		t.Errorf("typed %q, dark %v", l.typed, l.background.Dark)
	}
}

func TestProbeFindsTheBackgroundInsideTmux(t *testing.T) {
	if result := os.Getenv("PROBE_RESULT"); result != "" {
		l := &listener{probe: NewProbe(os.Stdin, os.Stdout), typed: "q"}
		l.run(t, os.Stdout)
		if err := os.WriteFile(result, fmt.Appendf(nil, "%s dark=%v", l.typed, l.background.Dark), 0o600); err != nil {
			t.Fatal(err)
		}
		return
	}
	if _, err := exec.LookPath("tmux"); err != nil {
		t.Skip("no tmux")
	}
	// A socket's path must be shorter than t.TempDir's.
	dir, err := os.MkdirTemp("", "tmux")
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(dir)
	result := filepath.Join(dir, "result")
	tmux := exec.Command("tmux", "-S", filepath.Join(dir, "socket"), "-f", os.DevNull, "new-session", os.Args[0], "-test.run", t.Name())
	tmux.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "TERM=xterm-256color", "LANG=C.UTF-8", "PROBE_RESULT=" + result}
	terminal, err := pty.StartWithSize(tmux, &pty.Winsize{Cols: 80, Rows: 24})
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	shown := answer(terminal, whiteAnswer)
	_ = tmux.Wait()
	if got, _ := os.ReadFile(result); string(got) != "q dark=false" {
		t.Errorf("got %q after %q", got, shown)
	}
}

func TestInputCutAcrossReadsArrivesWhole(t *testing.T) {
	for sent, want := range map[string]string{blackAnswer: "", whiteAnswer: "", "\x1b[<65;10;12M": "\x1b[<65;10;12M", "\x1b[Ma!!": "\x1b[Ma!!", "🙂": "🙂"} {
		for cut := 1; cut < len(sent); cut++ {
			f := &filteredInput{answers: make(chan bool, 1)}
			first := string(f.filter([]byte("a"+sent[:cut]), true))
			second := string(f.filter([]byte(string(f.held)+sent[cut:]+"b"), false))
			if first != "a" || second != want+"b" || (want == "") != (len(f.answers) == 1) {
				t.Errorf("%q cut at %d arrives as %q, %q", sent, cut, first, second)
			}
		}
	}
}

func TestEscapeKeyIsNotHeldBack(t *testing.T) {
	if keys := new(filteredInput).filter([]byte("\x1b"), false); string(keys) != "\x1b" {
		t.Errorf("got %q", keys)
	}
}

func FuzzFilter(f *testing.F) {
	for _, seed := range []string{whiteAnswer, blackAnswer, "\x1b]x", "\x1b]11;\\", "\x1b]11;rgb://\a", "\x1b[200~pasted\x1b[201~"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		in := &filteredInput{answers: make(chan bool, 1)}
		keys := in.filter(bytes.Clone(data), true)
		if len(in.held) >= maxHeld {
			t.Fatalf("holds %d bytes", len(in.held))
		}
		if !bytes.Contains(data, []byte(answerPrefix)) && !bytes.Equal(append(keys, in.held...), data) {
			t.Fatalf("%q became %q", data, keys)
		}
	})
}
