//go:build !unix

package store

import (
	"os"
	"path/filepath"
)

// stamper looks at the files of one folder.
type stamper string

func openStamper(dir string) stamper { return stamper(dir) }

func (s stamper) stamp(name string) fileStamp {
	info, err := os.Stat(filepath.Join(string(s), name))
	if err != nil {
		return missingFile
	}
	return stampOf(info)
}

func (stamper) close() {}
