package netdiff

import (
	"context"
	"slices"

	"code-timeline/capture"
	"code-timeline/capture/journal"
	"code-timeline/store"
)

// standing is what a scope shows of one entry.
type standing struct {
	// present says that the scope has some of its edits, and outside that it also has code which the scope does not show.
	present, outside bool
	// survives says that the net diff has a line of its, and unread that some line of its is left to read.
	survives, unread bool
}

// judge works out which entries have been read. It looks at each file once.
type judge struct {
	*reader
	// surviving and left hold, for each file, the entries that have lines in its diff and in the unread part of that.
	surviving, left map[*File]map[string]bool
	// traces holds the trace of each path, without its lines.
	traces map[string]journal.Trace
	survey *capture.Survey
}

// reviewWhatIsRead reviews each entry of the marked files whose surviving lines are all read.
// An entry of which nothing survives is reviewed once the rest of its topic is, or once the whole scope is read.
func (d *Diff) reviewWhatIsRead(ctx context.Context, m *Marked) error {
	r, err := d.reader(ctx, false)
	if err != nil {
		return err
	}
	members := slices.DeleteFunc(slices.Clone(r.index.All()), func(e *store.Summary) bool { return !d.mayHold(e) })
	if !slices.ContainsFunc(members, func(e *store.Summary) bool { return !r.reviewed(e.ID) }) {
		return nil
	}
	touched := map[string]bool{}
	for _, mark := range m.added {
		for _, id := range mark.Entries {
			touched[id] = true
		}
	}
	allRead := !slices.ContainsFunc(d.all, func(f *File) bool { return r.state(ctx, f) != Read })
	j := &judge{reader: r, surviving: map[*File]map[string]bool{}, left: map[*File]map[string]bool{}, traces: map[string]journal.Trace{}}
	for _, topic := range r.index.Topics().Among(members) {
		if !allRead && !slices.ContainsFunc(topic.Entries, func(e *store.Summary) bool { return touched[e.ID] }) {
			continue
		}
		read, err := j.readIn(ctx, topic.Entries, touched, allRead)
		for _, e := range read {
			if err == nil {
				err = m.review(e.ID, r.person, true)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// readIn returns those of a topic's entries that are read and not yet reviewed.
func (j *judge) readIn(ctx context.Context, topic []*store.Summary, touched map[string]bool, allRead bool) ([]*store.Summary, error) {
	var read []*store.Summary
	gone := map[*store.Summary]bool{}
	begun, finished := false, true
	for _, e := range topic {
		if j.reviewed(e.ID) {
			begun = true
			continue
		}
		if !finished && !touched[e.ID] && !allRead {
			continue // Only the end of the topic could review it.
		}
		switch s, err := j.standingOf(ctx, e); {
		case err != nil:
			return nil, err
		case !s.present:
		case s.outside || s.unread || s.survives && !touched[e.ID] && !allRead:
			finished = false
		default:
			read, gone[e], begun = append(read, e), !s.survives, begun || s.survives
		}
	}
	if !allRead && (!begun || !finished) {
		read = slices.DeleteFunc(read, func(e *store.Summary) bool { return gone[e] })
	}
	return read, nil
}

func (j *judge) standingOf(ctx context.Context, e *store.Summary) (standing, error) {
	isTopic := j.Scope.Kind == Topic
	s := standing{present: isTopic || j.has(e.Commit)}
	if !s.present && !j.has(j.held[e.ID].Commit) && e.Origin.Branch != j.branch && !slices.ContainsFunc(e.Files, func(f store.FileSummary) bool { return j.named[f.Path] != nil }) {
		return s, nil
	}
	for i, part := range e.Files {
		if !journal.Tracked(part) {
			continue
		}
		t, traced := j.traces[part.Path]
		if !traced {
			whole, err := j.trace(ctx, []string{part.Path})
			if err != nil {
				return s, err
			}
			t = journal.Trace{Paths: whole.Paths, Holds: whole.Holds}
			j.traces[part.Path] = t
		}
		whole, held := t.Holds[journal.OwnerOf(e.ID, i, part)]
		if s.present = s.present || held; !whole && part.Content == store.ContentTyped {
			s.outside = true
		} else if !whole && !isTopic {
			// A file that the scope lacks may be in another commit or uncommitted, or its edits may have cancelled out.
			states, err := j.look().OpenAll(ctx, []string{part.Path})
			if err != nil {
				return s, err
			}
			s.outside = s.outside || held && !j.disk || states[0].Has(e.ID) && !held
		}
		for _, path := range t.Paths {
			if f := j.named[path]; f != nil {
				if err := j.lookAt(ctx, f); err != nil {
					return s, err
				}
				s.survives, s.unread = s.survives || j.surviving[f][e.ID], s.unread || j.left[f][e.ID]
			}
		}
		if s.present && s.unread {
			return s, nil
		}
	}
	if !s.present && (e.Origin.Base == j.from || j.has(e.Origin.Base)) && e.Origin.Base != j.tip && j.look().Ours(e.Origin) {
		return j.cancelledBeforeCommit(ctx, e)
	}
	return s, nil
}

// cancelledBeforeCommit is the standing of an entry that left no trace in any commit, as one does whose only file was removed again.
func (j *judge) cancelledBeforeCommit(ctx context.Context, e *store.Summary) (_ standing, err error) {
	if j.survey == nil {
		if j.survey, err = j.workspace().SurveyKnown(ctx); err != nil {
			return standing{}, err
		}
	}
	return standing{present: j.survey.State(e.ID) == capture.StateSuperseded}, nil
}

func (j *judge) lookAt(ctx context.Context, f *File) error {
	if j.surviving[f] != nil {
		return nil
	}
	base, today, err := j.readBoth(ctx, f)
	if err != nil {
		return err
	}
	s, err := j.storyOf(ctx, f)
	if err != nil {
		return err
	}
	entries := func(w *writers) map[string]bool {
		ids := map[string]bool{}
		for _, step := range w.steps(w.edits...) {
			if step.InEntry() {
				ids[step.Owner.ID] = true
			}
		}
		return ids
	}
	known, state, err := j.lookUp(ctx, f)
	switch j.surviving[f] = entries(s.writers(base, today, false)); state {
	case NotRead:
		j.left[f] = j.surviving[f]
	case PartlyRead:
		j.left[f] = entries(s.writers(known, today, true))
	case Read:
	}
	return err
}
