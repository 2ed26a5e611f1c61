package delivery

import (
	"fmt"

	"code-timeline/advisor/agent"
)

// Sentences says what was sent, and what was not, in a sentence each.
func (r Report) Sentences() []string {
	var sentences []string
	for _, batch := range r.Sent {
		sentences = append(sentences, batch.sentence())
	}
	if u := r.Unsent; u.Copy != "" {
		sentences = append(sentences, "No agent with ct's hooks is running to take "+counted(u.Comments, u.Decisions)+".")
	}
	if len(sentences) == 0 {
		return []string{"No comment or decision is waiting to be sent."}
	}
	return sentences
}

func (b Batch) sentence() string {
	who, what := "the agent", counted(b.Comments, b.Decisions)
	if engine, err := agent.ParseEngine(b.Agent.Host); err == nil {
		who = engine.Title()
	}
	switch {
	case b.When == Now:
		return fmt.Sprintf("Woke %s with %s.", who, what)
	case b.When == NextToolCall:
		return fmt.Sprintf("Sent %s to %s, for its next tool call.", what, who)
	case b.Problem != "":
		return fmt.Sprintf("Could not wake %s (%s). It gets %s at its next prompt.", who, b.Problem, what)
	}
	return fmt.Sprintf("Could not wake %s. It gets %s at its next prompt.", who, what)
}

func counted(comments, decisions []string) string {
	return both(count(len(comments), "comment"), count(len(decisions), "decision"))
}

// count returns a phrase such as "2 comments", or "" for none.
func count(n int, noun string) string {
	switch n {
	case 0:
		return ""
	case 1:
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func both(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + " and " + b
}
