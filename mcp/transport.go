package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	// MaxMessageBytes bounds one message from the host.
	MaxMessageBytes = 16 << 20
	// drainTime is how long calls under way may run on after the input has ended.
	drainTime = 10 * time.Second
)

// lineTransport carries one JSON-RPC message or batch a line. It stands in for
// the SDK's stdio transport, which ends the session on a malformed or oversized
// message, drops the calls under way when the input ends, and never answers a
// batch that holds a notification. Hosts do not restart a server by themselves,
// so an ended session would lose the rest of the work.
type lineTransport struct {
	in     io.Reader
	calls  *callQueue
	closed chan struct{}
	close  func()
	// revision is what initialize asked for. Only the goroutine that receives uses it.
	revision string

	mu  sync.Mutex // guards out
	out io.Writer
}

func newLineTransport(in io.Reader, out io.Writer) *lineTransport {
	closed := make(chan struct{})
	return &lineTransport{in: in, out: out, calls: newCallQueue(), closed: closed, close: sync.OnceFunc(func() { close(closed) })}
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
	for {
		message, over := t.calls.next()
		if over {
			return nil, io.EOF
		}
		if message != nil {
			return message, nil
		}
		select {
		case <-t.calls.changed:
		case <-t.closed:
			return nil, io.EOF
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (t *lineTransport) Write(_ context.Context, message jsonrpc.Message) error {
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	if response, ok := message.(*jsonrpc.Response); ok {
		return t.calls.finish(response.ID, line)
	}
	return t.send(line)
}

// send writes a line, unless it is nil.
func (t *lineTransport) send(line []byte) error {
	if line == nil {
		return nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	_, err := t.out.Write(append(line, '\n'))
	return err
}

// receive reads until the input ends or the output fails, and then leaves the open calls time to finish.
func (t *lineTransport) receive() {
	lines := bufio.NewReader(t.in)
	for {
		line, tooLong, err := readLine(lines)
		if errors.Join(err, t.acceptLine(line, tooLong)) != nil {
			break
		}
	}
	t.calls.endInput()
	select {
	case <-t.closed:
	case <-time.After(drainTime):
		t.close()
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

func (t *lineTransport) acceptLine(line []byte, tooLong bool) error {
	// Windows shells put a byte order mark in front of what they pipe.
	line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
	var members []json.RawMessage
	switch {
	case tooLong:
		return t.send(refusal(line, jsonrpc.CodeInvalidRequest, "a message is limited to 16 MiB; name the files and let ct read their code"))
	case len(line) == 0:
		return nil
	case line[0] != '[' || json.Unmarshal(line, &members) != nil || len(members) == 0:
		return t.accept(line, t.send)
	case t.revision != batchRevision:
		return t.send(refusal(nil, jsonrpc.CodeInvalidRequest, "only revision "+batchRevision+" has batches; send one message a line"))
	}
	answers := newBatch(len(members), t.send)
	for i, member := range members {
		if err := t.accept(member, answers.answerTo(i)); err != nil {
			return err
		}
	}
	return nil
}

// accept takes in one message. It sees to it that answer is called once, now or when the call is over.
func (t *lineTransport) accept(text []byte, answer answerFunc) error {
	message, err := jsonrpc.DecodeMessage(text)
	if err != nil {
		code := jsonrpc.CodeParseError
		if json.Valid(text) {
			code = jsonrpc.CodeInvalidRequest
		}
		return answer(refusal(text, code, "send one JSON-RPC 2.0 message a line"))
	}
	request, isRequest := message.(*jsonrpc.Request)
	switch {
	case isRequest && request.IsCall():
		t.noteRevision(request)
		if t.calls.add(&openCall{request: request, answer: answer}) {
			return nil
		}
		// The refusal carries no id. With the id, the host would take it for the answer to the earlier call.
		return answer(refusal(nil, jsonrpc.CodeInvalidRequest, "a call with this id is still under way; give each call its own id"))
	case isRequest && request.Method == "notifications/cancelled":
		return errors.Join(t.calls.cancel(request), answer(nil))
	}
	t.calls.pass(message)
	return answer(nil)
}

// noteRevision reads the revision from the request, because a batch can arrive
// before initialize is answered. The server agrees to any revision that it knows.
func (t *lineTransport) noteRevision(request *jsonrpc.Request) {
	var params sdk.InitializeParams
	if t.revision == "" && request.Method == "initialize" && json.Unmarshal(request.Params, &params) == nil {
		t.revision = params.ProtocolVersion
	}
}
