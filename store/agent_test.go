package store

import "testing"

func TestAnIndexRecordOfTheFirstReleaseIsKnownToLackTheAgent(t *testing.T) {
	e := &Entry{ID: "a", Agent: Agent{Host: "codex", Model: "m", Conversation: "c"}}
	whole, released := newIndexRecord(e, nil, fileStamp{}), newIndexRecord(e, nil, fileStamp{})
	released.partial = true
	if got := released.packedRev(nil); got != released.Rev {
		t.Fatalf("the first release stores the revision alone, not %q", got)
	}
	got, ok := decodeRecords(encodeRecords([]*indexRecord{whole, released, goneRecord("b")}), 3)
	if !ok || got[0].Agent != e.Agent || got[0].Rev != whole.Rev || got[0].partial || !got[1].partial || got[1].Rev != whole.Rev || !got[2].gone {
		t.Errorf("got %+v, %v", got, ok)
	}
}
