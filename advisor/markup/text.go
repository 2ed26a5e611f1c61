// Package markup puts untrusted text into Markdown and HTML documents.
//
// Whatever goes in, what comes out holds no raw HTML, no image, no link other
// than http, https and mailto, no heading and no control character, and it
// leaves nothing open that could swallow the rest of the document. All
// functions are safe for concurrent use.
package markup

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// Visible replaces what a reader could not see, or a terminal would obey, with
// a printable stand-in: ␛ for a control character, ‹U+202E› for one that
// reorders text. A line that is not UTF-8 is read as Windows-1252. Tabs and newlines stay.
func Visible(s string) string {
	s = asUTF8(s)
	if !strings.ContainsFunc(s, hidden) {
		return s
	}
	var out strings.Builder
	for _, r := range s {
		switch {
		case !hidden(r):
			out.WriteRune(r)
		case r < ' ':
			out.WriteRune('␀' + r)
		default:
			fmt.Fprintf(&out, "‹U+%04X›", r)
		}
	}
	return out.String()
}

// asUTF8 decodes line by line, so that one line in an older encoding does not garble the UTF-8 lines around it.
func asUTF8(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	var out strings.Builder
	for line := range strings.Lines(s) {
		if !utf8.ValidString(line) {
			line, _ = charmap.Windows1252.NewDecoder().String(line) // Every byte has a meaning there.
		}
		out.WriteString(line)
	}
	return out.String()
}

func hidden(r rune) bool {
	if r <= unicode.MaxLatin1 {
		return unicode.IsControl(r) && r != '\t' && r != '\n'
	}
	return r == '\uFEFF' || r == '\u200B' || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// lines turns CRLF line endings into LF, and then applies Visible.
func lines(s string) string {
	return Visible(strings.ReplaceAll(s, "\r\n", "\n"))
}

// Line is s as one visible line, with each run of white space as one space.
func Line(s string) string {
	return strings.Join(strings.Fields(lines(s)), " ")
}

// Inline is plain text, such as a title, as one line of Markdown that reads as
// it was typed, in a paragraph, a heading, a list item or a table cell.
func Inline(s string) string {
	escaped := escapeLineStart(escape(Line(s)))
	// Hashes at the end of a heading would be taken for its closing mark.
	if text := strings.TrimRight(escaped, "#"); text != escaped && strings.HasSuffix(text, " ") {
		return text + `\` + escaped[len(text):]
	}
	return escaped
}

// Code is s as a code span, or "" if s is blank.
func Code(s string) string {
	s = strings.ReplaceAll(lines(s), "\n", "␊")
	if strings.TrimSpace(s) == "" {
		return ""
	}
	ticks := strings.Repeat("`", longestTicks(s)+1)
	first, last := s[0], s[len(s)-1]
	if first == '`' || last == '`' || (first == ' ' && last == ' ') {
		s = " " + s + " "
	}
	return ticks + s + ticks
}

// Fence is code as a fenced block that no line of it can close. It has no
// final newline. A language that is not a plain word is left out.
func Fence(language, code string) string {
	if strings.ContainsFunc(language, func(r rune) bool { return !isWord(r) && !strings.ContainsRune("+-#._", r) }) {
		language = ""
	}
	code = strings.TrimSuffix(lines(code), "\n")
	ticks := strings.Repeat("`", max(3, longestTicks(code)+1))
	return ticks + language + "\n" + code + "\n" + ticks
}

// Quote is Markdown, already safe, as a block quote.
func Quote(markdown string) string {
	return Hang("> ", "> ", markdown)
}

// Hang indents Markdown that is already safe. It puts first before the first line, and rest before the
// others, so Hang("- ", "  ", text) is a list item.
func Hang(first, rest, markdown string) string {
	rows := strings.Split(markdown, "\n")
	prefix := first
	for i, row := range rows {
		if row == "" {
			prefix = strings.TrimRight(prefix, " ")
		}
		rows[i], prefix = prefix+row, rest
	}
	return strings.Join(rows, "\n")
}

func longestTicks(s string) int {
	longest, run := 0, 0
	for i := range len(s) {
		if s[i] != '`' {
			run = 0
			continue
		}
		run++
		longest = max(longest, run)
	}
	return longest
}

// escape puts a backslash before each character that could be markup inside a
// line. It spares those that cannot, as in snake_case and a * b, because
// Markdown is also read unrendered.
func escape(s string) string {
	var out strings.Builder
	previous := utf8.RuneError
	for i, r := range s {
		rest := s[i+utf8.RuneLen(r):]
		next, _ := utf8.DecodeRuneInString(rest)
		special := false
		switch r {
		case '\\', '`', '[', ']', '|':
			special = true
		case '*', '~':
			special = previous != ' ' || next != ' '
		case '_':
			special = !isWord(previous) || !isWord(next)
		case '<':
			special = next != ' '
		case '&':
			special = next == '#' || strings.HasPrefix(strings.TrimLeftFunc(rest, isWord), ";")
		}
		if special {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
		previous = r
	}
	return out.String()
}

// escapeLineStart keeps an escaped line from opening a heading, quote, list, rule or table.
func escapeLineStart(line string) string {
	rest := strings.TrimLeft(line, "0123456789")
	switch {
	case rest == "":
		return line
	case rest == line && strings.ContainsRune("#>-+=:", rune(line[0])):
		return `\` + line
	case rest != line && (rest[0] == '.' || rest[0] == ')') && (len(rest) == 1 || rest[1] == ' ' || rest[1] == '\t'):
		return line[:len(line)-len(rest)] + `\` + rest
	}
	return line
}

func isWord(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r)
}
