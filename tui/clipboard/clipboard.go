// Package clipboard copies text by every route that may reach the user's
// clipboard: the terminal (OSC 52, which crosses SSH), tmux, and a local tool.
package clipboard

import (
	"context"
	"errors"
	"io"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/aymanbagabas/go-osc52/v2"
)

const (
	// maxTerminalBytes is what fits, once encoded, in the 100,000 bytes at which several terminals cut OSC 52.
	maxTerminalBytes = 74_000
	toolTimeout      = 2 * time.Second
)

// ErrTooLarge means that only the terminal was available, and it would have cut the text.
var ErrTooLarge = errors.New("too large to copy through the terminal (74 KB); install wl-copy or xclip, or copy less")

// Clipboard copies text. Its methods block, and are safe for concurrent use if Terminal is.
type Clipboard struct {
	Terminal io.Writer
	Getenv   func(string) string
}

// Copy puts text on the clipboard. A terminal never says whether it obeyed, so every route is tried.
func (c Clipboard) Copy(ctx context.Context, text string) error {
	copied := c.Getenv("TMUX") != "" && pipe(ctx, text, "tmux", "load-buffer", "-w", "-")
	for _, tool := range c.tools() {
		if pipe(ctx, text, tool[0], tool[1:]...) {
			copied = true
			break
		}
	}
	err := c.throughTerminal(text)
	if copied {
		return nil
	}
	return err
}

func (c Clipboard) throughTerminal(text string) error {
	if len(text) > maxTerminalBytes {
		return ErrTooLarge
	}
	sequence := osc52.New(text)
	out := sequence.String()
	switch {
	case c.Getenv("TMUX") != "":
		// The plain form needs set-clipboard, the wrapped one allow-passthrough.
		out += sequence.Tmux().String()
	case c.Getenv("STY") != "":
		out = sequence.Screen().String()
	}
	_, err := io.WriteString(c.Terminal, out)
	return err
}

// tools lists the programs that could reach this user's clipboard, best first.
func (c Clipboard) tools() [][]string {
	var tools [][]string
	if c.Getenv("WAYLAND_DISPLAY") != "" {
		tools = append(tools, []string{"wl-copy"})
	}
	if c.Getenv("DISPLAY") != "" {
		tools = append(tools, []string{"xclip", "-selection", "clipboard"}, []string{"xsel", "--clipboard", "--input"})
	}
	if runtime.GOOS == "darwin" && c.Getenv("SSH_CONNECTION") == "" {
		tools = append(tools, []string{"pbcopy"})
	}
	return tools
}

func pipe(ctx context.Context, text, name string, args ...string) bool {
	ctx, cancel := context.WithTimeout(ctx, toolTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Stdin = strings.NewReader(text)
	cmd.WaitDelay = toolTimeout
	return cmd.Run() == nil
}
