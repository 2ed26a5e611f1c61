package mcp

import (
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"code-timeline/capture"
	"code-timeline/mcp/hosts/hook"
	"code-timeline/store"
)

// describeCall gathers what can tell which conversation makes a call.
func describeCall(call *sdk.CallToolRequest) hook.Call {
	described := hook.Call{Meta: call.Params.Meta}
	if client := call.ClientInfo(); client != nil {
		described.Client = client.Name
	}
	return described
}

// identify returns the agent behind a recording call, which is known by its title or its proposal's id.
// A call that names no project then goes to the working tree that its conversation is in.
func (s *server) identify(p *inProject, subject string) store.Agent {
	call := p.clues.call
	call.Subject = subject
	caller, err := hook.CallerOf(s.Store, call)
	if err != nil {
		s.Store.Warn(err.Error())
	}
	if caller.Dir != "" {
		if _, err := capture.Open(s.Store, "", caller.Dir); err == nil {
			p.clues.dir = caller.Dir
		}
	}
	return caller.Agent
}
