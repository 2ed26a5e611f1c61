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

// AtStart tells a conversation that starts of the accepted proposals and the unanswered comments.
// Where hooks report prompts, those deliver the text, and this only counts what is open.
// Without them no other moment comes, so every conversation is briefed.
func AtStart(ctx context.Context, w *capture.Workspace, c store.Conversation) (string, error) {
	b, err := readBoard(w)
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
	if slices.ContainsFunc(b.conversations, func(c store.Conversation) bool { return c.Watched }) {
		return b.reminder(c, index, accepted, threads), err
	}
	text, whole := b.briefing(accepted, RecentReverts(w, index), threads)
	if len(whole) > 0 && c.ID != "" && err == nil {
		err = updateListener(w, c.ID, func(l *listener) { l.Briefed = whole })
	}
	return text, err
}

// reminder counts what is open in c's working tree and is not in the hands of another running conversation.
func (b *board) reminder(c store.Conversation, index *store.Index, accepted []*store.Summary, threads []capture.PlacedThread) string {
	concerns := func(e *store.Summary, key, worktree string) bool {
		it := item{author: b.receipts[key].Conversation, worktree: worktree}
		if e != nil {
			it.worktree = e.Origin.Worktree
			if it.author == "" {
				it.author = e.Agent.Conversation
			}
		}
		return b.isFor(c, it)
	}
	var comments, proposals int
	for _, t := range threads {
		if concerns(index.Find(t.EntryID), t.Thread.Unanswered()[0].Key(), b.typed.Origin(t.Thread.ID).Worktree) {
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

// briefing names the first few of each kind. It also returns the keys of those that it leaves nothing out of.
func (b *board) briefing(accepted, reverts []*store.Summary, threads []capture.PlacedThread) (text string, whole []string) {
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
			if !b.typed.Has(last) {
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

// settleBriefing gives receipts for a briefing, once its conversation has turned out to have the other hooks.
func (b *board) settleBriefing(c store.Conversation) error {
	briefed := b.listeners[c.ID].Briefed
	if len(briefed) == 0 {
		return nil
	}
	err := b.w.Timeline.UpdateReceipts(func(receipts store.Receipts) {
		receipts.Give(c.ID, briefed)
		b.receipts = receipts
	})
	if err != nil {
		return err
	}
	return updateListener(b.w, c.ID, func(l *listener) { l.Briefed = nil })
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
