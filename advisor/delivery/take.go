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
	return take(ctx, w, c, (*board).isFor)
}

// AtTurnEnd is AtPrompt for a turn that is about to end. What teammates say to
// each other about work that was done elsewhere does not keep the turn going.
func AtTurnEnd(ctx context.Context, w *capture.Workspace, c store.Conversation) (string, error) {
	return take(ctx, w, c, func(b *board, c store.Conversation, it item) bool {
		concernsUs := it.worktree != "" || slices.ContainsFunc(it.messages, b.typed.Has)
		return b.wasSent(c, it) || concernsUs && b.isFor(c, it)
	})
}

// AtToolCall is AtPrompt for only what the reviewer has sent. It reads one small file when there is nothing.
func AtToolCall(ctx context.Context, w *capture.Workspace, c store.Conversation) (string, error) {
	if all, err := readListeners(w); len(all[c.ID].Sent) == 0 {
		return "", err
	}
	return take(ctx, w, c, (*board).wasSent)
}

func (b *board) wasSent(c store.Conversation, it item) bool {
	return slices.ContainsFunc(it.keys(), func(key string) bool { return slices.Contains(b.listeners[c.ID].Sent, key) })
}

func take(ctx context.Context, w *capture.Workspace, c store.Conversation, due func(*board, store.Conversation, item) bool) (string, error) {
	b, err := readBoard(w)
	if err != nil {
		return "", err
	}
	if err := b.settleBriefing(c); err != nil {
		return "", err
	}
	items, err := b.waiting(ctx)
	if err != nil {
		return "", err
	}
	text, taken, err := b.claim(c, slices.DeleteFunc(slices.Clone(items), func(it item) bool { return !due(b, c, it) }))
	if err != nil || len(b.listeners[c.ID].Sent) == 0 {
		return text, err
	}
	// What was sent and has since been resolved, edited or delivered is dropped too.
	left := keysOf(items)
	done := slices.DeleteFunc(slices.Clone(b.listeners[c.ID].Sent), func(key string) bool {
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

// claim saves receipts for as many of the items as fit in one message, and returns that message and their keys.
// It leaves out an item that another hook has claimed since the board was read.
func (b *board) claim(c store.Conversation, items []item) (text string, taken []string, err error) {
	if len(items) == 0 {
		return "", nil, nil
	}
	open, err := b.openKeys()
	if err != nil {
		return "", nil, err
	}
	err = b.w.Timeline.UpdateReceipts(func(receipts store.Receipts) {
		b.receipts = receipts
		items = slices.DeleteFunc(slices.Clone(items), func(it item) bool { return slices.ContainsFunc(it.keys(), b.delivered) })
		text, items = b.compose(items)
		taken = keysOf(items)
		for _, it := range items {
			// A decision that is changed back is news again.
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
func (b *board) openKeys() (map[string]bool, error) {
	index, err := b.w.Timeline.Index()
	if err != nil {
		return nil, err
	}
	open := map[string]bool{}
	for _, e := range index.All() {
		if e.Status == store.StatusAccepted {
			open[decisionKey(e)] = true
		}
	}
	refs, err := b.w.Timeline.OpenThreads()
	for _, ref := range refs {
		for _, m := range ref.Thread.Messages {
			open[m.Key()] = true
		}
	}
	return open, err
}
