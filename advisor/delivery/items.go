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

// rejectionAge is how long a rejection is news. After that, agents find it with search.
const rejectionAge = 7 * 24 * time.Hour

// item is a thread with messages to deliver, or a decision.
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

// decisionKey identifies a decision by what it says. All the keys of one entry start with its id.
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

// board is all that decides where an item goes, as read at one moment.
type board struct {
	w             *capture.Workspace
	conversations store.Conversations
	listeners     listeners
	receipts      store.Receipts
	typed         store.Typed
	// survey is nil until a thread on an unexplained change needs it.
	survey *capture.Survey
}

func readBoard(w *capture.Workspace) (b *board, err error) {
	b = &board{w: w}
	if b.conversations, err = w.Timeline.Conversations(); err != nil {
		return nil, err
	}
	if b.listeners, err = readListeners(w); err != nil {
		return nil, err
	}
	if b.receipts, err = w.Timeline.Receipts(); err != nil {
		return nil, err
	}
	b.typed, err = w.Timeline.Typed()
	return b, err
}

func (b *board) delivered(key string) bool { return !b.receipts[key].At.IsZero() }

// waiting lists what no conversation has been given, with the comments first.
func (b *board) waiting(ctx context.Context) ([]item, error) {
	index, err := b.w.Timeline.Index()
	if err != nil {
		return nil, err
	}
	items, err := b.comments(ctx, index)
	if err != nil {
		return nil, err
	}
	// An agent that was told of a revert is also told when the code is back.
	toldReverted := map[string]bool{}
	for key := range b.receipts {
		if id, _, _ := strings.Cut(key, " "); strings.HasSuffix(key, revertedSuffix) {
			toldReverted[id] = true
		}
	}
	for _, e := range index.All() {
		if b.isNews(e) || e.Status == store.StatusChange && toldReverted[e.ID] {
			it := item{entry: e, author: e.Agent.Conversation, worktree: e.Origin.Worktree}
			// A change that reverts committed code is news to whoever wrote that code.
			if len(e.Reverts) > 0 && index.Find(e.Reverts[0]) != nil {
				it.author = index.Find(e.Reverts[0]).Agent.Conversation
			}
			items = append(items, it)
		}
	}
	return items, nil
}

// isNews reports whether an entry has a decision to deliver. An agent knows a decision that it relayed itself.
func (b *board) isNews(e *store.Summary) bool {
	decided := e.Status == store.StatusAccepted || e.TurnedDown() && e.Origin.Worktree != ""
	if !decided || e.Relayed || b.delivered(decisionKey(e)) {
		return false
	}
	return e.Status == store.StatusAccepted || isRecent(b.w, e)
}

func isRecent(w *capture.Workspace, e *store.Summary) bool {
	whole, err := w.Timeline.Get(e.ID)
	return err == nil && time.Since(whole.DecidedAt) < rejectionAge
}

// RecentReverts returns the latest reverts in the workspace's working tree that are still news, oldest first.
// Each is a reverted entry, or the change that reverts committed code. An agent without hooks learns of them in this way.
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

func (b *board) undelivered(th store.Thread) []store.Message {
	return slices.DeleteFunc(th.Unanswered(), func(m store.Message) bool { return b.delivered(m.Key()) })
}

func (b *board) comments(ctx context.Context, index *store.Index) ([]item, error) {
	// Placing threads reads the working tree, which most prompts can do without.
	refs, err := b.w.Timeline.OpenThreads()
	if !slices.ContainsFunc(refs, func(ref store.ThreadRef) bool { return len(b.undelivered(ref.Thread)) > 0 }) {
		return nil, err
	}
	threads, err := b.w.OpenThreads(ctx)
	return b.threadItems(ctx, index, threads), err
}

func (b *board) threadItems(ctx context.Context, index *store.Index, threads []capture.PlacedThread) []item {
	var items []item
	for i := range threads {
		t := &threads[i]
		it := item{thread: t, messages: b.undelivered(t.Thread), entry: index.Find(t.EntryID), worktree: b.typed.Origin(t.Thread.ID).Worktree}
		if len(it.messages) == 0 {
			continue
		}
		if it.entry != nil {
			it.worktree = it.entry.Origin.Worktree
		}
		it.author = b.correspondent(t.Thread)
		if it.author == "" {
			it.author = b.writer(ctx, it)
		}
		items = append(items, it)
	}
	return items
}

// correspondent returns the conversation that was given a thread's earlier messages, if it is still running.
func (b *board) correspondent(th store.Thread) string {
	for _, m := range slices.Backward(th.Messages) {
		if id := b.receipts[m.Key()].Conversation; b.running(id) {
			return id
		}
	}
	return ""
}

func exists(dir string) bool {
	_, err := os.Stat(dir)
	return err == nil
}
