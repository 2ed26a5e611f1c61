package doctor

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"code-timeline/advisor/agent"
	"code-timeline/mcp/hosts"
	"code-timeline/store/process"
)

// handshakeTimeout is the shortest that a host waits for a server to start.
const handshakeTimeout = 10 * time.Second

type handshakeResult struct {
	version string
	tools   int
	err     error
}

// handshake starts the registered command as a host would, and lists its tools.
func handshake(ctx context.Context, r *hosts.Registration) handshakeResult {
	ctx, cancel := context.WithTimeout(ctx, handshakeTimeout)
	defer cancel()
	cmd := process.Command(ctx, r.Command[0], r.Command[1:]...)
	cmd.Env = cmd.Environ()
	for name, value := range r.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	var stderr lastWrite
	cmd.Stderr = &stderr
	result := listTools(ctx, &mcp.CommandTransport{Command: cmd, TerminateDuration: time.Second})
	if result.err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		result.err = fmt.Errorf("no answer in %s", handshakeTimeout)
	}
	if said := stderr.take(); result.err != nil && len(said) > 0 {
		result.err = fmt.Errorf("%w (it said: %.300s)", result.err, bytes.TrimSpace(said))
	}
	return result
}

func listTools(ctx context.Context, transport mcp.Transport) handshakeResult {
	session, err := mcp.NewClient(&mcp.Implementation{Name: "ct doctor", Version: "1"}, nil).Connect(ctx, transport, nil)
	if err != nil {
		return handshakeResult{err: err}
	}
	defer session.Close()
	listed, err := session.ListTools(ctx, nil)
	if err != nil {
		return handshakeResult{err: err}
	}
	info := session.InitializeResult().ServerInfo
	if info == nil || info.Name != agent.ServerName || !slices.ContainsFunc(listed.Tools, func(t *mcp.Tool) bool { return t != nil && t.Name == "add_change" }) {
		return handshakeResult{err: errors.New("the server that answered is not " + agent.ServerName)}
	}
	return handshakeResult{version: info.Version, tools: len(listed.Tools)}
}

// lastWrite keeps the last thing written to it, which is where a program says why it stopped.
type lastWrite struct {
	mu   sync.Mutex
	data []byte
}

func (w *lastWrite) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.data = bytes.Clone(p)
	return len(p), nil
}

func (w *lastWrite) take() []byte {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.data
}
