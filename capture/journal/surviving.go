package journal

import (
	"strings"

	"code-timeline/capture/weave"
)

// Survival is how much of an entry's work shows in the difference that a commit makes.
type Survival struct {
	// Made and Kept say that it made edits which say something, and that one of them shows.
	Made, Kept bool
	// Trace says that anything of it shows, if only a bracket, a blank line or the fact that a file exists.
	Trace bool
}

// Survives reports whether the entry is a reason for something in the commit.
func (s Survival) Survives() bool { return s.Kept || s.Trace && !s.Made }

// NoteSurvival adds what these files show of each entry of a commit, which is made after the earlier entries. The state must be settled.
func (s *State) NoteSurvival(survival map[string]Survival, earlier, inCommit func(entryID string) bool) {
	own := weave.Selection(func(step *weave.Step) bool { return awaitsCommit(step) && inCommit(step.Owner.ID) })
	before := func(step *weave.Step) bool { return step.Committed() || step.InEntry() && earlier(step.Owner.ID) }
	after := func(step *weave.Step) bool { return before(step) || own(step) }
	for _, w := range s.files {
		for start, end := range w.Runs((*weave.Step).Uncommitted) {
			run := w[start:end]
			if !run.Has(own) {
				continue
			}
			adds := map[*weave.Step]bool{}
			for _, l := range run {
				adds[l.Added] = adds[l.Added] || weave.HasWords(l.Text)
			}
			// What a step removed only to replace it says nothing once the replacement is gone.
			note := func(step *weave.Step, l weave.Line, shows bool) {
				if !own.Picks(step) {
					return
				}
				created := step == w[0].Added && weave.IsFact(l.Text) && !strings.HasPrefix(l.Text, weave.FactContent)
				telling := weave.HasWords(l.Text) && !created && (step == l.Added || !adds[step])
				was := survival[step.Owner.ID]
				survival[step.Owner.ID] = Survival{Made: was.Made || telling, Kept: was.Kept || telling && shows, Trace: was.Trace || shows}
			}
			for _, l := range run {
				note(l.Added, l, false)
				note(l.Removed, l, false)
			}
			old, now := run.Read(before), run.Read(after)
			for _, e := range weave.Edits(old.Lines, now.Lines) {
				for _, at := range old.At[e.OldStart:e.OldEnd] {
					note(run[at].Removed, run[at], true)
				}
				for _, at := range now.At[e.NewStart:e.NewEnd] {
					note(run[at].Added, run[at], true)
				}
			}
		}
	}
}
