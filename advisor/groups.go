package advisor

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"code-timeline/capture"
	"code-timeline/store"
)

// group is the uncommitted entries of one topic, and what committing them would do.
type group struct {
	entries []*store.Summary
	// cancelled holds the topics just before it that add up to nothing. They are settled by its commit.
	cancelled []*store.Summary
	// files is what changes from the groups before it.
	files []fileStep
	// obstacles is empty if the group can be committed after the ready ones before it.
	obstacles []capture.Obstacle
	// omitted lists the secret files that stay out.
	omitted []string
}

// fileStep is a file as a group leaves it.
type fileStep struct {
	capture.ComposedFile
	// previous is the file as an earlier group left it, or nil if that is as HEAD has it.
	previous *capture.ComposedFile
	// restored says that the group puts HEAD's version back; only Path is then set.
	restored bool
}

func (g *group) blocked() bool { return len(g.obstacles) > 0 }

// surveyed returns s, or a new survey if s is nil.
func surveyed(ctx context.Context, w *capture.Workspace, s *capture.Survey) (*capture.Survey, error) {
	if s != nil {
		return s, nil
	}
	return w.Survey(ctx)
}

// topics cuts the live entries at each jump. A jump that was itself committed
// or dropped still divides the entries around it; one made elsewhere does not.
func topics(s *capture.Survey) [][]*store.Summary {
	if len(s.Live) == 0 {
		return nil
	}
	all := s.Index.All()
	first := len(all) - 1
	for all[first].ID != s.Live[0].ID {
		first--
	}
	var cut [][]*store.Summary
	live, jumped := s.Live, true
	for _, e := range all[first:] {
		isJump := e.Status == store.StatusChange && e.Relation.Type == store.RelationJump
		if e.ID != live[0].ID {
			jumped = jumped || isJump && e.Origin.Worktree == live[0].Origin.Worktree && e.Origin.Branch == live[0].Origin.Branch
			continue
		}
		if jumped || isJump {
			cut = append(cut, nil)
		}
		cut[len(cut)-1], jumped = append(cut[len(cut)-1], e), false
		if live = live[1:]; len(live) == 0 {
			break
		}
	}
	return cut
}

// composeGroups works out each topic's commit on top of the ones before it.
// A blocked topic is left out from under the later ones, and one that changes nothing is not returned.
func composeGroups(ctx context.Context, s *capture.Survey) ([]*group, error) {
	var groups []*group
	var cancelled []*store.Summary
	var sofar series
	for _, entries := range topics(s) {
		g, err := sofar.add(ctx, s, entries)
		switch {
		case err != nil:
			return nil, err
		case g.blocked():
			groups = append(groups, g)
		case len(g.files) == 0:
			cancelled = append(cancelled, entries...)
		default:
			g.cancelled, cancelled = cancelled, nil
			groups = append(groups, g)
		}
	}
	return groups, nil
}

// series is HEAD with the topics so far made on it.
type series struct {
	entries []*store.Summary
	files   []capture.ComposedFile
	omitted []string
	// renamed says that a commit has renamed some entry's file, so that names no longer show which entries share one.
	renamed bool
}

// add composes a topic, and takes it into the series unless it is blocked.
// Only the entries that it shares files with are composed again, which keeps many topics cheap.
func (c *series) add(ctx context.Context, s *capture.Survey, entries []*store.Summary) (*group, error) {
	related, names := sharingFiles(entries, c.entries)
	if c.renamed {
		related = slices.Concat(c.entries, entries)
	}
	after, err := s.Compose(ctx, related)
	if err != nil {
		return nil, err
	}
	if !c.renamed && slices.ContainsFunc(after.Files, func(f capture.ComposedFile) bool { return !names[f.Path] }) {
		c.renamed = true
		return c.add(ctx, s, entries)
	}
	var before, others []capture.ComposedFile
	for _, f := range c.files {
		if c.renamed || names[f.Path] {
			before = append(before, f)
		} else {
			others = append(others, f)
		}
	}
	g := &group{entries: entries, files: steps(before, after.Files), obstacles: after.Obstacles}
	g.omitted = slices.DeleteFunc(after.Omitted, func(path string) bool { return slices.Contains(c.omitted, path) })
	if !g.blocked() {
		c.entries, c.files, c.omitted = append(c.entries, entries...), slices.Concat(others, after.Files), append(c.omitted, g.omitted...)
	}
	return g, nil
}

// sharingFiles returns the entries with those of the others that a chain of shared files ties to them, and all their paths.
func sharingFiles(entries, others []*store.Summary) (related []*store.Summary, names map[string]bool) {
	names, others = map[string]bool{}, slices.Clone(others)
	for joining := entries; len(joining) > 0; {
		related = append(related, joining...)
		for _, e := range joining {
			for _, f := range e.Files {
				names[f.Path], names[cmp.Or(f.OldPath, f.Path)] = true, true
			}
		}
		tied := func(e *store.Summary) bool {
			return slices.ContainsFunc(e.Files, func(f store.FileSummary) bool { return names[f.Path] || names[f.OldPath] })
		}
		joining = where(others, tied)
		others = slices.DeleteFunc(others, tied)
	}
	return related, names
}

// steps returns what differs between two compositions, in order of path.
func steps(before, after []capture.ComposedFile) []fileStep {
	earlier := map[string]*capture.ComposedFile{}
	for i := range before {
		earlier[before[i].Path] = &before[i]
	}
	var changed []fileStep
	for _, f := range after {
		was := earlier[f.Path]
		if delete(earlier, f.Path); was == nil || was.Mode != f.Mode || was.FromDisk != f.FromDisk || !slices.Equal(was.Data, f.Data) {
			changed = append(changed, fileStep{ComposedFile: f, previous: was})
		}
	}
	for path, was := range earlier {
		changed = append(changed, fileStep{ComposedFile: capture.ComposedFile{Path: path}, previous: was, restored: true})
	}
	slices.SortFunc(changed, func(a, b fileStep) int { return strings.Compare(a.Path, b.Path) })
	return changed
}

// describeObstacles says, a line for each, which lines keep a group from being committed.
func describeObstacles(obstacles []capture.Obstacle) []string {
	var lines []string
	for _, o := range obstacles {
		lines = append(lines, fmt.Sprintf("%s: %s (%s)", spanName(o.Span), o.Reason, entryName(o.Entry)))
	}
	return slices.Compact(lines)
}

func where(entries []*store.Summary, keep func(*store.Summary) bool) []*store.Summary {
	return slices.DeleteFunc(slices.Clone(entries), func(e *store.Summary) bool { return !keep(e) })
}

func isFailing(e *store.Summary) bool    { return e.Test.Status == store.TestFailing }
func isUnreviewed(e *store.Summary) bool { return !e.Verified }
