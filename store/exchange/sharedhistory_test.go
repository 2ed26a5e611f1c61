package exchange

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"code-timeline/store"
)

// sharedHistory is the site's shared history as a new process sees it.
func (s site) sharedHistory() *SharedHistory {
	return NewSharedHistory(s.store, s.project.ID, s.project.RepoPath)
}

func nothingHidden([]string) (Hidden, error) { return Hidden{}, nil }

func allCommitted([]string) []string { return nil }

type published struct {
	Written bool
	Masked  int
}

func (s site) publish(t tester) published {
	t.Helper()
	before := len(tree(t, s.project.RepoPath))
	secrets := must(s.sharedHistory().PublishAll(t.Context(), must(s.Index())(t).All(), func(*store.Entry) bool { return true }, nothingHidden, nil))(t)
	return published{len(tree(t, s.project.RepoPath)) > before, secrets}
}

// receive does what git does with files that only the other side has.
func (s site) receive(t tester, from site) {
	t.Helper()
	for name, content := range tree(t, from.project.RepoPath) {
		write(t, filepath.Join(s.project.RepoPath, name), content)
	}
	ok(t, s.sharedHistory().Pull(t.Context()))
}

// shared is a site's entries as any teammate should see them.
func (s site) shared(t tester) (all []store.Parts) {
	for _, e := range historyOf(t, s.Timeline).Entries {
		p, _ := masked(e.Parts(), s.project.RepoPath, nil)
		p.Local, p.Extra = store.Part[store.Local]{}, nil
		all = append(all, p)
	}
	return all
}

func TestClonesConvergeThroughRecordsThatAreNeverEdited(outer *testing.T) {
	rapid.Check(outer, func(t *rapid.T) {
		a, b, fresh := newSite(outer), newSite(outer), newSite(outer)
		for range 2 {
			for _, s := range []site{a, b} {
				before := tree(t, s.project.RepoPath)
				work(t, s)
				s.publish(t)
				after := tree(t, s.project.RepoPath)
				maps.DeleteFunc(after, func(name, _ string) bool { return before[name] == "" })
				same(t, before, after)
			}
			a.receive(t, b)
			b.receive(t, a)
			same(t, a.shared(t), b.shared(t))
			same(t, false, a.publish(t).Written || b.publish(t).Written)
		}
		// One record at a time, in any order.
		records, history := tree(t, a.project.RepoPath), fresh.sharedHistory()
		for _, name := range rapid.Permutation(slices.Sorted(maps.Keys(records))).Draw(t, "order") {
			holds(t, name, RecordOwner(name)+".")
			same(t, false, strings.Contains(records[name], "correct-horse"))
			write(t, filepath.Join(fresh.project.RepoPath, name), records[name])
			ok(t, history.Pull(t.Context()))
		}
		same(t, a.shared(t), fresh.shared(t))
	})
}

func TestTheSharedHistoryHoldsNothingPrivateAndTheAuthorKeepsTheExactText(t *testing.T) {
	a, b := newSite(t), newSite(t)
	root, secret := a.project.RepoPath, "postgres://app:hunter2@db"
	e := a.add(t, "Connect to "+secret, store.HunkLine("+dsn := `"+secret+"`\n"))
	must(a.Update(e.ID, func(e *store.Entry) error {
		e.Commit, e.Origin = "5ta3b", store.Origin{Worktree: root, Branch: "main", Call: "ca11x"}
		e.Note, e.Test = secret, store.Test{Status: store.TestAuto, Command: "cd " + root + " && DB=" + secret + " go test"}
		e.Files[0].AfterHash = "ha5h0"
		e.Files = append(e.Files, store.File{Path: filepath.Join(root, "in.go")}, store.File{Path: "/home/user/out.go"})
		return nil
	}))(t)
	th := must(a.AddThread(e.ID, store.Anchor{Path: "cart.go", Quote: []store.Text{store.Text(secret)}}, store.Message{Text: "Is " + secret + " right?"}))(t)
	exact := must(a.Get(e.ID))(t)
	same(t, published{Written: true, Masked: 6}, a.publish(t))
	same(t, 6, a.sharedHistory().Held(e.ID).Masked)
	for _, private := range []string{"hunter2", filepath.ToSlash(root), "/home/user", "5ta3b", "ca11x", "ha5h0"} {
		if record := fmt.Sprint(tree(t, root)); strings.Contains(record, private) {
			t.Errorf("%q is in %s", private, record)
		}
	}

	b.receive(t, a)
	theirs := must(b.Get(e.ID))(t)
	same(t, []any{true, exact.Author, "cd . && DB=postgres://app:[masked]@db go test"}, []any{theirs.Files[0].Masked, theirs.Author, theirs.Test.Command})
	revise := func(e *store.Entry) error {
		e.Explanation, e.Test.Status, e.Threads[0].Resolved = "Revised.", store.TestFailing, true
		e.Files[0].Explanations.After = &store.Explanation{Summary: "Explained."}
		return nil
	}
	must(b.Update(e.ID, revise))(t)
	b.publish(t)
	a.receive(t, b)

	got := must(a.Get(e.ID))(t)
	ok(t, revise(exact))
	exact.Clocks, exact.Threads[0].Clock = got.Clocks, got.Threads[0].Clock
	same(t, exact, got)
	same(t, th.Anchor, got.Threads[0].Anchor)
	same(t, published{}, a.publish(t))
}

func TestAnotherBranchsEntryStaysOutOfThisFolder(t *testing.T) {
	s := newSite(t)
	e := s.add(t, "Elsewhere", "+code\n")
	must(s.sharedHistory().Publish(e, false, nothingHidden, allCommitted))(t)
	same(t, nil, s.sharedHistory().Files(e.ID))
	must(s.sharedHistory().Publish(must(s.SetNote(e.ID, "A remark."))(t).After, false, nothingHidden, allCommitted))(t)
	records := fmt.Sprint(tree(t, s.project.RepoPath))
	same(t, []bool{true, false, false}, []bool{strings.Contains(records, "A remark."), strings.Contains(records, "Elsewhere"), s.sharedHistory().Held(e.ID).Whole()})
}

func TestBadRecordsAreNamedAndHideNoOthers(t *testing.T) {
	a, b := newSite(t), newSite(t)
	e := a.add(t, "Sound", "+a\n")
	a.publish(t)
	bad := map[string]string{
		"cut short":   `{"format": 1, "id": "bad0"`,
		"upgrade ct":  `{"format": 2, "id": "bad1"}`,
		"file's name": `{"format": 1, "id": "../../x"}`,
		"must begin":  `{"format": 1, "id": "bad3", "code": {"clock": "1-a", "value": {"files": [{"file": "f", "hunks": [{"lines": [""]}]}]}}}`,
	}
	for i, want := range []string{"cut short", "upgrade ct", "file's name", "must begin"} {
		id := fmt.Sprint("bad", i)
		write(t, filepath.Join(a.sharedHistory().dir(), shardOf(id), newRecordName(id)), bad[want])
	}
	b.receive(t, a)
	holds(t, strings.Join(b.store.Warnings(), "\n"), slices.Collect(maps.Keys(bad))...)
	same(t, []string{e.ID}, []string{historyOf(t, b.Timeline).Entries[0].ID})

	// Neither a record that leaves nor one that stays undoes what was done here.
	ok(t, os.RemoveAll(b.sharedHistory().dir()))
	ok(t, b.sharedHistory().Pull(t.Context()))
	must(b.Forget(e.ID))(t)
	b.receive(t, a)
	same(t, history{}, historyOf(t, b.Timeline))
}

func TestSymbolicLinksAreNeitherReadNorWrittenThrough(t *testing.T) {
	outside := newSite(t)
	e := outside.add(t, "Outside", "+a\n")
	outside.publish(t)
	before := tree(t, outside.project.RepoPath)
	for link := outside.sharedHistory().Files(e.ID)[0]; link != "."; link = filepath.Dir(link) {
		s := newSite(t)
		ok(t, os.MkdirAll(filepath.Dir(filepath.Join(s.project.RepoPath, link)), 0o700))
		if err := os.Symlink(filepath.Join(outside.project.RepoPath, link), filepath.Join(s.project.RepoPath, link)); err != nil {
			t.Skip(err)
		}
		ok(t, s.sharedHistory().Pull(t.Context()))
		same(t, history{}, historyOf(t, s.Timeline))
		if _, err := s.sharedHistory().Publish(e, true, nothingHidden, allCommitted); !strings.HasSuffix(link, ".json") {
			holds(t, fmt.Sprint(err), "is a link")
		}
		same(t, before, tree(t, outside.project.RepoPath))
	}
}

func FuzzRecord(f *testing.F) {
	s := newSite(f)
	e := s.add(f, "One", "+password = \"swordfish\"\n")
	must(s.AddThread(e.ID, store.Anchor{}, store.Message{Text: "Why?"}))(f)
	must(s.SetNote(e.ID, "A note."))(f)
	s.publish(f)
	for _, record := range tree(f, s.project.RepoPath) {
		f.Add([]byte(strings.ReplaceAll(record, e.ID, "id")))
	}
	e.ID = "id"
	f.Fuzz(func(t *testing.T, data []byte) {
		r, err := decodeRecord(data, "id")
		if err != nil {
			return
		}
		local := e.Parts()
		merged := local.Merge(unmasker("/repo")(r.Parts, local))
		ok(t, merged.Entry().Check())
		shared, _ := masked(merged, "/repo", nil)
		ok(t, shared.Entry().Check())
	})
}
