package advisor

import (
	"context"
	"fmt"
	"slices"

	"code-timeline/advisor/message"
	"code-timeline/advisor/netdiff"
	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/store/exchange"
)

// group is the uncommitted entries of one topic, and what committing them would do.
type group struct {
	entries []*store.Summary
	// cancelled holds the topics just before it that add up to nothing. They are settled by its commit.
	cancelled []*store.Summary
	// files is what changes from the groups before it.
	files []capture.ComposedFile
	// obstacles is empty if the group can be committed after the ready ones before it.
	obstacles []capture.Obstacle
	// omitted lists the files that stay out.
	omitted []capture.Omission
	// hidden is what git hides of the entries' files, which the message must not quote.
	hidden exchange.Hidden
}

func (g *group) blocked() bool { return len(g.obstacles) > 0 }

// message returns the group's commit message, and how many secrets were masked in it.
func (g *group) message(style message.Style) (text string, secrets int) {
	entries, quoted := g.hidden.Summaries(g.entries)
	text, secrets = message.Write(entries, style)
	return text, secrets + quoted
}

// surveyed returns s, or a new survey if s is nil.
func surveyed(ctx context.Context, w *capture.Workspace, s *capture.Survey) (*capture.Survey, error) {
	if s != nil {
		return s, nil
	}
	return w.Survey(ctx)
}

// composeGroups works out each topic's commit on top of the ones before it.
// A blocked topic is left out from under the later ones, and one that changes nothing is not returned.
func composeGroups(ctx context.Context, s *capture.Survey) ([]*group, error) {
	var groups []*group
	var cancelled []*store.Summary
	series, moved := s.Series(), untangler{}
	for waiting := netdiff.Topics(s); len(waiting) > 0; {
		entries := waiting[0]
		composed, err := series.Add(ctx, entries)
		if err != nil {
			return nil, err
		}
		if untangled := moved.untangle(waiting, composed.Obstacles); untangled != nil {
			waiting = untangled
			continue
		}
		waiting = waiting[1:]
		hidden, err := s.Hidden(ctx, entries)
		if err != nil {
			return nil, err
		}
		switch g := (&group{entries: entries, hidden: hidden, files: composed.Files, obstacles: composed.Obstacles, omitted: composed.Omitted}); {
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

// describeObstacles says, a line for each, which lines keep a group from being committed.
func describeObstacles(obstacles []capture.Obstacle) []string {
	var lines []string
	for _, o := range obstacles {
		lines = append(lines, fmt.Sprintf("%s: %s (%s)", spanName(o.Span), o.Reason, entryName(o.Entry)))
	}
	return slices.Compact(lines)
}

// allByGit reports whether each obstacle is a file that git add would not take.
func allByGit(obstacles []capture.Obstacle) bool {
	return !slices.ContainsFunc(obstacles, func(o capture.Obstacle) bool { return !o.ByGit })
}

func where(entries []*store.Summary, keep func(*store.Summary) bool) []*store.Summary {
	return slices.DeleteFunc(slices.Clone(entries), func(e *store.Summary) bool { return !keep(e) })
}

func isFailing(e *store.Summary) bool    { return e.Test.Status == store.TestFailing }
func isUnreviewed(e *store.Summary) bool { return !e.Verified }
