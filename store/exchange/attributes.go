package exchange

import (
	"os"

	"code-timeline/store/atomicfile"
)

const (
	// AttributesFile tells GitHub to fold the shared history in its diffs.
	AttributesFile = SharedHistoryDir + "/.gitattributes"
	// Attributes is that file's text. It must never change, since git merges two additions of a file only if they are equal.
	Attributes = "# Code hosts fold these files in a diff. To see them, empty this file.\n* linguist-generated=true\n"
)

// HasAttributes reports whether anything is at the place of the AttributesFile.
func (m *SharedHistory) HasAttributes() bool {
	_, err := os.Lstat(m.abs(AttributesFile))
	return err == nil
}

// WriteAttributes writes the AttributesFile, unless there is one.
func (m *SharedHistory) WriteAttributes() error {
	if _, err := m.makeDirs(SharedHistoryDir); err != nil || m.HasAttributes() {
		return err
	}
	return atomicfile.Write(m.abs(AttributesFile), []byte(Attributes), 0o644)
}
