package store

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

func apply(tl *Timeline, id string) (Revision, error) {
	return tl.Update(id, func(e *Entry) error {
		return e.Apply(change("", "written").Files, Origin{Branch: "main"}, "", "from the agent", now())
	})
}

func TestReadingCreatesNothing(t *testing.T) {
	tl := newTestTimeline(t)
	same(t, nil, must(tl.Index())(t).All())
	same(t, nil, must(tl.Scan())(t).All())
	same(t, nil, must(tl.Runs())(t))
	same(t, nil, must(tl.OpenThreads())(t))
	same(t, nil, must(tl.store.Projects())(t))
	if _, err := os.Stat(tl.store.dir); !errors.Is(err, os.ErrNotExist) {
		t.Fatalf("the data folder exists: %v", err)
	}
}

func TestDataIsPrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("no permission bits")
	}
	tl := newTestTimeline(t)
	added(t, tl, change("One"))
	must(tl.PutSnapshot([]byte("code")))(t)
	for _, path := range append(filesUnder(t, tl.store.dir), tl.store.dir, tl.dir) {
		if mode := must(os.Stat(path))(t).Mode().Perm(); mode&0o077 != 0 {
			t.Errorf("%s has mode %o", path, mode)
		}
	}
}

func TestAddFillsDefaultsAndReadsBackExactly(t *testing.T) {
	tl := newTestTimeline(t)
	added(t, tl, proposal("Not history"))
	first := added(t, tl, change("First", "caf\xe9 \x00 <b> \r"))
	second := added(t, tl, change("Second"))
	same(t, RelationStart, first.Relation.Type)
	same(t, RelationContinuation, second.Relation.Type)
	same(t, TestUntested, first.Test.Status)
	same(t, first, must(reopened(tl).Get(first.ID))(t))
	refused(t, tl.Add(first), "exists already")
}

func TestGuardsNameTheFieldAndWriteNothing(t *testing.T) {
	long := strings.Repeat("x", MaxText+1)
	for want, spoil := range map[string]func(*Entry){
		"title: missing":          func(e *Entry) { e.Title = " \n" },
		"limit of 300":            func(e *Entry) { e.Title = strings.Repeat("é", MaxTitle+1) },
		"explanation: missing":    func(e *Entry) { e.Explanation = "" },
		"explanation: 65537":      func(e *Entry) { e.Explanation = long },
		"note: 65537":             func(e *Entry) { e.Note = long },
		"relationNote: missing":   func(e *Entry) { e.Relation.Type = RelationJump },
		"relationType":            func(e *Entry) { e.Relation.Type = "leap" },
		"command: missing":        func(e *Entry) { e.Test.Status = TestAuto },
		"test.status":             func(e *Entry) { e.Test.Status = "green" },
		"limit of 2,000 files":    func(e *Entry) { e.Files = make([]File, MaxFiles+1) },
		"files[0].hunks[0].lines": func(e *Entry) { e.Files[0].Hunks[0].Lines[0] = "" },
		"id:":                     func(e *Entry) { e.ID = "../outside" },
	} {
		tl, e := newTestTimeline(t), change("Title")
		spoil(e)
		refused(t, tl.Add(e), want)
		same(t, nil, must(tl.Scan())(t).All())
	}
}

func TestValuesAtTheLimitsAreKept(t *testing.T) {
	e := change(strings.Repeat("é", MaxTitle))
	e.Explanation = strings.Repeat("x", MaxText)
	for len(e.Files) < MaxFiles {
		e.Files = append(e.Files, File{Path: "f"})
	}
	tl := newTestTimeline(t)
	added(t, tl, e)
	same(t, MaxFiles, len(must(reopened(tl).Index())(t).Find(e.ID).Files))
}

func TestAnEntryThatBreaksARuleCanStillBeReviewed(t *testing.T) {
	tl := newTestTimeline(t)
	old := change(strings.Repeat("x", MaxTitle+1))
	old.Test.Status = TestAuto
	must(tl.Merge(t.Context(), Batch{Entries: []Parts{foreign(old, 0)}}))(t)
	must(tl.Mark(old.ID, "", true, nil))(t)
	refused(t, errOf(tl.SetNote(old.ID, strings.Repeat("x", MaxText+1))), "64 KiB")
}

func TestProposalKeepsItsIDCodeAndNotesThroughEveryStatus(t *testing.T) {
	tl := newTestTimeline(t)
	p := added(t, tl, proposal("Cache the table"))
	must(tl.SetNote(p.ID, "mine"))(t)
	refused(t, errOf(apply(tl, p.ID)), "not accepted yet")
	refused(t, errOf(tl.Mark(p.ID, "", true, nil)), "only a change")

	must(tl.Decide(p.ID, Decision{Note: "too early", Relayed: true}))(t)
	refused(t, errOf(apply(tl, p.ID)), "was rejected")
	same(t, StatusProposal, must(tl.Reopen(p.ID))(t).After.Status)
	must(tl.Decide(p.ID, Decision{Accept: true}))(t)
	must(apply(tl, p.ID))(t)

	e := must(reopened(tl).Get(p.ID))(t)
	same(t, []string{"change", "mine", "too early", "from the agent"}, []string{string(e.Status), e.Note, e.DecisionNote, e.AppliedNote})
	same(t, p.Files, e.Proposed)
	same(t, p.Date, e.ProposedAt)
	same(t, false, e.Verified || e.Relayed)
	refused(t, errOf(apply(tl, p.ID)), "already a change")
	refused(t, errOf(tl.Decide(p.ID, Decision{})), "not a proposal")
	refused(t, errOf(tl.Reopen(p.ID)), "not a proposal")
}

func TestSetTestKeepsWhatIsNotGiven(t *testing.T) {
	tl := newTestTimeline(t)
	e := added(t, tl, change("One"))
	refused(t, errOf(tl.SetTest(e.ID, TestUpdate{Status: TestAuto})), "command")
	must(tl.SetTest(e.ID, TestUpdate{Status: TestFailing, Command: new("go test")}))(t)
	got := must(tl.SetTest(e.ID, TestUpdate{Status: TestAuto}))(t).After.Test
	same(t, Test{Status: TestAuto, Command: "go test", At: got.At}, got)
	same(t, false, got.At.IsZero())
}

func TestUndoKeepsWhatOthersWroteSince(t *testing.T) {
	tl := newTestTimeline(t)
	e := added(t, tl, change("One"))
	r := must(tl.Mark(e.ID, "", true, new("first")))(t)
	other := reopened(tl)
	must(other.SetNote(e.ID, "second"))(t)
	must(other.SetTest(e.ID, TestUpdate{Status: TestManual}))(t)
	must(other.AddThread(e.ID, Anchor{}, Message{Text: "why?"}))(t)
	ok(t, tl.Undo(r))
	got := must(tl.Get(e.ID))(t)
	same(t, []any{false, "second", TestManual, 1}, []any{got.Verified, got.Note, got.Test.Status, len(got.VisibleThreads())})
}

func TestUndoOfStatusChanges(t *testing.T) {
	tl := newTestTimeline(t)
	p := added(t, tl, proposal("One"))
	accepted := must(tl.Decide(p.ID, Decision{Accept: true, Note: "yes"}))(t)
	applied := must(apply(tl, p.ID))(t)
	refused(t, tl.Undo(accepted), "cannot undo")

	must(tl.Update(p.ID, func(e *Entry) error {
		e.Files[0].Explanations.After = &Explanation{Summary: "added since"}
		return nil
	}))(t)
	ok(t, tl.Undo(applied))
	ok(t, tl.Undo(accepted))
	got := must(tl.Get(p.ID))(t)
	got.Clocks = p.Clocks
	same(t, p, got)
}

func TestUpdateThatChangesNothingWritesNothing(t *testing.T) {
	tl := newTestTimeline(t)
	e := added(t, tl, change("One"))
	before := must(tl.Index())(t)
	must(tl.Mark(e.ID, "", false, nil))(t)
	same(t, true, before == must(tl.Scan())(t))
}

func TestPrefixes(t *testing.T) {
	tl := newTestTimeline(t)
	for _, id := range []string{"3f1a9c02", "3f1a0000"} {
		e := change(id)
		e.ID = id
		added(t, tl, e)
	}
	same(t, "3f1a9c02", must(tl.Get("3F1A9"))(t).ID)
	refused(t, errOf(tl.Get("3f1a")), "3f1a9c02", "3f1a0000", "type more")
	refused(t, errOf(tl.Get("3f1")), "at least 4")
	same(t, true, errors.Is(errOf(tl.Get("ffff")), ErrNotFound))
}

func TestUntrustedNamesStayInsideTheFolder(t *testing.T) {
	tl := newTestTimeline(t)
	e := added(t, tl, change("One"))
	outside := filepath.Dir(tl.store.dir)
	for _, name := range []string{"../entries/" + e.ID, "../../../x", "/x", `..\x`, "..", "", "a\x00b", strings.Repeat("a", 300)} {
		same(t, true, errors.Is(errOf(tl.Get(name)), ErrNotFound))
		same(t, true, errors.Is(errOf(tl.Forget(name)), ErrNotFound))
		same(t, true, errors.Is(errOf(tl.Snapshot(name)), ErrNotFound))
		same(t, true, errors.Is(errOf(tl.store.Project(name)), ErrNotFound))
		refused(t, tl.store.Timeline(name).Add(change("Two")), "not a project id")
		bad := foreign(change("Three"), 0)
		bad.ID = name
		refused(t, errOf(tl.Merge(t.Context(), Batch{Entries: []Parts{bad}})), "id:")

		ok(t, UpdateState(tl.store, name, func(s *string) { *s = name }))
		same(t, name, must(ReadState[string](tl.store, name))(t))
	}
	same(t, filesUnder(t, tl.store.dir), filesUnder(t, outside))
}

func TestUnlinkedReadsAsEmptyAndRefusesWrites(t *testing.T) {
	t.Chdir(t.TempDir())
	tl := Unlinked()
	same(t, nil, must(tl.Scan())(t).All())
	same(t, nil, must(tl.Layers())(t))
	for _, err := range []error{
		tl.Add(change("One")), errOf(tl.SetNote("abcd", "x")), errOf(tl.PutSnapshot(nil)), tl.Exclusive(func() error { return nil }),
		errOf(tl.AddThread("", Anchor{}, Message{Text: "x"})), errOf(tl.AddRun(Run{Result: RunPass})),
	} {
		refused(t, err, "ct link")
	}
	same(t, nil, filesUnder(t, "."))
}

func TestConversation(t *testing.T) {
	tl := newTestTimeline(t)
	e := added(t, tl, change("One"))
	for _, entryID := range []string{e.ID, ""} {
		refused(t, errOf(tl.AddThread(entryID, Anchor{}, Message{Text: " "})), "text: missing")
		refused(t, errOf(tl.AddThread(entryID, Anchor{}, Message{Text: strings.Repeat("x", MaxText+1)})), "64 KiB")
		th := must(tl.AddThread(entryID, Anchor{Path: "a.go", LineStart: 1, LineEnd: 1}, Message{Text: "Why?", Date: now().Add(time.Hour)}))(t)
		ok(t, tl.Resolve(th.ID, true))
		same(t, nil, must(tl.OpenThreads())(t))

		ref := must(reopened(tl).Reply(ShortID(th.ID), Message{Text: "Because."}))(t)
		same(t, true, ref.Thread.Answered())
		same(t, []ThreadRef{{EntryID: entryID, Thread: ref.Thread}}, must(tl.OpenThreads())(t))

		question, answer := ref.Thread.Messages[0].ID, ref.Thread.Messages[1].ID
		ok(t, tl.EditMessage(th.ID, question, "Why this?"))
		ok(t, tl.DeleteMessage(th.ID, answer))
		open := must(tl.OpenThreads())(t)[0].Thread
		same(t, []any{1, "Why this?", false}, []any{len(open.Messages), open.Messages[0].Text, open.Answered()})
		ok(t, tl.DeleteMessage(th.ID, question))
		same(t, nil, must(tl.OpenThreads())(t))
		ok(t, tl.RestoreMessage(th.ID, answer))
		same(t, "Because.", must(tl.OpenThreads())(t)[0].Thread.Messages[0].Text)
		if entryID != "" {
			s := must(tl.Index())(t).Find(e.ID)
			same(t, [2]int{1, 1}, [2]int{s.OpenThreads, s.AnsweredThreads})
		}
		ok(t, tl.Resolve(th.ID, true))
	}
	same(t, true, errors.Is(errOf(tl.Reply("ffffffff", Message{Text: "x"})), ErrNotFound))
}

func TestRunsKeepTheNewest(t *testing.T) {
	tl := newTestTimeline(t)
	refused(t, errOf(tl.AddRun(Run{Result: "green"})), "result")
	var old []Run
	for i := range MaxRuns {
		old = append(old, Run{ID: NewID(), At: time.Unix(int64(i+1), 0), Result: RunPass})
	}
	must(tl.Merge(t.Context(), Batch{Runs: old}))(t)
	latest := must(tl.AddRun(Run{Result: RunFail, Environment: "staging"}))(t)
	same(t, append(old[1:], latest), must(tl.Runs())(t))
	same(t, 0, must(tl.Merge(t.Context(), Batch{Runs: old}))(t).Runs)
}

func TestSnapshots(t *testing.T) {
	tl := newTestTimeline(t)
	for _, content := range []string{"", "text\r\n", strings.Repeat("\x00\xff", 200_000)} {
		hash := must(tl.PutSnapshot([]byte(content)))(t)
		same(t, content, string(must(tl.Snapshot(hash))(t)))

		overwrite(t, tl.snapshotPath(hash), []byte("damage"))
		same(t, true, errors.Is(errOf(tl.Snapshot(hash)), ErrNotFound))
		must(tl.PutSnapshot([]byte(content)))(t)
		same(t, content, string(must(tl.Snapshot(hash))(t)))
	}
}
