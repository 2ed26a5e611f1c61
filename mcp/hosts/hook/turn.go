package hook

import (
	"context"
	"errors"

	"code-timeline/store"
)

// Prompt notes that a turn begins, and that the edits made since the last one are the person's.
func Prompt(ctx context.Context, st *store.Store, ev Event) (Output, error) {
	s, err := open(st, ev, prompted)
	if s == nil || ev.Conversation == "" {
		return Output{}, err
	}
	beginErr := s.w.BeginTurn(ctx, ev.Conversation)
	out, err := s.feedbackAtPrompt(ctx)
	return out, errors.Join(beginErr, err)
}

// BeforeTool notes that a tool call begins.
func BeforeTool(ctx context.Context, st *store.Store, ev Event) (Output, error) {
	s, err := open(st, ev, watched)
	if err != nil {
		return Output{}, err
	}
	return Output{}, beginCall(ctx, st, s, ev)
}

// AfterTool notes that a tool call is over, and that what it changed is its conversation's.
func AfterTool(ctx context.Context, st *store.Store, ev Event) (Output, error) {
	s, err := open(st, ev, watched)
	if err != nil {
		return Output{}, err
	}
	endErr := endCall(ctx, st, s, ev)
	out, err := s.feedbackAfterTool(ctx)
	return out, errors.Join(endErr, err)
}

// End notes that a conversation is over, with its sub-agents.
func End(ctx context.Context, st *store.Store, ev Event) (Output, error) {
	s, err := open(st, ev, ended)
	if s == nil || ev.Conversation == "" {
		return Output{}, err
	}
	all, err := s.w.Timeline.Conversations()
	for _, c := range all {
		if err == nil && (c.ID == ev.Conversation || c.Parent == ev.Conversation) {
			if _, err = s.w.Timeline.UpdateConversation(c.ID, ended); err == nil {
				err = s.w.EndConversation(ctx, c.ID)
			}
		}
	}
	return Output{}, errors.Join(err, s.stopListening())
}
