// Package sandbox runs programs with a home, a store and a git identity of
// their own, so that nothing of the user's is read or changed.
package sandbox

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// Sandbox is where programs run.
type Sandbox struct {
	// Home is their home folder, Dir their working folder and Data ct's store.
	Home, Dir, Data string
}

// Command returns a command with nothing of this process's environment but PATH.
func (s Sandbox) Command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = s.Dir
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + s.Home, "CODE_TIMELINE_DATA=" + s.Data,
		"TERM=xterm-256color", "COLORTERM=truecolor", "LANG=C.UTF-8", "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=Demo", "GIT_AUTHOR_EMAIL=demo@example.invalid",
		"GIT_COMMITTER_NAME=Demo", "GIT_COMMITTER_EMAIL=demo@example.invalid",
	}
	return cmd
}

// Run runs a program to its end and returns its output.
func (s Sandbox) Run(program string, args ...string) (string, error) {
	out, err := s.Command(program, args...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s %q: %w\n%s", filepath.Base(program), args, err, out)
	}
	return string(out), nil
}

// BuildCT builds ct from this module into a folder and returns its path. env adds variables for the go command.
func BuildCT(dir string, env ...string) (string, error) {
	path := filepath.Join(dir, "ct")
	build := exec.Command("go", "build", "-o", path, "code-timeline/cmd/ct")
	build.Env = append(os.Environ(), env...)
	if out, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("build ct (run this inside its repository): %w\n%s", err, out)
	}
	return path, nil
}
