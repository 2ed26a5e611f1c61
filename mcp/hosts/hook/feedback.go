package hook

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"

	"code-timeline/advisor/agent"
	"code-timeline/advisor/delivery"
	"code-timeline/store"
)

// listens reports whether the reviewer's feedback can be delivered to the conversation.
// An agent that ct apply started has no tool to answer with.
func (s *linkedEvent) listens() bool { return s.conversation.Watched && !agent.Applying() }

// brief tells a conversation that starts what waits for it.
func (s *linkedEvent) brief(ctx context.Context) (Output, error) {
	if agent.Applying() {
		return Output{}, delivery.NoteApplying(s.w, s.Conversation)
	}
	text, err := delivery.AtStart(ctx, s.w, s.conversation)
	return s.tell(text), err
}

// feedbackAtPrompt delivers all that is due as a turn begins.
func (s *linkedEvent) feedbackAtPrompt(ctx context.Context) (Output, error) {
	if !s.listens() {
		return Output{}, nil
	}
	noteErr := delivery.NotePrompt(s.w, s.Conversation, s.Cwd)
	if s.Host.NoContextAtPrompt {
		// The feedback waits for the end of the turn.
		return Output{}, noteErr
	}
	text, err := delivery.AtPrompt(ctx, s.w, s.conversation)
	return s.tell(text), errors.Join(noteErr, err)
}

// feedbackAfterTool delivers what the reviewer has sent meanwhile. s is nil for a call outside any linked repository.
func (s *linkedEvent) feedbackAfterTool(ctx context.Context) (Output, error) {
	if s == nil || !s.listens() {
		return Output{}, nil
	}
	text, err := delivery.AtToolCall(ctx, s.w, s.conversation)
	return s.tell(text), err
}

// feedbackAtStop adds all that is due to the answer to the end of a turn, which then goes on.
// Each comment is delivered only once, so this cannot keep the turn going for ever.
func (s *linkedEvent) feedbackAtStop(ctx context.Context, out Output) (Output, error) {
	if !s.listens() || s.Parent != "" && s.Host.SubagentsEndFirst {
		return out, nil
	}
	text, err := delivery.AtTurnEnd(ctx, s.w, s.conversation)
	if text != "" {
		request, advice := cmp.Or(out.Reason, out.Context.Text, out.Context.Reason, out.Followup), out.SystemMessage
		out = s.goOn(strings.TrimSpace(text + "\n\n" + request))
		out.SystemMessage = advice
	}
	if s.Parent == "" {
		err = errors.Join(err, delivery.NoteStop(s.w, s.Conversation, !out.GoesOn()))
	}
	return out, err
}

// stopListening ends the hook that waits for a conversation that is over.
func (s *linkedEvent) stopListening() error { return delivery.NoteEnd(s.w, s.Conversation) }

// Wait runs in the background after a turn of Claude Code, and returns the text to wake it with, or "". It
// returns at once for another host that reads Claude Code's settings. It also does when Claude Code has no
// terminal interface, as under claude -p, because a waiting hook would delay its exit by 30 seconds.
func Wait(ctx context.Context, st *store.Store, ev Event) (string, error) {
	headless := cmp.Or(os.Getenv("CLAUDE_CODE_ENTRYPOINT"), "cli") != "cli"
	if !ev.Host.WakesOnExit || ev.Conversation == "" || ev.Parent != "" || headless || agent.Applying() {
		return "", nil
	}
	w, err := openLinked(st, ev.Cwd)
	if w == nil {
		return "", err
	}
	return delivery.Wait(ctx, w, ev.Conversation)
}
