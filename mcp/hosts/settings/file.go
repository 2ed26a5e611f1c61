// Package settings edits files that belong to someone else: a host's JSON or
// TOML settings and a repository's Markdown instructions.
//
// An edit changes only the bytes it must. Comments, order, indentation, line
// endings, the encoding, permissions and symbolic links all survive, and a
// file that does not parse is never written.
package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"code-timeline/store/atomicfile"
)

const (
	maxFileBytes = 64 << 20
	maxLinkDepth = 40
)

// File is a text file as it was read.
type File struct {
	Path string
	// Text is UTF-8 without a byte order mark, and empty for a missing file.
	Text   string
	Exists bool

	encoding encoding.Encoding // nil without a byte order mark
	perm     fs.FileMode
}

// Read reads the file at path. A missing file reads as empty, and is created
// with perm if it is saved.
func Read(path string, perm fs.FileMode) (*File, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return &File{Path: path, perm: perm}, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", path)
	case info.Size() > maxFileBytes:
		return nil, fmt.Errorf("%s is over the limit of %d MiB", path, maxFileBytes>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	f := &File{Path: path, Exists: true, encoding: markedEncoding(data), perm: info.Mode().Perm()}
	if f.encoding != nil {
		if data, err = f.encoding.NewDecoder().Bytes(data); err != nil {
			return nil, fmt.Errorf("decode %s: %w", path, err)
		}
	}
	if bytes.IndexByte(data, 0) >= 0 {
		return nil, fmt.Errorf("%s holds NUL bytes; save it as UTF-8", path)
	}
	f.Text = string(data)
	return f, nil
}

func markedEncoding(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\xef\xbb\xbf")):
		return unicode.UTF8BOM
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return nil
}

// Marked reports whether the file begins with a byte order mark.
func (f *File) Marked() bool { return f.encoding != nil }

// Writable refuses a file that its owner made read-only. Saving by rename
// would otherwise go through regardless.
func (f *File) Writable() error {
	if f.perm&0o200 == 0 {
		return fmt.Errorf("%s is read-only; make it writable", f.Path)
	}
	return nil
}

// Save atomically replaces the file's text, through any symbolic link.
func (f *File) Save(text string) error {
	if err := f.Writable(); err != nil {
		return err
	}
	data := []byte(text)
	target, err := Target(f.Path)
	if err == nil && f.encoding != nil {
		data, err = f.encoding.NewEncoder().Bytes(data)
	}
	if err == nil {
		err = os.MkdirAll(filepath.Dir(target), 0o700)
	}
	if err == nil {
		err = atomicfile.Write(target, data, f.perm)
	}
	if err != nil {
		return fmt.Errorf("save %s: %w", f.Path, err)
	}
	return nil
}

// RestorePerm gives the file the permissions it was read with, after another program rewrote it.
func (f *File) RestorePerm() error {
	if !f.Exists {
		return nil
	}
	return os.Chmod(f.Path, f.perm)
}

// Discard deletes a file that has nothing left in it. If the file is a symbolic link, which the user
// set up, the link stays and rest is saved in its target.
func (f *File) Discard(rest string) error {
	if _, err := os.Readlink(f.Path); err == nil {
		return f.Save(rest)
	}
	return os.Remove(f.Path)
}

// Target follows symbolic links to the file that path names, which need not exist.
func Target(path string) (string, error) {
	for range maxLinkDepth {
		if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
			path = filepath.Join(dir, filepath.Base(path))
		}
		link, err := os.Readlink(path)
		if err != nil {
			return path, nil
		}
		if !filepath.IsAbs(link) {
			link = filepath.Join(filepath.Dir(path), link)
		}
		path = link
	}
	return "", fmt.Errorf("%s is a loop of symbolic links", path)
}

// newline is the line ending that text uses.
func newline(text string) string {
	if strings.Contains(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// appendParagraph adds paragraph, which ends in a newline, after a blank line.
// Text without a final newline stays without one, so that cutParagraph can restore it.
func appendParagraph(text, paragraph string) string {
	nl := newline(text)
	switch {
	case text == "":
		return paragraph
	case strings.HasSuffix(text, "\n"):
		return text + nl + paragraph
	}
	return text + nl + nl + strings.TrimSuffix(paragraph, nl)
}

// cutParagraph removes the whole lines text[start:end] and the blank line above them.
func cutParagraph(text string, start, end int) string {
	nl := newline(text)
	above := text[:start]
	if above == nl || strings.HasSuffix(above, "\n"+nl) {
		start -= len(nl)
	}
	return cutLines(text, start, end)
}

// cutLines removes the whole lines text[start:end]. Text without a final newline stays without one.
func cutLines(text string, start, end int) string {
	if !strings.HasSuffix(text[:end], "\n") {
		return strings.TrimSuffix(text[:start], newline(text))
	}
	return text[:start] + text[end:]
}

// lineBounds widens text[start:end] to whole lines, with the last one's ending.
func lineBounds(text string, start, end int) (lineStart, lineEnd int) {
	lineStart = strings.LastIndexByte(text[:start], '\n') + 1
	if i := strings.IndexByte(text[end:], '\n'); i >= 0 {
		return lineStart, end + i + 1
	}
	return lineStart, len(text)
}
