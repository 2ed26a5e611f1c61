package hosts

import (
	"context"
	"fmt"
	"slices"
)

// Plan is what an operation will do. Making one changes nothing.
type Plan struct {
	Steps []*Step `json:"steps"`
	// Problems are what cannot be done, each with its cause. They do not stop the steps.
	Problems []string `json:"problems"`
	// Notes are for the user to read afterwards.
	Notes []string `json:"notes"`
}

// Step is one change to one file.
type Step struct {
	// Host is empty for a step that concerns no host, such as linking the repository.
	Host   Name   `json:"host,omitempty"`
	Action string `json:"action"`
	File   string `json:"file,omitempty"`
	// Command is the host's own command that the step runs, if any.
	Command []string `json:"command,omitempty"`
	// Replaces is another program's registration that the step removes. It needs the user's consent.
	Replaces string `json:"replaces,omitempty"`
	Done     bool   `json:"done"`

	// needs is a step without which this one is pointless.
	needs *Step
	// note joins the plan's notes once the step is done.
	note string
	run  func(context.Context) error
}

func newPlan() *Plan {
	return &Plan{Steps: []*Step{}, Problems: []string{}, Notes: []string{}}
}

// Decline takes a step out of the plan, with those that depend on it.
func (p *Plan) Decline(declined *Step) {
	p.Steps = slices.DeleteFunc(p.Steps, func(step *Step) bool {
		for step != nil && step != declined {
			step = step.needs
		}
		return step != nil
	})
}

// Run carries the steps out. One that fails becomes a problem and holds back
// only those that depend on it. The error is the context's.
func (p *Plan) Run(ctx context.Context) error {
	for _, step := range p.Steps {
		if err := ctx.Err(); err != nil {
			return err
		}
		if step.needs != nil && !step.needs.Done {
			continue
		}
		if err := step.run(ctx); err != nil {
			p.problemf("could not %s: %v", step.Action, err)
			continue
		}
		step.Done = true
		if step.note != "" {
			p.Notes = append(p.Notes, step.note)
		}
	}
	return nil
}

// add appends step, which depends on needs, and returns what the next step should depend on.
func (p *Plan) add(step, needs *Step) *Step {
	if step == nil {
		return needs
	}
	step.needs = needs
	p.Steps = append(p.Steps, step)
	return step
}

func (p *Plan) problemf(format string, args ...any) {
	p.Problems = append(p.Problems, fmt.Sprintf(format, args...))
}

func (p *Plan) leftAlone(err error) {
	p.problemf("%v. It was left alone: fix it and run this again", err)
}
