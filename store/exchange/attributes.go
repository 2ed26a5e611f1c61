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
func (sh *SharedHistory) HasAttributes() bool {
	_, err := os.Lstat(sh.abs(AttributesFile))
	return err == nil
}

// WriteAttributes writes the AttributesFile, unless there is one.
func (sh *SharedHistory) WriteAttributes() error {
	if _, err := sh.makeDirs(SharedHistoryDir); err != nil || sh.HasAttributes() {
		return err
	}
	return atomicfile.Write(sh.abs(AttributesFile), []byte(Attributes), 0o644)
}
