package advisor_test

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"code-timeline/advisor"
	"code-timeline/capture"
	"code-timeline/capture/regroup"
	"code-timeline/capture/revert"
	"code-timeline/store"
)

// corrections are the ways to put the record right. Of these, only a revert may change the working tree.
func (m *model) corrections() []func() {
	var all []func()
	for _, correct := range []func(){m.reword, m.moveToTopic, m.moveToTopic, m.squashEntries, m.squashEntries, m.splitEntry, m.splitEntry, m.commitInChosenOrder} {
		all = append(all, func() {
			if len(m.entries) == 0 {
				m.edit()
			}
			before := m.workingTree()
			correct()
			same(m.t, "the working tree after a correction", m.workingTree(), before)
		})
	}
	return append(all, m.revertEntry, m.revertEntry, m.revertEntry, m.revertStray, m.edit, m.edit, m.edit)
}

func (m *model) workingTree() map[string]string {
	tree := map[string]string{}
	for _, path := range m.paths() {
		tree[path] = m.Read(path)
	}
	return tree
}

// anyEntry picks an uncommitted entry more often than not.
func (m *model) anyEntry() *modelEntry {
	if len(m.uncommitted) > 0 && m.rand.IntN(4) > 0 {
		return m.uncommitted[m.rand.IntN(len(m.uncommitted))]
	}
	return m.entries[m.rand.IntN(len(m.entries))]
}

func (m *model) stored(known *modelEntry) *store.Entry {
	e, err := m.w.Timeline.Get(known.id)
	noError(m.t, err)
	return e
}

// rewriteWriters changes the writers of each line that an entry has written, in every version of the project.
func (m *model) rewriteWriters(title string, change func(line string, w writers) writers) {
	all := append(slices.Collect(maps.Values(m.atCommit)), m.authors)
	for _, s := range m.stashes {
		all = append(all, s.authors)
	}
	for _, a := range all {
		for line, w := range a {
			if slices.Contains(w.names, title) {
				a[line] = change(line, writers{names: slices.Clone(w.names), anyOf: w.anyOf, stillByHand: w.stillByHand})
			}
		}
	}
}

func (m *model) retitle(from, to string) {
	m.rewriteWriters(from, func(_ string, w writers) writers {
		for i, name := range w.names {
			if name == from {
				w.names[i] = to
			}
		}
		return w
	})
}

// forget takes an entry out of every list that the model keeps.
func (m *model) forget(gone *modelEntry) {
	is := func(e *modelEntry) bool { return e == gone }
	m.entries, m.uncommitted = slices.DeleteFunc(m.entries, is), slices.DeleteFunc(m.uncommitted, is)
	for i := range m.stashes {
		m.stashes[i].uncommitted = slices.DeleteFunc(m.stashes[i].uncommitted, is)
	}
}

func (m *model) reword() {
	e, title := m.anyEntry(), m.newTitle()
	m.t.Log("reword", e.title, "as", title)
	_, err := m.w.Amend(m.t.Context(), e.id, capture.Amendment{Title: title})
	noError(m.t, err)
	earlier, _ := m.stored(e).WordingHistory()
	same(m.t, "the earlier wording is kept", slices.ContainsFunc(earlier, func(w store.Wording) bool { return w.Title == e.title }), true)
	m.retitle(e.title, title)
	e.title = title
}

func (m *model) moveToTopic() {
	e, name := m.anyEntry(), fmt.Sprint("Topic ", m.rand.IntN(3))
	m.t.Log("move", e.title, "to", name)
	moved, err := m.w.Timeline.MoveToTopic([]string{e.id}, name)
	noError(m.t, err)
	same(m.t, "the topic", moved.Topic.Name, name)
	m.regrouped = true
}

// commitInChosenOrder asks for one entry's topic first. Where that order is impossible, the topics are joined.
func (m *model) commitInChosenOrder() {
	choice := advisor.CommitChoice{All: true}
	if live := m.survey().Live; len(live) > 0 {
		first := live[m.rand.IntN(len(live))]
		m.t.Log("choose the topic of", first.Title)
		choice.Topics, m.regrouped = []string{first.ID}, true
		_, err := advisor.PlanCommits(m.t.Context(), m.w, nil, choice)
		_, choice.Join = errors.AsType[*advisor.OrderError](err)
	}
	m.commitChosen(choice)
}

// squashEntries may be refused, but not for two entries in a row that no commit or stash has ever held, unless they
// cancel out and so leave no code.
func (m *model) squashEntries() {
	first, second := m.anyEntry(), m.anyEntry()
	if first == second {
		return
	}
	m.t.Log("squash", second.title, "into", first.title)
	apart := slices.Index(m.entries, first) - slices.Index(m.entries, second)
	_, err := regroup.Squash(m.t.Context(), m.w, []string{first.id, second.id}, "", "")
	if err != nil {
		m.t.Log("refused:", err)
		if apart*apart == 1 && m.plain(first) && m.plain(second) && !cancelOut(m.stored(first), m.stored(second)) {
			m.t.Fatal("two entries in a row could not be squashed")
		}
		return
	}
	same(m.t, "what the squashed entry's id finds", m.stored(second).ID, first.id)
	if m.rand.IntN(4) == 0 {
		m.undoRegrouping(first.id)
		return
	}
	// A line that one of the two took out and the other put back is no longer an edit at all.
	m.retitle(second.title, first.title)
	m.rewriteWriters(first.title, func(_ string, w writers) writers {
		w.anyOf = w.anyOf || slices.ContainsFunc(w.names, func(name string) bool { return name != first.title })
		return w
	})
	first.fresh, first.kept, first.commits = append(first.fresh, second.fresh...), append(first.kept, second.kept...), append(first.commits, second.commits...)
	first.cancelled, first.before, first.after = first.cancelled || second.cancelled, nil, nil
	first.letters += second.letters
	m.regrouped = true
	m.forget(second)
}

// cancelOut reports whether each of two entries removes just the lines that the other adds.
func cancelOut(a, b *store.Entry) bool {
	type line struct{ path, text string }
	net := map[line]int{}
	for _, f := range slices.Concat(a.Files, b.Files) {
		for _, h := range f.Hunks {
			for _, l := range h.Lines {
				if l.On(store.SideAfter) {
					net[line{f.Path, l.Text()}]++
				}
				if l.On(store.SideBefore) {
					net[line{f.Path, l.Text()}]--
				}
			}
		}
	}
	return !slices.ContainsFunc(slices.Collect(maps.Values(net)), func(count int) bool { return count != 0 })
}

// plain reports whether an entry is as it was recorded, and has never left the working tree.
func (m *model) plain(e *modelEntry) bool {
	return e.after != nil && len(e.commits) == 0 && !e.wasStashed && slices.Contains(m.uncommitted, e)
}

func (m *model) undoRegrouping(id string) {
	m.t.Log("undo that")
	m.checkGate()
	_, err := regroup.Undo(m.t.Context(), m.w, id)
	noError(m.t, err)
}

// changedLines counts each line that some entries add, less the times that they remove it.
func changedLines(entries ...*store.Entry) map[string]int {
	counts := map[string]int{}
	for _, e := range entries {
		for _, f := range e.Files {
			for _, h := range f.Hunks {
				for _, marked := range h.Lines {
					counts[string(marked[1:])] += map[byte]int{'+': 1, '-': -1}[marked[0]]
				}
			}
		}
	}
	maps.DeleteFunc(counts, func(_ string, count int) bool { return count == 0 })
	return counts
}

// onlyWrittenBy returns the places on disk of the lines that the entry wrote and nobody has written since.
func (m *model) onlyWrittenBy(e *modelEntry) (spans []capture.Span) {
	for _, path := range m.paths() {
		for i, line := range m.linesOf(path) {
			if w := m.authors[line]; m.distinct(line) && !w.anyOf && slices.Equal(w.names, []string{e.title}) {
				spans = append(spans, capture.Span{Path: path, LineStart: i + 1, LineEnd: i + 1})
			}
		}
	}
	return spans
}

// splitEntry moves the edit at one line into a new entry. The rest of that edit may go along.
func (m *model) splitEntry() {
	source := m.anyEntry()
	own := m.onlyWrittenBy(source)
	if len(own) == 0 {
		return
	}
	at, whole := own[m.rand.IntN(len(own))], m.stored(source)
	line, title := m.linesOf(at.Path)[at.LineStart-1], m.newTitle()
	m.t.Logf("split %q off %s as %s", line, source.title, title)
	plan, err := regroup.PrepareSplit(m.t.Context(), m.w, regroup.SplitRequest{ID: source.id, At: []capture.Span{at}})
	if err != nil {
		m.t.Log("refused:", err)
		if m.plain(source) && len(whole.Files[0].Hunks) > 1 {
			m.t.Fatal("one of several hunks could not be split off")
		}
		return
	}
	split, err := regroup.Split(m.t.Context(), m.w, plan, title, "The reason.")
	noError(m.t, err)
	same(m.t, "the lines of the two halves", changedLines(m.stored(source), split.Entry), changedLines(whole))
	if m.rand.IntN(4) == 0 {
		m.undoRegrouping(split.Entry.ID)
		return
	}
	m.rewriteWriters(source.title, func(text string, w writers) writers {
		if changedLines(split.Entry)[text] > 0 && len(w.names) == 1 && m.distinct(text) || text == line && len(w.names) == 1 {
			return writers{names: []string{title}}
		}
		if len(w.names) > 1 || !m.distinct(text) {
			return writers{names: append([]string{title}, w.names...), anyOf: true}
		}
		return w
	})
	source.before, source.after = nil, nil
	half := *source
	half.id, half.title, half.commits, half.letters = split.Entry.ID, title, slices.Clone(source.commits), at.Path[:1]
	m.entries, m.regrouped = slices.Insert(m.entries, slices.Index(m.entries, source)+1, &half), true
	if slices.Contains(m.uncommitted, source) {
		m.uncommitted = append(m.uncommitted, &half)
	}
	for i, s := range m.stashes {
		if slices.Contains(s.uncommitted, source) {
			m.stashes[i].uncommitted = append(slices.Clone(s.uncommitted), &half)
		}
	}
}

// revertEntry takes an entry's code out, holds that against git, and half of the time brings it back.
func (m *model) revertEntry() {
	if len(m.entries) == 0 {
		m.edit()
	}
	e, before := m.anyEntry(), m.workingTree()
	m.t.Log("revert", e.title)
	own := m.onlyWrittenBy(e)
	plan, err := revert.Prepare(m.t.Context(), m.w, revert.Request{ID: e.id})
	if _, built := errors.AsType[*revert.DependentsError](err); built {
		m.t.Log("with its dependents:", err)
		plan, err = revert.Prepare(m.t.Context(), m.w, revert.Request{ID: e.id, WithDependents: true})
	}
	same(m.t, "the working tree after a preview", m.workingTree(), before)
	if err != nil {
		m.t.Log("refused:", err)
		if _, inTheWay := errors.AsType[*revert.InTheWayError](err); len(own) > 0 && !inTheWay {
			m.t.Fatal("an entry whose lines are on disk could not be reverted")
		}
		return
	}
	reverted, err := revert.Apply(m.t.Context(), m.w, plan, "Not wanted.")
	noError(m.t, err)
	after := m.workingTree()
	for _, at := range own {
		line := splitLines(before[at.Path])[at.LineStart-1]
		same(m.t, "the reverted line "+line+" is on disk", slices.ContainsFunc(m.paths(), func(path string) bool { return slices.Contains(m.linesOf(path), line) }), false)
	}
	if len(plan.Dependents) == 0 {
		m.compareWithGitRevert(e, before, after)
	}
	if m.rand.IntN(2) == 0 || m.mayReturn(reverted.Rejected) {
		m.undoRevert(reverted.ID, before)
		return
	}
	m.noteReverted(reverted)
}

// mayReturn reports whether a stash or a commit that was reset holds some of the entries. Their code would need a new reason if it came back.
func (m *model) mayReturn(rejected []*store.Entry) bool {
	return slices.ContainsFunc(m.entries, func(e *modelEntry) bool {
		return (e.wasStashed || len(e.commits) > 0) && slices.ContainsFunc(rejected, func(r *store.Entry) bool { return r.ID == e.id })
	})
}

func (m *model) undoRevert(id string, before map[string]string) {
	m.t.Log("undo that")
	survey := m.survey()
	same(m.t, "drift after a revert", driftedTitles(survey), nil)
	m.checkUnexplained("the survey after a revert", survey.Unexplained, "HEAD")
	var err error
	m.w, err = capture.Open(m.w.Store, "", m.Dir)
	noError(m.t, err)
	noError(m.t, revert.Undo(m.t.Context(), m.w, id))
	same(m.t, "the working tree after a revert and its undoing", m.workingTree(), before)
	m.checkLines()
}

func (m *model) noteReverted(reverted revert.Result) {
	for _, e := range slices.Clone(m.entries) {
		if slices.ContainsFunc(reverted.Rejected, func(r *store.Entry) bool { return r.ID == e.id }) {
			same(m.t, "the status of "+e.title, m.stored(e).Status, store.StatusRejected)
			m.rewriteWriters(e.title, func(_ string, w writers) writers {
				return writers{names: slices.DeleteFunc(w.names, func(name string) bool { return name == e.title }), anyOf: w.anyOf, stillByHand: w.stillByHand}
			})
			m.forget(e)
		}
	}
	if change := reverted.Change; change != nil {
		change.Title = m.newTitle()
		m.t.Logf("%s reverts it\n%s", change.Title, m.w.Patch(m.t.Context(), change))
		_, err := m.w.Amend(m.t.Context(), change.ID, capture.Amendment{Title: change.Title})
		noError(m.t, err)
		m.noteRecorded(change)
	}
}

// compareWithGitRevert merges as git revert would, if the entry had a commit of its own.
func (m *model) compareWithGitRevert(e *modelEntry, before, after map[string]string) {
	textOf := func(tree map[string]string) string {
		for path, text := range tree {
			if path[:1] == e.letters {
				return text
			}
		}
		return ""
	}
	if e.after == nil {
		return
	}
	dir, args := m.t.TempDir(), []string{"merge-file", "-p"}
	for i, text := range []string{textOf(before), strings.Join(e.after, ""), strings.Join(e.before, "")} {
		args = append(args, filepath.Join(dir, fmt.Sprint(i)))
		noError(m.t, os.WriteFile(args[len(args)-1], []byte(text), 0o600))
	}
	if merged, conflict := m.Try("", args...); conflict == nil {
		same(m.t, "the file without "+e.title+", beside git's", textOf(after), merged)
	}
}

// revertStray takes out a line that was just typed by hand, and brings it back.
func (m *model) revertStray() {
	path := m.anyPath()
	if len(m.strays(path, "HEAD")) > 0 {
		m.writeAndRecord(path, m.linesOf(path))
	}
	clean, stray := m.workingTree(), m.lines("new", 1)[0]
	at := m.rand.IntN(len(m.linesOf(path)) + 1)
	m.Write(path, strings.Join(slices.Insert(m.linesOf(path), at, stray), ""))
	m.authors.write(stray, byHand)
	m.t.Logf("by hand in %s, and reverted: %q", path, stray)
	typed := m.workingTree()
	plan, err := revert.Prepare(m.t.Context(), m.w, revert.Request{At: []capture.Span{{Path: path, LineStart: at + 1, LineEnd: at + 1}}})
	noError(m.t, err)
	reverted, err := revert.Apply(m.t.Context(), m.w, plan, "")
	noError(m.t, err)
	same(m.t, "the working tree without the line", m.workingTree(), clean)
	if m.rand.IntN(2) == 0 {
		m.undoRevert(reverted.ID, typed)
	}
}
