package mcp

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
)

// rawHost writes the lines of a session itself, as no client library lets a test do.
type rawHost struct {
	t   *testing.T
	in  *io.PipeWriter
	out *bufio.Reader
}

func startHost(t *testing.T, opts Options) *rawHost {
	serverIn, in := io.Pipe()
	out, serverOut := io.Pipe()
	go func() {
		serverOut.CloseWithError(Serve(context.Background(), serverIn, serverOut, opts))
	}()
	h := &rawHost{t: t, in: in, out: bufio.NewReader(out)}
	t.Cleanup(func() { h.end() })
	return h
}

// hostOf starts another server on a shop's store, and agrees on a revision with it.
func hostOf(t *testing.T, s *shop, revision string) *rawHost {
	t.Helper()
	h := startHost(t, s.startedIn(s.repo.Dir))
	h.send(strings.Replace(handshake, "2025-06-18", revision, 1))
	h.expect(`"protocolVersion":"` + revision)
	return h
}

func (h *rawHost) send(lines ...string) {
	h.t.Helper()
	if _, err := io.WriteString(h.in, strings.Join(lines, "\n")+"\n"); err != nil {
		h.t.Fatal(err)
	}
}

// expect reads the next line, which must hold want.
func (h *rawHost) expect(want string) string {
	h.t.Helper()
	line, err := h.out.ReadString('\n')
	if err != nil || !strings.Contains(line, want) {
		h.t.Fatalf("got %q (%v), want a line with %s", line, err, want)
	}
	return line
}

// catchUp returns once the server has taken in all that was sent.
func (h *rawHost) catchUp() {
	h.t.Helper()
	h.send(`{"jsonrpc":"2.0","id":"ping","method":"ping"}`)
	h.expect(`"id":"ping"`)
}

// end closes the input, and returns what the server wrote before it stopped.
func (h *rawHost) end() string {
	h.t.Helper()
	h.in.Close()
	rest, err := io.ReadAll(h.out)
	if err != nil {
		h.t.Errorf("the server ended with: %v", err)
	}
	return string(rest)
}

func toolCall(id int, tool, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, id, tool, arguments)
}

func cancellation(id int) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, id)
}

// newFileCall writes a file, and returns the call that records it under the file's name.
func (s *shop) newFileCall(id int, name string) string {
	s.repo.Write(name, name+"\n")
	return toolCall(id, "add_change", fmt.Sprintf(`{"title":%q,"explanation":"Needed.","files":[%[1]q]}`, name))
}

// whileRecordingIsHeld makes every call that records slow, for as long as fn runs.
func (s *shop) whileRecordingIsHeld(fn func()) {
	s.t.Helper()
	if err := s.w.Timeline.Exclusive(func() error { fn(); return nil }); err != nil {
		s.t.Fatal(err)
	}
}

func (s *shop) wantTitles(want ...string) {
	s.t.Helper()
	index, err := s.w.Timeline.Scan()
	if err != nil {
		s.t.Fatal(err)
	}
	var titles []string
	for _, e := range index.All() {
		titles = append(titles, e.Title)
	}
	if !slices.Equal(titles, want) {
		s.t.Errorf("the entries are %q, want %q", titles, want)
	}
}

func TestWritesAreStoredInOrderOfArrival(t *testing.T) {
	s := newShop(t)
	h := hostOf(t, s, "2025-06-18")
	var calls, titles []string
	for i := range 12 {
		titles = append(titles, fmt.Sprintf("file%d", i))
		calls = append(calls, s.newFileCall(i+1, titles[i]))
	}
	h.send(calls...)
	if answers := h.end(); strings.Count(answers, `\"added\":1`) != len(calls) {
		t.Errorf("not every call was recorded: %s", answers)
	}
	s.wantTitles(titles...)
}

func TestAQuickWriteWaitsForASlowOneAndAReadDoesNot(t *testing.T) {
	s := newShop(t)
	h := hostOf(t, s, "2025-06-18")
	s.whileRecordingIsHeld(func() {
		h.send(s.newFileCall(1, "slow"), toolCall(2, "stop_web", `{}`), toolCall(3, "list_changes", `{}`))
		h.expect(`"id":3`)
	})
	h.expect(`"id":1`)
	h.expect(`"id":2`)
}

func TestCancelledCallsGetNoAnswerAndLeaveNoEntry(t *testing.T) {
	for _, revision := range []string{"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"} {
		t.Run(revision, func(t *testing.T) {
			s := newShop(t)
			h := hostOf(t, s, revision)
			s.whileRecordingIsHeld(func() {
				h.send(s.newFileCall(1, "running"), toolCall(2, "propose_change", aProposal), s.newFileCall(3, "kept"))
				h.catchUp()
				h.send(cancellation(2), cancellation(1), cancellation(1), cancellation(99), `{"jsonrpc":"2.0","method":"notifications/cancelled"}`)
				h.catchUp()
			})
			h.expect(`"id":3`)
			h.send(cancellation(3))
			if rest := h.end(); rest != "" {
				t.Errorf("a cancelled call was answered: %s", rest)
			}
			s.wantTitles("kept")
		})
	}
}

func TestCancellationUnderTheStatelessRevision(t *testing.T) {
	s := newShop(t)
	h := startHost(t, s.startedIn(s.repo.Dir))
	stateless := func(call string) string {
		const meta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}},`
		return strings.Replace(call, `"params":{`, `"params":{`+meta, 1)
	}
	s.whileRecordingIsHeld(func() {
		h.send(stateless(s.newFileCall(1, "cancelled")), stateless(toolCall(2, "list_changes", `{}`)))
		h.expect(`"id":2,"result"`)
		h.send(cancellation(1), stateless(toolCall(3, "list_changes", `{}`)))
		h.expect(`"id":3,"result"`)
	})
	if rest := h.end(); rest != "" {
		t.Errorf("a cancelled call was answered: %s", rest)
	}
	s.wantTitles()
}

func TestProposalsAreUnchangedByCancelledCalls(t *testing.T) {
	s := newShop(t)
	id := s.id("propose_change", aProposal)
	s.call("decide_proposal", with(on(id), `"decision":"accept"`))
	s.repo.Replace("cart/total.go", "line 30\n", "cached 30\n")
	another := strings.ReplaceAll(aProposal, "30", "31")
	for _, call := range []string{toolCall(1, "mark_applied", on(id)), toolCall(1, "propose_change", another)} {
		h := hostOf(t, s, "2025-06-18")
		// The first call fills the server's caches, so that the second may have no need of git.
		h.send(toolCall(2, "status", `{}`))
		h.expect(`"id":2`)
		s.whileRecordingIsHeld(func() {
			h.send(call)
			h.catchUp()
			h.send(cancellation(1))
			h.catchUp()
		})
		if rest, status := h.end(), s.stored(id).Status; rest != "" || status != "accepted" {
			t.Errorf("the answer is %q, and the status is %s", rest, status)
		}
	}
	s.wantTitles("Cache the tax table")
}

func TestAnIDThatIsInUseIsRefused(t *testing.T) {
	s := newShop(t)
	h := hostOf(t, s, "2025-06-18")
	s.whileRecordingIsHeld(func() {
		h.send(s.newFileCall(1, "first"), s.newFileCall(1, "second"))
		h.expect(`"id":null,"error":{"code":-32600`)
	})
	h.expect(`"id":1,"result"`)
	h.end()
	s.wantTitles("first")
}

const aNotification = `{"jsonrpc":"2.0","method":"notifications/roots/list_changed"}`

func batchOf(messages ...string) string { return "[" + strings.Join(messages, ",") + "]" }

// expectBatch reads an array of answers, and compares their ids and error codes.
func (h *rawHost) expectBatch(want ...string) {
	h.t.Helper()
	var got []string
	for _, answer := range parse[[]struct {
		ID    json.RawMessage
		Error struct{ Code int }
	}](h.t, h.expect("[")) {
		got = append(got, fmt.Sprintf("%s %d", answer.ID, answer.Error.Code))
	}
	if !slices.Equal(got, want) {
		h.t.Errorf("the batch was answered with %q, want %q", got, want)
	}
}

func TestABatchIsAnsweredAsABatch(t *testing.T) {
	s := newShop(t)
	h := hostOf(t, s, batchRevision)
	h.send(batchOf(s.newFileCall(1, "a"), aNotification, "7", s.newFileCall(2, "b"), toolCall(3, "status", `{}`), `{"jsonrpc":"2.0","id":4,"method":"nothing"}`))
	h.expectBatch("1 0", "null -32600", "2 0", "3 0", "4 -32601")

	h.send(batchOf(aNotification, aNotification), "[]")
	h.expect(`{"jsonrpc":"2.0","id":null,"error":{"code":-32600`)
	h.send("[{")
	h.expect(`{"jsonrpc":"2.0","id":null,"error":{"code":-32700`)

	s.whileRecordingIsHeld(func() {
		h.send(batchOf(s.newFileCall(5, "cancelled"), toolCall(6, "list_changes", `{}`)))
		h.catchUp()
		h.send(cancellation(5))
		h.expectBatch("6 0")
		h.catchUp()
	})
	if rest := h.end(); rest != "" {
		t.Errorf("the server also wrote %s", rest)
	}
	s.wantTitles("a", "b")
}

func TestOtherRevisionsRefuseABatch(t *testing.T) {
	s := newShop(t)
	for _, revision := range []string{"2024-11-05", "2025-06-18", "2025-11-25"} {
		h := hostOf(t, s, revision)
		h.send(batchOf(s.newFileCall(1, "a")))
		h.expect(`{"jsonrpc":"2.0","id":null,"error":{"code":-32600`)
		h.catchUp()
	}
	s.wantTitles()
}
