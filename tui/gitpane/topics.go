package gitpane

import (
	"context"
	"errors"
	"slices"
	"strings"

	"code-timeline/advisor"
	"code-timeline/advisor/netdiff"
	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/tui/act"
	"code-timeline/tui/dialog"
	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
	"code-timeline/tui/theme"
)

// topics returns the uncommitted topics in the order that the person chose, with newer topics at the end.
func (p *Pane) topics() []*store.Topic {
	if p.advice == nil {
		return nil
	}
	place := func(t *store.Topic) int {
		if i := slices.Index(p.order, t.ID); i >= 0 {
			return i
		}
		return len(p.order)
	}
	return slices.SortedStableFunc(slices.Values(p.advice.Topics), func(a, b *store.Topic) int { return place(a) - place(b) })
}

// choose returns the choice to commit these topics. It names each by its first entry.
func choose(topics ...*store.Topic) advisor.CommitChoice {
	var choice advisor.CommitChoice
	for _, topic := range topics {
		choice.Topics = append(choice.Topics, topic.Entries[0].ID)
	}
	return choice
}

// commitOne commits the topic under the cursor, or else the first.
func (p *Pane) commitOne() pane.Effect {
	var choice advisor.CommitChoice
	if current, _ := p.rows.Current(); current.kind == topicRow {
		choice = choose(current.topic)
	} else if topics := p.topics(); p.order != nil && len(topics) > 0 {
		choice = choose(topics[0])
	}
	return p.commitChosen(choice)
}

// commitChosen commits the chosen topics. After a join it retries with the same choice, because the join may have moved
// the cursor to another topic.
func (p *Pane) commitChosen(choice advisor.CommitChoice) pane.Effect {
	return commit(p.env, p.data.Workspace, choice, pane.Call(func() pane.Effect { return p.commitChosen(choice) }))
}

func (p *Pane) commitAll() pane.Effect {
	var choice advisor.CommitChoice
	if p.order != nil {
		choice = choose(p.topics()...)
	}
	choice.All = true
	return commit(p.env, p.data.Workspace, choice, pane.Press(keys.CommitAll))
}

// onTopic performs an action on the selected topic. If the cursor is on advice, it only moves the cursor to the first
// topic.
func (p *Pane) onTopic(do func(*store.Topic) pane.Effect) pane.Effect {
	current, _ := p.rows.Current()
	switch topics := p.topics(); {
	case current.kind == topicRow:
		return do(current.topic)
	case len(topics) == 0:
		return pane.Say("No topic waits for a commit.")
	default:
		p.rows.Select(topicKey(topics[0]))
		return pane.Say("That key works on a topic. The cursor is now on the first.")
	}
}

func (p *Pane) rename(topic *store.Topic) pane.Effect {
	return act.RenameTopic(p.env, topic.Entries[0].ID, topic.Name)
}

func showDiff(topic *store.Topic) pane.Effect {
	return pane.ShowDiff{Scope: netdiff.Scope{Kind: netdiff.Topic, Topic: topic.Entries[0].ID}}
}

// reorder swaps a topic with the next, or with the one before for a negative direction, if their lines allow it.
func (p *Pane) reorder(topic *store.Topic, direction int) pane.Effect {
	topics := p.topics()
	from := slices.Index(topics, topic)
	to := from + direction
	if to < 0 || to >= len(topics) {
		return pane.Say("This topic is already the %s.", map[int]string{-1: "first", 1: "last"}[direction])
	}
	topics[from], topics[to] = topics[to], topics[from]
	var order []string
	for _, t := range topics {
		order = append(order, t.ID)
	}
	w, survey, choice := p.data.Workspace, p.advised, choose(topics...)
	done := "Put " + act.Quote(topics[min(from, to)].Name) + " before " + act.Quote(topics[max(from, to)].Name)
	// The order is not stored. The Save writes nothing, and is there so that u can undo the swap.
	saved := pane.Saved{Text: done, Undo: func() error { return nil }, Undone: p.setOrder(p.order)}
	swap := pane.Save{Then: p.setOrder(order), Do: func(context.Context, *capture.Workspace) (pane.Saved, error) { return saved, nil }}
	return pane.Wait{Label: "Trying that order", Do: func(ctx context.Context) pane.Effect {
		_, err := advisor.PlanCommits(ctx, w, survey, choice)
		if refused, ok := errors.AsType[*advisor.OrderError](err); ok {
			return pane.Call(func() pane.Effect { return offerJoin(p.env, "These cannot change places", refused.Inseparable, nil) })
		}
		if err != nil {
			return pane.Fail(err)
		}
		return swap
	}}
}

func (p *Pane) setOrder(order []string) pane.Effect {
	return pane.Call(func() pane.Effect {
		p.order = order
		p.rebuild()
		return nil
	})
}

// offerJoin names the lines that tie some topics together, and offers to join the topics. The effect after is carried
// out once they are joined.
func offerJoin(env *pane.Env, title string, inseparable advisor.Inseparable, after pane.Effect) pane.Effect {
	inseparable.Topics = slices.SortedStableFunc(slices.Values(inseparable.Topics), func(a, b *store.Topic) int { return a.Entries[0].Date.Compare(b.Entries[0].Date) })
	named := max(slices.IndexFunc(inseparable.Topics, func(t *store.Topic) bool { return t.Named }), 0)
	outcome := "Joining them makes one topic and one commit: " + act.Quote(inseparable.Topics[named].Name) + "."
	return dialog.Tell(env, dialog.Text{
		Title: title, Width: 90,
		Rows: func(width int, th *theme.Theme) []string {
			rows := pane.Paragraph(th.Text, strings.Join(inseparable.Lines, "\n"), width)
			return slices.Concat(rows, []string{""}, pane.Paragraph(th.Muted, outcome, width))
		},
		Choices: []dialog.Choice{{Key: "y", Label: "join them", Effect: act.JoinTopics(inseparable.EntryIDs(), after)}, {Key: "n", Label: "no"}},
	})
}
