package mcp

import (
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"code-timeline/capture"
	"code-timeline/mcp/hosts/hook"
	"code-timeline/store"
)

// describeCall returns the parts of a request that help to tell which conversation sent it.
func describeCall(call *sdk.CallToolRequest) hook.Call {
	described := hook.Call{Meta: call.Params.Meta}
	if client := call.ClientInfo(); client != nil {
		described.Client = client.Name
	}
	return described
}

// identify returns the agent behind a recording call. subject is the call's title or its proposal's
// id, by which the hook's note about the call is found. It also notes the conversation's folder in p,
// so that a call that names no project goes to that working tree.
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
