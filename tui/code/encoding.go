package code

import (
	"strings"
	"unicode/utf8"

	"code-timeline/store"
	"code-timeline/tui/text"
)

// Decoder converts code that is not UTF-8, so that it can be drawn. It may ask git, so it must not be called on the
// interface's goroutine. Without one, each such line is drawn as Windows-1252.
type Decoder interface {
	// Lines returns lines of the file at path as UTF-8.
	Lines(path string, lines []string) []string
	// File returns a copy of f whose hunks are UTF-8.
	File(f store.File) store.File
}

// decode replaces the drawn text of the lines that are not UTF-8. Their raw bytes stay, for comments and copying.
//
// A short line in another encoding can be valid UTF-8 by chance, so a whole side is decoded if any line of it is
// invalid. The sides are judged separately, because a change can convert a file to UTF-8.
func (f *file) decode(decoder Decoder) {
	var decodeOld, decodeNew bool
	for i := range f.lines {
		if l := &f.lines[i]; !utf8.ValidString(l.raw) {
			decodeOld, decodeNew = decodeOld || l.kind != added, decodeNew || l.kind != removed
		}
	}
	if decoder == nil || !decodeOld && !decodeNew {
		return
	}
	var lines []*line
	var raw []string
	for i := range f.lines {
		// An unchanged line is on both sides, so it is UTF-8 if either of them is.
		if l := &f.lines[i]; (decodeOld || l.kind == added) && (decodeNew || l.kind == removed) {
			lines, raw = append(lines, l), append(raw, l.withoutBOM())
		}
	}
	for i, decoded := range decoder.Lines(f.path, raw) {
		lines[i].text = text.Code(decoded)
	}
}

// withoutBOM returns the line's bytes, less the byte order mark if it is a file's first line.
func (l *line) withoutBOM() string {
	if l.old == 1 || l.new == 1 {
		return strings.TrimPrefix(l.raw, text.BOM)
	}
	return l.raw
}

// decode converts the code that a thread draws: the lines that it quotes, and the diffs of the entries that answer it.
func (t *thread) decode(decoder Decoder) {
	if decoder == nil {
		return
	}
	if t.start == 0 {
		t.quoted = decoder.Lines(t.Thread.Anchor.Path, t.quoted)
	}
	for id, entry := range t.fixes {
		shown := *entry
		shown.Files = make([]store.File, len(entry.Files))
		for i, f := range entry.Files {
			shown.Files[i] = decoder.File(f)
		}
		t.fixes[id] = &shown
	}
}
