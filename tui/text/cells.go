package text

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

const (
	ellipsis = "…"
	blanks   = "                                                                                "
)

// Next returns the size in bytes and the width in cells of the first character
// of s, with its combining marks. s must be clean, unstyled and not empty.
func Next(s string) (size, cells int) {
	if s[0] < utf8.RuneSelf && (len(s) == 1 || s[1] < utf8.RuneSelf) {
		return 1, 1
	}
	cluster, cells := ansi.FirstGraphemeCluster(s, ansi.GraphemeWidth)
	return len(cluster), cells
}

// step is Next for styled text, where a colour code is a step of no width.
func step(s string) (size, cells int) {
	if s[0] != ansi.ESC {
		return Next(s)
	}
	_, _, size, _ = ansi.DecodeSequence(s, ansi.NormalState, nil)
	return max(size, 1), 0
}

// Width returns the cells that one clean or styled line takes.
func Width(s string) int {
	width := 0
	for len(s) > 0 {
		size, cells := step(s)
		width += cells
		s = s[size:]
	}
	return width
}

// Spaces returns n spaces, or none if n is negative.
func Spaces(n int) string {
	if n <= len(blanks) {
		return blanks[:max(n, 0)]
	}
	return strings.Repeat(" ", n)
}

// Truncate cuts a clean or styled line to at most width cells, ending it with
// an ellipsis if anything was cut.
func Truncate(s string, width int) string {
	s, _ = truncate(s, width)
	return s
}

// Fit truncates or pads a clean or styled line to exactly width cells.
func Fit(s string, width int) string {
	s, used := truncate(s, width)
	return s + Spaces(width-used)
}

func truncate(s string, width int) (cut string, used int) {
	if width <= 0 {
		return "", 0
	}
	var keep, kept int // the longest prefix that leaves a cell for the ellipsis
	for i := 0; i < len(s); {
		size, cells := step(s[i:])
		i, used = i+size, used+cells
		if used > width {
			cut = s[:keep] + ellipsis
			if strings.IndexByte(cut, ansi.ESC) >= 0 {
				cut += ansi.ResetStyle
			}
			return cut, kept + 1
		}
		if used < width {
			keep, kept = i, used
		}
	}
	return s, used
}

// TruncateLeft cuts a clean or styled line to at most width cells by dropping
// its start, which suits paths.
func TruncateLeft(s string, width int) string {
	if width <= 0 {
		return ""
	}
	excess := Width(s) - width
	if excess <= 0 {
		return s
	}
	var styles strings.Builder
	for excess >= 0 && len(s) > 0 {
		size, cells := step(s)
		if s[0] == ansi.ESC {
			styles.WriteString(s[:size])
		}
		excess -= cells
		s = s[size:]
	}
	return styles.String() + ellipsis + s
}

// Spread puts left and right at the two ends of exactly width cells. Left is
// cut first, and right is dropped when it would leave no room at all.
func Spread(left, right string, width int) string {
	room := width - Width(right) - 1
	if right == "" || room < 1 {
		return Fit(left, width)
	}
	return Fit(left, room) + " " + right
}

// Break finds where the first row of a clean, unstyled line ends, and where the
// next begins. It breaks at a space where it can, and always makes progress.
func Break(s string, width int) (end, next int) {
	used, wordEnd := 0, 0
	for end < len(s) {
		size, cells := Next(s[end:])
		if size == 1 && s[end] == ' ' && end > 0 && s[end-1] != ' ' {
			wordEnd = end
		}
		if used += cells; used > width && end > 0 {
			if wordEnd == 0 {
				return end, end
			}
			return wordEnd, len(s) - len(strings.TrimLeft(s[wordEnd:], " "))
		}
		end += size
	}
	return end, end
}

// Wrap breaks clean, unstyled text into rows of at most width cells. It keeps
// the text's own line breaks and returns at least one row.
func Wrap(s string, width int) []string {
	var rows []string
	for line := range strings.SplitSeq(s, "\n") {
		for {
			end, next := Break(line, width)
			rows = append(rows, Truncate(line[:end], width))
			if line = line[next:]; line == "" {
				break
			}
		}
	}
	return rows
}

// Count returns a number with its noun, such as "1 line" or "12,227 lines".
// The noun must form its plural with an s, and n must not be negative.
func Count(n int, noun string) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	if n != 1 {
		noun += "s"
	}
	return digits + " " + noun
}

// Entries is Count for entries.
func Entries(n int) string {
	return strings.Replace(Count(n, "entry"), "entrys", "entries", 1)
}
