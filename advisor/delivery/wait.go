package delivery

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/fsnotify/fsnotify"

	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/store/process"
)

// Wait sleeps until the reviewer sends something to an idle conversation, and returns it as delivered.
// It returns "" when the conversation or its host ends, or when a later Wait takes its place.
func Wait(ctx context.Context, w *capture.Workspace, id string) (text string, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	// Prefer the host that the prompt hook noted. If that has died since, this process now has another parent.
	self, host := process.Self(), process.Caller()
	if err := updateListener(w, id, func(l *listener) { l.Waiter, host = self, cmp.Or(l.Host, host) }); err != nil {
		return "", err
	}
	hostEnded, parentEnded := host.Ended(ctx), process.Parent().Ended(ctx)
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return "", fmt.Errorf("wait for the reviewer: %w", err)
	}
	defer watcher.Close()
	if err := watcher.Add(store.DeliveryDir(w.Timeline.Dir())); err != nil {
		return "", fmt.Errorf("wait for the reviewer: %w", err)
	}
	for {
		if text, over, err := poll(ctx, w, id, self); over || err != nil {
			return text, err
		}
		select {
		case <-watcher.Events:
		case <-watcher.Errors: // Events were lost, and the next look makes up for them.
		case <-hostEnded:
			return "", nil
		case <-parentEnded:
			return "", nil
		case <-ctx.Done():
			return "", nil
		}
	}
}

// poll takes what was sent to an idle conversation, and reports whether the wait is over.
func poll(ctx context.Context, w *capture.Workspace, id string, self process.Process) (text string, over bool, err error) {
	all, err := readListeners(w)
	if l := all[id]; l.Waiter != self || !l.Idle || len(l.Sent) == 0 {
		return "", l.Waiter != self, err
	}
	if text, err = AtToolCall(ctx, w, store.Conversation{ID: id}); text == "" {
		return "", false, err
	}
	return text, true, errors.Join(err, updateListener(w, id, func(l *listener) { l.Idle, l.Waiter = false, process.Process{} }))
}

// NoteEnd ends the wait of a conversation that is over. What was sent to it goes to the next one.
func NoteEnd(w *capture.Workspace, id string) error {
	if all, err := readListeners(w); all[id].Heard.IsZero() {
		return err
	}
	return updateListener(w, id, func(l *listener) { l.Waiter, l.Sent = process.Process{}, nil })
}
