package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"code-timeline/capture"
	"code-timeline/capture/repo/repotest"
	"code-timeline/store"
)

// agent is a real MCP client, talking to Serve over pipes.
type agent struct {
	t       testing.TB
	session *sdk.ClientSession
}

func testOptions(t testing.TB, dir string) Options {
	return Options{Store: store.Open(filepath.Join(t.TempDir(), "data")), Dir: dir, Version: "test", Warn: func(message string) { t.Log(message) }}
}

func connect(t testing.TB, opts Options) *agent {
	return connectTo(t, func(in io.Reader, out io.Writer) error { return Serve(context.Background(), in, out, opts) })
}

func connectTo(t testing.TB, serve func(io.Reader, io.Writer) error) *agent {
	t.Helper()
	return connectClient(t, newClient(), "", serve)
}

func newClient() *sdk.Client { return sdk.NewClient(&sdk.Implementation{Name: "test"}, nil) }

// connectClient asks for the given revision, or for the newest if that is empty.
func connectClient(t testing.TB, client *sdk.Client, revision string, serve func(io.Reader, io.Writer) error) *agent {
	t.Helper()
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	served := make(chan error, 1)
	go func() { served <- serve(serverIn, serverOut) }()
	session, err := client.Connect(context.Background(), &sdk.IOTransport{Reader: clientIn, Writer: clientOut}, &sdk.ClientSessionOptions{ProtocolVersion: revision})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		session.Close()
		if err := <-served; err != nil {
			t.Errorf("the server ended with: %v", err)
		}
	})
	return &agent{t: t, session: session}
}

// try calls a tool and checks what holds for every reply.
func (a *agent) try(tool, arguments string) (text string, failed bool) {
	a.t.Helper()
	result, err := a.session.CallTool(context.Background(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	if err != nil {
		a.t.Fatalf("%s: %v", tool, err)
	}
	if len(result.Content) != 1 || result.StructuredContent != nil {
		a.t.Fatalf("%s: the reply is not one text block: %+v", tool, result)
	}
	text = result.Content[0].(*sdk.TextContent).Text
	if len(text) > MaxReplyBytes || !result.IsError && !json.Valid([]byte(text)) {
		a.t.Fatalf("%s: the reply is not JSON within the bound (%d bytes): %.200s", tool, len(text), text)
	}
	return text, result.IsError
}

// call expects success, and a reply that holds each of wants.
func (a *agent) call(tool, arguments string, wants ...string) string {
	a.t.Helper()
	return a.expect(false, tool, arguments, wants)
}

// refused expects an error result that holds each of wants.
func (a *agent) refused(tool, arguments string, wants ...string) {
	a.t.Helper()
	a.expect(true, tool, arguments, wants)
}

func (a *agent) expect(failure bool, tool, arguments string, wants []string) string {
	a.t.Helper()
	text, failed := a.try(tool, arguments)
	if failed != failure {
		a.t.Fatalf("%s %.200s: isError is %v: %.500s", tool, arguments, failed, text)
	}
	for _, want := range wants {
		if !strings.Contains(text, want) {
			a.t.Errorf("%s %.200s: no %s in %.800s", tool, arguments, want, text)
		}
	}
	return text
}

func parse[T any](t testing.TB, reply string) T {
	t.Helper()
	var value T
	if err := json.Unmarshal([]byte(reply), &value); err != nil {
		t.Fatalf("%v: %.200s", err, reply)
	}
	return value
}

// shop is a linked repository whose cart/total.go has forty numbered lines, and an agent working in it.
type shop struct {
	*agent
	repo *repotest.Repo
	w    *capture.Workspace
}

func newShop(t testing.TB) *shop {
	t.Helper()
	repo := repotest.New(t)
	repo.Write("cart/total.go", numbered("line", 40))
	repo.Commit("Start")
	opts := testOptions(t, repo.Dir)
	w, err := capture.Link(context.Background(), opts.Store, store.Project{RepoPath: repo.Dir})
	if err != nil {
		t.Fatal(err)
	}
	return &shop{agent: connect(t, opts), repo: repo, w: w}
}

func numbered(word string, n int) string {
	var lines strings.Builder
	for i := range n {
		fmt.Fprintf(&lines, "%s %d\n", word, i+1)
	}
	return lines.String()
}

func (s *shop) edit(line int) {
	s.repo.Replace("cart/total.go", fmt.Sprintf("line %d\n", line), fmt.Sprintf("edited %d\n", line))
}

// id makes a call that answers with an id, and returns it.
func (s *shop) id(tool, arguments string, wants ...string) string {
	s.t.Helper()
	return parse[idReply](s.t, s.call(tool, arguments, wants...)).ID
}

const (
	aChange   = `{"title":"Round once","explanation":"Cents drifted.","files":[{"file":"cart/total.go"}]}`
	aProposal = `{"title":"Cache the tax table","explanation":"It is parsed on every call.","files":[{"file":"cart/total.go","before":"line 30\n","after":"cached 30\n"}]}`
)

// with adds members to a JSON object.
func with(object, members string) string {
	return strings.TrimSuffix(object, "}") + "," + members + "}"
}

func on(id string) string { return `{"changeId":"` + id + `"}` }

func (s *shop) stored(id string) *store.Entry {
	s.t.Helper()
	e, err := s.w.Timeline.Get(id)
	if err != nil {
		s.t.Fatal(err)
	}
	return e
}

// startedIn returns the options of another server on the shop's store.
func (s *shop) startedIn(dir string) Options {
	opts := testOptions(s.t, dir)
	opts.Store = s.w.Store
	return opts
}
