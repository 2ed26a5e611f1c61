package theme

import (
	"bufio"
	"bytes"
	"io"
	"testing"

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

func TestProbeKeepsKeysTypedAroundTheAnswer(t *testing.T) {
	terminal, tty, err := pty.Open()
	if err != nil {
		t.Skipf("no pseudo-terminal: %v", err)
	}
	defer terminal.Close()
	defer tty.Close()
	go func() {
		screen := bufio.NewReader(terminal)
		for {
			seen, err := screen.ReadBytes('\a')
			if err != nil {
				return
			}
			if bytes.HasSuffix(seen, []byte("]11;?\a")) {
				_, _ = io.WriteString(terminal, "jé"+whiteAnswer+"kq")
			}
		}
	}()
	l := &listener{probe: NewProbe(tty, tty)}
	if _, err := tea.NewProgram(l, tea.WithInput(l.probe.Input()), tea.WithOutput(tty)).Run(); err != nil {
		t.Fatal(err)
	}
	if l.typed != "jékq" || l.background.Dark {
		t.Errorf("typed %q, dark %v", l.typed, l.background.Dark)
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
