package journal

import (
	"cmp"
	"context"
	"slices"

	"code-timeline/store"
)

// Group is the paths that renames connect, with all the parts that were recorded for them. Most groups have one path.
type Group struct {
	Paths []string
	Parts []*Part
}

// Groups returns the group of each path, without repeats. It skips the paths that are in done, and adds to done the
// paths of the groups that it returns.
func (l *Look) Groups(ctx context.Context, paths []string, done map[string]bool) ([]*Group, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	anc, err := l.ancestryOf(ctx, l.Head.Commit)
	if err != nil {
		return nil, err
	}
	return l.groupsIn(anc, paths, done), nil
}

func (l *Look) groupsIn(anc *ancestry, paths []string, done map[string]bool) []*Group {
	var groups []*Group
	for _, path := range paths {
		g := &Group{}
		for waiting := []string{path}; len(waiting) > 0; waiting = waiting[1:] {
			if path := waiting[0]; !done[path] && path != "" {
				done[path], g.Paths = true, append(g.Paths, path)
				waiting = append(append(waiting, l.addParts(g, path)...), anc.renamed[path]...)
			}
		}
		if len(g.Paths) > 0 {
			slices.Sort(g.Paths)
			slices.SortStableFunc(g.Parts, func(a, b *Part) int {
				return cmp.Or(a.date().Compare(b.date()), cmp.Compare(a.ID, b.ID), cmp.Compare(a.File, b.File))
			})
			groups = append(groups, g)
		}
	}
	return groups
}

// addParts adds the parts of one path to a group, and returns the other names that they give the file.
func (l *Look) addParts(g *Group, path string) (names []string) {
	add := func(id string, index int, f store.FileSummary, p Part) {
		if names = append(names, f.Path, f.OldPath); f.Path == path {
			p.Owner, p.FileSummary = OwnerOf(id, index, f), f
			g.Parts = append(g.Parts, &p)
		}
	}
	for _, e := range l.Index.Touching(path) {
		for i := range e.Files {
			if f := &e.Files[i]; (f.Path == path || f.OldPath == path) && e.Status == store.StatusChange && Tracked(*f) {
				add(e.ID, i, *f, Part{Entry: e, Origin: e.Origin})
			}
		}
	}
	for _, layer := range l.dismissals[path] {
		add(layer.ID, 0, layer.File.Summary(), Part{Origin: layer.Origin, layer: layer})
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == path || name == "" })
}
