package delivery

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"code-timeline/capture"
	"code-timeline/store"
)

// receiptAge is how long a receipt is kept once its comment or decision no longer waits for anything.
const receiptAge = 30 * 24 * time.Hour

// AtPrompt returns what is due to a conversation as a turn begins, or "", and counts it as delivered.
func AtPrompt(ctx context.Context, w *capture.Workspace, c store.Conversation) (string, error) {
	if _, err := w.TakeIn(ctx); err != nil {
		return "", err
	}
	return take(ctx, w, c, (*router).isFor)
}

// AtTurnEnd returns what is due to a conversation as its turn is about to end, and counts it as delivered. Delivering
// keeps the turn going, so teammates' comments on work that was done in another clone wait for the next prompt.
func AtTurnEnd(ctx context.Context, w *capture.Workspace, c store.Conversation) (string, error) {
	return take(ctx, w, c, func(rt *router, c store.Conversation, it item) bool {
		concernsUs := it.worktree != "" || slices.ContainsFunc(it.messages, rt.typed.Has)
		return rt.wasSent(c, it) || concernsUs && rt.isFor(c, it)
	})
}

// AtToolCall returns only what the reviewer has sent with Send, and counts it as delivered. It runs
// after every tool call, so it reads just one small file when nothing was sent.
func AtToolCall(ctx context.Context, w *capture.Workspace, c store.Conversation) (string, error) {
	if all, err := readListeners(w); len(all[c.ID].Sent) == 0 {
		return "", err
	}
	return take(ctx, w, c, (*router).wasSent)
}

func (rt *router) wasSent(c store.Conversation, it item) bool {
	return slices.ContainsFunc(it.keys(), func(key string) bool { return slices.Contains(rt.listeners[c.ID].Sent, key) })
}

func take(ctx context.Context, w *capture.Workspace, c store.Conversation, due func(*router, store.Conversation, item) bool) (string, error) {
	rt, err := newRouter(w)
	if err != nil {
		return "", err
	}
	if err := rt.settleBriefing(c); err != nil {
		return "", err
	}
	items, err := rt.waiting(ctx)
	if err != nil {
		return "", err
	}
	text, taken, err := rt.claim(c, slices.DeleteFunc(slices.Clone(items), func(it item) bool { return !due(rt, c, it) }))
	if err != nil || len(rt.listeners[c.ID].Sent) == 0 {
		return text, err
	}
	// What was sent and has since been resolved, edited or delivered is dropped too.
	left := keysOf(items)
	done := slices.DeleteFunc(slices.Clone(rt.listeners[c.ID].Sent), func(key string) bool {
		return slices.Contains(left, key) && !slices.Contains(taken, key)
	})
	return text, updateListener(w, c.ID, func(l *listener) {
		l.Sent = slices.DeleteFunc(l.Sent, func(key string) bool { return slices.Contains(done, key) })
	})
}

func keysOf(items []item) (keys []string) {
	for _, it := range items {
		keys = append(keys, it.keys()...)
	}
	return keys
}

// claim saves receipts for as many of the items as fit in one message, and returns that message and
// their keys. It leaves out an item that another hook has claimed since the router read its state.
func (rt *router) claim(c store.Conversation, items []item) (text string, taken []string, err error) {
	if len(items) == 0 {
		return "", nil, nil
	}
	open, err := rt.openKeys()
	if err != nil {
		return "", nil, err
	}
	err = rt.w.Timeline.UpdateReceipts(func(receipts store.Receipts) {
		rt.receipts = receipts
		items = slices.DeleteFunc(slices.Clone(items), func(it item) bool { return slices.ContainsFunc(it.keys(), rt.delivered) })
		text, items = rt.compose(items)
		taken = keysOf(items)
		for _, it := range items {
			// Forget the entry's earlier decisions, so that one is delivered again if the reviewer returns to it.
			maps.DeleteFunc(receipts, func(key string, _ store.Receipt) bool {
				return it.thread == nil && strings.HasPrefix(key, it.entry.ID+" ")
			})
		}
		receipts.Give(c.ID, taken)
		maps.DeleteFunc(receipts, func(key string, r store.Receipt) bool { return !open[key] && time.Since(r.At) > receiptAge })
	})
	if err != nil {
		return "", nil, err
	}
	return text, taken, nil
}

// openKeys returns the keys that would be delivered again without their receipts.
func (rt *router) openKeys() (map[string]bool, error) {
	index, err := rt.w.Timeline.Index()
	if err != nil {
		return nil, err
	}
	open := map[string]bool{}
	for _, e := range index.All() {
		if e.Status == store.StatusAccepted {
			open[decisionKey(e)] = true
		}
	}
	refs, err := rt.w.Timeline.OpenThreads()
	for _, ref := range refs {
		for _, m := range ref.Thread.Messages {
			open[m.Key()] = true
		}
	}
	return open, err
}
