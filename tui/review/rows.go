package review

import (
	"code-timeline/store"
	"code-timeline/tui/act"
	"code-timeline/tui/pane"
)

type rowKind uint8

const (
	subjectRow rowKind = iota
	headingRow
	jumpRow
	rejectionRow
	placeRow
	unreadRow
	// A dayRow has the first entry of its day as its subject, and a commitRow the commit as its label.
	dayRow
	commitRow
)

type row struct {
	kind    rowKind
	key     string
	label   string
	subject act.Subject
}

func (r row) Key() string { return r.key }

// builder makes the rows of a list.
type builder struct {
	filter  *filter
	rows    []row
	heading string
	airy    bool
}

// addHeading starts the section that is waiting for its first row, if there is one.
func (b *builder) addHeading() {
	if b.heading != "" {
		if b.airy && len(b.rows) > 0 {
			b.rows = append(b.rows, row{kind: headingRow})
		}
		b.rows, b.heading = append(b.rows, row{kind: headingRow, label: b.heading}), ""
	}
}

func (b *builder) add(s act.Subject) {
	if b.filter.admits(s) {
		b.addHeading()
		b.list(s)
	}
}

// list appends a subject's row, and the lines that go with it.
func (b *builder) list(s act.Subject) {
	if s.Is(store.StatusChange) && s.Entry.Relation.Type == store.RelationJump {
		b.rows = append(b.rows, row{kind: jumpRow, label: s.Entry.Relation.Note})
	}
	b.rows = append(b.rows, row{key: s.Key(), subject: s})
	if s.Is(store.StatusRejected) && s.Entry.DecisionNote != "" {
		b.rows = append(b.rows, row{kind: rejectionRow, label: s.Entry.DecisionNote})
	}
}

func (b *builder) rejected(index *store.Index) {
	for _, entry := range index.All() {
		if entry.Status == store.StatusRejected {
			b.add(act.Subject{Entry: entry})
		}
	}
}

// pending lists an entry once, under the first thing that it waits for.
func (b *builder) pending(data *pane.Data, apart map[string]bool) {
	p, listed := data.Pending, map[string]bool{}
	for _, place := range data.Elsewhere {
		for _, entry := range place.Entries {
			listed[entry.ID] = true
		}
	}
	section := func(heading string, entries []*store.Summary) {
		b.heading = heading
		for _, entry := range entries {
			if !listed[entry.ID] {
				listed[entry.ID] = true
				b.add(act.Subject{Entry: entry})
			}
		}
	}
	section("To decide", p.Proposals)
	section("To write", p.Accepted)
	section("To review", p.Unreviewed)
	section("Reviewed by others", p.ReviewedByOthers)
	section("Answered", p.Answered)
	section("Failing", p.Failing)
	var drifted []*store.Summary
	for _, d := range p.DriftedAlone() {
		if entry := data.Index.Find(d.Entry.ID); entry != nil {
			drifted = append(drifted, entry)
		}
	}
	section("Drifted", drifted)
	b.heading = "Unexplained"
	b.changes(data.Changes, apart)
	b.heading = "Commits with no entry"
	for i := range p.UnexplainedCommits {
		b.add(act.Subject{Change: &p.UnexplainedCommits[i]})
	}
	b.heading = "Comments outside entries"
	for _, thread := range data.Loose {
		b.add(act.Subject{Thread: thread})
	}
}
