package store

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// Summary is what lists and searches need of an entry: everything but its code and comments.
type Summary struct {
	ID                 string
	Status             Status
	Date               time.Time
	Title, Explanation string
	Unit               Unit
	Relation           Relation
	Fixes              string
	Reverts            []string
	Topic              Membership
	TopicRename        TopicName
	Author             string
	Agent              Agent
	Origin             Origin
	Commit             string
	Verified           bool
	// Reviewers holds the marks, a line for each. ReviewedBy and HasMarkOf read it.
	Reviewers string
	// CodeEdited says that a person has edited the code of a proposal.
	CodeEdited         bool
	Relayed            bool
	Note, DecisionNote string
	Test               Test
	Files              []FileSummary
	// OpenThreads counts the unresolved threads, AnsweredThreads those of them where the agent spoke last.
	OpenThreads, AnsweredThreads int
	ThreadIDs                    []string
	// Comments is the text of the visible messages of all its threads, each ended by a newline.
	Comments string
	// Into is the entry that has the code of one that was squashed away. Only Index.WithSquashed lists such a one.
	Into string
	// Shape is empty unless a squash or a split has involved the entry. It then changes whenever one replaces its code.
	Shape string
	// Related holds the ids of the entries in those squashes and splits. RelatedTo reads it.
	Related string
	// Rev changes whenever the entry's file does. It is empty outside an Index.
	Rev string
}

// FileSummary is a File without its code.
type FileSummary struct {
	Path, OldPath                      string
	Kind                               FileKind
	Content                            Content
	Added, Removed, LineStart, LineEnd int
	// Shape is that of the entry's Summary.
	Shape string
}

// Summary returns the file without its code.
func (f *File) Summary() FileSummary {
	return FileSummary{
		Path: f.Path, OldPath: f.OldPath, Kind: f.Kind, Content: f.Content,
		Added: f.Added, Removed: f.Removed, LineStart: f.LineStart, LineEnd: f.LineEnd, Shape: f.Shape,
	}
}

// Summary returns the entry's summary.
func (e *Entry) Summary() *Summary {
	s := &Summary{
		ID: e.ID, Status: e.Status, Date: e.Date.UTC(), Title: e.Title, Explanation: e.Explanation, Unit: e.Unit,
		Relation: e.Relation, Fixes: e.Fixes, Author: e.Author, Agent: e.Agent, Origin: e.Origin, Commit: e.Commit, Verified: e.Verified,
		Reviewers: e.reviewers(), Relayed: e.Relayed, Note: e.Note, DecisionNote: e.DecisionNote, Test: e.Test,
		Reverts: e.Reverts, Topic: e.Topic, TopicRename: e.TopicRename,
	}
	s.CodeEdited = slices.ContainsFunc(e.Files, func(f File) bool { return f.Content == ContentProposed && !f.Later.Date.IsZero() })
	if e.Underneath != nil {
		s.Into, s.Shape, s.Related = e.Regrouped.Into, e.shape(), strings.Join(e.Regroupings.related(), " ")
	}
	s.Test.At = s.Test.At.UTC()
	for i := range e.Files {
		s.Files = append(s.Files, e.Files[i].Summary())
		// A file that a caller has just put into the entry does not know the shape yet.
		s.Files[i].Shape = cmp.Or(s.Shape, s.Files[i].Shape)
	}
	for _, th := range e.Threads {
		s.ThreadIDs = append(s.ThreadIDs, th.ID)
	}
	var said strings.Builder
	for _, th := range e.VisibleThreads() {
		for _, m := range th.Messages {
			said.WriteString(m.Text + "\n")
		}
		if !th.Resolved {
			s.OpenThreads++
		}
		if th.Answered() {
			s.AnsweredThreads++
		}
	}
	s.Comments = said.String()
	return s
}

func compareSummaries(a, b *Summary) int {
	if c := a.Date.Compare(b.Date); c != 0 {
		return c
	}
	return cmp.Compare(a.ID, b.ID)
}

func (s *Summary) touches(path string) bool {
	return slices.ContainsFunc(s.Files, func(f FileSummary) bool { return f.Path == path || f.OldPath == path })
}

// Index is an immutable view of a timeline's summaries. A timeline returns the
// same one until something changes. What its methods return is shared and must not be modified.
type Index struct {
	// all leaves out the entries that were squashed away, which are in squashed.
	all, squashed []*Summary
	// base holds lookup tables that later views share; recent holds what changed since they were built.
	base   *tables
	recent map[string]*indexRecord
	topics lazyTopics
}

// maxRecent bounds the work that each write and lookup spends on Index.recent.
const maxRecent = 128

// tables are built when first needed, so that a short command or a first frame pays for none.
type tables struct {
	all     []*Summary
	records []*indexRecord
	lookups atomic.Int64
	byID    func() map[string]*indexRecord
	byPath  func() map[string][]*Summary
	texts   func() []searchText
}

// newIndex builds a view from records with distinct ids, and later ones in the order they were written.
func newIndex(distinct, later []*indexRecord) *Index {
	latest := make(map[string]*indexRecord, len(later))
	for _, r := range later {
		latest[r.ID] = r
	}
	t := &tables{records: make([]*indexRecord, 0, len(distinct)+len(latest))}
	for _, list := range [...][]*indexRecord{distinct, later} {
		for _, r := range list {
			if last := latest[r.ID]; !r.gone && (last == nil || last == r) {
				t.records = append(t.records, r)
			}
		}
	}
	slices.SortFunc(t.records, func(a, b *indexRecord) int { return compareSummaries(&a.Summary, &b.Summary) })
	t.all = make([]*Summary, 0, len(t.records))
	var squashed []*Summary
	for _, r := range t.records {
		if r.Into == "" {
			t.all = append(t.all, &r.Summary)
		} else {
			squashed = append(squashed, &r.Summary)
		}
	}
	t.all = slices.Clip(t.all)
	t.byID, t.byPath, t.texts = sync.OnceValue(t.groupByID), sync.OnceValue(t.groupByPath), sync.OnceValue(t.searchTexts)
	return &Index{all: t.all, squashed: squashed, base: t}
}

// scannedLookups is about how many passes over the records cost as much as building byID.
const scannedLookups = 8

func (t *tables) record(id string) *indexRecord {
	if t.lookups.Load() >= scannedLookups {
		return t.byID()[id]
	}
	t.lookups.Add(1)
	for _, r := range slices.Backward(t.records) {
		if r.ID == id {
			return r
		}
	}
	return nil
}

func (t *tables) groupByID() map[string]*indexRecord {
	byID := make(map[string]*indexRecord, len(t.records))
	for _, r := range t.records {
		byID[r.ID] = r
	}
	return byID
}

func (t *tables) groupByPath() map[string][]*Summary {
	byPath := map[string][]*Summary{}
	for _, s := range t.all {
		for _, f := range s.Files {
			for _, path := range [...]string{f.Path, f.OldPath} {
				if path == "" {
					continue
				}
				if list := byPath[path]; len(list) == 0 || list[len(list)-1] != s {
					byPath[path] = append(list, s)
				}
			}
		}
	}
	return byPath
}

// with returns the view after records.
func (x *Index) with(records []*indexRecord) *Index {
	if len(records) == 0 {
		return x
	}
	if len(x.recent)+len(records) > maxRecent {
		return newIndex(x.records(), records)
	}
	next := &Index{all: append(make([]*Summary, 0, len(x.all)+len(records)), x.all...), base: x.base, recent: map[string]*indexRecord{}}
	maps.Copy(next.recent, x.recent)
	next.squashed = slices.Clone(x.squashed)
	listOf := func(r *indexRecord) *[]*Summary {
		if r.Into != "" {
			return &next.squashed
		}
		return &next.all
	}
	for _, r := range records {
		if old := next.record(r.ID); old != nil {
			list := listOf(old)
			i, _ := slices.BinarySearchFunc(*list, &old.Summary, compareSummaries)
			*list = slices.Delete(*list, i, i+1)
		}
		next.recent[r.ID] = r
		if list := listOf(r); !r.gone {
			*list = insertSorted(*list, &r.Summary)
		}
	}
	next.all = slices.Clip(next.all)
	return next
}

func insertSorted(list []*Summary, s *Summary) []*Summary {
	i, _ := slices.BinarySearchFunc(list, s, compareSummaries)
	return slices.Insert(list, i, s)
}

func (x *Index) record(id string) *indexRecord {
	r, ok := x.recent[id]
	if !ok {
		r = x.base.record(id)
	}
	if r == nil || r.gone {
		return nil
	}
	return r
}

func (x *Index) records() []*indexRecord {
	all := x.WithSquashed()
	records := make([]*indexRecord, len(all))
	for i, s := range all {
		records[i] = x.record(s.ID)
	}
	return records
}

// All returns every entry, oldest first, with ties in the order of their ids.
func (x *Index) All() []*Summary { return x.all }

// WithSquashed is All with the entries that were squashed away, which have no files.
func (x *Index) WithSquashed() []*Summary {
	if len(x.squashed) == 0 {
		return x.all
	}
	all, rest := make([]*Summary, 0, len(x.all)+len(x.squashed)), x.all
	for _, s := range x.squashed {
		at, _ := slices.BinarySearchFunc(rest, s, compareSummaries)
		all, rest = append(append(all, rest[:at]...), s), rest[at:]
	}
	return append(all, rest...)
}

// InRecordedOrder is WithSquashed in the order in which the entries were recorded, which a squash may have changed.
func (x *Index) InRecordedOrder() []*Summary {
	all, recorded := x.WithSquashed(), map[*Summary]*Summary{}
	for _, s := range all {
		if s.Shape != "" && !x.record(s.ID).recorded.Date.Equal(s.Date) {
			recorded[s] = x.record(s.ID).recorded
		}
	}
	if len(recorded) == 0 {
		return all
	}
	all = slices.DeleteFunc(slices.Clone(all), func(s *Summary) bool { return recorded[s] != nil })
	for s, was := range recorded {
		at, _ := slices.BinarySearchFunc(all, was, func(other, was *Summary) int { return compareSummaries(cmp.Or(recorded[other], other), was) })
		all = slices.Insert(all, at, s)
	}
	return all
}

// Find returns the entry with exactly this id, or nil. For one that was squashed away, it returns the entry that has its code.
func (x *Index) Find(id string) *Summary {
	r := x.record(id)
	if r != nil && r.Into != "" {
		r = x.record(r.Into)
	}
	if r == nil {
		return nil
	}
	return &r.Summary
}

// Touching returns the entries that have path as a file's name or former name, oldest first.
func (x *Index) Touching(path string) []*Summary {
	list := x.base.byPath()[path]
	if len(x.recent) == 0 {
		return slices.Clip(list)
	}
	list = slices.DeleteFunc(slices.Clone(list), func(s *Summary) bool { return x.recent[s.ID] != nil })
	for _, r := range x.recent {
		if !r.gone && path != "" && r.touches(path) {
			list = insertSorted(list, &r.Summary)
		}
	}
	return list
}
