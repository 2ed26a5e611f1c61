//go:build !unix

package store

import (
	"os"
	"path/filepath"
)

// statDir stats the files of one folder.
type statDir string

func openStatDir(dir string) statDir { return statDir(dir) }

func (s statDir) stat(name string) fileStat {
	info, err := os.Stat(filepath.Join(string(s), name))
	if err != nil {
		return missingFile
	}
	return statOf(info)
}

func (statDir) close() {}
