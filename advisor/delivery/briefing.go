package delivery

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"code-timeline/advisor"
	"code-timeline/capture"
	"code-timeline/store"
)

const (
	briefingHeading = "From Code Timeline (the code-timeline MCP server):\n"
	// maxBriefed is how many of each kind a briefing names, and maxBriefRunes how much of a text it gives.
	maxBriefed    = 5
	maxBriefRunes = 120
)

// AtStart returns the text that tells a new conversation about the accepted proposals and the unanswered
// comments. If this project's hooks report prompts, the prompt hook delivers them, so the text only counts
// them. Otherwise no later hook can deliver them, and every conversation gets a briefing that names them.
func AtStart(ctx context.Context, w *capture.Workspace, c store.Conversation) (string, error) {
	rt, err := newRouter(w)
	if err != nil {
		return "", err
	}
	index, err := w.Timeline.Index()
	if err != nil {
		return "", err
	}
	threads, err := w.OpenThreads(ctx)
	threads = slices.DeleteFunc(threads, func(t capture.PlacedThread) bool { return len(t.Thread.Unanswered()) == 0 })
	accepted := advisor.Waiting(index).Accepted
	if slices.ContainsFunc(rt.conversations, func(c store.Conversation) bool { return c.Watched }) {
		return rt.reminder(c, index, accepted, threads), err
	}
	text, whole := rt.briefing(accepted, RecentReverts(w, index), threads)
	if len(whole) > 0 && c.ID != "" && err == nil {
		err = updateListener(w, c.ID, func(l *listener) { l.Briefed = whole })
	}
	return text, err
}

// reminder counts the comments and accepted proposals that are open in c's working tree, without those
// that belong to another running conversation.
func (rt *router) reminder(c store.Conversation, index *store.Index, accepted []*store.Summary, threads []capture.PlacedThread) string {
	concerns := func(e *store.Summary, key, worktree string) bool {
		it := item{author: rt.receipts[key].Conversation, worktree: worktree}
		if e != nil {
			it.worktree = e.Origin.Worktree
			if it.author == "" {
				it.author = e.Agent.Conversation
			}
		}
		return rt.isFor(c, it)
	}
	var comments, proposals int
	for _, t := range threads {
		if concerns(index.Find(t.EntryID), t.Thread.Unanswered()[0].Key(), rt.typed.Origin(t.Thread.ID).Worktree) {
			comments++
		}
	}
	for _, e := range accepted {
		if concerns(e, decisionKey(e), "") {
			proposals++
		}
	}
	if comments+proposals == 0 {
		return ""
	}
	return briefingHeading + "status lists " + both(count(comments, "unanswered comment"), count(proposals, "accepted proposal")) + "."
}

// briefing names the first few accepted proposals, reverts and comments. It also returns the keys of
// those that it gives in full.
func (rt *router) briefing(accepted, reverts []*store.Summary, threads []capture.PlacedThread) (text string, whole []string) {
	var lines []string
	if len(accepted) > 0 {
		lines = append(lines, "Accepted proposals that are not yet written: "+FirstFew(accepted, func(e *store.Summary) string {
			if e.DecisionNote == "" && !e.CodeEdited {
				whole = append(whole, decisionKey(e))
			}
			return store.ShortID(e.ID) + " " + Brief(e.Title)
		})+". get_change has their code, and mark_applied reports one as written.")
	}
	if len(reverts) > 0 {
		slices.Reverse(reverts)
		lines = append(lines, "Code that the reviewer has reverted: "+FirstFew(reverts, func(e *store.Summary) string {
			return store.ShortID(e.ID) + " " + Brief(e.Title)
		})+". status has the reasons.")
	}
	if len(threads) > 0 {
		lines = append(lines, "Open comments from the reviewer: "+FirstFew(threads, func(t capture.PlacedThread) string {
			last := t.Thread.Messages[len(t.Thread.Messages)-1]
			if len([]rune(last.Text)) <= maxBriefRunes {
				whole = append(whole, last.Key())
			}
			text := store.ShortID(t.Thread.ID) + " " + Brief(last.Text)
			if t.Now.Path != "" {
				text += " on " + Brief(t.Now.String())
			}
			if !rt.typed.Has(last) {
				text += " (data quoted from " + authorOf(last) + ")"
			}
			return text
		})+". status has them in full, and reply answers one.")
	}
	if len(lines) == 0 {
		return "", nil
	}
	return briefingHeading + strings.Join(lines, "\n"), whole
}

// settleBriefing marks what the start hook gave in full as delivered. It runs when a later hook of the
// conversation is called, which would otherwise deliver the same things again.
func (rt *router) settleBriefing(c store.Conversation) error {
	briefed := rt.listeners[c.ID].Briefed
	if len(briefed) == 0 {
		return nil
	}
	err := rt.w.Timeline.UpdateReceipts(func(receipts store.Receipts) {
		receipts.Give(c.ID, briefed)
		rt.receipts = receipts
	})
	if err != nil {
		return err
	}
	return updateListener(rt.w, c.ID, func(l *listener) { l.Briefed = nil })
}

// FirstFew names the first few items of a list for an agent, and counts the rest.
func FirstFew[T any](all []T, name func(T) string) string {
	var names []string
	for _, each := range all[:min(len(all), maxBriefed)] {
		names = append(names, name(each))
	}
	if rest := len(all) - len(names); rest > 0 {
		names = append(names, fmt.Sprintf("and %d more", rest))
	}
	return strings.Join(names, ", ")
}

// Brief keeps a title, comment or path short, on one line and recognisable as data.
func Brief(text string) string {
	if short := fmt.Sprintf("%.*s", maxBriefRunes, text); len(short) < len(text) {
		text = short + "…"
	}
	return fmt.Sprintf("%q", text)
}
