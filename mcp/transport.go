package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	// MaxMessageBytes bounds one message from the host.
	MaxMessageBytes = 16 << 20
	// edgeBytes is how much of each end of a refused message is searched for its id.
	edgeBytes = 256
	// drainTime is how long calls under way may run on after the input has ended.
	drainTime = 10 * time.Second
)

// lineTransport carries one JSON-RPC message a line. It stands in for the
// SDK's stdio transport, which ends the session on a malformed or oversized
// message and drops the calls under way when the input ends. Hosts do not
// restart a server by themselves, so either would lose the rest of the work.
type lineTransport struct {
	in       io.Reader
	messages chan jsonrpc.Message
	closed   chan struct{}
	close    func()

	mu         sync.Mutex // guards out and unanswered
	out        io.Writer
	unanswered map[jsonrpc.ID]chan struct{}
}

func newLineTransport(in io.Reader, out io.Writer) *lineTransport {
	closed := make(chan struct{})
	return &lineTransport{
		in: in, out: out,
		messages:   make(chan jsonrpc.Message),
		closed:     closed,
		close:      sync.OnceFunc(func() { close(closed) }),
		unanswered: map[jsonrpc.ID]chan struct{}{},
	}
}

func (t *lineTransport) Connect(context.Context) (sdk.Connection, error) {
	go t.receive()
	return t, nil
}

func (t *lineTransport) SessionID() string { return "" }

func (t *lineTransport) Close() error {
	t.close()
	return nil
}

func (t *lineTransport) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message := <-t.messages:
		return message, nil
	case <-t.closed:
		return nil, io.EOF
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (t *lineTransport) Write(_ context.Context, message jsonrpc.Message) error {
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	_, err = t.out.Write(append(line, '\n'))
	if response, ok := message.(*jsonrpc.Response); ok && t.unanswered[response.ID] != nil {
		close(t.unanswered[response.ID])
		delete(t.unanswered, response.ID)
	}
	return err
}

func (t *lineTransport) receive() {
	defer t.close()
	defer t.drain()
	lines := bufio.NewReader(t.in)
	for {
		line, tooLong, err := readLine(lines)
		// Windows shells put a byte order mark in front of what they pipe.
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
		if tooLong {
			t.refuse(line, jsonrpc.CodeInvalidRequest, "a message is limited to 16 MiB; name the files and let ct read their code")
		} else if len(line) > 0 {
			t.deliver(line)
		}
		if err != nil {
			return
		}
	}
}

// readLine returns the next line, or only the two ends of one that is too long.
func readLine(r *bufio.Reader) (line []byte, tooLong bool, err error) {
	for {
		part, err := r.ReadSlice('\n')
		line = append(line, part...)
		if len(bytes.TrimRight(line, "\r\n")) > MaxMessageBytes || len(line) > 2*MaxMessageBytes || tooLong {
			line, tooLong = append(line[:edgeBytes], line[len(line)-edgeBytes:]...), true
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, tooLong, err
		}
	}
}

func (t *lineTransport) deliver(line []byte) {
	message, err := jsonrpc.DecodeMessage(line)
	if err != nil {
		code := jsonrpc.CodeParseError
		if json.Valid(line) {
			code = jsonrpc.CodeInvalidRequest
		}
		t.refuse(line, code, "send one JSON-RPC 2.0 message a line")
		return
	}
	// A subscription is a call that stays unanswered for the whole session.
	if call, ok := message.(*jsonrpc.Request); ok && call.IsCall() && call.Method != "subscriptions/listen" {
		t.mu.Lock()
		t.unanswered[call.ID] = make(chan struct{})
		t.mu.Unlock()
	}
	select {
	case t.messages <- message:
	case <-t.closed:
	}
}

// drain waits for the answers to the calls that were received.
func (t *lineTransport) drain() {
	deadline := time.After(drainTime)
	for {
		var answered chan struct{}
		t.mu.Lock()
		for _, answered = range t.unanswered {
			break
		}
		t.mu.Unlock()
		if answered == nil {
			return
		}
		select {
		case <-answered:
		case <-t.closed:
			return
		case <-deadline:
			return
		}
	}
}

// idAtEdge finds the id where clients put it: before or after the parameters.
var idAtEdge = sync.OnceValue(func() *regexp.Regexp {
	const id, scalar = `"id"\s*:\s*(0|[1-9]\d*|"[\w.:-]*")\s*`, `"\w+"\s*:\s*"[^"]*"\s*`
	return regexp.MustCompile(`^\{\s*(?:` + scalar + `,\s*)*` + id + `,|,\s*` + id + `(?:,\s*` + scalar + `)*\}$`)
})

// refuse answers a message that cannot be read, under its id if that can be
// found, so that the caller does not wait for ever.
func (t *lineTransport) refuse(line []byte, code int, advice string) {
	if len(line) > 2*edgeBytes {
		line = append(line[:edgeBytes], line[len(line)-edgeBytes:]...)
	}
	id := "null"
	if match := idAtEdge().FindSubmatch(line); match != nil {
		id = string(match[1]) + string(match[2])
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	// A failed write shows again on the next answer, which ends the session.
	fmt.Fprintf(t.out, `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%q}}`+"\n", id, code, advice)
}
