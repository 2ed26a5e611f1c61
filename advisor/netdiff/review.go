package netdiff

import (
	"context"
	"slices"

	"code-timeline/capture"
	"code-timeline/capture/journal"
	"code-timeline/store"
)

// entryView is what a scope shows of one entry.
type entryView struct {
	// present says that the scope has some of the entry's edits. outside says that the entry also has code which the
	// scope does not show.
	present, outside bool
	// survives says that the net diff has one of the entry's lines, and unread that one of them is left to read.
	survives, unread bool
}

// entryChecker works out which entries have been read in full. It goes through each file only once.
type entryChecker struct {
	*reader
	// surviving holds, for each file, the entries that have lines in its diff. unreadIn holds those that have lines in
	// the unread part of that diff.
	surviving, unreadIn map[*File]map[string]bool
	// traces holds the trace of each path, without its lines.
	traces map[string]journal.Trace
	survey *capture.Survey
}

// reviewWhatIsRead marks as reviewed each entry of the marked files whose surviving lines are all read. An entry with
// no surviving line is reviewed once the rest of its topic is, or once the whole scope is read.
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
	c := &entryChecker{reader: r, surviving: map[*File]map[string]bool{}, unreadIn: map[*File]map[string]bool{}, traces: map[string]journal.Trace{}}
	for _, topic := range r.index.Topics().Among(members) {
		if !allRead && !slices.ContainsFunc(topic.Entries, func(e *store.Summary) bool { return touched[e.ID] }) {
			continue
		}
		read, err := c.readIn(ctx, topic.Entries, touched, allRead)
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
func (c *entryChecker) readIn(ctx context.Context, topic []*store.Summary, touched map[string]bool, allRead bool) ([]*store.Summary, error) {
	var read []*store.Summary
	gone := map[*store.Summary]bool{}
	begun, finished := false, true
	for _, e := range topic {
		if c.reviewed(e.ID) {
			begun = true
			continue
		}
		if !finished && !touched[e.ID] && !allRead {
			continue // It could be reviewed only along with the whole topic, which is not
			// finished.
		}
		switch s, err := c.viewOf(ctx, e); {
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

// viewOf works out what the scope shows of an entry, and how much of that is unread.
func (c *entryChecker) viewOf(ctx context.Context, e *store.Summary) (entryView, error) {
	isTopic := c.Scope.Kind == Topic
	s := entryView{present: isTopic || c.has(e.Commit)}
	if !s.present && !c.has(c.held[e.ID].Commit) && e.Origin.Branch != c.branch && !slices.ContainsFunc(e.Files, func(f store.FileSummary) bool { return c.named[f.Path] != nil }) {
		return s, nil
	}
	for i, part := range e.Files {
		if !journal.Tracked(part) {
			continue
		}
		t, traced := c.traces[part.Path]
		if !traced {
			whole, err := c.trace(ctx, []string{part.Path})
			if err != nil {
				return s, err
			}
			t = journal.Trace{Paths: whole.Paths, Holds: whole.Holds}
			c.traces[part.Path] = t
		}
		whole, held := t.Holds[journal.OwnerOf(e.ID, i, part)]
		if s.present = s.present || held; !whole && part.Content == store.ContentTyped {
			s.outside = true
		} else if !whole && !isTopic {
			// A file that the scope lacks may be in another commit or uncommitted, or its edits may have cancelled out.
			states, err := c.look().OpenAll(ctx, []string{part.Path})
			if err != nil {
				return s, err
			}
			s.outside = s.outside || held && !c.disk || states[0].Has(e.ID) && !held
		}
		for _, path := range t.Paths {
			if f := c.named[path]; f != nil {
				if err := c.lookAt(ctx, f); err != nil {
					return s, err
				}
				s.survives, s.unread = s.survives || c.surviving[f][e.ID], s.unread || c.unreadIn[f][e.ID]
			}
		}
		if s.present && s.unread {
			return s, nil
		}
	}
	if !s.present && (e.Origin.Base == c.from || c.has(e.Origin.Base)) && e.Origin.Base != c.tip && c.look().Ours(e.Origin) {
		return c.cancelledBeforeCommit(ctx, e)
	}
	return s, nil
}

// cancelledBeforeCommit returns the view of an entry that left no trace in any commit, such as one whose only file was
// deleted again before the commit.
func (c *entryChecker) cancelledBeforeCommit(ctx context.Context, e *store.Summary) (_ entryView, err error) {
	if c.survey == nil {
		if c.survey, err = c.workspace().SurveyKnown(ctx); err != nil {
			return entryView{}, err
		}
	}
	return entryView{present: c.survey.State(e.ID) == capture.StateSuperseded}, nil
}

// lookAt fills in surviving and unreadIn for a file, unless that has been done.
func (c *entryChecker) lookAt(ctx context.Context, f *File) error {
	if c.surviving[f] != nil {
		return nil
	}
	base, today, err := c.readBoth(ctx, f)
	if err != nil {
		return err
	}
	s, err := c.historyOf(ctx, f)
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
	asRead, state, err := c.lookUp(ctx, f)
	switch c.surviving[f] = entries(s.writers(base, today, false)); state {
	case NotRead:
		c.unreadIn[f] = c.surviving[f]
	case PartlyRead:
		c.unreadIn[f] = entries(s.writers(asRead, today, true))
	case Read:
	}
	return err
}
