// Package gitpane owns the Git pane: the advice, and the keys that commit, push,
// stamp and copy the pull request body. Nothing changes the repository until
// what it will do has been shown and agreed to.
package gitpane

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"code-timeline/advisor"
	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/tui/act"
	"code-timeline/tui/keys"
	"code-timeline/tui/list"
	"code-timeline/tui/pane"
)

type advisedMsg struct {
	pane   *Pane
	survey *capture.Survey
	advice *advisor.Advice
	err    error
}

// Pane shows the advice and the topics to commit. It keeps the advice up to date while it is hidden too, because the
// header shows it.
type Pane struct {
	env  *pane.Env
	data *pane.Data
	// advised is the survey that the items came from.
	advised *capture.Survey
	loading bool
	err     error
	// advice is nil until there is some.
	advice *advisor.Advice
	rows   list.List[row]
	// order holds the ids of the topics as the person has ordered them. It is nil until they do.
	order []string

	inDetail bool
	// detailTop is the first row of the detail on screen.
	detailTop int
	boxes     boxes
}

// New returns the pane.
func New(env *pane.Env, data *pane.Data) *Pane { return &Pane{env: env, data: data} }

// SetData gives the pane newer data.
func (p *Pane) SetData(data *pane.Data) { p.data = data }

// Summary returns the most pressing advice, and how many items there are.
func (p *Pane) Summary() (first string, count int) {
	if p.advice != nil && len(p.advice.Items) > 0 {
		return p.advice.Items[0].Title, len(p.advice.Items)
	}
	return "", 0
}

// Scope implements pane.Pane.
func (p *Pane) Scope() keys.Scope { return keys.ScopeGit }

// Update implements pane.Pane.
func (p *Pane) Update(msg tea.Msg) pane.Effect {
	if msg, ok := msg.(advisedMsg); ok && msg.pane == p {
		p.loading, p.advised, p.advice, p.err = false, msg.survey, msg.advice, msg.err
		p.rebuild()
	}
	w, survey := p.data.Workspace, p.data.Pending.Survey
	if survey == nil {
		p.advised, p.advice = nil, nil
		p.rebuild()
	}
	if p.loading || survey == p.advised {
		return nil
	}
	p.loading = true
	return pane.Load(func(ctx context.Context) tea.Msg {
		advice, err := advisor.Advise(ctx, w, survey)
		return advisedMsg{p, survey, advice, err}
	})
}

// Ready implements pane.Pane.
func (p *Pane) Ready(keys.Action) bool {
	return p.data.Surveys > 0 && (p.data.Pending.Survey == nil || p.advised == p.data.Pending.Survey)
}

var commands = map[keys.Action]func(*Pane) pane.Effect{
	keys.Commit: (*Pane).commitOne, keys.CommitAll: (*Pane).commitAll,
	keys.Push:   func(p *Pane) pane.Effect { return push(p.env, p.data.Workspace) },
	keys.Stamp:  func(*Pane) pane.Effect { return stamp() },
	keys.CopyPR: func(p *Pane) pane.Effect { return copyPR(p.data.Workspace) },
}

// topicCommands holds the actions that need a topic.
var topicCommands = map[keys.Action]func(*Pane, *store.Topic) pane.Effect{
	keys.RenameTopic:   (*Pane).rename,
	keys.CommitEarlier: func(p *Pane, topic *store.Topic) pane.Effect { return p.reorder(topic, -1) },
	keys.CommitLater:   func(p *Pane, topic *store.Topic) pane.Effect { return p.reorder(topic, 1) },
}

// adviceKeys holds the key that carries out each kind of advice, and the footer's word for it.
var adviceKeys = map[advisor.Action]keys.Hint{
	advisor.ActionCommit: keys.Offer(keys.Commit, "commit"), advisor.ActionCommitAll: keys.Offer(keys.CommitAll, "commit each topic"),
	advisor.ActionPush: keys.Offer(keys.Push, "push"), advisor.ActionStamp: keys.Offer(keys.Stamp, "stamp"),
	advisor.ActionAcknowledge: keys.Offer(keys.Acknowledge, "acknowledge"),
}

// Do implements pane.Pane.
func (p *Pane) Do(action keys.Action) (pane.Effect, bool) {
	if command := commands[action]; command != nil {
		return command(p), true
	}
	if command := topicCommands[action]; command != nil {
		return p.onTopic(func(topic *store.Topic) pane.Effect { return command(p, topic) }), true
	}
	selected, _ := p.rows.Current()
	current := selected.advice
	switch action {
	case keys.Copy:
		if current.Command == "" {
			return pane.Say("There is no command to copy."), true
		}
		return pane.Copy{Text: current.Command, What: "the command"}, true
	case keys.Acknowledge:
		if current.Drift == nil {
			return pane.Say("Only drift can be acknowledged."), true
		}
		return act.Acknowledge(*current.Drift), true
	case keys.Open:
		if selected.kind == topicRow {
			return showDiff(selected.topic), true
		}
		if hint, ok := adviceKeys[current.Action]; ok {
			return pane.Press(hint.Action), true
		}
		return pane.Say("You have to run this command yourself. %s copies it.", p.env.Keys.Press(keys.Copy)), true
	case keys.NextPane, keys.Left, keys.Right:
		p.inDetail = action == keys.Right || action == keys.NextPane && !p.inDetail
		return nil, true
	case keys.Back:
		handled := p.inDetail
		p.inDetail = false
		return nil, handled
	}
	rows, moves := list.Distance(action, p.boxes.detail.height-2, len(p.detail())+len(p.rows.Rows()))
	p.move(rows, p.inDetail)
	return nil, moves
}

func (p *Pane) move(rows int, inDetail bool) {
	if inDetail {
		p.detailTop = max(min(p.detailTop+rows, len(p.detail())-(p.boxes.detail.height-2)), 0)
	} else if rows != 0 {
		p.rows.Move(rows)
		p.detailTop = 0
	}
}

// Mouse implements pane.Pane.
func (p *Pane) Mouse(event tea.MouseMsg) pane.Effect {
	overDetail := event.X >= p.boxes.list.width || !p.boxes.wide && event.Y >= p.boxes.list.height
	rows := pane.Wheel(event)
	if !overDetail {
		rows = min(max(rows, -1), 1)
	}
	p.move(rows, overDetail)
	if pane.Clicked(event) {
		if p.inDetail = overDetail; !overDetail {
			p.rows.Click(event.Y - 1)
			p.detailTop = 0
		}
	}
	return nil
}

// Hints implements pane.Pane.
func (p *Pane) Hints() []keys.Hint {
	if p.data.Workspace.Repo == nil {
		return []keys.Hint{keys.Offer(keys.Link, "relink"), keys.Offer(keys.Quit, "quit")}
	}
	var hints []keys.Hint
	selected, ok := p.rows.Current()
	if selected.kind == topicRow {
		return []keys.Hint{
			keys.Offer(keys.Commit, "commit this"), keys.Offer(keys.CommitAll, "commit all"), keys.Offer(keys.CommitEarlier, "earlier"),
			keys.Offer(keys.CommitLater, "later"), keys.Offer(keys.RenameTopic, "rename"), keys.Offer(keys.Open, "its diff"),
		}
	}
	current := selected.advice
	if hint, has := adviceKeys[current.Action]; has {
		hints = append(hints, hint)
	}
	if ok {
		hints = append(hints, keys.Offer(keys.Copy, "copy command"))
	}
	for _, action := range []advisor.Action{advisor.ActionCommit, advisor.ActionPush} {
		if action != current.Action {
			hints = append(hints, adviceKeys[action])
		}
	}
	hints = append(hints, keys.Offer(keys.CopyPR, "PR body"))
	if current.Action != advisor.ActionStamp {
		hints = append(hints, adviceKeys[advisor.ActionStamp])
	}
	return hints
}
