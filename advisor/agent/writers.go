package agent

import (
	"bytes"
	"slices"
	"strings"
)

// maxEventBytes bounds the memory for one line of output. Longer ones echo files, and are skipped.
const maxEventBytes = 8 << 20

// lineWriter calls each for every line that is written to it.
type lineWriter struct {
	each    func(line []byte)
	pending []byte
}

func (w *lineWriter) Write(p []byte) (int, error) {
	for piece := range bytes.Lines(p) {
		if len(w.pending) <= maxEventBytes {
			w.pending = append(w.pending, piece...)
		}
		if piece[len(piece)-1] == '\n' {
			w.flush()
		}
	}
	return len(p), nil
}

func (w *lineWriter) flush() {
	if len(w.pending) > 0 && len(w.pending) <= maxEventBytes {
		w.each(w.pending)
	}
	w.pending = w.pending[:0]
}

// tailWriter keeps the end of what is written to it.
type tailWriter struct{ tail []byte }

func (w *tailWriter) Write(p []byte) (int, error) {
	const keep = 4 << 10
	w.tail = append(w.tail, p...)
	w.tail = w.tail[max(0, len(w.tail)-keep):]
	return len(p), nil
}

// lastLines returns the last three lines that are not warnings, which is where a program says why it stopped.
func (w *tailWriter) lastLines() string {
	lines := strings.Split(strings.TrimSpace(string(w.tail)), "\n")
	lines = slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, "WARNING") })
	return strings.Join(lines[max(0, len(lines)-3):], "\n")
}
