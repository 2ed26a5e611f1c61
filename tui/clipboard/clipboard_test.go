//go:build unix

package clipboard

import (
	"encoding/base64"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// machine returns a clipboard with only these tools on PATH, each of which saves its input beside itself.
func machine(t *testing.T, env map[string]string, tools ...string) (c Clipboard, terminal *strings.Builder, received func(tool string) string) {
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	for _, tool := range tools {
		if err := os.WriteFile(filepath.Join(dir, tool), []byte("#!/bin/sh\n/bin/cat >\"$0.in\"\n"), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	terminal = &strings.Builder{}
	return Clipboard{Terminal: terminal, Getenv: func(name string) string { return env[name] }}, terminal, func(tool string) string {
		data, _ := os.ReadFile(filepath.Join(dir, tool+".in"))
		return string(data)
	}
}

func TestOverSSHTheTerminalGetsTheText(t *testing.T) {
	const text = "日本\x1b\a\n"
	c, terminal, received := machine(t, map[string]string{"SSH_CONNECTION": "x"}, "xclip", "pbcopy")
	if err := c.Copy(t.Context(), text); err != nil {
		t.Fatal(err)
	}
	if want := "\x1b]52;c;" + base64.StdEncoding.EncodeToString([]byte(text)) + "\a"; terminal.String() != want {
		t.Errorf("the terminal got %q, want %q", terminal, want)
	}
	if got := received("xclip") + received("pbcopy"); got != "" {
		t.Errorf("a tool with no display got %q", got)
	}
	if err := c.Copy(t.Context(), strings.Repeat("x", maxTerminalBytes+1)); !errors.Is(err, ErrTooLarge) {
		t.Errorf("a text that the terminal would cut gave %v", err)
	}
}

func TestTmuxAndTheFirstToolThatWorksGetTheText(t *testing.T) {
	c, terminal, received := machine(t, map[string]string{"TMUX": "x", "DISPLAY": ":0", "WAYLAND_DISPLAY": "w"}, "tmux", "xsel")
	for _, text := range []string{"small", strings.Repeat("x", maxTerminalBytes+1)} {
		if err := c.Copy(t.Context(), text); err != nil || received("tmux") != text || received("xsel") != text {
			t.Errorf("%d bytes: tmux got %d, xsel %d, error %v", len(text), len(received("tmux")), len(received("xsel")), err)
		}
	}
	if !strings.Contains(terminal.String(), "\x1bPtmux;") {
		t.Errorf("nothing was passed through tmux: %q", terminal)
	}
}
