package journal

import (
	"cmp"
	"context"
	"maps"

	"code-timeline/capture/weave"
)

// TracePast traces files from the first commit since recording began up to the working tree. Unless detailed is nil, only
// the commits in it are read. The lines that the others removed then have their steps, but may have no text.
func (l *Look) TracePast(ctx context.Context, paths []string, detailed map[string]bool) (*Trace, error) {
	line, err := l.lineageOf(ctx, l.Head.Commit)
	if err != nil {
		return nil, err
	}
	return l.Trace(ctx, &Range{line: line, disk: true, detailed: detailed}, paths)
}

// Weaves returns the state's files. They have the text of the uncommitted steps' lines, and must not be changed.
func (s *State) Weaves() []weave.Weave { return s.Settled().files }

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
