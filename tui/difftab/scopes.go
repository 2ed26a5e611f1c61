package difftab

import (
	"context"
	"strings"

	"code-timeline/advisor/netdiff"
	"code-timeline/capture/repo"
	"code-timeline/tui/dialog"
	"code-timeline/tui/pane"
	"code-timeline/tui/text"
)

const (
	// recentCommits is how many commits are offered. An older one can be typed.
	recentCommits = 500
)

// chooseScope offers every kind of scope.
func (p *Pane) chooseScope() pane.Effect {
	if p.data.Workspace.Repo == nil {
		return pane.Say("The repository was not found, and a diff needs it.")
	}
	start := 0
	var choices []dialog.Choice
	offer := func(key, label, aside string, scope netdiff.Scope) {
		if scope.Equal(p.whole) {
			start = len(choices)
		}
		choices = append(choices, dialog.Choice{Key: key, Label: label, Aside: aside, Effect: pane.ShowDiff{Scope: scope}})
	}
	offer("b", "The branch", "from its base to the working tree", netdiff.Scope{})
	offer("u", "What is unread", "of the branch", netdiff.Scope{Unread: true})
	offer("w", "Uncommitted work", "staged or not", netdiff.Scope{Kind: netdiff.Uncommitted})
	choices = append(choices,
		dialog.Choice{Key: "c", Label: "A commit…", Effect: pane.Call(p.pickCommit)},
		dialog.Choice{Key: "r", Label: "A range…", Aside: "such as main..origin/feature", Effect: pane.Call(p.askRange)},
	)
	if survey := p.data.Pending.Survey; survey != nil {
		for i, topic := range survey.Topics() {
			offer(digit(i), "Topic: "+text.Truncate(text.Line(topic.Name), 48), text.Entries(len(topic.Entries)), netdiff.Scope{Kind: netdiff.Topic, Topic: topic.Entries[0].ID})
		}
	}
	return dialog.Choose(p.env, "Show the diff of", start, choices...)
}

func (p *Pane) pickCommit() pane.Effect {
	r := p.data.Workspace.Repo
	return pane.Prepare("Listing the commits", func(ctx context.Context) ([]repo.CommitTitle, error) {
		return r.RecentCommits(ctx, recentCommits)
	}, func(commits []repo.CommitTitle) pane.Effect {
		if len(commits) == 0 {
			return pane.Say("Nothing is committed yet.")
		}
		choices := make([]dialog.Choice, len(commits))
		for i, c := range commits {
			choices[i] = dialog.Choice{
				Label: shortCommit(c.ID) + " " + c.Subject, Aside: c.Author,
				Effect: pane.ShowDiff{Scope: netdiff.Scope{Kind: netdiff.Range, Range: c.ID}},
			}
		}
		return dialog.Pick(p.env, "Show the diff of a commit", choices)
	})
}

// askRange asks for a range of commits. If git does not accept it, the diff on screen stays, and the prompt opens again
// with what was typed.
func (p *Pane) askRange() pane.Effect {
	w := p.data.Workspace
	return dialog.Ask(p.env, dialog.Question{
		Title: "Show the diff of a range", Placeholder: "main..origin/feature, HEAD~3..HEAD, or one commit", Verb: "show", Required: true,
		Submit: func(answer string, reopen pane.Effect) pane.Effect {
			scope := netdiff.Scope{Kind: netdiff.Range, Range: strings.TrimSpace(answer)}
			return pane.Wait{Label: "Reading the range", Do: func(ctx context.Context) pane.Effect {
				if _, err := netdiff.Open(ctx, w, scope); err != nil {
					return pane.All{reopen, pane.Fail(err)}
				}
				return pane.ShowDiff{Scope: scope}
			}}
		},
	})
}

// toggleUnread narrows the scope to what is unread of it, or widens it again.
func (p *Pane) toggleUnread() pane.Effect {
	path := ""
	if n, ok := p.current(); ok {
		path = p.listing.files[n].Path
	}
	p.whole.Unread = !p.listing.scope.Unread
	for i := range p.steps.all {
		p.steps.all[i].scope.Unread = p.whole.Unread
	}
	p.switchScope()
	p.goal = goal{path: path}
	return nil
}
