// Package delivery brings the reviewer's comments and decisions to the conversation
// that wrote the lines or, if that has ended, to the next one in the same working tree.
//
// Each is delivered once: it is handed out only after its receipt is saved under the
// project's lock. Only Send wakes an agent. All that a person typed is passed as quoted text.
package delivery

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"code-timeline/capture"
	"code-timeline/store"
)

// rejectionAge is how long a rejection is still delivered. After that, agents find it with search.
const rejectionAge = 7 * 24 * time.Hour

// item is one piece of feedback: a thread with messages to deliver, or a decision on an entry.
type item struct {
	// thread is nil for a decision. messages holds those of its messages that are to be delivered.
	thread   *capture.PlacedThread
	messages []store.Message
	// entry is nil for a thread on an unexplained change.
	entry *store.Summary
	// author is the conversation that wrote the lines, and worktree is where. Either is empty if it is not known.
	author, worktree string
}

func (it item) keys() []string {
	if it.thread == nil {
		return []string{decisionKey(it.entry)}
	}
	keys := make([]string, len(it.messages))
	for i, m := range it.messages {
		keys[i] = m.Key()
	}
	return keys
}

const revertedSuffix = " reverted"

// decisionKey returns the key of a decision's receipt. It changes with the status and the note, so a
// changed decision is delivered again. All the keys of one entry start with its id.
func decisionKey(e *store.Summary) string {
	key := e.ID + " " + string(e.Status) + " " + store.Hash([]byte(e.DecisionNote))[:12]
	if e.Reverted() {
		return key + revertedSuffix
	}
	if e.CodeEdited {
		key += " edited"
	}
	return key
}

// router decides which conversation gets each item. It holds the stored state that this depends on, as
// read at one moment.
type router struct {
	w             *capture.Workspace
	conversations store.Conversations
	listeners     listeners
	receipts      store.Receipts
	typed         store.LocalComments
	// survey is nil until a thread on an unexplained change needs it.
	survey *capture.Survey
}

func newRouter(w *capture.Workspace) (rt *router, err error) {
	rt = &router{w: w}
	if rt.conversations, err = w.Timeline.Conversations(); err != nil {
		return nil, err
	}
	if rt.listeners, err = readListeners(w); err != nil {
		return nil, err
	}
	if rt.receipts, err = w.Timeline.Receipts(); err != nil {
		return nil, err
	}
	rt.typed, err = w.Timeline.LocalComments()
	return rt, err
}

func (rt *router) delivered(key string) bool { return !rt.receipts[key].At.IsZero() }

// waiting lists what no conversation has been given, with the comments first.
func (rt *router) waiting(ctx context.Context) ([]item, error) {
	index, err := rt.w.Timeline.Index()
	if err != nil {
		return nil, err
	}
	items, err := rt.comments(ctx, index)
	if err != nil {
		return nil, err
	}
	// An agent that was told of a revert is also told when the code is back.
	toldReverted := map[string]bool{}
	for key := range rt.receipts {
		if id, _, _ := strings.Cut(key, " "); strings.HasSuffix(key, revertedSuffix) {
			toldReverted[id] = true
		}
	}
	for _, e := range index.All() {
		if rt.hasDecisionDue(e) || e.Status == store.StatusChange && toldReverted[e.ID] {
			it := item{entry: e, author: e.Agent.Conversation, worktree: e.Origin.Worktree}
			// A revert of committed code goes to the conversation that wrote that code.
			if len(e.Reverts) > 0 && index.Find(e.Reverts[0]) != nil {
				it.author = index.Find(e.Reverts[0]).Agent.Conversation
			}
			items = append(items, it)
		}
	}
	return items, nil
}

// hasDecisionDue reports whether an entry has a decision to deliver. A decision that the agent relayed
// itself is not delivered.
func (rt *router) hasDecisionDue(e *store.Summary) bool {
	decided := e.Status == store.StatusAccepted || e.TurnedDown() && e.Origin.Worktree != ""
	if !decided || e.Relayed || rt.delivered(decisionKey(e)) {
		return false
	}
	return e.Status == store.StatusAccepted || isRecent(rt.w, e)
}

func isRecent(w *capture.Workspace, e *store.Summary) bool {
	whole, err := w.Timeline.Get(e.ID)
	return err == nil && time.Since(whole.DecidedAt) < rejectionAge
}

// RecentReverts returns the latest reverts of the past week in the workspace's working tree, oldest first. Each is
// a reverted entry, or the change that reverts committed code. An agent without hooks learns of them in this way.
func RecentReverts(w *capture.Workspace, index *store.Index) (reverts []*store.Summary) {
	const mostRead = 20
	for _, e := range slices.Backward(index.All()) {
		if len(reverts) < mostRead && e.IsRevert() && w.Repo != nil && e.Origin.Worktree == w.Repo.Root {
			reverts = append(reverts, e)
		}
	}
	slices.Reverse(reverts)
	return slices.DeleteFunc(reverts, func(e *store.Summary) bool { return !isRecent(w, e) })
}

func (rt *router) undelivered(th store.Thread) []store.Message {
	return slices.DeleteFunc(th.Unanswered(), func(m store.Message) bool { return rt.delivered(m.Key()) })
}

func (rt *router) comments(ctx context.Context, index *store.Index) ([]item, error) {
	// Placing threads reads the working tree, which most prompts can do without.
	refs, err := rt.w.Timeline.OpenThreads()
	if !slices.ContainsFunc(refs, func(ref store.ThreadRef) bool { return len(rt.undelivered(ref.Thread)) > 0 }) {
		return nil, err
	}
	threads, err := rt.w.OpenThreads(ctx)
	return rt.threadItems(ctx, index, threads), err
}

func (rt *router) threadItems(ctx context.Context, index *store.Index, threads []capture.PlacedThread) []item {
	var items []item
	for i := range threads {
		t := &threads[i]
		it := item{thread: t, messages: rt.undelivered(t.Thread), entry: index.Find(t.EntryID), worktree: rt.typed.Origin(t.Thread.ID).Worktree}
		if len(it.messages) == 0 {
			continue
		}
		if it.entry != nil {
			it.worktree = it.entry.Origin.Worktree
		}
		it.author = rt.earlierRecipient(t.Thread)
		if it.author == "" {
			it.author = rt.writer(ctx, it)
		}
		items = append(items, it)
	}
	return items
}

// earlierRecipient returns the conversation that was given a thread's earlier messages, if it is still running.
func (rt *router) earlierRecipient(th store.Thread) string {
	for _, m := range slices.Backward(th.Messages) {
		if id := rt.receipts[m.Key()].Conversation; rt.running(id) {
			return id
		}
	}
	return ""
}

func exists(dir string) bool {
	_, err := os.Stat(dir)
	return err == nil
}
