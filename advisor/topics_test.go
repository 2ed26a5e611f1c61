package advisor_test

import (
	"strings"
	"testing"

	"code-timeline/capture"
	"code-timeline/store"
)

func TestEachConversationHasItsOwnTopic(t *testing.T) {
	t.Parallel()
	// An edit is a conversation, a line of a.txt and, for a jump, a mark.
	for edits, want := range map[string]string{
		"A1 B9 A2 B5! A3": "A1 A2 A3, B9, B5!",
		"A1 B9 A9":        "B9, A1 A9",
		"A1 B1 B9 A9":     "A1 B1 B9 A9",
	} {
		s, lines := newSite(t), strings.Split(numberedLines("a", 30), "\n")
		for edit := range strings.FieldsSeq(edits) {
			lines[edit[1]-'1'] = edit
			s.Write("a.txt", strings.Join(lines, "\n"))
			req := capture.Request{Title: edit, Explanation: "Why.", Files: []capture.FileRequest{{Path: "a.txt"}}, Agent: store.Agent{Conversation: edit[:1]}}
			if strings.HasSuffix(edit, "!") {
				req.Relation = store.Relation{Type: store.RelationJump, Note: "Another topic"}
			}
			_, err := s.w.Record(t.Context(), req)
			noError(t, err)
		}
		var commits []string
		for _, c := range s.plan(true).Commits {
			var titles []string
			for _, e := range c.Entries {
				titles = append(titles, e.Title)
			}
			commits = append(commits, strings.Join(titles, " "))
		}
		same(t, "the commits of "+edits, strings.Join(commits, ", "), want)
	}
}
