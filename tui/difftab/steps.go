package difftab

import (
	"context"
	"slices"

	"code-timeline/advisor/netdiff"
	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
)

// steps are the parts of a scope in order: its commits, and then any uncommitted work.
type steps struct {
	all []step
	// at counts from 1, and is 0 while the whole scope is on screen.
	at int
	// from is the file that was being read in the whole scope.
	from string
}

type step struct {
	// commit is empty for the uncommitted work.
	commit string
	scope  netdiff.Scope
}

// scope returns the scope to show.
func (s *steps) scope(whole netdiff.Scope) netdiff.Scope {
	if s.at == 0 {
		return whole
	}
	return s.all[s.at-1].scope
}

// withSteps calls then once the steps are known. They are listed anew each time that the whole scope is left.
func (p *Pane) withSteps(then func() pane.Effect) pane.Effect {
	diff := p.listing.diff
	if p.steps.at > 0 {
		return then()
	}
	if diff == nil {
		return pane.Say("There is no diff to step through.")
	}
	survey := p.data.Pending.Survey
	uncommitted := diff.To == "" && survey != nil && len(survey.Git.Changes) > 0
	return pane.Prepare("Listing the commits", func(ctx context.Context) ([]netdiff.Commit, error) {
		return diff.Commits(ctx)
	}, func(commits []netdiff.Commit) pane.Effect {
		p.steps = steps{}
		if n, ok := p.current(); ok {
			p.steps.from = p.listing.files[n].Path
		}
		for _, c := range commits {
			scope := diff.Step(c)
			scope.Unread = diff.Scope.Unread
			p.steps.all = append(p.steps.all, step{c.ID, scope})
		}
		if uncommitted && len(commits) > 0 {
			p.steps.all = append(p.steps.all, step{scope: netdiff.Scope{Kind: netdiff.Uncommitted, Unread: diff.Scope.Unread}})
		}
		return then()
	})
}

// step shows the next or the previous commit. Going back from the first shows the whole scope, and going back from
// there shows the last step.
func (p *Pane) step(direction int) pane.Effect {
	return p.withSteps(func() pane.Effect {
		s := &p.steps
		switch to := s.at + direction; {
		case len(s.all) == 0:
			return pane.Say("This diff has no commits to step through.")
		case to > len(s.all):
			return pane.Say("This is the last step. %s shows the whole diff again.", p.env.Keys.Press(keys.Back))
		case to < 0:
			p.stepTo(len(s.all), "")
		default:
			p.stepTo(to, "")
		}
		return nil
	})
}

func (p *Pane) stepTo(at int, path string) {
	if p.steps.at = at; at == 0 {
		path = p.steps.from
	}
	p.switchScope()
	p.goal = goal{path: path}
}

// showCommit shows a commit, as a step of the scope if it is one.
func (p *Pane) showCommit(id, path string) pane.Effect {
	return p.withSteps(func() pane.Effect {
		if i := slices.IndexFunc(p.steps.all, func(s step) bool { return s.commit == id }); i >= 0 {
			p.stepTo(i+1, path)
		} else {
			p.Open(netdiff.Scope{Kind: netdiff.Range, Range: id}, path, 0)
		}
		return nil
	})
}
