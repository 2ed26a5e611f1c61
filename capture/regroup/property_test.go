package regroup_test

import (
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"code-timeline/capture"
	"code-timeline/capture/capturetest"
	"code-timeline/capture/diff"
	"code-timeline/capture/journal"
	"code-timeline/capture/regroup"
	"code-timeline/capture/repo/repotest"
	"code-timeline/store"
	"code-timeline/store/exchange"
)

var regroupSeeds = flag.Int("regroup.seeds", 1, "how many random runs of squashes and splits to play")

// tree is some files' lines by path.
type tree map[string][]string

// randomEntries writes and records random edits. Most lines are unique, and the others are all alike.
type randomEntries struct {
	*shop
	rand       *rand.Rand
	base, disk tree
	lines      int
}

func newRandomEntries(t *testing.T, seed int, mode store.StorageMode) *randomEntries {
	r := repotest.New(t)
	work := &randomEntries{rand: rand.New(rand.NewPCG(uint64(seed), 14)), base: tree{}}
	for _, path := range []string{"a.txt", "b.txt"} {
		work.base[path] = work.newLines(12)
		r.Write(path, strings.Join(work.base[path], ""))
	}
	r.Commit("Start")
	w := must(capture.Link(t.Context(), store.Open(t.TempDir()), store.Project{RepoPath: r.Dir, StorageMode: mode}))
	work.shop, work.disk = &shop{&capturetest.Shop{Repo: r, T: t, W: w}}, maps.Clone(work.base)
	return work
}

func (work *randomEntries) newLines(n int) (lines []string) {
	for i := range n {
		if work.lines++; i > 0 && work.rand.IntN(5) == 0 {
			lines = append(lines, "}\n")
		} else {
			lines = append(lines, fmt.Sprintf("text %d\n", work.lines))
		}
	}
	return lines
}

// addEntry edits, creates, renames or deletes some files, and records that.
func (work *randomEntries) addEntry() {
	touched := map[string]bool{}
	for range 1 + work.rand.IntN(3) {
		paths := slices.Sorted(maps.Keys(work.disk))
		path, fresh := paths[work.rand.IntN(len(paths))], fmt.Sprintf("f%d.txt", work.lines)
		switch lines, kind := work.disk[path], work.rand.IntN(16); {
		case kind == 0:
			work.disk[fresh], touched[fresh] = work.newLines(6), true
		case kind == 1 && len(touched) == 0:
			work.lines++
			work.disk[fresh], touched[fresh], touched[path] = lines, true, true
			delete(work.disk, path)
		case kind == 2 && len(touched) == 0 && len(paths) > 2:
			touched[path] = true
			delete(work.disk, path)
		default:
			at := work.rand.IntN(len(lines) + 1)
			work.disk[path] = slices.Concat(lines[:at], work.newLines(1+work.rand.IntN(3)), lines[min(at+work.rand.IntN(3), len(lines)):])
			touched[path] = true
			continue
		}
		break
	}
	for path := range touched {
		if lines, exists := work.disk[path]; exists {
			work.Write(path, strings.Join(lines, ""))
		} else {
			work.Remove(path)
		}
	}
	work.Record(slices.Sorted(maps.Keys(touched))...)
}

func (s *shop) changes() (entries []*store.Entry) {
	for _, e := range must(s.W.Refresh(s.T.Context())).All() {
		entries = append(entries, must(s.W.Timeline.Get(e.ID)))
	}
	return entries
}

// regroupAtRandom squashes, splits or undoes. A refusal must be one that says that no exact result exists.
func (s *shop) regroupAtRandom(random *rand.Rand) {
	entries := s.changes()
	pick := func() *store.Entry { return entries[random.IntN(len(entries))] }
	var err error
	var refusals []string
	switch e := pick(); random.IntN(5) {
	case 0, 1:
		ids := []string{e.ID, pick().ID, pick().ID}[:2+random.IntN(2)]
		_, err = regroup.Squash(s.T.Context(), s.W, ids, "", "")
		s.T.Log("squash", ids, err)
		refusals = []string{"no exact patch exists", "two different entries", "cancel out", "belongs to one commit"}
	case 2, 3:
		file := random.IntN(len(e.Files))
		lines := journal.DiffLines{File: file, Side: []store.Side{store.SideAfter, store.SideAfter, store.SideBefore}[random.IntN(3)]}
		if f := e.Files[file]; random.IntN(4) > 0 && f.LineStart > 0 {
			lines.LineStart = f.LineStart + random.IntN(f.LineEnd-f.LineStart+1)
			lines.LineEnd = lines.LineStart + random.IntN(3)
		}
		var plan *regroup.SplitPlan
		if plan, err = regroup.PrepareSplit(s.T.Context(), s.W, regroup.SplitRequest{ID: e.ID, InDiff: []journal.DiffLines{lines}}); err == nil {
			s.Requests++
			_, err = regroup.Split(s.T.Context(), s.W, plan, fmt.Sprint("e", s.Requests), "Apart.")
		}
		s.T.Log("split", e.ID, lines, err)
		refusals = []string{"nothing would be left", "no changed line is selected", "cannot be cut by lines"}
	default:
		_, err = regroup.Undo(s.T.Context(), s.W, e.ID)
		s.T.Log("undo", e.ID, err)
		refusals = []string{"no squash or split to undo", "undo that one first"}
	}
	if err != nil && !slices.ContainsFunc(refusals, func(known string) bool { return strings.Contains(err.Error(), known) }) {
		s.T.Fatal(err)
	}
}

// replay applies the entries' patches in order, each at the very lines that it names. It returns the files and who wrote each line.
func replay(t *testing.T, base tree, entries []*store.Entry) (files, writers tree) {
	t.Helper()
	files, writers = maps.Clone(base), tree{}
	for path, lines := range base {
		writers[path] = make([]string, len(lines))
	}
	for _, e := range entries {
		for _, f := range e.Files {
			lines, exists := files[f.SourcePath()]
			by := writers[f.SourcePath()]
			equal(t, e.Title+" finds "+f.SourcePath(), exists, f.Kind != store.FileAdded)
			if exists {
				equal(t, e.Title+" finds the version of "+f.Path, store.Hash([]byte(strings.Join(lines, ""))), f.BeforeHash)
			}
			for _, h := range f.Hunks {
				before, after, edits := diff.Split(h)
				at := h.NewStart - 1
				equal(t, e.Title+"'s hunk in "+f.Path, strings.Join(lines[at:at+len(before)], ""), strings.Join(before, ""))
				lines = slices.Concat(lines[:at], after, lines[at+len(before):])
				for _, edit := range edits {
					by = slices.Concat(by[:at+edit.NewStart], slices.Repeat([]string{e.ID}, edit.Added()), by[at+edit.NewStart+edit.Removed():])
				}
			}
			if delete(files, f.SourcePath()); f.Kind != store.FileDeleted {
				files[f.Path], writers[f.Path] = lines, by
			}
		}
	}
	return files, writers
}

// wantExact checks that the patches lead from the base to the disk, and that ct says of each line what they do.
func (s *shop) wantExact(base, disk tree) {
	s.T.Helper()
	files, writers := replay(s.T, base, s.changes())
	equal(s.T, "the files after all patches", fmt.Sprintf("%q", files), fmt.Sprintf("%q", disk))
	survey := s.Survey()
	equal(s.T, "unexplained, commits and drift", fmt.Sprint(survey.Unexplained, survey.UnexplainedCommits, survey.Drifted), "[] [] []")
	for path, lines := range disk {
		equal(s.T, "the disk", s.Read(path), strings.Join(lines, ""))
		said := make([]string, len(lines))
		for _, b := range must(s.W.Why(s.T.Context(), path, 0)) {
			copy(said[b.LineStart-1:], slices.Repeat([]string{b.Entry.ID}, b.LineEnd-b.LineStart+1))
		}
		equal(s.T, "the writers of "+path, fmt.Sprintf("%q", said), fmt.Sprintf("%q", writers[path]))
	}
}

func TestPatchesStayExactThroughSquashesAndSplits(t *testing.T) {
	for seed := range *regroupSeeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			work := newRandomEntries(t, seed, store.StoragePrivate)
			for range 3 {
				work.addEntry()
			}
			for range 14 {
				switch work.rand.IntN(12) {
				case 0, 1, 2:
					work.addEntry()
				case 3:
					t.Log("lose the journal")
					work.LoseJournal()
				case 4:
					t.Log("commit")
					work.Git("add", "-A")
					work.Git("commit", "-qm", "Work", "--allow-empty")
				default:
					work.regroupAtRandom(work.rand)
				}
				work.wantExact(work.base, work.disk)
			}
		})
	}
}

// teammate clones the repository and links the clone to a data folder of its own.
func (s *shop) teammate(name string) *shop {
	dir := filepath.Join(s.T.TempDir(), name)
	s.Git("clone", "-q", s.Dir, dir)
	r := repotest.At(s.T, dir)
	r.Git("config", "user.name", name)
	r.Git("config", "user.email", name+"@example.com")
	mate := link(s.T, r)
	mate.Requests = s.Requests + 100*len(name)
	must(mate.W.Refresh(s.T.Context()))
	return mate
}

// takeRecords copies some of another clone's records, as a pull of some of its commits would.
func (s *shop) takeRecords(from *shop, wanted func() bool) {
	check(filepath.WalkDir(from.Path(exchange.SharedHistoryDir), func(path string, d fs.DirEntry, err error) error {
		if name := strings.TrimPrefix(path, from.Dir+string(filepath.Separator)); err == nil && !d.IsDir() && wanted() {
			s.Write(filepath.ToSlash(name), string(must(os.ReadFile(path))))
		}
		return err
	}))
}

// wantNoLineTwice holds also while a clone has only some of the records.
func (s *shop) wantNoLineTwice() {
	s.T.Helper()
	seen := map[string]bool{}
	for line := range strings.FieldsSeq(strings.ReplaceAll(changedLines(filesOf(s.changes())...), "text ", "text")) {
		if seen[line] && strings.Contains(line, "text") {
			s.T.Fatalf("two entries have the edit %s", line)
		}
		seen[line] = true
	}
}

func filesOf(entries []*store.Entry) (files []store.File) {
	for _, e := range entries {
		files = append(files, e.Files...)
	}
	return files
}

// story is all that a clone shows of its entries.
func (s *shop) story() string {
	var out strings.Builder
	topics := must(s.W.Refresh(s.T.Context())).Topics()
	for _, e := range s.changes() {
		earlier, _ := e.WordingHistory()
		fmt.Fprintf(&out, "%s %q %q in %q, reviewed by %q, earlier %v\n%s", e.ID, e.Title, e.Explanation, topics.NameOf(e.ID), e.ReviewedBy(), earlier, diff.Patch(e.Files))
		for _, th := range e.VisibleThreads() {
			fmt.Fprintln(&out, "thread", th.ID, len(th.Messages))
		}
	}
	return out.String()
}

// team is some clones, with all that anybody in them has said and read.
type team struct {
	clones []*shop
	// titles holds each rewording by its entry, and read the added lines that each person had before them when they set a mark.
	titles   map[string]string
	comments []string
	read     map[string]string
}

func (team *team) act(s *shop, random *rand.Rand, step int) {
	ctx, entries := s.T.Context(), s.changes()
	e, text := entries[random.IntN(len(entries))], fmt.Sprint("Said at step ", step)
	switch random.IntN(12) {
	case 0:
		must(s.W.Amend(ctx, e.ID, capture.Amendment{Title: text}))
		team.titles[text] = e.ID
	case 1:
		must(s.W.Amend(ctx, e.ID, capture.Amendment{Topic: fmt.Sprint("Topic ", random.IntN(3))}))
	case 2, 3:
		f := e.Files[0]
		if len(e.Threads) > 0 {
			must(s.W.Timeline.Reply(e.Threads[0].ID, store.Message{Text: text}))
		} else {
			must(s.W.Comment(ctx, capture.CommentRequest{EntryID: e.ID, Span: capture.Span{Path: f.Path, LineStart: f.LineStart}, Recorded: true, Text: text}))
		}
		team.comments = append(team.comments, text)
	case 4, 5:
		must(s.W.Review(ctx, e.ID, true, nil))
		team.read[s.W.Person(ctx)] += diff.Patch(e.Files)
	case 6, 7:
		s.takeRecords(team.clones[random.IntN(len(team.clones))], func() bool { return random.IntN(3) > 0 })
	default:
		s.regroupAtRandom(random)
	}
}

// wantNothingLost checks one clone that has every record.
func (team *team) wantNothingLost(s *shop, disk tree) {
	var said []string
	for _, e := range s.changes() {
		for _, th := range e.VisibleThreads() {
			for _, m := range th.Messages {
				said = append(said, m.Text)
			}
		}
		for _, person := range e.ReviewedBy() {
			for line := range strings.Lines(diff.Patch(e.Files)) {
				stands := slices.ContainsFunc(slices.Collect(maps.Values(disk)), func(lines []string) bool { return slices.Contains(lines, line[1:]) })
				if strings.HasPrefix(line, "+text") && stands && !strings.Contains(team.read[person], line) {
					s.T.Fatalf("%s counts as reviewed by %s, who never saw %q", e.Title, person, line)
				}
			}
		}
	}
	equal(s.T, "the comments", fmt.Sprint(slices.Sorted(slices.Values(said))), fmt.Sprint(slices.Sorted(slices.Values(team.comments))))
	for title, id := range team.titles {
		if !slices.ContainsFunc(must(s.W.Timeline.Parts(id)).Wordings, func(w store.Part[store.Wording]) bool { return w.Value.Title == title }) {
			s.T.Fatalf("the wording %q of %s is lost", title, id)
		}
	}
}

func TestCorrectionsMergeInAnyOrder(t *testing.T) {
	for seed := range *regroupSeeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			work := newRandomEntries(t, seed, store.StorageVersioned)
			for range 6 {
				work.addEntry()
			}
			work.Commit("Work")
			recorded := work.changes()
			team := &team{clones: []*shop{work.shop, work.teammate("second"), work.teammate("third")}, titles: map[string]string{}, read: map[string]string{}}
			for step := range 20 {
				at := work.rand.IntN(len(team.clones))
				t.Log("in clone", at)
				team.act(team.clones[at], work.rand, step)
				team.clones[at].wantNoLineTwice()
			}
			for _, s := range team.clones {
				s.Git("add", "-A")
				s.Git("commit", "-qm", "Corrections", "--allow-empty")
			}
			// Each clone merges the others' own commits, in an order of its own.
			for _, s := range team.clones {
				s.Git("branch", "own")
			}
			for _, s := range team.clones {
				for _, at := range work.rand.Perm(len(team.clones)) {
					s.Git("pull", "-q", "--no-rebase", "--no-edit", team.clones[at].Dir, "own")
					s.wantNoLineTwice()
				}
			}
			for _, s := range append(team.clones, work.teammate("newcomer")) {
				equal(t, "what "+s.Dir+" shows", s.story(), work.story())
				s.wantExact(work.base, work.disk)
				team.wantNothingLost(s, work.disk)
				for _, e := range recorded {
					must(s.W.Timeline.Get(store.ShortID(e.ID)))
				}
			}
		})
	}
}

// madeBy lists the unexplained edits with their makers. It also checks that each line's writer has it in its patch.
func (s *shop) madeBy() (unexplained string) {
	s.T.Helper()
	survey := s.Survey()
	for _, u := range survey.Unexplained {
		unexplained += u.String() + " " + u.Attribution().String() + "; "
	}
	lines, written := diff.Lines(s.Read("a.txt")), 0
	for _, b := range must(s.W.Why(s.T.Context(), "a.txt", 0)) {
		patch := diff.Patch(must(s.W.Timeline.Get(b.Entry.ID)).Files)
		for _, line := range lines[b.LineStart-1 : b.LineEnd] {
			written++
			equal(s.T, b.Entry.Title+" adds "+line, strings.Contains(patch, "+"+line), true)
		}
	}
	equal(s.T, "lines with a writer", written, strings.Count(strings.Join(lines, ""), "agent"))
	return fmt.Sprint(unexplained, len(survey.Drifted) > 0)
}

func TestEditsWithNoEntryKeepTheirMakersThroughSquashesAndSplits(t *testing.T) {
	for seed := range *regroupSeeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			s, random := newShop(t), rand.New(rand.NewPCG(uint64(seed), 15))
			recorder, other := s.StartConversation("recorder", ""), s.StartConversation("other", "")
			line := func(kinds ...string) string {
				lines := slices.DeleteFunc(strings.Split(s.Read("a.txt"), "\n")[:30], func(line string) bool { return !slices.Contains(kinds, strings.Fields(line)[0]) })
				return lines[random.IntN(min(len(lines), 12))]
			}
			for step := range 7 {
				switch random.IntN(4) {
				case 0:
					s.TypeOver(line("line", "agent"), fmt.Sprint("hand ", step))
				case 1:
					other.Rewrite(line("line"), fmt.Sprint("other ", step))
				}
				for part := range 2 {
					recorder.Rewrite(line("line", "agent"), fmt.Sprintf("agent %d.%d\nagent %[1]d.%d again", step, part))
				}
				must(recorder.TryRecord())
			}
			want := s.madeBy()
			for range 10 {
				s.regroupAtRandom(random)
				equal(t, "the unexplained edits, and whether there is drift", s.madeBy(), want)
			}
		})
	}
}
