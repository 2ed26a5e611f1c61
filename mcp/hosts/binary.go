package hosts

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"code-timeline/advisor/agent"
	"code-timeline/store/atomicfile"
)

// Binary is the program that hosts are told to run.
type Binary struct {
	// Path is absolute, and outlives this process.
	Path string
	// CopyFrom is set when the running program is a temporary build, which must be copied to Path.
	CopyFrom string
}

// LastingBinary picks the path to register for the program at executable. A link to it on PATH is
// preferred, because package managers move the real file at each upgrade. A program that go run built
// is to be copied into the data folder.
func LastingBinary(executable, dataDir string) (Binary, error) {
	if builtByGoRun(executable) {
		path, err := filepath.Abs(filepath.Join(dataDir, "bin", "ct"+filepath.Ext(executable)))
		return Binary{Path: path, CopyFrom: executable}, err
	}
	running, err := os.Stat(executable)
	if err != nil {
		return Binary{}, fmt.Errorf("find the running program: %w", err)
	}
	for _, name := range []string{"ct", agent.ServerName} {
		if path, err := exec.LookPath(name); err == nil && filepath.IsAbs(path) {
			if info, err := os.Stat(path); err == nil && os.SameFile(info, running) {
				return Binary{Path: path}, nil
			}
		}
	}
	return Binary{Path: executable}, nil
}

// builtByGoRun recognises go run's work folder and its build cache, wherever GOCACHE puts that.
func builtByGoRun(path string) bool {
	folders := strings.Split(filepath.ToSlash(filepath.Dir(path)), "/")
	hash, cached := strings.CutSuffix(folders[len(folders)-1], "-d")
	return cached && len(hash) == 64 ||
		slices.ContainsFunc(folders, func(name string) bool { return strings.TrimRight(name, "0123456789") == "go-build" })
}

// needsCopy reports whether Path is not yet the same program as CopyFrom.
func (b Binary) needsCopy() bool {
	if b.CopyFrom == "" {
		return false
	}
	want, errWant := os.ReadFile(b.CopyFrom)
	have, errHave := os.ReadFile(b.Path)
	return errWant != nil || errHave != nil || !bytes.Equal(want, have)
}

func (b Binary) copy() error {
	data, err := os.ReadFile(b.CopyFrom)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(b.Path), 0o700); err != nil {
		return err
	}
	return atomicfile.Write(b.Path, data, 0o755)
}

// isCT reports whether a registered program is some copy of ct, by its name.
func (b Binary) isCT(program string) bool {
	name := func(path string) string {
		return strings.TrimSuffix(strings.ToLower(path[strings.LastIndexAny(path, `/\`)+1:]), ".exe")
	}
	return slices.Contains([]string{"ct", agent.ServerName, name(b.Path)}, name(program))
}
