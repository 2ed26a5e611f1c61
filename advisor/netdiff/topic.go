package netdiff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"code-timeline/capture"
	"code-timeline/capture/journal"
	"code-timeline/capture/repo"
	"code-timeline/capture/weave"
	"code-timeline/store"
)

// Topics returns the uncommitted entries by topic, in the order in which they would be committed.
func Topics(s *capture.Survey) [][]*store.Summary { return cutAtJumps(s.Index, s.Live) }

// cutAtJumps cuts some changes, oldest first, at each jump, for each conversation on its own, and orders the topics by their first entries.
// A jump that is not among them still divides the entries around it, unless it was made elsewhere.
func cutAtJumps(index *store.Index, members []*store.Summary) [][]*store.Summary {
	if len(members) == 0 {
		return nil
	}
	all := index.All()
	first := len(all) - 1
	for all[first].ID != members[0].ID {
		first--
	}
	var cut [][]*store.Summary
	// current holds the place in cut of each conversation's topic. Entries with no conversation share one.
	current := map[string]int{}
	for _, e := range all[first:] {
		isMember, conversation := e.ID == members[0].ID, e.Agent.Conversation
		here := isMember || e.Origin.Worktree == members[0].Origin.Worktree && e.Origin.Branch == members[0].Origin.Branch
		if here && e.Status == store.StatusChange && e.Relation.Type == store.RelationJump {
			delete(current, conversation)
		}
		if !isMember {
			continue
		}
		at, ok := current[conversation]
		if !ok {
			at, cut = len(cut), append(cut, nil)
		}
		cut[at], current[conversation] = append(cut[at], e), at
		if members = members[1:]; len(members) == 0 {
			break
		}
	}
	return cut
}

// findTopic finds the scope's topic among the uncommitted ones, or else in the commit that holds it.
func (d *Diff) findTopic(ctx context.Context) error {
	s, err := d.workspace().SurveyKnown(ctx)
	if err != nil {
		return err
	}
	topics := Topics(s)
	e, err := d.entryNamed(s.Index, topics)
	if err != nil {
		return err
	}
	holds := func(topic []*store.Summary) bool {
		return slices.ContainsFunc(topic, func(member *store.Summary) bool { return member.ID == e.ID })
	}
	if !slices.ContainsFunc(topics, holds) {
		commitOf := func(e *store.Summary) string { return cmp.Or(d.held[e.ID].Commit, e.Commit) }
		commit, err := d.look().Repo.Resolve(ctx, commitOf(e))
		if errors.Is(err, repo.ErrMissing) || e.Status != store.StatusChange {
			return notHere(s, e)
		} else if err != nil {
			return err
		}
		d.from, d.tip, d.disk = commit.Parent, commit.ID, false
		topics = cutAtJumps(s.Index, slices.DeleteFunc(slices.Clone(s.Index.All()), func(other *store.Summary) bool {
			return other.Status != store.StatusChange || commitOf(other) != commitOf(e)
		}))
	}
	at := slices.IndexFunc(topics, holds)
	d.Entries, d.Title, d.latest, d.earlier = topics[at], topics[at][0].Title, false, map[string]bool{}
	for _, e := range slices.Concat(topics[:at]...) {
		d.earlier[e.ID] = true
	}
	return nil
}

// entryNamed returns an entry of the topic that the scope names. An uncommitted topic's name comes first, then an id, and then any change's title.
func (d *Diff) entryNamed(index *store.Index, uncommitted [][]*store.Summary) (*store.Summary, error) {
	name := strings.TrimSpace(d.Scope.Topic)
	var ids []string
	for _, topic := range uncommitted {
		if strings.EqualFold(topic[0].Title, name) {
			ids = append(ids, topic[0].ID)
		}
	}
	if len(ids) > 1 {
		return nil, fmt.Errorf("%d topics are called %q; give an entry's id instead, such as %s or %s", len(ids), name, store.ShortID(ids[0]), store.ShortID(ids[1]))
	}
	e, err := d.workspace().Timeline.Get(append(ids, name)[0])
	if err == nil {
		return e.Summary(), nil
	}
	for _, e := range slices.Backward(index.All()) {
		if e.Status == store.StatusChange && strings.EqualFold(e.Title, name) {
			return e, nil
		}
	}
	if errors.Is(err, store.ErrNotFound) {
		err = fmt.Errorf("no topic is called %.80q and no entry has that id; a topic goes by its first entry's title, and `ct changes` lists the entries", name)
	}
	return nil, err
}

func notHere(s *capture.Survey, e *store.Summary) error {
	why := "its code is neither in this working tree nor in a commit here"
	switch {
	case e.Status != store.StatusChange:
		why = "it is a proposal"
	case s.State(e.ID) == capture.StateParked:
		why = "its code is on another branch, in another working tree or in a stash"
	case s.State(e.ID) == capture.StateSuperseded:
		why = "later entries have undone it"
	}
	return fmt.Errorf("%s is in no topic here, because %s; `ct entry %[1]s` shows it", store.ShortID(e.ID), why)
}

// topicID names a Topic in its marks, and is empty for any other scope.
func (d *Diff) topicID() string {
	if d.Scope.Kind != Topic {
		return ""
	}
	return d.Entries[0].ID
}

// topicFiles lists what the topic's entries change, above the topics before it.
func (d *Diff) topicFiles(ctx context.Context) ([]*File, error) {
	var files []*File
	seen := map[string]bool{}
	for _, e := range d.Entries {
		for _, f := range e.Files {
			if seen[f.Path] || !journal.Tracked(f) {
				continue
			}
			t, err := d.trace(ctx, []string{f.Path})
			if err != nil {
				return nil, err
			}
			for _, w := range t.Files {
				without, with := d.selections(w)
				if before, after := t.Version(w, without), t.Version(w, with); !same(before, after) {
					files = append(files, newFile(sideOf(before), sideOf(after)))
				}
			}
			for _, path := range t.Paths {
				seen[path] = true
			}
		}
	}
	return files, nil
}

// selections returns the steps that make a weave's two sides in this scope.
func (d *Diff) selections(w weave.Weave) (before, after weave.Selection) {
	if d.Scope.Kind != Topic {
		return weave.None, weave.All
	}
	members := map[string]bool{}
	for _, e := range d.Entries {
		members[e.ID] = true
	}
	// Besides the earlier topics, the first side needs the steps whose lines or whose file those and this one build on.
	needed := map[*weave.Step]bool{}
	before = func(s *weave.Step) bool {
		return needed[s] || s.Status == weave.Merged || s.InEntry() && d.earlier[s.Owner.ID]
	}
	after = func(s *weave.Step) bool { return before(s) || s.InEntry() && members[s.Owner.ID] }
	for grown := w.Has(after); grown; {
		grown = false
		for i, l := range w {
			if l.Added != nil && !after(l.Added) && (after.Picks(l.Removed) || i == 0 && w.Name(weave.None) == "") {
				needed[l.Added], grown = true, true
			}
		}
	}
	return before, after
}
