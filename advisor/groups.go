package advisor

import (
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
	var taken, cancelled []*store.Summary
	before := &capture.Composition{}
	for _, entries := range topics(s) {
		with := slices.Concat(taken, entries)
		after, err := s.Compose(ctx, with)
		if err != nil {
			return nil, err
		}
		g := &group{entries: entries, files: steps(before.Files, after.Files), obstacles: after.Obstacles}
		g.omitted = slices.DeleteFunc(slices.Clone(after.Omitted), func(path string) bool { return slices.Contains(before.Omitted, path) })
		switch {
		case g.blocked():
			groups = append(groups, g)
			continue
		case len(g.files) == 0:
			cancelled = append(cancelled, entries...)
		default:
			g.cancelled, cancelled = cancelled, nil
			groups = append(groups, g)
		}
		taken, before = with, after
	}
	return groups, nil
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
