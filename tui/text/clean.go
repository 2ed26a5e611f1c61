// Package text makes untrusted text safe to draw in a terminal, and measures,
// cuts and wraps it by cells.
//
// What Line, Block and Code return is valid UTF-8 that cannot move the cursor,
// change a colour, reorder a line or hide a character: whatever could is
// replaced by a visible name for it. Cleaning twice changes nothing more.
package text

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// TabWidth is the distance between tab stops, in cells.
const TabWidth = 4

// BOM is the byte order mark, as it starts a UTF-8 file.
const BOM = "\ufeff"

// Line returns s as one inert line. Line breaks and tabs become spaces.
func Line(s string) string {
	if printableASCII(s) {
		return s
	}
	s = strings.ReplaceAll(strings.TrimPrefix(s, BOM), "\r\n", " ")
	s = strings.ReplaceAll(s, "\n", " ")
	return clean(strings.ReplaceAll(s, "\t", " "))
}

// Block returns s as inert lines separated by "\n", with tabs expanded.
func Block(s string) string {
	var out strings.Builder
	for line := range strings.Lines(strings.TrimPrefix(s, BOM)) {
		out.WriteString(Code(line))
		if strings.HasSuffix(line, "\n") {
			out.WriteByte('\n')
		}
	}
	return out.String()
}

// Code returns one line of a file as inert text, without its line ending and
// with tabs expanded. Only the caller knows whether the line is a file's first,
// so a BOM is left visible.
func Code(s string) string {
	if body, ok := strings.CutSuffix(s, "\n"); ok {
		s = strings.TrimSuffix(body, "\r")
	}
	if printableASCII(s) {
		return s
	}
	return clean(s)
}

func printableASCII(s string) bool {
	for i := range len(s) {
		if s[i] < ' ' || s[i] > '~' {
			return false
		}
	}
	return true
}

func clean(s string) string {
	if !utf8.ValidString(s) {
		s, _ = charmap.Windows1252.NewDecoder().String(s) // Every byte has a meaning there.
	}
	var out strings.Builder
	out.Grow(len(s) + 4*TabWidth)
	for {
		field, rest, tab := strings.Cut(s, "\t")
		field = withBase(reveal(field))
		out.WriteString(field)
		if !tab {
			return out.String()
		}
		// Every field starts on a tab stop, so its own width finds the next one.
		out.WriteString(Spaces(TabWidth - Width(field)%TabWidth))
		s = rest
	}
}

// withBase gives a leading combining mark something to sit on, or it would
// join whatever is drawn before it.
func withBase(s string) string {
	if s == "" || s[0] < utf8.RuneSelf {
		return s
	}
	if size, _ := Next(" " + s[:min(len(s), utf8.UTFMax)]); size > 1 {
		return "◌" + s
	}
	return s
}

// reveal replaces each control or invisible character with a name for it.
func reveal(s string) string {
	if printableASCII(s) || !strings.ContainsFunc(s, hidden) {
		return s
	}
	const controlPictures, deletePicture = '␀', '␡'
	var out strings.Builder
	for _, r := range s {
		switch {
		case r < ' ':
			out.WriteRune(controlPictures + r)
		case r == 0x7f:
			out.WriteRune(deletePicture)
		case hidden(r):
			fmt.Fprintf(&out, "<U+%04X>", r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

func hidden(r rune) bool {
	switch {
	case r < 0xa0:
		return r < ' ' || r >= 0x7f
	case r == '\u200c' || r == '\u200d':
		// The joiners spell emoji and Persian and Indic words.
		return false
	default:
		return unicode.In(r, unicode.Cf, unicode.Zl, unicode.Zp, unicode.Noncharacter_Code_Point)
	}
}
