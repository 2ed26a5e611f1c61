package store

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
)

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

// tables holds the lookup tables of an Index. Each is built when first needed, so that a short command or the
// reviewer's first frame does not wait for them.
type tables struct {
	all     []*Summary
	records []*indexRecord
	lookups atomic.Int64
	byID    func() map[string]*indexRecord
	byPath  func() map[string][]*Summary
	texts   func() []searchText
}

// newIndex builds a view. The records in distinct have different ids. Those in later are in the order in which they
// were written, and each replaces any earlier one with its id.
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

// scannedLookups is how many lookups search the list before byID is built. That many searches cost about as much as
// building it.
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

// with returns a new view that includes records.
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
