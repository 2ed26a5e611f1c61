package delivery

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"code-timeline/advisor"
	"code-timeline/advisor/agent"
	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/store/process"
)

const queueTimeout = 15 * time.Second

// When is the moment at which an agent gets what was sent.
type When string

// A working agent gets it at its next tool call. An idle one gets it now if it can be woken, and
// otherwise at its next prompt.
const (
	Now          When = "now"
	NextToolCall When = "nextToolCall"
	NextPrompt   When = "nextPrompt"
)

// Batch is what was sent to one conversation.
type Batch struct {
	Agent store.Agent `json:"agent"`
	When  When        `json:"when"`
	// Comments holds the ids of threads, and Decisions those of proposals and of reverts.
	Comments  []string `json:"comments"`
	Decisions []string `json:"decisions"`
	// Problem says why an idle agent could not be woken.
	Problem string `json:"problem,omitempty"`
}

// Unsent is what no running agent can take. It waits for the next conversation.
type Unsent struct {
	Comments  []string `json:"comments"`
	Decisions []string `json:"decisions"`
	// Copy is the same as text, to paste into an agent.
	Copy string `json:"copy,omitempty"`
}

// Report is the result of Send.
type Report struct {
	Sent   []Batch `json:"sent"`
	Unsent Unsent  `json:"unsent"`
}

// Send marks all waiting feedback for delivery at each agent's next tool call, and wakes the agents that are idle.
// If the same feedback is sent twice, its agent is taken to be idle, since no hook reports an interrupted turn.
func Send(ctx context.Context, w *capture.Workspace) (Report, error) {
	if _, err := w.TakeIn(ctx); err != nil {
		return Report{}, err
	}
	rt, err := newRouter(w)
	if err != nil {
		return Report{}, err
	}
	items, err := rt.waiting(ctx)
	if err != nil {
		return Report{}, err
	}
	var unsent []item
	byConversation := map[string][]item{}
	for _, it := range items {
		if c, found := rt.recipient(it); found {
			byConversation[c.ID] = append(byConversation[c.ID], it)
		} else {
			unsent = append(unsent, it)
		}
	}
	report := Report{Sent: []Batch{}, Unsent: Unsent{Copy: asCopy(unsent)}}
	report.Unsent.Comments, report.Unsent.Decisions = idsOf(unsent)
	for _, c := range rt.conversations {
		if len(byConversation[c.ID]) == 0 {
			continue
		}
		batch, err := rt.send(ctx, c, byConversation[c.ID])
		if err != nil {
			return report, err
		}
		report.Sent = append(report.Sent, batch)
	}
	return report, nil
}

func (rt *router) send(ctx context.Context, c store.Conversation, items []item) (Batch, error) {
	batch := Batch{Agent: c.Agent(), When: NextPrompt}
	batch.Comments, batch.Decisions = idsOf(items)
	again := !slices.ContainsFunc(items, func(it item) bool { return !rt.wasSent(c, it) })
	var l listener
	err := updateListener(rt.w, c.ID, func(stored *listener) {
		stored.Sent, stored.Idle = keysOf(items), stored.Idle || again && c.Parent == "" && canWake(c, *stored)
		l = *stored
	})
	switch {
	case err != nil:
		return batch, err
	case !l.Idle:
		batch.When = NextToolCall
	case !canWake(c, l):
	case c.Host != string(agent.Codex):
		batch.When = Now // The waiting hook has seen the file change.
	default:
		if err := rt.queue(ctx, c, items); err != nil {
			batch.Problem = err.Error()
		} else {
			batch.When = Now
		}
	}
	return batch, nil
}

func canWake(c store.Conversation, l listener) bool {
	return c.Host == string(agent.Codex) || l.Waiter.PID != 0 && !l.Waiter.Gone()
}

// queue starts a turn in Codex. If that fails, the items wait again.
func (rt *router) queue(ctx context.Context, c store.Conversation, items []item) error {
	// The id came from a hook's input, and must not be read as a flag.
	if !store.ValidID(c.ID) || strings.HasPrefix(c.ID, "-") {
		return fmt.Errorf("%.80q is not the id of a Codex thread", c.ID)
	}
	text, taken, err := rt.claim(c, items)
	if text == "" {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, queueTimeout)
	defer cancel()
	cmd := process.Command(ctx, agent.Codex.Program(), "queue", "--thread", c.ID, "--message", text)
	if exists(c.Worktree) {
		cmd.Dir = c.Worktree
	}
	said, err := cmd.CombinedOutput()
	if err == nil {
		return nil
	}
	return errors.Join(fmt.Errorf("codex queue: %w: %.300s", err, strings.Join(strings.Fields(string(said)), " ")),
		rt.w.Timeline.UpdateReceipts(func(receipts store.Receipts) {
			for _, key := range taken {
				delete(receipts, key)
			}
		}))
}

func idsOf(items []item) (comments, decisions []string) {
	comments, decisions = []string{}, []string{}
	for _, it := range items {
		if it.thread != nil {
			comments = append(comments, it.thread.Thread.ID)
		} else {
			decisions = append(decisions, it.entry.ID)
		}
	}
	return comments, decisions
}

func asCopy(items []item) string {
	var threads []capture.PlacedThread
	var parts []string
	for _, it := range items {
		if it.thread != nil {
			threads = append(threads, *it.thread)
		} else {
			parts = append(parts, describeDecision(it.entry)+"\n")
		}
	}
	if len(parts) > 0 {
		parts = []string{"# Decisions\n\n" + strings.Join(parts, "")}
	}
	if len(threads) > 0 {
		parts = slices.Insert(parts, 0, advisor.CommentsMarkdown(threads))
	}
	return strings.Join(parts, "\n")
}
