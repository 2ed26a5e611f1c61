package capture

import (
	"context"
	"slices"

	"code-timeline/capture/origin"
	"code-timeline/capture/weave"
	"code-timeline/store"
)

// Reason is a Blame with the reasons that its entry hides.
type Reason struct {
	Blame
	// Earlier has the entries that wrote those of the lines which this one only reformatted or moved.
	Earlier []Blame
}

// Reasons is Why for the lines from first to last, or for all if first is 0. It also finds the earlier reasons of those lines.
func (w *Workspace) Reasons(ctx context.Context, name string, first, last int) ([]Reason, error) {
	checked := first
	if last > first {
		checked = 0 // A range may reach beyond the file.
	}
	f, err := w.openForWhy(ctx, name, checked)
	if err != nil {
		return nil, err
	}
	// The entries' own hunks rule most lines out, so that commits are seldom read.
	past := newPast(w.Timeline, f.Look, map[string]bool{})
	reasons, suspects := []Reason{}, []int{}
	for _, b := range f.blameOf(first, last) {
		reasons = append(reasons, Reason{Blame: b})
		for line := b.LineStart; line <= b.LineEnd; line++ {
			text := f.disk.Lines[line-1]
			if asked := first == 0 || first <= line && line <= last; !asked || !weave.HasWords(text) && line != checked {
				continue
			}
			if e := past.entry(b.Entry.ID); e != nil && past.recorded(e).mayBeCosmetic(text) {
				suspects = append(suspects, line)
			}
		}
	}
	earlier, err := past.earlierWriters(ctx, f, suspects)
	for i := range reasons {
		reasons[i].addEarlier(earlier)
	}
	return reasons, err
}

func (r *Reason) addEarlier(writers map[int][]*store.Summary) {
	for line := r.LineStart; line <= r.LineEnd; line++ {
		for _, e := range writers[line] {
			if at := slices.IndexFunc(r.Earlier, func(b Blame) bool { return b.Entry == e && b.LineEnd == line-1 }); at >= 0 {
				r.Earlier[at].LineEnd = line
			} else if e.ID != r.Entry.ID {
				r.Earlier = append(r.Earlier, Blame{line, line, e})
			}
		}
	}
}

// earlierWriters returns, for some of a file's lines, the last entries that did more than reformat or move each.
// It reads only the commits that it must, and starts again whenever it has met new ones.
func (p *past) earlierWriters(ctx context.Context, f *askedFile, lines []int) (map[int][]*store.Summary, error) {
	writers := map[int][]*store.Summary{}
	for len(lines) > 0 {
		today, err := p.today(ctx, f)
		if err != nil {
			return nil, err
		}
		unread, unfinished := map[string]bool{}, []int{}
		for _, line := range lines {
			found := writerSearch{past: p, seen: map[pastLine]bool{}}
			if err := found.from(ctx, today[line-1]); err != nil {
				return nil, err
			}
			if writers[line] = found.writers; len(found.unread) > 0 {
				unfinished = append(unfinished, line)
			}
			for _, commit := range found.unread {
				unread[commit] = true
			}
		}
		for commit := range unread {
			p.detailed[commit] = true
		}
		lines = unfinished
		clear(p.files)
	}
	return writers, nil
}

// writerSearch looks for the entries that gave one line its meaning.
type writerSearch struct {
	*past
	seen    map[pastLine]bool
	writers []*store.Summary
	// unread lists the commits that the search could not go through, as their lines were not read.
	unread []string
}

func (s *writerSearch) from(ctx context.Context, l pastLine) (err error) {
	if l.file == nil || l.step() == nil || s.seen[l] {
		return nil
	}
	s.seen[l] = true
	e, commit := s.writer(l), l.step().Commit
	kind, earlier := origin.Changed, []pastLine(nil)
	switch {
	case e != nil && !s.recorded(e).mayBeCosmetic(l.text()):
	case commit != "" && !s.detailed[commit]:
		s.unread = append(s.unread, commit)
		return nil
	default:
		if kind, earlier, err = s.before(ctx, l); err != nil {
			return err
		}
	}
	if !kind.Cosmetic() {
		if e != nil && !slices.Contains(s.writers, s.look.Index.Find(e.ID)) {
			s.writers = append(s.writers, s.look.Index.Find(e.ID))
		}
		return nil
	}
	for _, l := range earlier {
		if err := s.from(ctx, l); err != nil {
			return err
		}
	}
	return nil
}
