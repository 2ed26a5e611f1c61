package review

import (
	"cmp"

	"code-timeline/store"
	"code-timeline/tui/act"
	"code-timeline/tui/pane"
)

type rowKind uint8

const (
	subjectRow rowKind = iota
	headingRow
	rejectionRow
	placeRow
	unreadRow
	dayRow
	topicRow
	commitRow
)

type row struct {
	kind rowKind
	key  string
	// label is the text of a row that has no subject. In a commitRow it is the commit's id.
	label string
	// subject is set in a subjectRow.
	subject act.Subject
	// first is the first entry under a dayRow or a topicRow.
	first *store.Summary
}

func (r row) Key() string { return r.key }

// builder makes the rows of a list.
type builder struct {
	filter  *filter
	rows    []row
	heading string
	spaced  bool
}

// addHeading adds the current section's heading, unless it has been added. A section with no rows thus gets no heading.
func (b *builder) addHeading() {
	if b.heading != "" {
		if b.spaced && len(b.rows) > 0 {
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

func (b *builder) list(s act.Subject) {
	b.rows = append(b.rows, row{key: s.Key(), subject: s})
}

func (b *builder) rejected(data *pane.Data) {
	for _, entry := range data.Index.All() {
		if s := (act.Entry{Summary: entry}); data.InRejected(entry) && b.filter.admits(s) {
			b.list(s)
			if reason := cmp.Or(data.Reverts[entry.ID], entry).DecisionNote; reason != "" {
				b.rows = append(b.rows, row{kind: rejectionRow, label: reason})
			}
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
		var unlisted []*store.Summary
		for _, entry := range entries {
			if !listed[entry.ID] {
				listed[entry.ID], unlisted = true, append(unlisted, entry)
			}
		}
		b.byTopic(unlisted)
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
		b.add(act.Unexplained{Unexplained: &p.UnexplainedCommits[i]})
	}
	b.heading = "Comments outside entries"
	for _, thread := range data.Loose {
		b.add(act.Thread{PlacedThread: thread})
	}
}
