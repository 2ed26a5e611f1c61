package review

import (
	"maps"
	"slices"

	"code-timeline/capture"
	"code-timeline/tui/act"
	"code-timeline/tui/dialog"
	"code-timeline/tui/pane"
	"code-timeline/tui/text"
)

func attributionOf(s act.Subject) capture.Attribution {
	switch s := s.(type) {
	case act.Entry:
		return capture.AttributionOf(s.Agent)
	case act.Unexplained:
		return s.Attribution()
	}
	return capture.Attribution{}
}

// actorBadge says who made a row's subject. Only a wide row has room to say which of a host's conversations it was.
func actorBadge(s act.Subject, width int) string {
	m := attributionOf(s)
	switch u, isUnexplained := s.(act.Unexplained); {
	case isUnexplained && u.Preexisting:
		return "earlier"
	case m.Shared:
		return "overlap"
	case m.Background:
		return clip(m.String(), width/3) + "?"
	case width >= roomyRow:
		return text.Truncate(clip(m.Label(), width), width/3)
	}
	return text.Truncate(clip(m.String(), width), width/3)
}

// actorChoice is one thing to filter by: a word that capture.Attribution.Is takes, and how it is shown.
type actorChoice struct{ word, label string }

// pickActor offers the person, each host and each conversation that has a row in the list.
func (l *entryList) pickActor() pane.Effect {
	l.filter.actor = actorChoice{}
	l.rebuild()
	rows, words := map[string]int{}, map[string]string{}
	offer := func(word, label string) { rows[label], words[label] = rows[label]+1, word }
	for _, r := range l.rows.Rows() {
		if r.kind != subjectRow {
			continue
		}
		m := attributionOf(r.subject)
		if m.Person {
			offer(capture.PersonName, capture.PersonName)
		}
		for _, host := range m.Hosts {
			offer(host, host)
		}
		if len(m.Conversations) == 1 && !m.Person {
			offer(m.Conversations[0], m.Label())
		}
	}
	if len(rows) == 0 {
		return pane.Say("Nothing in %s says who made it. That is recorded by the hooks that ct init adds.", l.tab)
	}
	var choices []dialog.Choice
	for _, label := range slices.Sorted(maps.Keys(rows)) {
		choices = append(choices, dialog.Choice{
			Label: text.Line(label), Aside: text.Count(rows[label], "row"), Effect: l.refilter(func() { l.filter.actor = actorChoice{words[label], label} }),
		})
	}
	return dialog.Pick(l.env, l.tab.String()+" by who made it", choices)
}
