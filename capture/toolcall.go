package capture

import (
	"context"
	"slices"
	"time"

	"code-timeline/store"
)

// ToolCall is a call of one of an agent's tools that can change files.
type ToolCall struct {
	Agent store.Agent
	// ID is the same when the call begins and when it ends.
	ID string
	// Paths lists the files that the call edits, and is empty if it may write anywhere.
	Paths []string
	// Background says that the command goes on after the call has ended.
	Background bool
}

func (c ToolCall) is(open openCall) bool { return open.ID == c.ID }

func (c ToolCall) begun() openCall {
	return openCall{Conversation: c.Agent.Conversation, Host: c.Agent.Host, ID: c.ID, Paths: c.Paths, Began: time.Now()}
}

// BeginCall gives what has changed so far to whoever made it, so that what changes from now on can be the call's.
func (w *Workspace) BeginCall(ctx context.Context, call ToolCall) error {
	return w.watching(func(o *observer) error {
		err := o.lookAt(ctx, call.Paths)
		o.forget(call.Agent.Conversation, call.is)
		o.Calls = append(o.Calls, call.begun())
		return err
	})
}

// EndCall gives what has changed during a call to its conversation.
func (w *Workspace) EndCall(ctx context.Context, call ToolCall) error {
	return w.watching(func(o *observer) error {
		// The call is noted anew, since its beginning may have been long ago, or reported in another working tree.
		o.forget(call.Agent.Conversation, call.is)
		o.Calls = append(o.Calls, call.begun())
		err := o.lookAt(ctx, call.Paths)
		if call.Background {
			o.detach(call.Agent.Conversation, call.is)
		} else {
			o.forget(call.Agent.Conversation, call.is)
		}
		return err
	})
}

func anyCall(openCall) bool      { return true }
func editsFiles(c openCall) bool { return len(c.Paths) > 0 }

// BeginTurn gives what has changed since the last turn to the person. If that turn was
// interrupted in a call, what the call may have written is left open to the conversation.
func (w *Workspace) BeginTurn(ctx context.Context, conversation string) error {
	return w.watching(func(o *observer) error {
		interrupted := slices.DeleteFunc(slices.Clone(o.Calls), func(c openCall) bool { return c.Background })
		o.detach(conversation, anyCall)
		err := o.lookAt(ctx, nil)
		o.forget(conversation, func(c openCall) bool {
			return slices.ContainsFunc(interrupted, func(was openCall) bool { return was.ID == c.ID })
		})
		return err
	})
}

// EndTurn looks once more, since hooks do not always pair up. A command whose end was not
// reported counts as running in the background, unless the host says that none does.
func (w *Workspace) EndTurn(ctx context.Context, conversation string, backgroundDone bool) error {
	return w.watching(func(o *observer) error {
		o.thorough = true
		err := o.lookAt(ctx, nil)
		o.forget(conversation, func(c openCall) bool { return backgroundDone || editsFiles(c) })
		o.detach(conversation, anyCall)
		return err
	})
}

// EndConversation takes the conversation's commands to have ended with it.
func (w *Workspace) EndConversation(ctx context.Context, conversation string) error {
	return w.watching(func(o *observer) (err error) {
		if slices.ContainsFunc(o.Calls, func(c openCall) bool { return c.Conversation == conversation }) {
			o.detach(conversation, anyCall)
			err = o.lookAt(ctx, nil)
		}
		o.forget(conversation, anyCall)
		return err
	})
}
