package process

import (
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

func TestAProcessIsFoundAndItsEndIsNoticed(t *testing.T) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), "cat", "-u")
	cmd.Dir = dir
	input, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	found := Working("cat", dir)
	if len(found) != 1 || found[0].PID != cmd.Process.Pid || found[0].Gone() || !slices.Contains(found[0].Arguments(), "-u") {
		t.Fatalf("found %+v, want the running process %d", found, cmd.Process.Pid)
	}
	p := found[0]
	if earlier := (Process{p.PID, p.Started - 1, p.Space}); !earlier.Gone() {
		t.Error("an earlier process with the same id counts as running")
	}
	ended := p.Ended(t.Context())
	input.Close()
	<-ended
	if contained := (Process{p.PID, p.Started, "another"}); !p.Gone() || contained.Gone() {
		t.Errorf("gone is %t, and %t for a process that cannot be seen from here", p.Gone(), contained.Gone())
	}
	if err := cmd.Wait(); err != nil {
		t.Error(err)
	}
}
