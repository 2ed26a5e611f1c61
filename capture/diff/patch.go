package diff

import (
	"bytes"
	"cmp"
	"compress/zlib"
	"fmt"
	"strings"

	"code-timeline/store"
)

const plainMode = "100644"

// Binary is what a patch needs to carry a binary file: both object ids and the new content.
type Binary struct {
	OldID, NewID string
	Content      []byte
}

// Patch writes files in the form that git apply takes. A file whose content ct does not store is only named, in a
// comment that git ignores.
func Patch(files []store.File) string {
	return PatchWith(files, func(*store.File) *Binary { return nil })
}

// PatchWith is Patch with the binary files that load can supply.
func PatchWith(files []store.File, load func(*store.File) *Binary) string {
	var left, out strings.Builder
	for i := range files {
		f := &files[i]
		switch f.Content {
		case store.ContentBinary, store.ContentLarge, store.ContentIgnored, store.ContentSecret:
			if binary := load(f); binary != nil {
				writeHeader(&out, f)
				writeBinary(&out, binary)
			} else {
				fmt.Fprintf(&left, "# %s: %s file, content left out\n", quotePath(f.Path), f.Content)
			}
		default:
			for _, section := range patchSections(f) {
				writeHeader(&out, section)
				writeHunks(&out, section)
			}
		}
	}
	return left.String() + out.String()
}

// ChangesType reports whether a path changes between being a file, a symbolic link and a submodule. The two sides then
// have no line in common.
func ChangesType(oldMode, mode string) bool {
	const typeDigits = 3
	return len(oldMode) > typeDigits && len(mode) > typeDigits && oldMode[:typeDigits] != mode[:typeDigits]
}

// patchSections returns the sections of a patch for one file. That is the file itself, unless its type changes, which
// git writes as a removal and an addition.
func patchSections(f *store.File) []*store.File {
	if !ChangesType(f.OldMode, f.Mode) {
		return []*store.File{f}
	}
	removal := &store.File{Path: f.SourcePath(), Kind: store.FileDeleted, OldMode: f.OldMode}
	addition := &store.File{Path: f.Path, Kind: store.FileAdded, Mode: f.Mode}
	for _, h := range f.Hunks {
		before, after, _ := Split(h)
		removal.Hunks = append(removal.Hunks, store.Hunk{OldStart: 1, NewStart: 1, Lines: appendLines(nil, store.LineRemoved, before)})
		addition.Hunks = append(addition.Hunks, store.Hunk{OldStart: 1, NewStart: 1, Lines: appendLines(nil, store.LineAdded, after)})
	}
	return []*store.File{removal, addition}
}

func writeHeader(out *strings.Builder, f *store.File) {
	fmt.Fprintf(out, "diff --git %s %s\n", quotePath("a/"+f.SourcePath()), quotePath("b/"+f.Path))
	switch {
	case f.Kind == store.FileAdded:
		fmt.Fprintf(out, "new file mode %s\n", cmp.Or(f.Mode, plainMode))
	case f.Kind == store.FileDeleted:
		fmt.Fprintf(out, "deleted file mode %s\n", cmp.Or(f.OldMode, plainMode))
	case f.OldMode != f.Mode && f.OldMode != "" && f.Mode != "":
		fmt.Fprintf(out, "old mode %s\nnew mode %s\n", f.OldMode, f.Mode)
	}
	if f.OldPath != "" {
		fmt.Fprintf(out, "rename from %s\nrename to %s\n", quotePath(f.OldPath), quotePath(f.Path))
	}
}

func writeHunks(out *strings.Builder, f *store.File) {
	hunks := FileHunks(f)
	if len(hunks) == 0 {
		return
	}
	fmt.Fprintf(out, "--- %s\n+++ %s\n",
		sideName("a/"+f.SourcePath(), f.Kind == store.FileAdded), sideName("b/"+f.Path, f.Kind == store.FileDeleted))
	for _, h := range hunks {
		before, after, edits := Split(h)
		if len(edits) == 0 {
			continue
		}
		fmt.Fprintf(out, "@@ -%s +%s @@\n", lineRange(h.OldStart, len(before)), lineRange(h.NewStart, len(after)))
		for _, line := range h.Lines {
			out.WriteString(string(line))
			if !strings.HasSuffix(string(line), "\n") {
				out.WriteString("\n\\ No newline at end of file\n")
			}
		}
	}
}

func sideName(path string, absent bool) string {
	switch {
	case absent:
		return "/dev/null"
	case strings.Contains(path, " "):
		return quotePath(path) + "\t"
	}
	return quotePath(path)
}

func lineRange(start, count int) string {
	switch count {
	case 0:
		return fmt.Sprintf("%d,0", start-1)
	case 1:
		return fmt.Sprint(start)
	}
	return fmt.Sprintf("%d,%d", start, count)
}

// quotePath quotes as git does with core.quotePath off.
func quotePath(path string) string {
	var quoted strings.Builder
	for _, c := range []byte(path) {
		switch {
		case c == '"' || c == '\\':
			quoted.Write([]byte{'\\', c})
		case c < ' ' || c == 0x7f:
			fmt.Fprintf(&quoted, `\%03o`, c)
		default:
			quoted.WriteByte(c)
		}
	}
	if quoted.Len() == len(path) {
		return path
	}
	return `"` + quoted.String() + `"`
}

// writeBinary writes git's literal binary hunk: deflated, then base 85 in rows of at most 52 bytes.
func writeBinary(out *strings.Builder, b *Binary) {
	const (
		digits     = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~"
		rowLengths = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	)
	var packed bytes.Buffer
	z := zlib.NewWriter(&packed)
	_, _ = z.Write(b.Content) // Writing to a buffer cannot fail.
	_ = z.Close()

	fmt.Fprintf(out, "index %s..%s\nGIT binary patch\nliteral %d\n", b.OldID, b.NewID, len(b.Content))
	for packed.Len() > 0 {
		row := packed.Next(len(rowLengths))
		out.WriteByte(rowLengths[len(row)-1])
		for at := 0; at < len(row); at += 4 {
			var group [4]byte
			copy(group[:], row[at:])
			value := uint32(group[0])<<24 | uint32(group[1])<<16 | uint32(group[2])<<8 | uint32(group[3])
			for unit := uint32(85 * 85 * 85 * 85); unit > 0; unit /= 85 {
				out.WriteByte(digits[value/unit%85])
			}
		}
		out.WriteByte('\n')
	}
	out.WriteByte('\n')
}
