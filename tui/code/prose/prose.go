// Package prose turns untrusted Markdown into marked lines, through Glamour.
//
// The result holds no escape code and depends on neither width nor theme, so it
// can be made once, in the background. Text that only looks like markup, such
// as List<T>, &amp; or __init__, is kept whole.
package prose

import (
	"strconv"
	"strings"

	"code-timeline/tui/code/syntax"
	"code-timeline/tui/text"
	"code-timeline/tui/theme"
)

// Line is one unwrapped line.
type Line struct {
	// Text is clean, in the sense of package text.
	Text  string
	Marks []Mark
}

// Mark styles a run of a line's bytes.
type Mark struct {
	Start, End int
	Class      syntax.Class
	Attr       theme.Attr
}

// maxLines bounds Glamour's work, which grows with the square of a list's length.
const maxLines = 2000

// Render returns the lines of a Markdown text. It is safe for concurrent use.
func Render(markdown string) []Line {
	source := strings.Trim(text.Block(markdown), "\n")
	if strings.TrimSpace(source) == "" {
		return nil
	}
	if strings.Count(source, "\n") < maxLines {
		if styled, blocks, ok := glamorize(source); ok {
			return read(styled, blocks)
		}
	}
	return Verbatim(source)
}

// Verbatim returns the lines of a text that is not Markdown.
func Verbatim(s string) []Line {
	var lines []Line
	for line := range strings.SplitSeq(strings.Trim(text.Block(s), "\n"), "\n") {
		lines = append(lines, Line{Text: line})
	}
	return lines
}

// Hang returns what the line's further rows start with when it is wrapped:
// its quotation bars, and room for its indentation and list marker.
func (l Line) Hang() string {
	rest := strings.TrimLeft(l.Text, " "+quoteBar)
	hang := l.Text[:len(l.Text)-len(rest)]
	marker, _, _ := strings.Cut(rest, " ")
	number, dotted := strings.CutSuffix(marker, ".")
	if _, err := strconv.Atoi(number); marker == bullet || dotted && err == nil {
		hang += text.Spaces(text.Width(marker) + 1)
	}
	return hang
}

// read turns Glamour's output into lines, and puts the code blocks back.
func read(styled string, blocks []codeBlock) []Line {
	var lines []Line
	var style Mark
	for row := range strings.SplitSeq(styled, "\n") {
		line := readLine(row, &style)
		lead, _, isBlock := strings.Cut(line.Text, blockStandIn)
		switch {
		case isBlock && len(blocks) > 0:
			lines, blocks = append(lines, blocks[0].render(lead)...), blocks[1:]
		case line.Text != "" || len(lines) > 0 && lines[len(lines)-1].Text != "":
			lines = append(lines, line)
		}
	}
	for len(lines) > 0 && lines[len(lines)-1].Text == "" {
		lines = lines[:len(lines)-1]
	}
	return lines
}

// readLine takes the colour codes out of a row. The style carries over from row to row.
func readLine(row string, style *Mark) Line {
	var line Line
	var plain strings.Builder
	for row != "" {
		run, rest, _ := strings.Cut(row, "\x1b[")
		style.Start = plain.Len()
		plain.WriteString(strings.ReplaceAll(run, ampersandStandIn, "&"))
		if style.End = plain.Len(); run != "" && (style.Class != syntax.Plain || style.Attr != 0) {
			line.Marks = append(line.Marks, *style)
		}
		var params string
		params, row, _ = strings.Cut(rest, "m")
		style.apply(params)
	}
	line.Text = strings.TrimRight(plain.String(), " ")
	return line
}

func (m *Mark) apply(params string) {
	if params == "" {
		return
	}
	for param := range strings.SplitSeq(params, ";") {
		switch code, _ := strconv.Atoi(param); {
		case code == 0:
			*m = Mark{}
		case code == 1:
			m.Attr |= theme.Bold
		case code == 3:
			m.Attr |= theme.Italic
		case code == 4:
			m.Attr |= theme.Underline
		case code >= 30 && code <= 30+int(syntax.Comment):
			m.Class = syntax.Class(code - 30)
		}
	}
}

// codeBlock is a code block, which is kept from Glamour: it would drop
// backslashes, and colours code through a style that is global to the process.
type codeBlock struct {
	language string
	lines    []string
}

func (b codeBlock) render(lead string) []Line {
	lead += "  "
	scanner := syntax.ForName(b.language).Scan(b.lines)
	lines := make([]Line, len(b.lines))
	for i, code := range b.lines {
		lines[i].Text = lead + code
		for _, span := range scanner.Next() {
			mark := Mark{Start: len(lead) + int(span.Start), End: len(lead) + int(span.End), Class: span.Class}
			lines[i].Marks = append(lines[i].Marks, mark)
		}
	}
	return lines
}
