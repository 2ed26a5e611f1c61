package store

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// releasedHistory adds entries with no topic of their own. Each word is a title, which may go on with "!" for a jump,
// "@base", "=commit", "/branch" and "~conversation".
func releasedHistory(t tester, tl *Timeline, words string) map[string]string {
	ids := map[string]string{}
	for i, word := range strings.Fields(words) {
		field := func(mark string) string {
			_, rest, _ := strings.Cut(word, mark)
			return rest[:min(1, len(rest))]
		}
		e := change(word[:1])
		e.Date, e.Commit, e.Agent.Conversation = time.Date(2026, 1, 1, 0, i, 0, 0, time.UTC), field("="), field("~")
		e.Origin = Origin{Worktree: "/shop", Branch: field("/"), Base: "base" + field("@")}
		if strings.Contains(word, "!") {
			e.Relation = Relation{Type: RelationJump, Note: "Another topic"}
		}
		ids[e.Title] = added(t, tl, e).ID
	}
	return ids
}

// topicList writes each topic as its titles, after its name if it was given one.
func topicList(t tester, tl *Timeline) string {
	var list []string
	for _, topic := range must(tl.topics())(t).All() {
		text := ""
		if topic.Named {
			text = topic.Name + ":"
		}
		for _, e := range topic.Entries {
			text += e.Title
		}
		list = append(list, text)
	}
	return strings.Join(list, " ")
}

func TestReleasedEntriesGetTheirTopicsFromTheirJumps(t *testing.T) {
	for name, c := range map[string]struct{ history, want string }{
		"a jump starts one":                   {"A B C! D", "AB CD"},
		"a commit ends one":                   {"A=1 B=1 C@1 D@1", "AB CD"},
		"a commit of other work does not":     {"A B@1", "AB"},
		"nor does one of a part":              {"A B=1 C@1=2 D@2", "ABD C"},
		"a committed jump still divides":      {"A B!=1 C@1", "A B C"},
		"each conversation has its own":       {"A~x B~y C!~y D~x", "AD B C"},
		"work comes along to a new branch":    {"A/m B/f", "AB"},
		"also after a commit of a part":       {"A/m B/m=1 C/f@1", "ABC"},
		"or past committed work there":        {"A/m B/f@1=2 C/f@1", "AC B"},
		"a jump on another branch is not one": {"A/m B!/f=1 C/m", "AC B"},
	} {
		tl := newTestTimeline(t)
		releasedHistory(t, tl, c.history)
		if got := topicList(t, tl); got != c.want {
			t.Errorf("%s: %s gives %s, want %s", name, c.history, got, c.want)
		}
	}
}

func TestATopicOutlastsItsFirstEntry(t *testing.T) {
	for name, remove := range map[string]func(*Timeline, string) error{
		"moved":     func(tl *Timeline, id string) error { return errOf(tl.MoveToTopic([]string{id}, "Elsewhere")) },
		"forgotten": func(tl *Timeline, id string) error { return errOf(tl.Forget(id)) },
	} {
		tl := newTestTimeline(t)
		ids := releasedHistory(t, tl, "A B! C D E!")
		must(tl.RenameTopic("b", "Rounding"))(t)
		must(tl.MoveToTopic([]string{ids["E"]}, "rounding"))(t)
		ok(t, remove(tl, ids["B"]))
		if got := strings.Replace(topicList(t, reopened(tl)), "Elsewhere:B ", "", 1); got != "A Rounding:CDE" {
			t.Errorf("with its first entry %s, the topics are %s", name, got)
		}
	}
}

func TestATopicThatLosesItsStartKeepsItsEntries(t *testing.T) {
	tl := newTestTimeline(t)
	ids := releasedHistory(t, tl, "A=1 B@1 C!@1")
	must(tl.MoveToTopic([]string{ids["C"]}, ids["B"]))(t)
	same(t, "A BC", topicList(t, tl))
	must(tl.Update(ids["A"], func(e *Entry) error { e.Commit = ""; return nil }))(t)
	same(t, "ABC", topicList(t, tl))
}

func TestUndoingARenamingAlsoHoldsForEntriesThatJoinedSince(t *testing.T) {
	tl := newTestTimeline(t)
	ids := releasedHistory(t, tl, "A B!")
	renaming := must(tl.RenameTopic("A", "Rounding"))(t)
	must(tl.MoveToTopic([]string{ids["B"]}, "Rounding"))(t)
	ok(t, renaming.Undo())
	same(t, "AB", topicList(t, tl))
}

func TestATopicIsFoundByItsNameOrAnEntry(t *testing.T) {
	tl := newTestTimeline(t)
	ids := releasedHistory(t, tl, "A B C! D!")
	must(tl.RenameTopic(ids["C"], "\uFEFF Café  au lait\r\n"))(t)
	ts := must(tl.topics())(t)
	same(t, "Café au lait", must(ts.Find("CAFE\u0301 au lait"))(t).Name)
	same(t, "A", must(ts.Find(ShortID(ids["B"])))(t).Name)
	refused(t, errOf(ts.Find("Tea")), `no topic is called "Tea"`)
	refused(t, errOf(tl.RenameTopic("D", "a")), "another topic is called", "--join")
	refused(t, errOf(tl.JoinTopics([]string{ids["A"], ids["B"]}, "")), "two different topics")
	refused(t, errOf(tl.MoveToTopic([]string{ids["D"], added(t, tl, proposal("P")).ID}, "A")), "it is a proposal")
	same(t, "AB Café au lait:C D", topicList(t, tl))
}

func copyEntries(t *testing.T, from, to *Timeline) {
	var batch Batch
	for _, e := range must(from.Index())(t).All() {
		batch.Entries = append(batch.Entries, must(from.Parts(e.ID))(t))
	}
	must(to.Merge(t.Context(), batch))(t)
}

func TestTwoClonesKeepBothTheirEditsOfTopics(t *testing.T) {
	type edit func(tl *Timeline, ids map[string]string) error
	move := func(title, to string) edit {
		return func(tl *Timeline, ids map[string]string) error {
			return errOf(tl.MoveToTopic([]string{ids[title]}, to))
		}
	}
	rename := func(title, to string) edit {
		return func(tl *Timeline, ids map[string]string) error { return errOf(tl.RenameTopic(ids[title], to)) }
	}
	join := func(a, b string) edit {
		return func(tl *Timeline, ids map[string]string) error {
			return errOf(tl.JoinTopics([]string{ids[a], ids[b]}, ""))
		}
	}
	for _, c := range []struct {
		ours, theirs edit
		want         string
	}{
		{move("A", "New"), rename("A", "Old"), "New:A Old:B CD"},
		{rename("A", "Old"), move("A", "New"), "New:A Old:B CD"},
		{move("B", "New"), move("D", "New"), "A New:BD C"},
		{move("D", "A"), rename("A", "Old"), "Old:ABD C"},
		{join("A", "C"), join("C", "A"), "ABCD"},
	} {
		ours, theirs := newTestTimeline(t), newTestTimeline(t)
		ids := releasedHistory(t, ours, "A B C! D")
		copyEntries(t, ours, theirs)
		ok(t, c.ours(ours, ids))
		ok(t, c.theirs(theirs, ids))
		copyEntries(t, ours, theirs)
		copyEntries(t, theirs, ours)
		same(t, []string{c.want, c.want}, []string{topicList(t, ours), topicList(t, theirs)})
	}
}

// The model gives each entry the label of its topic, and each label a name.
func TestEditsOfTopicsChangeOnlyWhatTheyName(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		tl := newTestTimeline(t)
		ids := releasedHistory(r, tl, "A B C! D E!")
		labels, names := map[string]string{"A": "1", "B": "1", "C": "2", "D": "2", "E": "3"}, map[string]string{}
		titles := slices.Sorted(maps.Keys(ids))
		for step := range 4 {
			a, b, name := rapid.SampledFrom(titles).Draw(r, "a"), rapid.SampledFrom(titles).Draw(r, "b"), fmt.Sprint("Name", step)
			before, oldLabels, oldNames := topicList(r, tl), maps.Clone(labels), maps.Clone(names)
			var edit TopicEdit
			switch action := rapid.IntRange(0, 3).Draw(r, "action"); {
			case action == 0:
				edit, labels[a] = must(tl.MoveToTopic([]string{ids[a]}, ids[b]))(r), labels[b]
			case action == 1:
				edit, labels[a], names[name] = must(tl.MoveToTopic([]string{ids[a]}, name))(r), name, name
			case action == 2 || labels[a] == labels[b]:
				edit, names[labels[a]] = must(tl.RenameTopic(ids[a], name))(r), name
			default:
				edit = must(tl.JoinTopics([]string{ids[a], ids[b]}, ""))(r)
				if names[labels[a]] == "" {
					names[labels[a]] = names[labels[b]]
				}
				for title, label := range oldLabels {
					if label == oldLabels[b] {
						labels[title] = labels[a]
					}
				}
			}
			ts := must(tl.topics())(r)
			for _, one := range titles {
				same(r, names[labels[one]], ts.Of(ids[one]).given.Name)
				for _, other := range titles {
					same(r, labels[one] == labels[other], ts.Of(ids[one]) == ts.Of(ids[other]))
				}
			}
			if rapid.Bool().Draw(r, "undo") {
				ok(r, edit.Undo())
				same(r, before, topicList(r, tl))
				labels, names = oldLabels, oldNames
			}
		}
	})
}

func BenchmarkTopics(b *testing.B) {
	var records []*indexRecord
	for i := range 10_000 {
		r := &indexRecord{Summary: *foreign(change("Entry"), i).Entry().Summary()}
		r.Commit, r.Origin = fmt.Sprint(i/5), Origin{Worktree: "/shop", Branch: "main", Base: fmt.Sprint(i/5 - 1)}
		records = append(records, r)
	}
	x := newIndex(records, nil)
	for b.Loop() {
		newTopics(x)
	}
}
