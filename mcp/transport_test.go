package mcp

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"os"
	"strings"
	"testing"

	"code-timeline/capture"
)

const handshake = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
`

// converse pipes lines to a server, ends its input at once, and returns each answer by its id.
func converse(t *testing.T, opts Options, lines string) map[string]string {
	t.Helper()
	var out strings.Builder
	if err := Serve(t.Context(), strings.NewReader(lines), &out, opts); err != nil {
		t.Fatal(err)
	}
	answers := map[string]string{}
	for line := range strings.Lines(out.String()) {
		answers[string(parse[struct{ ID json.RawMessage }](t, line).ID)] += line
	}
	return answers
}

func TestBadMessagesAreRefusedAndTheSessionGoesOn(t *testing.T) {
	huge := `"params":{"name":"search","arguments":{"id":7,"query":"` + strings.Repeat("x", MaxMessageBytes) + `"}}`
	answers := converse(t, testOptions(t, t.TempDir()), "\ufeff"+handshake+"not json\r\n\n"+
		`{"jsonrpc":"2.0","id":1,"method":"tools/call",`+huge+"}\n"+
		`{"method":"tools/call",`+huge+`,"jsonrpc":"2.0","id":"two"}`+"\n"+
		`{"jsonrpc":"1.0","id":3,"method":"ping"}`+"\n"+
		`{"jsonrpc":"2.0","id":4,"method":"tools/call","params":{"name":"mark_reviewed"}}`+"\n"+
		`{"jsonrpc":"2.0","id":5,"method":"tools/call","params":{"name":"list_projects"}}`)
	for id, want := range map[string]string{
		"0": `"name":"code-timeline"`, "null": "-32700", "1": "16 MiB", `"two"`: "16 MiB", "3": "-32600", "4": "unknown tool", "5": `"text":"[]"`,
	} {
		if !strings.Contains(answers[id], want) {
			t.Errorf("answer %s is %q, want it to hold %s", id, answers[id], want)
		}
	}
}

func TestStartingAndLookingWriteNothing(t *testing.T) {
	opts := testOptions(t, t.TempDir())
	a := connect(t, opts)
	a.call("list_projects", `{}`)
	a.call("status", `{}`, "projectId")
	if _, err := os.Stat(opts.Store.Dir()); !os.IsNotExist(err) {
		t.Errorf("the data folder was created: %v", err)
	}
}

func TestPanicIsAnErrorResult(t *testing.T) {
	s := &server{Options: testOptions(t, t.TempDir()), workspaces: map[workspaceKey]*capture.Workspace{}}
	broken := handledBy(tool{name: "broken"}, func(*server, context.Context, inProject) (idReply, error) { panic("boom") })
	a := connectTo(t, func(in io.Reader, out io.Writer) error {
		return s.protocol(append(tools(), broken)).Run(context.Background(), newLineTransport(in, out))
	})
	a.refused("broken", `{}`, "boom")
	a.call("list_projects", `{}`)
}

func FuzzRefusalIsValidJSON(f *testing.F) {
	for _, seed := range []string{`{"id":1,`, `{"a":"b","id":"x-1",}`, `,"id":007}`, "{\"id\":\"\\\",", strings.Repeat("{", 600)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input string) {
		line, _, _ := readLine(bufio.NewReader(strings.NewReader(input)))
		if answer := refusal(line, -32700, "advice"); !json.Valid(answer) {
			t.Errorf("refused %q with %q", input, answer)
		}
	})
}
