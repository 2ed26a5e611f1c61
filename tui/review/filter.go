package review

import (
	"maps"
	"slices"
	"strings"

	"code-timeline/store"
	"code-timeline/tui/act"
	"code-timeline/tui/dialog"
	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
	"code-timeline/tui/text"
)

type reviewState string

const (
	onlyReviewed   reviewState = "reviewed"
	onlyUnreviewed reviewState = "not reviewed"
)

// filter narrows a list. A row must match every field that is set.
type filter struct {
	file   string
	review reviewState
	test   store.TestStatus
	actor  actorChoice
	// person is whose marks count as reviewed.
	person pane.Person
	topics *store.Topics
	query  string
	words  []string
	// lowered caches each entry's searchable text, in lower case, during a search.
	lowered map[*store.Summary]string
}

func (f *filter) search(query string) {
	f.query, f.words = query, strings.Fields(strings.ToLower(query))
	if len(f.words) == 0 {
		f.query, f.lowered = "", nil
	} else if f.lowered == nil {
		f.lowered = map[*store.Summary]string{}
	}
}

// String describes the filter; it is empty if everything is let through.
func (f *filter) String() string {
	parts := []string{f.file, string(f.review), string(f.test), f.actor.label}
	if f.query != "" {
		parts = append(parts, "/"+f.query)
	}
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), " · ")
}

func (f *filter) admits(s act.Subject) bool {
	if f.actor.word != "" && !attributionOf(s).Is(f.actor.word) {
		return false
	}
	if e, ok := s.(act.Entry); ok {
		touches := func(file store.FileSummary) bool { return file.Path == f.file || file.OldPath == f.file }
		if f.file != "" && !slices.ContainsFunc(e.Files, touches) ||
			f.review != "" && f.person.Reviewed(e.Summary) != (f.review == onlyReviewed) ||
			f.test != "" && e.Test.Status != f.test {
			return false
		}
	}
	if len(f.words) == 0 {
		return true
	}
	searchable := f.searchable(s)
	return !slices.ContainsFunc(f.words, func(word string) bool { return !strings.Contains(searchable, word) && !f.inTopicName(s, word) })
}

// inTopicName reports whether the name that was given to a subject's topic holds a word.
func (f *filter) inTopicName(s act.Subject, word string) bool {
	e, ok := s.(act.Entry)
	if !ok {
		return false
	}
	topic := f.topics.Of(e.ID)
	return topic != nil && topic.Named && strings.Contains(strings.ToLower(topic.Name), word)
}

func (f *filter) searchable(s act.Subject) string {
	e, isEntry := s.(act.Entry)
	if !isEntry {
		parts := append([]string{s.Label()}, s.Paths()...)
		if t, ok := s.(act.Thread); ok {
			for _, m := range t.Thread.Messages {
				parts = append(parts, m.Text)
			}
		}
		return strings.ToLower(strings.Join(parts, "\n"))
	}
	lowered, ok := f.lowered[e.Summary]
	if !ok {
		parts := []string{e.Title, e.Explanation, e.Unit.Name, e.Relation.Note, e.Note, e.DecisionNote, e.Comments, store.ShortID(e.ID)}
		for _, file := range e.Files {
			parts = append(parts, file.Path, file.OldPath)
		}
		lowered = strings.ToLower(strings.Join(parts, "\n"))
		f.lowered[e.Summary] = lowered
	}
	return lowered
}

func (l *entryList) search() pane.Effect {
	return dialog.Find(l.env, dialog.Query{
		Subject: "titles, topics, reasons, comments and paths",
		Step:    l.rows.Move,
		Change: func(query string) string {
			l.filter.search(query)
			l.rebuild()
			_, total := l.rows.Position()
			return text.Count(total, "result")
		},
	})
}

// clear drops the search, or else the filter, and reports whether there was one.
func (l *entryList) clear() bool {
	switch {
	case l.filter.query != "":
		l.filter.search("")
	case l.filter.String() != "":
		l.filter = filter{}
	default:
		return false
	}
	l.rebuild()
	return true
}

// filterMenu offers each filter. Choosing one that is on turns it off.
func (l *entryList) filterMenu(pendingByMaker pane.Effect) pane.Effect {
	f := &l.filter
	choice := func(key, label string, on bool, change func()) dialog.Choice {
		c := dialog.Choice{Key: key, Label: label, Effect: l.refilter(change)}
		if on {
			c.Aside = "✓ on"
		}
		return c
	}
	review := func(key, label string, state reviewState) dialog.Choice {
		return choice(key, label, f.review == state, func() { f.review = toggle(f.review, state) })
	}
	test := func(key, label string, status store.TestStatus) dialog.Choice {
		return choice(key, label, f.test == status, func() { f.test = toggle(f.test, status) })
	}
	return dialog.Choose(l.env, "Filter History", 0,
		dialog.Choice{Key: "f", Label: "By file…", Aside: f.file, Effect: pane.Call(l.pickFile)},
		review("n", "Not reviewed", onlyUnreviewed), review("r", "Reviewed", onlyReviewed),
		test("x", "Failing", store.TestFailing), test("u", "Untested", store.TestUntested),
		test("a", "Passing an automatic test", store.TestAuto), test("m", "Tested by hand", store.TestManual),
		dialog.Choice{Key: "w", Label: "By who made it…", Aside: text.Line(f.actor.label), Effect: pane.Call(l.pickActor)},
		dialog.Choice{Key: "p", Label: "Pending, by who made it…", Effect: pendingByMaker},
		dialog.Choice{Key: "c", Label: "Clear the filter", Aside: l.env.Keys.Key(keys.Back), Effect: l.refilter(func() { *f = filter{} })},
	)
}

func toggle[T comparable](current, chosen T) (next T) {
	if current != chosen {
		return chosen
	}
	return next
}

func (l *entryList) refilter(change func()) pane.Effect {
	return pane.Call(func() pane.Effect {
		change()
		l.rebuild()
		return nil
	})
}

func (l *entryList) pickFile() pane.Effect {
	counts := map[string]int{}
	for _, entry := range l.data.Index.All() {
		for _, file := range entry.Files {
			if entry.Status == store.StatusChange {
				counts[file.Path]++
			}
		}
	}
	var choices []dialog.Choice
	for _, path := range slices.Sorted(maps.Keys(counts)) {
		choices = append(choices, dialog.Choice{
			Label: path, Aside: text.Count(counts[path], "change"), Effect: l.refilter(func() { l.filter.file = path }),
		})
	}
	return dialog.Pick(l.env, "History of a file", choices)
}
