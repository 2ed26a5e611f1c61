package theme

import (
	"bytes"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

const (
	answerPrefix = "\x1b]11;"
	// maxHeld is the most bytes that are held back while waiting for the rest of a sequence.
	maxHeld = 48
)

// filteredInput is a terminal's input without its answers about the background colour. It keeps the methods by which
// Bubble Tea recognises and polls a terminal.
type filteredInput struct {
	file *os.File
	// fd is kept, because the poller can still ask for it while the file is being closed.
	fd      uintptr
	answers chan bool
	held    []byte // the start of a sequence or a character that a read cut short
	// cooked is set until what was typed before raw mode has been read.
	cooked bool
}

func (f *filteredInput) Fd() uintptr                 { return f.fd }
func (f *filteredInput) Name() string                { return f.file.Name() }
func (f *filteredInput) Close() error                { return f.file.Close() }
func (f *filteredInput) Write(b []byte) (int, error) { return f.file.Write(b) }

// Read never ends inside a sequence or a character, whose pieces Bubble Tea
// would take for keys: a burst of mouse reports would press digits.
func (f *filteredInput) Read(b []byte) (int, error) {
	// When a read fills its buffer, Bubble Tea holds back the last keys until more input comes.
	b = b[:max(len(b)-1, 0)]
	held := copy(b, f.held)
	n, err := f.file.Read(b[held:])
	full := held+n == len(b)
	if f.cooked {
		f.cooked = full
		copy(b, bytes.ReplaceAll(b[:held+n], []byte("\n"), []byte("\r")))
	}
	return len(f.filter(b[:held+n], full)), err
}

// filter removes answers from data in place, and returns the whole keys. Full
// says that the read stopped for lack of room, so more is probably waiting.
func (f *filteredInput) filter(data []byte, full bool) []byte {
	f.held = f.held[:0]
	keys := data[:0]
	for {
		start := bytes.Index(data, []byte(answerPrefix[:2]))
		if start < 0 {
			whole := len(data) - unfinished(data, full)
			f.held = append(f.held, data[whole:]...)
			return append(keys, data[:whole]...)
		}
		keys, data = append(keys, data[:start]...), data[start:]
		color, size, possible := scanAnswer(data)
		switch {
		case size > 0:
			f.report(color)
			data = data[size:]
		case possible:
			f.held = append(f.held, data...)
			return keys
		default:
			keys, data = append(keys, data[:2]...), data[2:]
		}
	}
}

// unfinished returns the size of the incomplete sequence or character that ends data.
func unfinished(data []byte, full bool) int {
	if start := bytes.LastIndexByte(data, ansi.ESC); start >= 0 && len(data)-start < maxHeld {
		tail := string(data[start:])
		params, isCSI := strings.CutPrefix(tail, "\x1b[")
		const legacyMouse, legacyMouseSize = "\x1b[M", 6
		switch {
		case tail == "\x1b" || tail == "\x1b[" || tail == "\x1bO":
			// These are also whole keys.
			if full {
				return len(tail)
			}
		case isCSI && strings.Trim(params, "0123456789;:<?") == "",
			strings.HasPrefix(tail, legacyMouse) && len(tail) < legacyMouseSize:
			return len(tail)
		}
	}
	for size := 1; size <= min(len(data), utf8.UTFMax-1); size++ {
		if tail := data[len(data)-size:]; utf8.RuneStart(tail[0]) && !utf8.FullRune(tail) {
			return size
		}
	}
	return 0
}

// scanAnswer returns the colour and size of the answer that starts data, or
// else whether more bytes could still make it one.
func scanAnswer(data []byte) (color string, size int, possible bool) {
	if !bytes.HasPrefix(data, []byte(answerPrefix)) {
		return "", 0, bytes.HasPrefix([]byte(answerPrefix), data)
	}
	for i := len(answerPrefix); i < min(len(data), maxHeld); i++ {
		switch {
		case data[i] == ansi.BEL:
			return string(data[len(answerPrefix):i]), i + 1, false
		case data[i] == '\\' && data[i-1] == ansi.ESC:
			return string(data[len(answerPrefix) : i-1]), i + 1, false
		case data[i-1] == ansi.ESC:
			return "", 0, false
		}
	}
	return "", 0, len(data) < maxHeld
}

func (f *filteredInput) report(answer string) {
	color := ansi.XParseColor(answer)
	if color == nil {
		return
	}
	r, g, b, _ := color.RGBA()
	luma := (299*r + 587*g + 114*b) / 1000
	select {
	case f.answers <- luma < 0x8000:
	default:
	}
}
