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

// BeginCall attributes the edits made so far, so that those made from now on can be attributed to the call.
func (w *Workspace) BeginCall(ctx context.Context, call ToolCall) error {
	return w.withObserver(func(o *observer) error {
		err := o.lookAt(ctx, call.Paths)
		o.forget(call.Agent.Conversation, call.is)
		o.Calls = append(o.Calls, call.begun())
		return err
	})
}

// EndCall attributes the edits that were made during a call to its conversation.
func (w *Workspace) EndCall(ctx context.Context, call ToolCall) error {
	return w.withObserver(func(o *observer) error {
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

// BeginTurn attributes the edits since the last turn to the person. If that turn was interrupted during a call, the
// conversation can still record what the call may have written.
func (w *Workspace) BeginTurn(ctx context.Context, conversation string) error {
	return w.withObserver(func(o *observer) error {
		interrupted := slices.DeleteFunc(slices.Clone(o.Calls), func(c openCall) bool { return c.Background })
		o.detach(conversation, anyCall)
		err := o.lookAt(ctx, nil)
		o.forget(conversation, func(c openCall) bool {
			return slices.ContainsFunc(interrupted, func(was openCall) bool { return was.ID == c.ID })
		})
		return err
	})
}

// EndTurn looks at the whole working tree once more, because a host does not always report the end of a call. A command
// whose end was not reported counts as running in the background, unless backgroundDone says that none is.
func (w *Workspace) EndTurn(ctx context.Context, conversation string, backgroundDone bool) error {
	return w.withObserver(func(o *observer) error {
		o.thorough = true
		err := o.lookAt(ctx, nil)
		o.forget(conversation, func(c openCall) bool { return backgroundDone || editsFiles(c) })
		o.detach(conversation, anyCall)
		return err
	})
}

// EndConversation assumes that the conversation's commands have ended with it, and attributes what they wrote.
func (w *Workspace) EndConversation(ctx context.Context, conversation string) error {
	return w.withObserver(func(o *observer) (err error) {
		if slices.ContainsFunc(o.Calls, func(c openCall) bool { return c.Conversation == conversation }) {
			o.detach(conversation, anyCall)
			err = o.lookAt(ctx, nil)
		}
		o.forget(conversation, anyCall)
		return err
	})
}
