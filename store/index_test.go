package store

import (
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestIndexSeesOtherProcessesAndOldViewsStay(t *testing.T) {
	writer := newTestTimeline(t)
	reader := reopened(writer)
	e := added(t, writer, change("One"))
	before := must(reader.Index())(t)
	same(t, true, before == must(reader.Index())(t))

	must(writer.Mark(e.ID, "", true, nil))(t)
	added(t, writer, change("Two"))
	after := must(reader.Index())(t)
	same(t, must(writer.Index())(t).All(), after.All())
	same(t, []any{1, false, true}, []any{len(before.All()), before.Find(e.ID).Verified, after.Find(e.ID).Verified})
}

func TestIndexHealsItself(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"deleted":        nil,
		"emptied":        func([]byte) []byte { return nil },
		"cut short":      func(b []byte) []byte { return b[:len(b)-1] },
		"bad header":     func(b []byte) []byte { b[20] ^= 1; return b },
		"bad record":     func(b []byte) []byte { b[len(b)/2] ^= 1; return b },
		"unfinished end": func(b []byte) []byte { return append(b, "half a record"...) },
	} {
		t.Run(name, func(t *testing.T) {
			running := newTestTimeline(t)
			added(t, running, change("One"))
			added(t, running, change("Two"))
			if path := running.log.path; damage == nil {
				ok(t, os.Remove(path))
			} else {
				overwrite(t, path, damage(must(os.ReadFile(path))(t)))
			}
			added(t, running, change("Three"))
			same(t, []string{"One", "Two", "Three"}, titles(must(reopened(running).Index())(t)))
			same(t, true, reopened(running).log.catchUp())
			same(t, []string{"One", "Two", "Three"}, titles(must(running.Index())(t)))
		})
	}
}

func TestReadersDoNotWaitForAWriter(t *testing.T) {
	tl := newTestTimeline(t)
	e := added(t, tl, change("One"))
	must(tl.Update(e.ID, func(*Entry) error {
		ok(t, os.Remove(tl.log.path))
		for _, reader := range []*Timeline{tl, reopened(tl)} {
			same(t, []string{"One"}, titles(must(reader.Index())(t)))
			same(t, []string{"One"}, titles(must(reader.Scan())(t)))
			same(t, e, must(reader.Get(ShortID(e.ID)))(t))
		}
		return nil
	}))(t)
}

func TestIndexFileIsCompacted(t *testing.T) {
	tl := newTestTimeline(t)
	e := added(t, tl, change("One"))
	reader := reopened(tl)
	for i := range 1000 {
		e.Note = fmt.Sprint(i)
		ok(t, tl.log.commit(tl.store.files, []*indexRecord{newIndexRecord(e, nil, fileStat{})}))
		if i%7 == 0 {
			same(t, e.Note, must(reader.Index())(t).Find(e.ID).Note)
		}
	}
	if tl.log.seen.Count > 300 {
		t.Errorf("the file holds %d records of one entry", tl.log.seen.Count)
	}
}

func TestALargeIndexIsReadBackWhole(t *testing.T) {
	tl := newTestTimeline(t)
	e := added(t, tl, change("One"))
	var records []*indexRecord
	for i := range 5000 {
		e.ID, e.Note = fmt.Sprint("id", i), strings.Repeat("x", i%300)
		records = append(records, newIndexRecord(e, nil, fileStat{}))
	}
	e.ID = "id7"
	ok(t, tl.log.commit(tl.store.files, records))
	ok(t, tl.log.commit(tl.store.files, []*indexRecord{goneRecord("id3"), newIndexRecord(e, nil, fileStat{})}))
	x := must(reopened(tl).Index())(t)
	same(t, true, reflect.DeepEqual(tl.log.view.All(), x.All()))
	same(t, []any{5000, true, e.Note}, []any{len(x.All()), x.Find("id3") == nil, x.Find("id7").Note})
}

// The two records in testdata/index hold summary.json, as the first release wrote it and as a later build did.
func TestTheIndexKeepsItsLayout(t *testing.T) {
	want := &indexRecord{stat: fileStat{9, 10}}
	ok(t, json.Unmarshal(must(os.ReadFile("testdata/index/summary.json"))(t), &want.Summary))
	later, sound := decodeRecords(must(os.ReadFile("testdata/index/with-later-fields"))(t), 1)
	same(t, true, sound)
	same(t, want.Summary, later[0].Summary)

	data := must(os.ReadFile("testdata/index/first-release"))(t)
	first, sound := decodeRecords(data, 1)
	same(t, []bool{true, true, true}, []bool{sound, first[0].partial, first[0].stat == want.stat})
	same(t, data, encodeRecords(first))
	want.partial = true
	same(t, data, encodeRecords([]*indexRecord{want}))
}

func TestAnIndexRecordOfTheFirstReleaseIsKnownToLackTheAgent(t *testing.T) {
	e := &Entry{ID: "a", Agent: Agent{Host: "codex", Model: "m", Conversation: "c"}}
	whole, released := newIndexRecord(e, nil, fileStat{}), newIndexRecord(e, nil, fileStat{})
	released.partial = true
	got, ok := decodeRecords(encodeRecords([]*indexRecord{whole, released, goneRecord("b")}), 3)
	if !ok || got[0].Agent != e.Agent || got[0].Rev != whole.Rev || got[0].partial || !got[1].partial || got[1].Rev != whole.Rev || !got[2].gone {
		t.Errorf("got %+v, %v", got, ok)
	}
}

func TestViewsAgreeWithAFreshIndex(t *testing.T) {
	paths := []string{"a.go", "b.go", "c.go"}
	record := rapid.Custom(func(t *rapid.T) *indexRecord {
		r := goneRecord(fmt.Sprint("id", rapid.IntRange(0, 30).Draw(t, "id")))
		if r.gone = rapid.IntRange(0, 4).Draw(t, "gone") == 0; !r.gone {
			r.Date = time.Unix(rapid.Int64Range(0, 5).Draw(t, "date"), 0)
			r.Files = []FileSummary{{Path: rapid.SampledFrom(paths).Draw(t, "path"), OldPath: rapid.SampledFrom(append(paths, "")).Draw(t, "old")}}
		}
		return r
	})
	rapid.Check(t, func(t *rapid.T) {
		x, live := newIndex(nil, nil), map[string]*indexRecord{}
		for _, batch := range rapid.SliceOfN(rapid.SliceOfN(record, 0, 2*maxRecent), 1, 5).Draw(t, "batches") {
			x = x.with(batch)
			for _, r := range batch {
				live[r.ID] = r
			}
		}
		var want []*Summary
		for _, r := range live {
			if !r.gone {
				want = append(want, &r.Summary)
			}
			same(t, r.gone, x.Find(r.ID) == nil)
		}
		slices.SortFunc(want, compareSummaries)
		same(t, true, slices.Equal(want, x.All()))
		for _, path := range paths {
			touching := slices.DeleteFunc(slices.Clone(want), func(s *Summary) bool { return !s.touches(path) })
			same(t, true, slices.Equal(touching, x.Touching(path)))
			same(t, len(touching), len(x.Search(path, 0)))
		}
	})
}

func TestSearchRanks(t *testing.T) {
	tl := newTestTimeline(t)
	for _, c := range []struct {
		title string
		set   func(*Entry)
	}{
		{"Redondeo final", func(*Entry) {}},
		{"In the unit", func(e *Entry) { e.Unit.Name = "redondeo" }},
		{"In a rejection", func(e *Entry) { e.Status, e.DecisionNote = StatusRejected, "No REDONDEO here" }},
		{"In a path", func(e *Entry) { e.Files[0].Path = "redondeo.go" }},
		{"In the reason", func(e *Entry) { e.Explanation = strings.Repeat("filler ", 80) + "el redóndeo del céntimo" }},
		{"Nowhere", func(*Entry) {}},
	} {
		e := change(c.title)
		c.set(e)
		added(t, tl, e)
	}
	for _, x := range []*Index{must(tl.Index())(t), must(reopened(tl).Index())(t)} {
		var got []string
		for _, m := range x.Search("a redondeo?", 0) {
			got = append(got, m.Title)
		}
		same(t, []string{"Redondeo final", "In the unit", "In a rejection", "In a path", "In the reason"}, got)

		best := x.Search("redondeo centimo", 1)
		same(t, []any{1, "…" + strings.Repeat("filler ", 7) + "el redóndeo del céntimo"}, []any{len(best), best[0].Excerpt})
		same(t, nil, x.Search(" ", 0))
	}
}

func FuzzIndexRecords(f *testing.F) {
	e := change("One", "line")
	e.Threads = []Thread{{ID: "thread"}}
	f.Add(encodeRecords([]*indexRecord{newIndexRecord(e, nil, fileStat{}), goneRecord("gone")}), 2, "one")
	f.Add([]byte(strings.Repeat("\xff", 64)), 1, "é")
	f.Fuzz(func(t *testing.T, data []byte, count int, query string) {
		records, sound := decodeRecords(data, count)
		if !sound {
			return
		}
		x := newIndex(nil, records[:len(records)/2]).with(records[len(records)/2:])
		for _, m := range x.Search(query, 0) {
			same(t, true, x.Find(m.ID) == m.Summary)
		}
	})
}

func benchTimeline(b *testing.B, entries int) *Timeline {
	tl := newTestTimeline(b)
	batch := Batch{}
	for i := range entries {
		e := change(fmt.Sprintf("Round the total of cart %d once", i), slices.Repeat([]string{"\tsum += item.Price * item.Qty"}, 60)...)
		e.Explanation = strings.Repeat("Each line was rounded on its own, so the cart drifted away from the invoice. ", 3)
		e.Files[0].Path = fmt.Sprintf("cart/file%d.go", i%500)
		e.Origin = Origin{Worktree: "/home/user/shop", Branch: "main", Base: strings.Repeat("a", 40), Call: strings.Repeat("b", 32)}
		batch.Entries = append(batch.Entries, foreign(e, i))
	}
	must(tl.Merge(b.Context(), batch))(b)
	return tl
}

func BenchmarkTimeline(b *testing.B) {
	for _, entries := range []int{10, 10_000} {
		tl := benchTimeline(b, entries)
		reader := reopened(tl)
		for _, bench := range []struct {
			name string
			run  func()
		}{
			{"cold index", func() { must(reopened(tl).Index())(b) }},
			{"warm index", func() { must(tl.Index())(b) }},
			{"scan", func() { must(tl.Scan())(b) }},
			{"search", func() { must(tl.Index())(b).Search("invoice file7", 10) }},
			{"write and read elsewhere", func() {
				must(tl.SetNote(must(reader.Index())(b).All()[0].ID, NewID()))(b)
			}},
		} {
			b.Run(fmt.Sprint(bench.name, "/", entries), func(b *testing.B) {
				for b.Loop() {
					bench.run()
				}
			})
		}
	}
}
