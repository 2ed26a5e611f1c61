package store

import (
	"errors"
	"maps"
	"slices"
	"strings"
)

// relatedEntries holds, by id, entries that share regroupings, directly or through one another.
type relatedEntries map[string]*Parts

// namedBy maps an entry's id to the entries whose regroupings name it.
type namedBy map[string][]string

func (x *Index) namedBy() namedBy {
	all := namedBy{}
	for _, s := range x.WithSquashed() {
		for id := range strings.FieldsSeq(s.Related) {
			all[id] = append(all[id], s.ID)
		}
	}
	return all
}

// gather reads and adds the entries that are related to those already in es. It also returns those as they are stored.
func (es relatedEntries) gather(t *Timeline, known namedBy) (stored map[string]Parts, err error) {
	stored, tried := map[string]Parts{}, map[string]bool{}
	for waiting := slices.Collect(maps.Keys(es)); len(waiting) > 0; waiting = waiting[1:] {
		id := waiting[0]
		if tried[id] {
			continue
		}
		if tried[id], waiting = true, append(waiting, known[id]...); es[id] == nil {
			_, parts, err := t.readWithParts(id, true)
			if errors.Is(err, ErrNotFound) {
				continue
			} else if err != nil {
				return nil, err
			}
			stored[id], es[id] = parts, &parts
		}
		waiting = append(waiting, es[id].Regroupings.related()...)
	}
	return stored, nil
}

// resolve works out which regroupings are in effect, and so which entry shows which code and which threads. The result
// depends only on the regroupings that the entries hold, and not on the order in which they came.
func (es relatedEntries) resolve() {
	var all Regroupings
	for _, id := range slices.Sorted(maps.Keys(es)) {
		all = all.merge(es[id].Regroupings)
		es[id].Regrouped = Regrouped{}
	}
	void := all.void()
	var applied Regroupings
	for _, r := range all {
		takesEffect := !void[r.ID] && es.holdsAll(r, applied)
		if takesEffect {
			applied = append(applied, r)
		}
		for _, m := range r.Members {
			if p := es[m.ID]; p != nil && p.Regroupings.find(r.ID) != nil {
				p.Regrouped.note(r, m.Role, takesEffect, void[r.ID])
			}
		}
	}
	es.assignThreads(applied)
	for id, p := range es {
		if p.Regrouped.Into != "" {
			p.Regrouped.Into = es.holder(id)
		}
	}
}

// void returns the regroupings that no longer count. Of two that start from the same code of an entry, the
// earlier gives way, and so does whatever was built on it. Nothing that arrives later makes one count again.
func (rs Regroupings) void() map[string]bool {
	type start struct{ entry, after string }
	latest, void := map[start]string{}, map[string]bool{}
	for _, r := range rs {
		for _, m := range r.Members {
			latest[start{m.ID, m.After}] = r.ID
		}
	}
	for _, r := range rs {
		void[r.ID] = r.Undone || slices.ContainsFunc(r.Members, func(m Member) bool { return latest[start{m.ID, m.After}] != r.ID || void[m.After] })
	}
	return void
}

// holdsAll reports whether a regrouping can take effect: every member that is here and gives or takes code must have
// its new code, or some lines would be shown twice. A member may be absent, since the halves of a split can be
// committed separately. Only a squashed entry needs another, its target, to be here.
func (es relatedEntries) holdsAll(r Regrouping, applied Regroupings) bool {
	return !slices.ContainsFunc(r.Members, func(m Member) bool {
		p := es[m.ID]
		switch {
		case m.Role == Between:
			return false
		case m.After != "" && applied.find(m.After) == nil:
			return true
		case p == nil:
			return false
		case m.Role == Squashed && es[r.onlyMember(SquashTarget)] == nil:
			return true
		}
		own := p.Regroupings.find(r.ID)
		return own == nil || m.Role != Squashed && own.Code.IsZero()
	})
}

// note records what one regrouping means for an entry that has a role in it.
func (g *Regrouped) note(r Regrouping, role MemberRole, takesEffect, void bool) {
	if void {
		g.Void = append(g.Void, r.ID)
	}
	if takesEffect {
		g.Current = r.ID
	}
	if takesEffect && role == Squashed {
		g.Into = r.onlyMember(SquashTarget)
	} else if !takesEffect && role == SplitOff {
		g.Into = r.onlyMember(SplitSource)
	}
}

// onlyMember returns the one member with a role, or "" if a damaged regrouping has none.
func (r Regrouping) onlyMember(role MemberRole) string { return append(r.With(role), "")[0] }

// holder returns the entry that shows an entry's code.
func (es relatedEntries) holder(id string) string {
	for range es {
		if p := es[id]; p != nil && p.Regrouped.Into != "" {
			id = p.Regrouped.Into
		}
	}
	return id
}

// assignThreads makes all copies of a thread the same, and gives one to the entry that has the thread's lines.
func (es relatedEntries) assignThreads(applied Regroupings) {
	var all []Thread
	origin := map[string]string{}
	for _, id := range slices.Sorted(maps.Keys(es)) {
		all = mergeThreads(all, slices.Concat(es[id].Threads, es[id].MovedThreads))
		for _, th := range es[id].Threads {
			origin[th.ID] = id
		}
		for _, th := range es[id].MovedThreads {
			if origin[th.ID] == "" {
				origin[th.ID] = id
			}
		}
	}
	for _, p := range es {
		p.Threads, p.MovedThreads = slices.Clone(p.Threads), slices.Clone(p.MovedThreads)
	}
	for _, th := range all {
		entry := es.entryOf(th.ID, origin[th.ID], applied)
		for id, p := range es {
			own := threadByID(p.Threads, th.ID)
			if own == nil {
				own = threadByID(p.MovedThreads, th.ID)
			}
			switch {
			case own == nil && id == entry:
				p.MovedThreads = mergeThreads(p.MovedThreads, []Thread{th})
			case own == nil:
			case id == entry:
				*own = th
			default:
				*own, p.Regrouped.Away = th, append(p.Regrouped.Away, th.ID)
			}
		}
	}
}

// entryOf returns the entry that shows a thread. It starts at the entry that the thread was written on, and follows the
// regroupings in effect.
func (es relatedEntries) entryOf(thread, entry string, applied Regroupings) string {
	moveTo := func(id string) {
		if es[id] != nil {
			entry = id
		}
	}
	// If the entry was split off and that split is not in effect, its threads belong to the source.
	for range es {
		if g := es[entry].Regrouped; g.Current == "" {
			moveTo(g.Into)
		}
	}
	for _, r := range applied {
		if role := r.Member(entry).Role; role == Squashed {
			moveTo(r.onlyMember(SquashTarget))
		} else if role == SplitSource && slices.Contains(r.Threads, thread) {
			moveTo(r.onlyMember(SplitOff))
		}
	}
	return entry
}
