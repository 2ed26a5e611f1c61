package capture

import (
	"context"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"

	"code-timeline/store"
)

// LinesToShow returns lines of the file at path as UTF-8, for a person to read.
// Lines that are all UTF-8 come back as they are, and git is not asked.
func (w *Workspace) LinesToShow(ctx context.Context, path string, lines []string) []string {
	if !slices.ContainsFunc(lines, notUTF8) {
		return lines
	}
	toUTF8, decoded := w.decoderFor(ctx, path), make([]string, len(lines))
	for i, line := range lines {
		decoded[i] = toUTF8(line)
	}
	return decoded
}

// FileToShow returns f with its hunks in UTF-8, for a person to read. The result
// must never be stored, quoted or written to disk, since its bytes are not the file's.
func (w *Workspace) FileToShow(ctx context.Context, f store.File) store.File {
	// Each side is looked at alone, because a change can convert a file to UTF-8.
	oldIsForeign, newIsForeign := holdsForeignText(f.Hunks, store.SideBefore), holdsForeignText(f.Hunks, store.SideAfter)
	if !oldIsForeign && !newIsForeign {
		return f
	}
	toUTF8 := w.decoderFor(ctx, f.Path)
	f.Hunks = slices.Clone(f.Hunks)
	for i := range f.Hunks {
		lines := slices.Clone(f.Hunks[i].Lines)
		for n, line := range lines {
			if oldIsForeign && line.On(store.SideBefore) || newIsForeign && line.On(store.SideAfter) {
				lines[n] = store.NewHunkLine(line.Kind(), toUTF8(line.Text()))
			}
		}
		f.Hunks[i].Lines = lines
	}
	return f
}

func holdsForeignText(hunks []store.Hunk, side store.Side) bool {
	return slices.ContainsFunc(hunks, func(h store.Hunk) bool {
		return slices.ContainsFunc(h.Lines, func(line store.HunkLine) bool { return line.On(side) && notUTF8(line.Text()) })
	})
}

func notUTF8(s string) bool { return !utf8.ValidString(s) }

// decoderFor returns a function that turns a line of a file into UTF-8. It reads the encoding that git's encoding
// attribute names, and otherwise Windows-1252.
func (w *Workspace) decoderFor(ctx context.Context, path string) func(string) string {
	if w.Repo != nil {
		// If git cannot answer, the code is still worth drawing.
		name, _ := w.Repo.Encoding(ctx, path)
		if named, err := htmlindex.Get(name); err == nil {
			return func(line string) string { return decode(named, line) }
		}
	}
	return func(line string) string {
		if utf8.ValidString(line) {
			return line // One stray byte in a UTF-8 file must not garble its other lines.
		}
		return decode(charmap.Windows1252, line)
	}
}

func decode(from encoding.Encoding, s string) string {
	decoded, _ := from.NewDecoder().String(s) // A decoder replaces bytes that it cannot read, and does not fail.
	return decoded
}
