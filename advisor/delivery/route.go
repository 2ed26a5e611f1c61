package delivery

import (
	"context"
	"slices"
	"time"

	"code-timeline/capture"
	"code-timeline/store"
)

// silenceLimit is how long after its last hook a conversation counts as running, if its host's process cannot be seen.
const silenceLimit = 12 * time.Hour

// running reports whether a conversation has hooks that can deliver, and has not ended.
// A host that is killed reports no end, so its process is looked for as well.
func (rt *router) running(id string) bool {
	c, known := rt.conversations.Find(id)
	if !known || c.Ended || !c.Watched || rt.listeners[id].Applying {
		return false
	}
	if c.Parent != "" {
		parent, _ := rt.conversations.Find(c.Parent)
		if parent.Ended {
			return false
		}
		id = c.Parent
	}
	l := rt.listeners[id]
	if l.Host.Visible() {
		return !l.Host.Gone() && !l.closed()
	}
	return time.Since(l.Heard) < silenceLimit || time.Since(c.Started) < silenceLimit
}

// addressee returns the running conversation that an item is kept for. That is its author or, if the author was
// a sub-agent that has ended, the parent. It returns "" if the item goes to whichever conversation comes next.
func (rt *router) addressee(it item) string {
	author, _ := rt.conversations.Find(it.author)
	for _, id := range []string{author.ID, author.Parent} {
		if rt.running(id) {
			return id
		}
	}
	return ""
}

// mayTakeOver reports whether c can be given an item whose author has ended. A sub-agent never can,
// since it has a task of its own.
func mayTakeOver(c store.Conversation, it item) bool {
	return c.Parent == "" && (it.worktree == c.Worktree || it.worktree == "" || !exists(it.worktree))
}

func (rt *router) isFor(c store.Conversation, it item) bool {
	if c.ID != "" && c.ID == it.author {
		return true
	}
	if to := rt.addressee(it); to != "" {
		return to == c.ID
	}
	return mayTakeOver(c, it)
}

// recipient chooses the running conversation to send an item to. If several could take it over, it is
// the one last heard from.
func (rt *router) recipient(it item) (store.Conversation, bool) {
	if to := rt.addressee(it); to != "" {
		return rt.conversations.Find(to)
	}
	candidates := slices.DeleteFunc(slices.Clone(rt.conversations), func(c store.Conversation) bool { return !mayTakeOver(c, it) || !rt.running(c.ID) })
	if len(candidates) == 0 {
		return store.Conversation{}, false
	}
	return slices.MaxFunc(candidates, func(x, y store.Conversation) int { return rt.listeners[x.ID].Heard.Compare(rt.listeners[y.ID].Heard) }), true
}

// Unreachable returns the ids of the threads that wait to be delivered while no agent is running that could take them.
func Unreachable(ctx context.Context, w *capture.Workspace, threads []capture.PlacedThread) ([]string, error) {
	if !slices.ContainsFunc(threads, func(t capture.PlacedThread) bool { return !t.Delivered && len(t.Thread.Unanswered()) > 0 }) {
		return nil, nil
	}
	rt, err := newRouter(w)
	if err != nil {
		return nil, err
	}
	index, err := w.Timeline.Index()
	if err != nil {
		return nil, err
	}
	anyRunning := slices.ContainsFunc(rt.conversations, func(c store.Conversation) bool { return rt.running(c.ID) })
	var ids []string
	for i, t := range threads {
		reachable := anyRunning && slices.ContainsFunc(rt.threadItems(ctx, index, threads[i:i+1]), func(it item) bool {
			_, found := rt.recipient(it)
			return found
		})
		if !reachable && len(rt.undelivered(t.Thread)) > 0 {
			ids = append(ids, t.Thread.ID)
		}
	}
	return ids, nil
}
