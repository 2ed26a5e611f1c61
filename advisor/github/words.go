package github

import (
	"slices"
	"strings"

	"code-timeline/advisor/markup"
	"code-timeline/store"
)

// maxBody is the most that GitHub accepts in a comment or a review. It counts characters, so as many bytes always fit.
const maxBody = 65536

// turnBreak stands between the messages of a thread that is posted as one comment.
const turnBreak = "\n\n---\n\n"

// postedText writes a thread as one GitHub comment. The messages of the person who posts it stay as they are, so a
// suggestion block works. Those of an agent or a teammate get the speaker's name, and keep only harmless formatting.
func postedText(th store.Thread, person string) string {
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

// isPostedForm reports whether a comment starts with a thread's first message, as it reads when its
// author or somebody else posts it.
func isPostedForm(text string, th store.Thread) bool {
	first := th.Messages[max(slices.IndexFunc(th.Messages, func(m store.Message) bool { return !m.Deleted }), 0)]
	return slices.ContainsFunc([]string{first.Author, ""}, func(person string) bool {
		start := postedText(store.Thread{Messages: []store.Message{first}}, person)
		return text == start || strings.HasPrefix(text, start+turnBreak)
	})
}

// sameLine reports whether two anchors end on the same line. Without quotes it compares the file and
// the line number. With quotes, the text must be the same, and so must the number or one neighbouring
// line. If the files' names differ, both neighbouring lines must be the same.
func sameLine(a, b store.Anchor) bool {
	samePlace := a.Path == b.Path && a.LineEnd == b.LineEnd
	if len(a.Quote) == 0 || len(b.Quote) == 0 {
		return samePlace
	}
	x, y := lastLineOf(a), lastLineOf(b)
	above, below := x.above != "" && x.above == y.above, x.below != "" && x.below == y.below
	return x.text == y.text && (samePlace || a.Path == b.Path && (above || below) || above && below)
}

// quotedLine is a line between its neighbours, each of which is empty if it is not known.
type quotedLine struct{ above, text, below string }

func lastLineOf(a store.Anchor) quotedLine {
	lines := slices.Concat([]store.Text{""}, a.Above, a.Quote, a.Below, []store.Text{""})
	at := len(a.Above) + len(a.Quote)
	text := func(i int) string { return strings.Replace(string(lines[i]), "\r\n", "\n", 1) }
	return quotedLine{text(at - 1), strings.TrimSpace(text(at)), text(at + 1)}
}
