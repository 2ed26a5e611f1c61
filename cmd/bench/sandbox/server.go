package sandbox

import (
	"context"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Arguments are a tool call's, as a client writes them.
type Arguments map[string]any

// Server is a running ct mcp. Close ends it.
type Server struct{ session *mcp.ClientSession }

// Refusal is a tool's answer that it did not do what was asked.
type Refusal struct{ Tool, Reply string }

func (r *Refusal) Error() string { return r.Tool + " refused: " + r.Reply }

// Serve starts the MCP server of the given ct and connects to it.
func (s Sandbox) Serve(ct string) (Server, error) {
	client := mcp.NewClient(&mcp.Implementation{Name: "sandbox", Version: "1"}, nil)
	session, err := client.Connect(context.Background(), &mcp.CommandTransport{Command: s.Command(ct, "mcp")}, nil)
	if err != nil {
		return Server{}, fmt.Errorf("start ct mcp: %w", err)
	}
	return Server{session}, nil
}

// Call returns the text of a tool's reply. If that reports an error, the error is a *Refusal.
func (s Server) Call(tool string, args Arguments) (string, error) {
	result, err := s.session.CallTool(context.Background(), &mcp.CallToolParams{Name: tool, Arguments: args})
	if err != nil {
		return "", fmt.Errorf("%s: %w", tool, err)
	}
	var reply string
	for _, content := range result.Content {
		if text, ok := content.(*mcp.TextContent); ok {
			reply += text.Text
		}
	}
	if result.IsError {
		return "", &Refusal{Tool: tool, Reply: reply}
	}
	return reply, nil
}

// Close ends the server and waits for it.
func (s Server) Close() error { return s.session.Close() }
