// Package agenttest gives a test a machine with no agent on it, and stand-ins
// for the agents that it wants. The user's own programs and settings are out of reach.
package agenttest

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"code-timeline/store/process"
)

// Machine is an empty home and a PATH that holds only git and the stand-ins.
type Machine struct {
	Home string
	t    *testing.T
	bin  string
	// cat and sleep are for stand-ins, which cannot find them on PATH.
	cat, sleep string
}

// New points the test's environment at a new machine.
func New(t *testing.T) *Machine {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the stand-ins are shell scripts")
	}
	m := &Machine{Home: t.TempDir(), t: t, bin: t.TempDir()}
	m.cat, m.sleep = m.find("cat"), m.find("sleep")
	m.check(os.Symlink(m.find("git"), filepath.Join(m.bin, "git")))
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		for _, prefix := range []string{"CLAUDE", "ANTHROPIC", "CODEX", "OPENAI", "GEMINI", "XDG_", "CODE_TIMELINE_"} {
			if strings.HasPrefix(name, prefix) {
				t.Setenv(name, "") // This has it restored afterwards.
				m.check(os.Unsetenv(name))
			}
		}
	}
	t.Setenv("HOME", m.Home)
	t.Setenv("PATH", m.bin)
	return m
}

func (m *Machine) find(program string) string {
	path, err := exec.LookPath(program)
	m.check(err)
	return path
}

func (m *Machine) check(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

// Program is a stand-in on the machine's PATH.
type Program struct{ Path string }

// Install puts a shell script on PATH, replacing any of that name. The script
// may use cat and sleep. Its arguments and input are kept for the test.
func (m *Machine) Install(name, script string) Program {
	m.t.Helper()
	p := Program{filepath.Join(m.bin, name)}
	prelude := "#!/bin/sh\n" +
		"cat() { " + process.Quote(m.cat) + ` "$@"; }` + "\n" +
		"sleep() { " + process.Quote(m.sleep) + ` "$@"; }` + "\n" +
		`printf '%s\n' "$*" >>"$0.calls"; cat >"$0.input"` + "\n"
	m.check(os.WriteFile(p.Path, []byte(prelude+script+"\n"), 0o700))
	return p
}

// Say is the part of a script that prints lines exactly as given.
func Say(lines ...string) string {
	return "printf '%s\\n' " + process.Quote(strings.Join(lines, "\n")) + "\n"
}

// Calls gives the arguments of each run so far, joined by spaces.
func (p Program) Calls() []string {
	data, _ := os.ReadFile(p.Path + ".calls") // It is missing until the first run.
	return strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' })
}

// Input is what the last run was given on standard input.
func (p Program) Input() string {
	data, _ := os.ReadFile(p.Path + ".input")
	return string(data)
}
