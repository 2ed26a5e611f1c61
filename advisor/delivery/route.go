package delivery

import (
	"context"
	"slices"
	"time"

	"code-timeline/capture"
	"code-timeline/store"
)

// silenceLimit is how long a conversation counts as running without a word, if its host's process cannot be seen.
const silenceLimit = 12 * time.Hour

// running reports whether a conversation has hooks that can deliver, and has not ended.
// A host that is killed reports no end, so its process is looked for as well.
func (b *board) running(id string) bool {
	c, known := b.conversations.Find(id)
	if !known || c.Ended || !c.Watched || b.listeners[id].Applying {
		return false
	}
	if c.Parent != "" {
		parent, _ := b.conversations.Find(c.Parent)
		if parent.Ended {
			return false
		}
		id = c.Parent
	}
	l := b.listeners[id]
	if l.Host.Visible() {
		return !l.Host.Gone() && !l.closed()
	}
	return time.Since(l.Heard) < silenceLimit || time.Since(c.Started) < silenceLimit
}

// addressee returns the running conversation that an item is kept for: its author, or the
// one that started that sub-agent. It is empty if the item goes to whichever comes next.
func (b *board) addressee(it item) string {
	author, _ := b.conversations.Find(it.author)
	for _, id := range []string{author.ID, author.Parent} {
		if b.running(id) {
			return id
		}
	}
	return ""
}

// mayInherit reports whether c can be given an item whose author has ended. A sub-agent has a task of its own.
func mayInherit(c store.Conversation, it item) bool {
	return c.Parent == "" && (it.worktree == c.Worktree || it.worktree == "" || !exists(it.worktree))
}

func (b *board) isFor(c store.Conversation, it item) bool {
	if c.ID != "" && c.ID == it.author {
		return true
	}
	if to := b.addressee(it); to != "" {
		return to == c.ID
	}
	return mayInherit(c, it)
}

// recipient chooses the running conversation to send an item to. Among several heirs it is the one last heard from.
func (b *board) recipient(it item) (store.Conversation, bool) {
	if to := b.addressee(it); to != "" {
		return b.conversations.Find(to)
	}
	heirs := slices.DeleteFunc(slices.Clone(b.conversations), func(c store.Conversation) bool { return !mayInherit(c, it) || !b.running(c.ID) })
	if len(heirs) == 0 {
		return store.Conversation{}, false
	}
	return slices.MaxFunc(heirs, func(x, y store.Conversation) int { return b.listeners[x.ID].Heard.Compare(b.listeners[y.ID].Heard) }), true
}

// Unreachable returns the ids of the threads that wait to be delivered while no agent is running that could take them.
func Unreachable(ctx context.Context, w *capture.Workspace, threads []capture.PlacedThread) ([]string, error) {
	if !slices.ContainsFunc(threads, func(t capture.PlacedThread) bool { return !t.Delivered && len(t.Thread.Unanswered()) > 0 }) {
		return nil, nil
	}
	b, err := readBoard(w)
	if err != nil {
		return nil, err
	}
	index, err := w.Timeline.Index()
	if err != nil {
		return nil, err
	}
	anyRunning := slices.ContainsFunc(b.conversations, func(c store.Conversation) bool { return b.running(c.ID) })
	var ids []string
	for i, t := range threads {
		reachable := anyRunning && slices.ContainsFunc(b.threadItems(ctx, index, threads[i:i+1]), func(it item) bool {
			_, found := b.recipient(it)
			return found
		})
		if !reachable && len(b.undelivered(t.Thread)) > 0 {
			ids = append(ids, t.Thread.ID)
		}
	}
	return ids, nil
}
