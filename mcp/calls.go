package mcp

import (
	"encoding/json"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// An answerFunc takes the encoded answer to one message, or nil if it gets none.
type answerFunc func(answer []byte) error

// openCall is a call that has arrived and that the SDK has not finished with.
type openCall struct {
	request *jsonrpc.Request
	// answer is nil once the call is cancelled.
	answer answerFunc
}

// callQueue decides when the SDK sees each message. The SDK runs all calls at
// once and answers even the cancelled ones, so the queue holds a call that
// writes until the one before it is over, and knows which answers are unwanted.
// It is safe for concurrent use.
type callQueue struct {
	// changed is signalled whenever the result of next may have changed.
	changed chan struct{}

	mu    sync.Mutex
	ready []jsonrpc.Message
	// writes is in order of arrival. Only the first is ready or running.
	writes []*openCall
	open   map[jsonrpc.ID]*openCall
	// unfinished counts the calls that the end of the session waits for.
	unfinished int
	inputEnded bool
}

func newCallQueue() *callQueue {
	return &callQueue{changed: make(chan struct{}, 1), open: map[jsonrpc.ID]*openCall{}}
}

// update runs fn under the lock, and wakes the reader.
func (q *callQueue) update(fn func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	fn()
	select {
	case q.changed <- struct{}{}:
	default:
	}
}

// pass queues a message that gets no answer.
func (q *callQueue) pass(message jsonrpc.Message) {
	q.update(func() { q.ready = append(q.ready, message) })
}

// add queues a call, unless an open one has the same id.
func (q *callQueue) add(call *openCall) (added bool) {
	writes := isWrite(call.request)
	q.update(func() {
		if q.open[call.request.ID] != nil {
			return
		}
		q.open[call.request.ID], added = call, true
		if call.awaited() {
			q.unfinished++
		}
		if writes {
			q.writes = append(q.writes, call)
		}
		if !writes || len(q.writes) == 1 {
			q.ready = append(q.ready, call.request)
		}
	})
	return added
}

// awaited reports whether the end of the session waits for the call. It does not wait for a
// subscription, which never finishes.
func (c *openCall) awaited() bool { return c.request.Method != "subscriptions/listen" }

// isWrite reports whether a request calls a tool that is not read-only.
func isWrite(request *jsonrpc.Request) bool {
	var params struct {
		Name string `json:"name"`
	}
	if request.Method != "tools/call" || json.Unmarshal(request.Params, &params) != nil {
		return false
	}
	name, _, _ := nodeTool(params.Name)
	return slices.ContainsFunc(tools(), func(t tool) bool { return t.name == name && !t.readOnly })
}

// cancel acts on a cancellation. A call that has not started never does, and
// the SDK is told to stop one that has. As the protocol asks, a cancellation
// that is malformed, late, or aimed at initialize is ignored.
func (q *callQueue) cancel(notice *jsonrpc.Request) error {
	var params sdk.CancelledParams
	if json.Unmarshal(notice.Params, &params) != nil {
		return nil
	}
	id, err := jsonrpc.MakeID(params.RequestID)
	if err != nil {
		return nil
	}
	var answer answerFunc
	q.update(func() {
		call := q.open[id]
		if call == nil || call.request.Method == "initialize" {
			return
		}
		answer, call.answer = call.answer, nil
		at := slices.Index(q.ready, jsonrpc.Message(call.request))
		if at >= 0 {
			q.ready = slices.Delete(q.ready, at, at+1)
		}
		if started := at < 0 && slices.Index(q.writes, call) <= 0; started {
			q.ready = append(q.ready, notice)
			return
		}
		delete(q.open, id)
		q.retire(call)
	})
	if answer == nil {
		return nil
	}
	return answer(nil)
}

// finish sends the answer to a call unless it was cancelled, and lets the next write start.
func (q *callQueue) finish(id jsonrpc.ID, answer []byte) error {
	var call *openCall
	q.update(func() {
		call = q.open[id]
		delete(q.open, id)
	})
	if call == nil {
		return nil
	}
	// The session may end as soon as the call is retired, so the answer goes first.
	defer q.update(func() { q.retire(call) })
	if call.answer == nil {
		return nil
	}
	return call.answer(answer)
}

// retire forgets a call. The caller holds the lock.
func (q *callQueue) retire(call *openCall) {
	if call.awaited() {
		q.unfinished--
	}
	at := slices.Index(q.writes, call)
	if at >= 0 {
		q.writes = slices.Delete(q.writes, at, at+1)
	}
	if at == 0 && len(q.writes) > 0 {
		q.ready = append(q.ready, q.writes[0].request)
	}
}

// endInput says that no more messages will arrive.
func (q *callQueue) endInput() {
	q.update(func() { q.inputEnded = true })
}

// next returns a message for the SDK if one is ready, and otherwise whether the session is over.
func (q *callQueue) next() (message jsonrpc.Message, over bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.ready) == 0 {
		return nil, q.inputEnded && q.unfinished == 0
	}
	message = q.ready[0]
	q.ready[0], q.ready = nil, q.ready[1:]
	return message, false
}
