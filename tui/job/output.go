package job

import (
	"bytes"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"

	"code-timeline/tui/text"
)

const (
	maxLines     = 5000
	maxLineBytes = 4096
)

// output keeps the end of what a job wrote, as inert lines. It is safe for concurrent use.
type output struct {
	mu      sync.Mutex
	lines   []string
	partial []byte
	// dropped counts the lines that fell off the start.
	dropped int
	// wrote holds a token while there is something that the screen has not shown.
	wrote chan struct{}
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for chunk := range bytes.Lines(p) {
		o.partial = append(o.partial, chunk...)
		if bytes.HasSuffix(chunk, []byte("\n")) || len(o.partial) > maxLineBytes {
			o.lines, o.partial = append(o.lines, clean(o.partial)), o.partial[:0]
		}
	}
	if extra := len(o.lines) - maxLines; extra > 0 {
		o.lines, o.dropped = o.lines[extra:], o.dropped+extra
	}
	select {
	case o.wrote <- struct{}{}:
	default:
	}
	return len(p), nil
}

// clean keeps what a terminal would leave of a line: no colours, and only the last state of a progress bar.
func clean(raw []byte) string {
	line := strings.TrimRight(string(raw), "\r\n")
	line = line[strings.LastIndexByte(line, '\r')+1:]
	return text.Code(ansi.Strip(line[:min(len(line), maxLineBytes)]))
}

// snapshot returns the lines so far, and the number of the first from 0.
func (o *output) snapshot() (lines []string, first int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	lines = o.lines[:len(o.lines):len(o.lines)]
	if len(o.partial) > 0 {
		lines = append(lines, clean(o.partial))
	}
	return lines, o.dropped
}
