package atomicfile

import (
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	files, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	found := map[string]string{}
	for _, f := range files {
		data, _ := os.ReadFile(filepath.Join(dir, f.Name()))
		found[f.Name()] = string(data)
	}
	return found
}

func TestSyncFilesReportsAFailedSync(t *testing.T) {
	for _, n := range []int{1, manyFiles} {
		dir := t.TempDir()
		var paths []string
		for i := range n {
			paths = append(paths, filepath.Join(dir, strconv.Itoa(i)))
			if err := (Writer{}).Stage(paths[i], []byte("x"), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		full := Writer{Before: func(Step, string) error { return syscall.ENOSPC }}
		if err := full.SyncFiles(paths); !errors.Is(err, syscall.ENOSPC) {
			t.Errorf("%d files on a full disk gave %v", n, err)
		}
		if err := (Writer{}).SyncFiles(paths); err != nil {
			t.Errorf("%d files gave %v", n, err)
		}
	}
}

func TestContentIsSyncedBeforeItIsNamed(t *testing.T) {
	dir := t.TempDir()
	var steps []Step
	w := Writer{Before: func(step Step, _ string) error {
		steps = append(steps, step)
		return nil
	}}
	for _, version := range []string{"one", "two", "three"} {
		steps = nil
		if err := w.WriteWithBackup(filepath.Join(dir, "f"), []byte(version), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if want := []Step{StepCreate, StepWrite, StepSync, StepBackup, StepRename, StepSyncDir}; !slices.Equal(steps, want) {
		t.Errorf("steps %q, want %q", steps, want)
	}
	if got := contents(t, dir); !maps.Equal(got, map[string]string{"f": "three", "f.bak": "two"}) {
		t.Errorf("the folder holds %v", got)
	}
}

func TestAFailedStreamLeavesTheOldFileAlone(t *testing.T) {
	dir := t.TempDir()
	name := strings.Repeat("n", 250)
	if err := Write(filepath.Join(dir, name), []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	err := WriteFrom(filepath.Join(dir, name), 0o600, func(out io.Writer) error {
		_, _ = out.Write([]byte("half"))
		return syscall.ENOSPC
	})
	if !errors.Is(err, syscall.ENOSPC) || !strings.Contains(err.Error(), "free some space") {
		t.Errorf("got %v", err)
	}
	if got := contents(t, dir); !maps.Equal(got, map[string]string{name: "old"}) {
		t.Errorf("the folder holds %v", got)
	}
}
