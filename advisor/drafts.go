package advisor

import (
	"context"
	"fmt"
	"slices"

	"code-timeline/advisor/message"
	"code-timeline/capture"
	"code-timeline/capture/why"
	"code-timeline/store"
	"code-timeline/store/exchange"
)

// draft is what committing a topic's uncommitted entries would do.
type draft struct {
	// topics holds one topic, or several that cannot be separated. The commit is named after the first.
	topics []*store.Topic
	// entries is oldest first.
	entries []*store.Summary
	// chosen says that the topic was asked for by name.
	chosen bool
	// fixesCommitted says that part of the topic is committed already, and that the first entry here is a fix.
	fixesCommitted bool
	// surviving returns the entries that are the reason for something in the commit.
	surviving func() []*store.Summary
	// cancelled holds the entries of the topics just before this one whose edits cancel out. They get no
	// commit of their own, and are stamped with this one.
	cancelled []*store.Summary
	// files is what changes from the commits before it.
	files []capture.ComposedFile
	// obstacles is empty if the draft can be committed on top of the earlier drafts that have no obstacles.
	obstacles []capture.Obstacle
	// omitted lists the files that stay out.
	omitted []capture.Omission
	// hidden is what git hides of the entries' files, which the message must not quote.
	hidden exchange.Hidden
}

func (d *draft) blocked() bool { return len(d.obstacles) > 0 }

// message returns the commit's message, and how many secrets were masked in it.
func (d *draft) message(style message.Style) (text string, secrets int) {
	entries := d.surviving()
	if len(entries) == 0 {
		entries = d.entries
	}
	// With an empty name, the subject is the title of the first surviving entry. That suits a topic that
	// nobody has named, and a fix to committed work, which must not repeat the subject of the earlier commit.
	name := ""
	if topic := d.topics[0]; topic.Named && !d.fixesCommitted {
		name = topic.Name
	}
	name, inName := d.hidden.Text(name)
	entries, inEntries := d.hidden.Summaries(entries)
	text, secrets = message.ForTopic(name, entries, style)
	return text, secrets + inName + inEntries
}

// surveyed returns s, or a new survey if s is nil.
func surveyed(ctx context.Context, w *capture.Workspace, s *capture.Survey) (*capture.Survey, error) {
	if s != nil {
		return s, nil
	}
	return w.Survey(ctx)
}

// draftCommits works out each commit on top of the ones before it. The user named the first chosen commits of order.
// Later commits are worked out without a topic that is blocked, and a topic that changes nothing gets no draft.
func draftCommits(ctx context.Context, s *capture.Survey, order [][]*store.Topic, chosen int) ([]*draft, error) {
	var drafts []*draft
	var cancelled []*store.Summary
	// commitNumber holds, for each entry that can be committed, the number of its commit, counted from 1.
	series, commitNumber := s.Series(), map[string]int{}
	for i, topics := range order {
		d := &draft{topics: topics, entries: entriesOf(topics), chosen: i < chosen}
		composed, err := series.Add(ctx, d.entries)
		if err != nil {
			return nil, err
		}
		if d.hidden, err = s.Hidden(ctx, d.entries); err != nil {
			return nil, err
		}
		d.files, d.obstacles, d.omitted = composed.Files, composed.Obstacles, composed.Omitted
		d.fixesCommitted = d.entries[0].Fixes != "" && s.CommitOf(s.Index.Topics().Of(d.entries[0].ID).Entries[0].ID) != ""
		d.surviving = func() []*store.Summary {
			// Where that cannot be found out, the message has every entry.
			entries, _ := why.SurvivingIn(ctx, s, d.entries, func(id string) bool { return commitNumber[id] > 0 && commitNumber[id] <= i })
			return entries
		}
		if d.blocked() {
			drafts = append(drafts, d)
			continue
		}
		for _, e := range d.entries {
			commitNumber[e.ID] = i + 1
		}
		if len(d.files) == 0 {
			cancelled = append(cancelled, d.entries...)
		} else {
			d.cancelled, cancelled, drafts = cancelled, nil, append(drafts, d)
		}
	}
	return drafts, nil
}

// entriesOf returns the entries of some topics, oldest first.
func entriesOf(topics []*store.Topic) (entries []*store.Summary) {
	for _, t := range topics {
		entries = append(entries, t.Entries...)
	}
	slices.SortStableFunc(entries, func(a, b *store.Summary) int { return a.Date.Compare(b.Date) })
	return entries
}

// describeObstacles says, a line for each, which lines keep a topic from being committed.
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
