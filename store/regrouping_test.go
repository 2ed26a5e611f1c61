package store

import (
	"testing"
	"time"
)

// squashedPair adds two changes, and squashes the second into the first.
func squashedPair(t *testing.T, tl *Timeline) (target, squashed *Entry) {
	target, squashed = added(t, tl, change("One", "first")), added(t, tl, change("Two", "second"))
	must(tl.AddThread(squashed.ID, Anchor{}, Message{Text: "Why?"}))(t)
	target, squashed = must(tl.Get(target.ID))(t), must(tl.Get(squashed.ID))(t)
	both := Patch{Date: squashed.Date.Add(time.Second), Files: change("Both", "first", "second").Files}
	entries := must(tl.Squash([]MemberCode{{target, SquashTarget, both}, {Entry: squashed, Role: Squashed}}, Wording{}))(t)
	return entries[0], entries[1]
}

func TestTheFirstReleaseFindsTheRecordedEntriesInTheFilesAndTheIndex(t *testing.T) {
	tl := newTestTimeline(t)
	target, squashed := squashedPair(t, tl)
	x := must(reopened(tl).Index())(t)
	same(t, []string{"One"}, titles(x))
	same(t, 2, x.Find(squashed.ID).Files[0].Added)
	same(t, target.ID, x.InRecordedOrder()[0].ID)
	for _, id := range []string{target.ID, squashed.ID} {
		file := must(load[Entry](tl.folder, entryPath(id)))(t)
		same(t, []int{1, 1}, []int{file.Files[0].Added, x.record(id).recorded.Files[0].Added})
	}
}

func TestAWriteOfTheFirstReleaseToASquashedEntryDoesNotBringItBack(t *testing.T) {
	tl := newTestTimeline(t)
	target, squashed := squashedPair(t, tl)

	// It answers the comment where that was written, and indexes the entry as it reads it.
	file := squashed.Stored().Clone()
	file.Threads[0].add(Message{ID: "answer", Role: RoleAgent, Text: "Because.", Date: now()})
	data := must(file.encode())(t)
	overwrite(t, fileOf(tl, file), data)
	record := newIndexRecord(file, data, markWritten(fileOf(tl, file)))
	record.partial = true
	ok(t, tl.log.commit(tl.store.files, []*indexRecord{record}))

	later := reopened(tl)
	same(t, []string{"One"}, titles(must(later.Index())(t)))
	same(t, 1, must(later.Scan())(t).Find(target.ID).AnsweredThreads)
}
