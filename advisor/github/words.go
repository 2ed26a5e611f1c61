package github

import (
	"slices"
	"strings"

	"code-timeline/advisor/report/markup"
	"code-timeline/store"
)

// maxBody is the most that GitHub accepts in a comment or a review. It counts characters, so as many bytes always fit.
const maxBody = 65536

// turnBreak stands between the messages of a thread that is posted as one comment.
const turnBreak = "\n\n---\n\n"

// posted writes a thread as one comment. What the person who posts it wrote stays as it is, a suggestion included.
// The words of an agent or a teammate bear their name, and keep only harmless formatting.
func posted(th store.Thread, person string) string {
	turns := make([]string, len(th.Messages))
	for i, m := range th.Messages {
		if turns[i] = strings.TrimSpace(markup.Visible(strings.ReplaceAll(m.Text, "\r\n", "\n"))); m.Role == store.RoleAgent || m.Author != "" && !store.SamePerson(m.Author, person) {
			turns[i] = "**" + markup.Inline(speaker(m)) + ":**\n\n" + markup.Block(m.Text)
		}
	}
	return clip(strings.Join(turns, turnBreak), maxBody)
}

func speaker(m store.Message) string {
	if m.Role == store.RoleAgent {
		return "Agent"
	}
	name, _, _ := strings.Cut(m.Author, " <")
	return name
}

// isPostedForm reports whether a comment's text starts as a thread does when its author, or anybody else, posts it.
func isPostedForm(text string, th store.Thread) bool {
	first := th.Messages[max(slices.IndexFunc(th.Messages, func(m store.Message) bool { return !m.Deleted }), 0)]
	return slices.ContainsFunc([]string{first.Author, ""}, func(person string) bool {
		start := posted(store.Thread{Messages: []store.Message{first}}, person)
		return text == start || strings.HasPrefix(text, start+turnBreak)
	})
}

// sameLine reports whether two anchors end on the same line: by its text where both quote it, and otherwise by its place.
func sameLine(a, b store.Anchor) bool {
	if len(a.Quote) == 0 || len(b.Quote) == 0 {
		return a.Path == b.Path && a.LineEnd == b.LineEnd
	}
	last := func(a store.Anchor) string { return strings.TrimSpace(string(a.Quote[len(a.Quote)-1])) }
	return last(a) == last(b) || a.Path == b.Path && a.LineEnd == b.LineEnd
}
