package settings

import (
	"errors"
	"strings"
)

// The lines that fence ct's block in a Markdown file.
const (
	BlockStart = "<!-- code-timeline:start -->"
	BlockEnd   = "<!-- code-timeline:end -->"
)

// SetBlock returns text with body between the markers, at its end if there were none.
func SetBlock(text, body string) (string, error) {
	start, end, err := findBlock(text)
	if err != nil {
		return "", err
	}
	nl := newline(text)
	block := strings.ReplaceAll(BlockStart+"\n"+strings.TrimSpace(body)+"\n"+BlockEnd+"\n", "\n", nl)
	if start < 0 {
		return appendParagraph(text, block), nil
	}
	if text[end-1] != '\n' {
		block = strings.TrimSuffix(block, nl)
	}
	return text[:start] + block + text[end:], nil
}

// RemoveBlock returns text without the block and its markers.
func RemoveBlock(text string) (string, error) {
	start, end, err := findBlock(text)
	if err != nil || start < 0 {
		return text, err
	}
	return cutParagraph(text, start, end), nil
}

// HasBlock reports whether text holds one whole block.
func HasBlock(text string) bool {
	start, _, err := findBlock(text)
	return err == nil && start >= 0
}

// findBlock gives the block's whole lines, or -1. Anything but one pair of
// markers is an error: a guess could swallow the user's own text.
func findBlock(text string) (start, end int, err error) {
	var starts, ends []int
	offset := 0
	for line := range strings.Lines(text) {
		switch strings.TrimSpace(line) {
		case BlockStart:
			starts = append(starts, offset)
		case BlockEnd:
			ends = append(ends, offset+len(line))
		}
		offset += len(line)
	}
	switch {
	case len(starts)+len(ends) == 0:
		return -1, -1, nil
	case len(starts) != 1 || len(ends) != 1 || ends[0] <= starts[0]:
		return -1, -1, errors.New("it must hold one " + BlockStart + " line and, after it, one " + BlockEnd + " line")
	}
	return starts[0], ends[0], nil
}
