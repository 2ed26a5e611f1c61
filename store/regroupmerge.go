package store

import (
	"errors"
	"maps"
	"slices"
	"strings"
)

// family holds entries that regroupings tie together, by id.
type family map[string]*Parts

// ties holds, for each entry that a stored regrouping names, the entries that hold such a one.
type ties map[string][]string

func (x *Index) ties() ties {
	all := ties{}
	for _, s := range x.WithSquashed() {
		for id := range strings.FieldsSeq(s.Related) {
			all[id] = append(all[id], s.ID)
		}
	}
	return all
}

// gather adds the entries that are related to those in the family, and returns them as they are stored.
func (f family) gather(t *Timeline, known ties) (stored map[string]Parts, err error) {
	stored, tried := map[string]Parts{}, map[string]bool{}
	for waiting := slices.Collect(maps.Keys(f)); len(waiting) > 0; waiting = waiting[1:] {
		id := waiting[0]
		if tried[id] {
			continue
		}
		if tried[id], waiting = true, append(waiting, known[id]...); f[id] == nil {
			_, parts, err := t.readWithParts(id, true)
			if errors.Is(err, ErrNotFound) {
				continue
			} else if err != nil {
				return nil, err
			}
			stored[id], f[id] = parts, &parts
		}
		waiting = append(waiting, f[id].Regroupings.related()...)
	}
	return stored, nil
}

// resolve works out which regroupings are in effect, and so which entry shows which code and which threads.
// The result depends only on the regroupings that the family holds, and not on the order in which they came.
func (f family) resolve() {
	var all Regroupings
	for _, id := range slices.Sorted(maps.Keys(f)) {
		all = all.merge(f[id].Regroupings)
		f[id].Regrouped = Regrouped{}
	}
	void := all.void()
	var applied Regroupings
	for _, r := range all {
		takesEffect := !void[r.ID] && f.holdsAll(r, applied)
		if takesEffect {
			applied = append(applied, r)
		}
		for _, m := range r.Members {
			if p := f[m.ID]; p != nil && p.Regroupings.find(r.ID) != nil {
				p.Regrouped.note(r, m.Role, takesEffect, void[r.ID])
			}
		}
	}
	f.placeThreads(applied)
	for id, p := range f {
		if p.Regrouped.Into != "" {
			p.Regrouped.Into = f.holder(id)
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

// holdsAll reports whether every entry here that gives or takes code has its share of a regrouping, so that none is shown twice.
// An entry need not be here at all, since the halves of a split can be committed apart. Only one that was squashed needs its target.
func (f family) holdsAll(r Regrouping, applied Regroupings) bool {
	return !slices.ContainsFunc(r.Members, func(m Member) bool {
		p := f[m.ID]
		switch {
		case m.Role == Between:
			return false
		case m.After != "" && applied.find(m.After) == nil:
			return true
		case p == nil:
			return false
		case m.Role == Squashed && f[r.giverOrTaker(SquashTarget)] == nil:
			return true
		}
		own := p.Regroupings.find(r.ID)
		return own == nil || m.Role != Squashed && own.Code.IsZero()
	})
}

func (g *Regrouped) note(r Regrouping, role MemberRole, takesEffect, void bool) {
	if void {
		g.Void = append(g.Void, r.ID)
	}
	if takesEffect {
		g.Current = r.ID
	}
	if takesEffect && role == Squashed {
		g.Into = r.giverOrTaker(SquashTarget)
	} else if !takesEffect && role == SplitOff {
		g.Into = r.giverOrTaker(SplitSource)
	}
}

// giverOrTaker returns the one member with a role, or "" if a damaged regrouping has none.
func (r Regrouping) giverOrTaker(role MemberRole) string { return append(r.With(role), "")[0] }

// holder returns the entry that shows an entry's code.
func (f family) holder(id string) string {
	for range f {
		if p := f[id]; p != nil && p.Regrouped.Into != "" {
			id = p.Regrouped.Into
		}
	}
	return id
}

// placeThreads makes all copies of a thread the same, and gives one to the entry that has the thread's lines.
func (f family) placeThreads(applied Regroupings) {
	var all []Thread
	origin := map[string]string{}
	for _, id := range slices.Sorted(maps.Keys(f)) {
		all = mergeThreads(all, slices.Concat(f[id].Threads, f[id].MovedThreads))
		for _, th := range f[id].Threads {
			origin[th.ID] = id
		}
		for _, th := range f[id].MovedThreads {
			if origin[th.ID] == "" {
				origin[th.ID] = id
			}
		}
	}
	for _, p := range f {
		p.Threads, p.MovedThreads = slices.Clone(p.Threads), slices.Clone(p.MovedThreads)
	}
	for _, th := range all {
		home := f.homeOf(th.ID, origin[th.ID], applied)
		for id, p := range f {
			own := threadByID(p.Threads, th.ID)
			if own == nil {
				own = threadByID(p.MovedThreads, th.ID)
			}
			switch {
			case own == nil && id == home:
				p.MovedThreads = mergeThreads(p.MovedThreads, []Thread{th})
			case own == nil:
			case id == home:
				*own = th
			default:
				*own, p.Regrouped.Away = th, append(p.Regrouped.Away, th.ID)
			}
		}
	}
}

// homeOf follows a thread from the entry that it was written on, through the regroupings in effect.
func (f family) homeOf(thread, home string, applied Regroupings) string {
	moveTo := func(id string) {
		if f[id] != nil {
			home = id
		}
	}
	// An entry whose split is not in effect has never left its source.
	for range f {
		if g := f[home].Regrouped; g.Current == "" {
			moveTo(g.Into)
		}
	}
	for _, r := range applied {
		if role := r.Member(home).Role; role == Squashed {
			moveTo(r.giverOrTaker(SquashTarget))
		} else if role == SplitSource && slices.Contains(r.Threads, thread) {
			moveTo(r.giverOrTaker(SplitOff))
		}
	}
	return home
}
