package store_test

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"code-timeline/store"
	"code-timeline/store/exchange"
	"code-timeline/store/jsonfile"
)

// These tests give every field of an entry, at any depth, a value of its own, and follow it through the index, a merge,
// a backup and the shared history. A new field is tested as soon as it is declared. One that is meant to be left out
// somewhere goes into one of the lists below, which give a reason for some fields named as "Type.Field".
type reasons map[string]string

var (
	notSaved = reasons{
		"Entry.AsStored File.Shape": "worked out from the regroupings when the entry is read",
	}
	notMerged = reasons{
		"Entry.ImportedNotes": "private to one data folder",
		"Entry.Regrouped":     "worked out again from the regroupings",
	}
	notShared = reasons{
		"Entry.Commit Origin.Worktree Origin.Call Clocks.Local Entry.PulledMark": "private to one clone",
		"Entry.Extra": "unknown members cannot be masked",
	}
	notInIndex = reasons{
		"Entry.Format Entry.Clocks Entry.ImportedNotes Entry.Extra Entry.AsStored":        "needed only to save and merge",
		"Entry.Marks Entry.PulledMark":                                                    "summed up in Reviewers",
		"Entry.Threads Entry.MovedThreads":                                                "summed up in ThreadIDs, Comments and the two counts",
		"Entry.Regroupings Entry.Regrouped":                                               "summed up in Into, Shape and Related",
		"Entry.Tested Entry.DriftSeen Entry.Overruled Entry.Proposed Entry.Wordings":      "no list shows it",
		"Entry.DecidedAt Entry.ProposedAt Entry.AppliedAt Entry.AppliedNote":              "no list shows it",
		"Summary.Reviewers Summary.CodeEdited Summary.Into Summary.Shape Summary.Related": "worked out from other fields",
		"Summary.OpenThreads Summary.AnsweredThreads Summary.ThreadIDs Summary.Comments":  "worked out from the threads",
		"Summary.Rev": "a hash of the entry's file",
	}
	notMasked = reasons{
		"Entry.ID Entry.Fixes Entry.Reverts Thread.ID Message.ID Wording.ID TopicName.ID Membership.Recorded": "an id",
		"Regrouping.ID Regrouping.Threads Member.ID Member.After Replaced.Wording Replaced.By":                "an id",
		"Entry.Author Mark.By Message.Author Later.By Wording.By Regrouping.By Replaced.Reviewers":            "a git identity",
		"Agent.Host Agent.Model Agent.Conversation Explanation.Engine Explanation.Model":                      "a name that the agent's host gives",
		"Origin.Branch Origin.Base Patch.Base File.OldMode File.Mode File.Filter":                             "git's own data",
		"File.Path File.OldPath Anchor.Path TestedFile.Path":                                                  "a file's name",
		"Entry.DriftSeen TestedFile.Sum Member.Sum":                                                           "a fingerprint",
	}
)

func fieldsIn(lists ...reasons) (fields []string) {
	for _, list := range lists {
		for names := range list {
			fields = append(fields, strings.Fields(names)...)
		}
	}
	return fields
}

// validValues has a value for each type that does not allow just any.
var validValues = []any{
	store.StatusChange, store.RelationJump, store.TestAuto, store.FileRenamed, store.ContentText,
	store.SideBefore, store.LevelExtended, store.RoleAgent, store.Between, store.NoteVersions{},
	jsonfile.Extra{{In: []string{"unit"}, Name: "unknown", Value: []byte("[1]")}},
}

// filler makes values that count up, so that lists which are kept sorted stay in their order.
type filler struct {
	count int
	// suffix ends every string.
	suffix string
}

func (f *filler) fill(v reflect.Value) {
	f.count++
	date, line := time.Unix(int64(f.count), int64(f.count)).UTC(), store.NewHunkLine(store.LineAdded, fmt.Sprint(f.count, f.suffix))
	for _, valid := range append([]any{date, line}, validValues...) {
		if reflect.TypeOf(valid) == v.Type() {
			v.Set(reflect.ValueOf(valid))
			return
		}
	}
	switch v.Kind() {
	case reflect.String:
		v.SetString(fmt.Sprintf("v%05d%s", f.count, f.suffix))
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int, reflect.Int64:
		v.SetInt(int64(f.count))
	case reflect.Float64:
		v.SetFloat(float64(f.count) + 0.5)
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		f.fill(v.Elem())
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		f.fill(v.Index(0))
		f.fill(v.Index(1))
	case reflect.Map:
		key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		f.fill(key)
		f.fill(value)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, value)
	case reflect.Struct:
		for _, field := range v.Fields() {
			f.fill(field)
		}
	default:
		panic("the filler has no value for a " + v.Type().String())
	}
}

func filled[T any](f *filler) *T {
	value := new(T)
	f.fill(reflect.ValueOf(value).Elem())
	return value
}

// filledEntry returns an entry in the form of its file.
func filledEntry(f *filler) *store.Entry {
	e := filled[store.Entry](f)
	e.Format, e.Overruled, e.AsStored = store.Format, store.StatusRejected, nil
	return e
}

// walk calls visit for v and everything in it, with the name of the field that holds it.
func walk(v reflect.Value, name string, visit func(name string, v reflect.Value)) {
	visit(name, v)
	switch v.Kind() {
	case reflect.Pointer:
		walk(v.Elem(), name, visit)
	case reflect.Slice, reflect.Map:
		for _, element := range v.Seq2() {
			walk(element, name, visit)
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() {
				walk(value, v.Type().Name()+"."+field.Name, visit)
			}
		}
	}
}

func survives(t *testing.T, advice string, want, got *store.Entry, except ...reasons) {
	t.Helper()
	leftOut := fieldsIn(except...)
	ignore := cmp.FilterPath(func(p cmp.Path) bool {
		field, isField := p.Last().(cmp.StructField)
		return isField && slices.Contains(leftOut, p.Index(-2).Type().Name()+"."+field.Name())
	}, cmp.Ignore())
	// Without its method Equal, Clocks is compared field by field.
	type Clocks store.Clocks
	byField := cmp.Transformer("", func(c store.Clocks) Clocks { return Clocks(c) })
	if diff := cmp.Diff(want.Stored(), got.Stored(), ignore, byField); diff != "" {
		t.Errorf("a field was lost; %s, or list it in fields_test.go (-want +got):\n%s", advice, diff)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// clone is one person's data folder, with one project.
type clone struct {
	*store.Timeline
	store   *store.Store
	project store.Project
}

func newClone(t *testing.T, entries ...*store.Entry) clone {
	st := store.Open(t.TempDir())
	project := must(st.Link(store.Project{Name: "Shop", RepoPath: t.TempDir()}))
	c := clone{st.Timeline(project.ID), st, project}
	for _, e := range entries {
		must(c.Merge(t.Context(), store.Batch{Entries: []store.Parts{e.Parts()}}))
	}
	return c
}

// throughSharedHistory returns the entry as a teammate gets it.
func throughSharedHistory(t *testing.T, e *store.Entry) *store.Entry {
	from, to := newClone(t, e), newClone(t)
	nothingHidden := func([]string) (exchange.Hidden, error) { return nil, nil }
	must(exchange.NewSharedHistory(from.store, from.project.ID, from.project.RepoPath).Publish(e, true, nothingHidden, nil))
	must(0, os.CopyFS(to.project.RepoPath, os.DirFS(from.project.RepoPath)))
	must(0, exchange.NewSharedHistory(to.store, to.project.ID, to.project.RepoPath).Pull(t.Context()))
	return must(to.Get(e.ID))
}

func TestEveryFieldIsCloned(t *testing.T) {
	e := filled[store.Entry](&filler{})
	c := e.Clone()
	if !reflect.DeepEqual(e, c) {
		t.Fatalf("the clone differs:\n%s", cmp.Diff(e, c))
	}
	references := func(e *store.Entry) map[uintptr]string {
		found := map[uintptr]string{}
		walk(reflect.ValueOf(e), "Entry", func(name string, v reflect.Value) {
			if kind := v.Kind(); (kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map) && !v.IsNil() {
				found[v.Pointer()] = name
			}
		})
		return found
	}
	original := references(e)
	for address, name := range references(c) {
		if original[address] != "" {
			t.Errorf("the clone shares %s with the original", name)
		}
	}
}

func TestEveryFieldSurvivesAMerge(t *testing.T) {
	const advice = "declare it in Parts and Clocks"
	f := &filler{}
	e := filledEntry(f)
	madeUpClocks := reasons{"Clock.Tick Clock.Sum Clocks.Note Clocks.DecisionNote": "the filler's clocks do not match their values"}
	survives(t, advice, e, e.Parts().Entry(), notSaved, madeUpClocks)

	e = e.Parts().Entry()
	survives(t, advice, e, e.Parts().Merge(store.Parts{}).Entry(), notSaved)
	ours, theirs := newClone(t, e), newClone(t, e)
	survives(t, advice, e, must(ours.Get(e.ID)), notSaved, notMerged)

	// A later revision of every field reaches a copy that has the earlier one.
	revised := must(ours.Update(e.ID, func(e *store.Entry) error {
		next := filledEntry(f)
		next.ID, next.Marks, next.Regrouped = e.ID, e.Marks, e.Regrouped
		*e = *next
		return nil
	})).After
	news, _ := must(ours.Parts(e.ID)).Beyond(must(theirs.Parts(e.ID)))
	must(theirs.Merge(t.Context(), store.Batch{Entries: []store.Parts{news}}))
	survives(t, advice, revised, must(theirs.Get(e.ID)), notSaved, notMerged, reasons{"Entry.PulledMark": "never sent"})
}

func TestEveryFieldSurvivesABackup(t *testing.T) {
	e := filledEntry(&filler{})
	from, to := newClone(t, e), newClone(t)
	var backup bytes.Buffer
	must(exchange.Export(t.Context(), &backup, from.project, from.Timeline, nil))
	must(must(exchange.Read(t.Context(), &backup, nil)).MergeInto(t.Context(), to.store, to.project, nil))
	survives(t, "give it a JSON name that backupEntry does not use", e.Parts().Entry(), must(to.Get(e.ID)), notSaved, notMerged)
}

func TestEveryFieldSurvivesTheSharedHistory(t *testing.T) {
	e := filledEntry(&filler{}).Parts().Entry()
	got := throughSharedHistory(t, e)
	survives(t, "give it a JSON name in Parts", e, got, notSaved, notMerged, notShared)
	private := fieldsIn(notShared)
	walk(reflect.ValueOf(got), "Entry", func(name string, v reflect.Value) {
		if slices.Contains(private, name) && !v.IsZero() {
			t.Errorf("%s is private, and was shared", name)
		}
	})
}

func TestEveryTextIsMaskedWhenShared(t *testing.T) {
	secret := "-ghp_" + strings.Repeat("aB3", 12)
	exposed := map[string]bool{}
	got := throughSharedHistory(t, filledEntry(&filler{suffix: secret}))
	walk(reflect.ValueOf(got), "Entry", func(name string, v reflect.Value) {
		if v.Kind() == reflect.String && strings.Contains(v.String(), secret) {
			exposed[name] = true
		}
	})
	if diff := cmp.Diff(slices.Sorted(slices.Values(fieldsIn(notMasked))), slices.Sorted(maps.Keys(exposed))); diff != "" {
		t.Errorf("mask a new text in masker.parts (exchange/masking.go), or list it in notMasked (-listed +not masked):\n%s", diff)
	}
}

func TestEveryFieldOfASummarySurvivesTheIndex(t *testing.T) {
	s := filled[store.Summary](&filler{suffix: "suffix"}) // That makes Rev as long as a real one.
	for i := range s.Files {
		s.Files[i].Shape = s.Shape
	}
	if diff := cmp.Diff(s, store.ThroughIndex(*s)); diff != "" {
		t.Errorf("a field was lost; list it at the end of laterFields (-want +got):\n%s", diff)
	}
}

func TestEveryFieldOfAnEntryReachesTheIndex(t *testing.T) {
	e := filledEntry(&filler{})
	c := newClone(t, e)
	e = must(c.Get(e.ID))
	s := must(store.Open(c.store.Dir()).Timeline(c.project.ID).Index()).Find(e.ID)

	unpaired := append(sameFields(t, *e, *s), sameFields(t, *s, *e)...)
	for i := range e.Files {
		unpaired = append(unpaired, sameFields(t, s.Files[i], e.Files[i])...)
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(fieldsIn(notInIndex))), slices.Sorted(slices.Values(unpaired))); diff != "" {
		t.Errorf("declare a new field in both Entry and Summary, or list it in notInIndex (-listed +in one only):\n%s", diff)
	}
}

// sameFields compares the fields of one name and type in two structs, and returns those of a that b lacks.
func sameFields(t *testing.T, a, b any) (unpaired []string) {
	t.Helper()
	for field, value := range reflect.ValueOf(a).Fields() {
		name := reflect.TypeOf(a).Name() + "." + field.Name
		switch other := reflect.ValueOf(b).FieldByName(field.Name); {
		case !other.IsValid():
			unpaired = append(unpaired, name)
		case other.Type() == value.Type() && !cmp.Equal(value.Interface(), other.Interface()):
			t.Errorf("%s is %v here and %v there; copy it in the method Summary", name, value, other)
		}
	}
	return unpaired
}
