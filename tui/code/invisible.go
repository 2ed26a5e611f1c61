package code

import (
	"strings"
	"unicode/utf8"

	"code-timeline/tui/text"
)

func (f *file) onlyLineEndings() bool {
	for i := range f.lines {
		if l := &f.lines[i]; l.changed() {
			counterpart := f.counterpart(i)
			if counterpart == nil || ending(l.raw) == ending(counterpart.raw) || strings.TrimRight(l.raw, "\r\n") != strings.TrimRight(counterpart.raw, "\r\n") {
				return false
			}
		}
	}
	return len(f.changes) > 0
}

const noFinalNewline = "no final newline"

func ending(raw string) string {
	switch {
	case strings.HasSuffix(raw, "\r\n"):
		return "CRLF"
	case strings.HasSuffix(raw, "\n"):
		return "LF"
	default:
		return noFinalNewline
	}
}

// invisibleChanges names what is special about a changed line but does not show in its text, such as a new line ending.
func (f *file) invisibleChanges(i int) string {
	l, counterpart := &f.lines[i], f.counterpart(i)
	if !l.changed() {
		return ""
	}
	var facts []string
	if origin := f.origin(i); origin != "" {
		facts = append(facts, origin)
	}
	end := ending(l.raw)
	if end == noFinalNewline || counterpart != nil && ending(counterpart.raw) != end && ending(counterpart.raw) != noFinalNewline {
		facts = append(facts, end)
	}
	if counterpart == nil {
		return strings.Join(facts, ", ")
	}
	if strings.HasPrefix(l.raw, text.BOM) && !strings.HasPrefix(counterpart.raw, text.BOM) {
		facts = append(facts, "BOM")
	}
	if l.text == counterpart.text && strings.Count(l.raw, "\t") > strings.Count(counterpart.raw, "\t") {
		facts = append(facts, "tabs")
	}
	if !utf8.ValidString(l.raw) && utf8.ValidString(counterpart.raw) {
		facts = append(facts, "not UTF-8")
	}
	if l.text != counterpart.text && strings.TrimRight(l.text, " ") == counterpart.text {
		facts = append(facts, "trailing space")
	}
	return strings.Join(facts, ", ")
}
