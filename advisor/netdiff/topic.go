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

// findTopic finds the scope's topic among the uncommitted ones, or else in the commit that holds it.
func (d *Diff) findTopic(ctx context.Context) error {
	s, err := d.workspace().SurveyKnown(ctx)
	if err != nil {
		return err
	}
	topics := s.Topics()
	e, err := d.entryNamed(s.Index, topics)
	if err != nil {
		return err
	}
	holds := func(t *store.Topic) bool { return t.Has(e.ID) }
	if !slices.ContainsFunc(topics, holds) {
		commitOf := func(e *store.Summary) string { return cmp.Or(d.held[e.ID].Commit, e.Commit) }
		commit, err := d.look().Repo.Resolve(ctx, commitOf(e))
		if errors.Is(err, repo.ErrMissing) || e.Status != store.StatusChange {
			return notHere(s, e)
		} else if err != nil {
			return err
		}
		d.from, d.tip, d.disk = commit.Parent, commit.ID, false
		topics = s.Index.Topics().Among(slices.DeleteFunc(slices.Clone(s.Index.All()), func(other *store.Summary) bool {
			return other.Status != store.StatusChange || commitOf(other) != commitOf(e)
		}))
	}
	at := slices.IndexFunc(topics, holds)
	d.Entries, d.Title, d.latest, d.earlier = topics[at].Entries, topics[at].Name, false, map[string]bool{}
	for _, t := range topics[:at] {
		for _, e := range t.Entries {
			d.earlier[e.ID] = true
		}
	}
	return nil
}

// entryNamed returns an entry of the topic that the scope names. If the topic has several commits, that entry decides
// which is shown. An entry's id picks that entry's own commit. A name picks the topic's uncommitted entries, or else
// its latest commit.
func (d *Diff) entryNamed(index *store.Index, uncommitted []*store.Topic) (*store.Summary, error) {
	name := strings.TrimSpace(d.Scope.Topic)
	topic, err := index.Topics().Find(name, uncommitted...)
	if e, _ := d.workspace().Timeline.Get(name); e != nil && (err != nil || index.Topics().Of(e.ID) == topic) {
		return e.Summary(), nil
	}
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(uncommitted, func(t *store.Topic) bool { return t.ID == topic.ID }); i >= 0 {
		return uncommitted[i].Entries[0], nil
	}
	return topic.Entries[len(topic.Entries)-1], nil
}

func notHere(s *capture.Survey, e *store.Summary) error {
	why := "its code is neither in this working tree nor in a commit here"
	switch {
	case e.Status != store.StatusChange && e.WasWritten():
		why = "it was reverted"
	case e.Status != store.StatusChange:
		why = "it is a proposal"
	case s.State(e.ID) == capture.StateParked:
		why = "its code is on another branch, in another working tree or in a stash"
	case s.State(e.ID) == capture.StateSuperseded:
		why = "later entries have undone it"
	}
	return fmt.Errorf("%s is in no topic here, because %s; `ct entry %[1]s` shows it", store.ShortID(e.ID), why)
}

// topicID identifies a Topic in its marks, by its first entry. It is empty for any other scope.
func (d *Diff) topicID() string {
	if d.Scope.Kind != Topic {
		return ""
	}
	return d.Entries[0].ID
}

// topicFiles lists the files that the topic's entries change, compared with the result of the topics before it.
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
	// Besides the earlier topics, the older side needs any other step whose lines those topics or this one remove, or
	// that created the file.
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
