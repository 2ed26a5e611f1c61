package ledger

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"code-timeline/store"
)

// Group is the paths that recorded renames tie together, and so are accounted for at once.
type Group struct {
	Paths   []string
	entries []*store.Summary
	layers  []*store.Layer
}

// Recorded reports whether any entry or layer touches the group.
func (g *Group) Recorded() bool { return len(g.entries)+len(g.layers) > 0 }

// Group returns the group of a path.
func (m *Moment) Group(path string) *Group {
	g := &Group{}
	seen := map[*store.Summary]bool{}
	for waiting := []string{path}; len(waiting) > 0; {
		path, waiting = m.Name(waiting[0]), waiting[1:]
		if path == "" && len(g.Paths) > 0 || slices.Contains(g.Paths, path) {
			continue
		}
		g.Paths = append(g.Paths, path)
		waiting = append(waiting, formerNames(m.carried, path)...)
		for _, name := range append(formerNames(m.moved, path), path) {
			for _, s := range m.Index.Touching(name) {
				if s.Status == store.StatusChange {
					if !seen[s] {
						seen[s], g.entries = true, append(g.entries, s)
					}
					waiting = append(waiting, otherNames(s, name)...)
				}
			}
			for _, l := range m.layers[name] {
				if !slices.Contains(g.layers, l) {
					g.layers = append(g.layers, l)
				}
				waiting = append(waiting, l.File.Path, l.File.OldPath)
			}
		}
	}
	slices.Sort(g.Paths)
	return g
}

// otherNames returns both names of each rename that an entry made to or from path.
func otherNames(s *store.Summary, path string) (names []string) {
	for _, f := range s.Files {
		if f.OldPath != "" && (f.Path == path || f.OldPath == path) {
			names = append(names, f.Path, f.OldPath)
		}
	}
	return names
}

// Groups returns the groups of the paths, each once. Those in done are left out, and the rest are added to it.
func (m *Moment) Groups(paths []string, done map[string]bool) []*Group {
	var groups []*Group
	for _, path := range paths {
		if done[m.Name(path)] {
			continue
		}
		g := m.Group(path)
		for _, p := range g.Paths {
			done[p] = true
		}
		groups = append(groups, g)
	}
	return groups
}

// Fingerprint identifies all that a group's account depends on, branches and
// stashes aside. It is empty if a change could go unnoticed by it.
func (m *Moment) Fingerprint(g *Group) string {
	var key strings.Builder
	fmt.Fprintln(&key, m.Head, m.BaseCommit)
	for _, path := range g.Paths {
		stamp := m.Repo.Stamp(path)
		if m.Disk.Nested(path) || stamp.Mode.IsDir() || !stamp.Settled() {
			return ""
		}
		fmt.Fprintln(&key, path, stamp)
	}
	for _, s := range g.entries {
		key.WriteString(s.ID)
		key.WriteString(s.Rev)
		if m.IsRecent(s) {
			key.WriteByte('*')
		}
	}
	for _, l := range g.layers {
		key.WriteString(l.ID)
	}
	return store.Hash([]byte(key.String()))
}

// holder is an entry or a layer whose deltas have not been loaded yet.
type holder struct {
	entry *store.Summary
	layer *store.Layer
}

func (h holder) when() (time.Time, string) {
	if h.entry != nil {
		return h.entry.Date, h.entry.ID
	}
	return h.layer.Date, h.layer.ID
}

func (g *Group) newestFirst() []holder {
	holders := make([]holder, 0, len(g.entries)+len(g.layers))
	for _, s := range g.entries {
		holders = append(holders, holder{entry: s})
	}
	for _, l := range g.layers {
		holders = append(holders, holder{layer: l})
	}
	slices.SortFunc(holders, func(a, b holder) int {
		dateA, idA := a.when()
		dateB, idB := b.when()
		return cmp.Or(dateB.Compare(dateA), cmp.Compare(idB, idA))
	})
	return holders
}

// Stamped reports whether the group's newest record is an entry with a stamp.
func (g *Group) Stamped() bool {
	holders := g.newestFirst()
	return len(holders) > 0 && holders[0].entry != nil && holders[0].entry.Commit != ""
}

// Latest returns the date of the group's newest record.
func (g *Group) Latest() time.Time {
	var latest time.Time
	for _, s := range g.entries {
		if s.Date.After(latest) {
			latest = s.Date
		}
	}
	for _, l := range g.layers {
		if l.Date.After(latest) {
			latest = l.Date
		}
	}
	return latest
}
