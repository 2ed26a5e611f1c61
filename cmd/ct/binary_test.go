//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"code-timeline/capture/repo/repotest"
)

// TestBuiltBinary runs the stories that need the program as users get it, not
// the test binary. It is built once for all of them.
func TestBuiltBinary(t *testing.T) {
	t.Parallel()
	binary := filepath.Join(t.TempDir(), "ct")
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", binary, ".").CombinedOutput(); err != nil {
		t.Fatalf("go build: %v\n%s", err, out)
	}
	for name, story := range map[string]func(*testing.T, *machine){
		"an agent records while a person reviews": testMainLoop,
		"three topics become three commits":       testThreeTopics,
		"the demo opens and leaves nothing":       testDemoInATerminal,
		"a question is asked in a terminal":       testConfirmInATerminal,
		"ct review opens where it is told":        testReviewOpensThere,
		"limits hold under a memory cap":          testLimits,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			story(t, newMachine(t, binary))
		})
	}
}

// machine is a home of its own, with the binary and a linked repository.
type machine struct {
	t      *testing.T
	binary string
	env    []string
	temp   string
	repo   *repotest.Repo
}

func newMachine(t *testing.T, binary string) *machine {
	env, err := isolatedEnv(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	m := &machine{t: t, binary: binary, temp: t.TempDir(), repo: repotest.New(t)}
	m.env = append([]string{"PATH=" + os.Getenv("PATH"), "TMPDIR=" + m.temp, "TERM=xterm-256color", "LANG=C.UTF-8"}, env...)
	m.repo.Write("cart/total.go", "package cart\n\nfunc Total() int {\n\treturn roundEach()\n}\n")
	m.repo.Write("cart/tax.go", "package cart\n\nvar rates = parseEveryTime\n")
	m.repo.Commit("Start")
	m.run("link")
	return m
}

func (m *machine) command(args ...string) *exec.Cmd {
	cmd := exec.Command(m.binary, args...)
	cmd.Dir, cmd.Env = m.repo.Dir, m.env
	return cmd
}

func (m *machine) run(args ...string) string {
	m.t.Helper()
	out, err := m.command(args...).CombinedOutput()
	if err != nil {
		m.t.Fatalf("ct %v: %v\n%s", args, err, out)
	}
	return string(out)
}

// agent is the official Go client, talking to a ct process.
type agent struct {
	t       *testing.T
	session *sdk.ClientSession
}

func (m *machine) connect(server *exec.Cmd) *agent {
	m.t.Helper()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "agent"}, nil).Connect(m.t.Context(), &sdk.CommandTransport{Command: server}, nil)
	if err != nil {
		m.t.Fatal(err)
	}
	m.t.Cleanup(func() {
		if err := session.Close(); err != nil {
			m.t.Errorf("the server did not exit cleanly: %v", err)
		}
	})
	return &agent{t: m.t, session: session}
}

// try gives a call's reply, or its refusal as an error.
func (a *agent) try(tool, arguments string) (string, error) {
	result, err := a.session.CallTool(a.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	if err != nil {
		return "", err
	}
	text := result.Content[0].(*sdk.TextContent).Text
	if result.IsError {
		return "", fmt.Errorf("%s: %s", tool, text)
	}
	return text, nil
}

func (a *agent) call(tool, arguments string) string {
	a.t.Helper()
	text, err := a.try(tool, arguments)
	if err != nil {
		a.t.Fatal(err)
	}
	return text
}

func parse[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v: %s", err, text)
	}
	return value
}
