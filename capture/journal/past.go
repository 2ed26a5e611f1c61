package journal

import (
	"cmp"
	"maps"

	"code-timeline/capture/weave"
)

// outlined returns the files after a commit from its account alone. It reports false if the commit has to be read.
func (t *tracer) outlined(n *node) (pastFiles, bool) {
	id := t.line.Commits[n.index].ID
	if t.detailed == nil || t.detailed[id] || len(t.recorded) != 1 || len(t.recorded[0].Paths) != len(t.Paths) || t.recorded[0].accounts[id] == nil {
		return nil, false
	}
	a := t.recorded[0].accounts[id]
	before := a.merged(n)
	after := maps.Collect(maps.All(before))
	steps := []*weave.Step{nil}
	for i := range a.Steps {
		steps = append(steps, &a.Steps[i])
	}
	for _, f := range a.Files {
		delete(after, f.From)
	}
	for _, f := range a.Files {
		path := cmp.Or(f.To, f.From)
		after[path] = append(join(committed(f.outline(steps, before[f.From]), id, n.index), before[f.From]), after[path]...)
	}
	return after, true
}

// outline returns the weave of one file of an account, with whatever text the lines had in the file's past.
func (f fileAccount) outline(steps []*weave.Step, past weave.Weave) weave.Weave {
	w := make(weave.Weave, 0, len(past))
	for _, r := range f.Runs {
		for range r.Count {
			l := weave.Line{Added: steps[r.Added], Removed: steps[r.Removed]}
			for found := false; r.Added == 0 && len(past) > 0 && !found; past = past[1:] {
				l.Text, found = past[0].Text, past[0].Removed == nil
			}
			w = append(w, l)
		}
	}
	return w
}
