package capture

import (
	"context"
	"slices"

	"code-timeline/capture/diff"
	"code-timeline/capture/journal"
	"code-timeline/capture/weave"
	"code-timeline/store"
)

// topicFor returns the topic of a change that is about to be saved: the one that it names, else that of what it
// fixes, else its conversation's current one. A jump starts a topic, and so does the first change after a topic's commit.
func (w *Workspace) topicFor(ctx context.Context, l *journal.Look, e *store.Entry, named string) (store.Membership, error) {
	if named != "" {
		topic, err := l.Index.Topics().Destination(named, e.Summary())
		return topic.Joining(), err
	}
	if e.Fixes != "" {
		if topic := l.Index.Topics().Of(w.fixedEntry(l.Index, e.Fixes)); topic != nil {
			return topic.Joining(), nil
		}
	}
	if e.Relation.Type != store.RelationJump {
		if current, ok := currentTopic(ctx, l, e); ok {
			return current, nil
		}
	}
	return store.TopicName{ID: e.ID}.Joining(), nil
}

// currentTopic returns the topic of the conversation's last change, if that topic is not committed yet. If the change
// was left on another branch, it tries the conversation's last change on this branch instead.
func currentTopic(ctx context.Context, l *journal.Look, e *store.Entry) (store.Membership, bool) {
	first := true
	for _, last := range slices.Backward(l.Index.WithSquashed()) {
		sameBranch := last.Origin.Branch == e.Origin.Branch
		if !last.WasWritten() || len(last.Reverts) > 0 || last.Agent.Conversation != e.Agent.Conversation || !first && !sameBranch || !l.Local(last.Origin) {
			continue
		}
		// The usual case needs no look at the other entries.
		if last.Status == store.StatusChange && last.Into == "" && last.Topic.ID != "" && last.Topic.ID == last.Topic.Recorded && recordedAlongside(last, e) {
			return last.Topic, true
		}
		if topic := l.Index.Topics().After(last); topic != nil && (recordedAlongside(last, e) || stillOpen(ctx, l, topic, e)) {
			return topic.Joining(), true
		}
		if first = false; sameBranch {
			break
		}
	}
	return store.Membership{}, false
}

// recordedAlongside reports whether no commit lies between two entries.
func recordedAlongside(earlier *store.Summary, e *store.Entry) bool {
	return earlier.Origin.Base == e.Origin.Base && earlier.Origin.Branch == e.Origin.Branch
}

// stillOpen reports whether some of a topic would go into the same commit as e. A commit made by hand leaves no stamp, so the journal is asked.
func stillOpen(ctx context.Context, l *journal.Look, topic *store.Topic, e *store.Entry) bool {
	var paths []string
	for _, member := range topic.Entries {
		if recordedAlongside(member, e) || e.Commit != "" && member.Commit == e.Commit {
			return true
		}
		// A stamp is out of date once git reset has gone back to the commit under the entry.
		if member.Commit == "" || member.Origin.Base == l.Head.Commit {
			paths = append(paths, DriftablePaths(member)...)
		}
	}
	// A file that cannot be read must not stop the recording of others.
	states, _ := l.OpenAll(ctx, paths)
	return slices.ContainsFunc(states, func(state *journal.State) bool {
		outcomes, _ := state.Outcomes(ctx, func(*journal.Part) bool { return false })
		return slices.ContainsFunc(outcomes, func(o journal.Outcome) bool {
			// An edit that was undone by hand waits for a commit again once e records that undoing.
			undone := o.State == journal.Dropped && slices.ContainsFunc(e.Files, func(f store.File) bool { return f.Path == o.Path })
			return topic.Has(o.ID) && (o.State == journal.Live && !o.Idle || undone)
		})
	})
}

// maxQuotedWriters bounds the entries that are read to find who wrote a comment's lines.
const maxQuotedWriters = 50

// fixedEntry returns the id of the entry that a change mends, given the whole id of an entry or a comment. For a comment
// that belongs to no entry, it is the latest entry that added one of the quoted lines. It is empty if there is none.
func (w *Workspace) fixedEntry(index *store.Index, fixes string) string {
	if index.Find(fixes) != nil {
		return fixes
	}
	if i := slices.IndexFunc(index.All(), func(e *store.Summary) bool { return slices.Contains(e.ThreadIDs, fixes) }); i >= 0 {
		return index.All()[i].ID
	}
	threads, _ := w.Timeline.AllLooseThreads() // The change is worth recording even if its topic must be a guess.
	i := slices.IndexFunc(threads, func(th store.Thread) bool { return th.ID == fixes })
	if i < 0 {
		return ""
	}
	anchor := threads[i].Anchor
	writers := index.Touching(anchor.Path)
	for _, s := range slices.Backward(writers[max(0, len(writers)-maxQuotedWriters):]) {
		if e, err := w.Timeline.Get(s.ID); err == nil && e.Status == store.StatusChange && wroteQuote(e, anchor) {
			return e.ID
		}
	}
	return ""
}

// wroteQuote reports whether an entry added one of an anchor's lines or, for removed lines, removed one.
// A comment on a whole file is about every entry that changed it.
func wroteQuote(e *store.Entry, anchor store.Anchor) bool {
	quoted := map[string]bool{}
	for _, line := range plain(anchor.Quote) {
		quoted[weave.Squeeze(line)] = weave.HasWords(line)
	}
	for _, f := range e.Files {
		for _, h := range f.Hunks {
			before, after, edits := diff.Split(h)
			for _, edit := range edits {
				lines := after[edit.NewStart:edit.NewEnd]
				if anchor.Side == store.SideBefore {
					lines = before[edit.OldStart:edit.OldEnd]
				}
				if f.Path == anchor.Path && slices.ContainsFunc(lines, func(line string) bool { return quoted[weave.Squeeze(line)] }) {
					return true
				}
			}
		}
	}
	return len(anchor.Quote) == 0
}
