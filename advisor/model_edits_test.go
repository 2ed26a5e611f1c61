package advisor_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"code-timeline/advisor"
	"code-timeline/capture"
	"code-timeline/capture/weave"
	"code-timeline/store"
)

func (m *model) actions() []func() {
	return []func(){
		m.edit, m.edit, m.edit, m.edit, m.edit, m.edit, m.undo, m.undo, m.undo, m.editByRanges, m.rename,
		m.typeStray, m.rewriteByHand, m.commitWhole, m.commitWhole, m.commitOneFile, m.commitOneHunk, m.amend, m.commitWithCt,
		m.stash, m.stash, m.unstash, m.unstash, m.switchBranch, m.switchBranch, m.merge, m.rebase, m.squash, m.checkStamps,
		m.dismissStray, m.reset, m.endTurn, m.loseJournal,
	}
}

// changed returns lines after one random edit.
func (m *model) changed(lines []string) []string {
	lines = slices.Clone(lines)
	at := m.rand.IntN(len(lines))
	end := min(at+1+m.rand.IntN(3), len(lines))
	switch kind := m.rand.IntN(8); {
	case kind == 0 && len(lines) > 12:
		return slices.Delete(lines, at, end)
	case kind == 1:
		block := slices.Clone(lines[at:end])
		lines = slices.Delete(lines, at, end)
		return slices.Insert(lines, m.rand.IntN(len(lines)+1), block...)
	case kind == 2 && strings.HasPrefix(lines[at], "  "):
		return slices.Replace(lines, at, at+1, lines[at][2:])
	case kind == 2:
		return slices.Replace(lines, at, at+1, "  "+lines[at])
	case kind == 3:
		return slices.Insert(lines, at, repeatedLines[m.rand.IntN(len(repeatedLines))])
	case kind == 4:
		return slices.Replace(lines, at, end, m.lines("new", 1+m.rand.IntN(3))...)
	}
	return slices.Insert(lines, at, m.lines("new", 1+m.rand.IntN(4))...)
}

func (m *model) edit() {
	path := m.anyPath()
	lines := m.changed(m.linesOf(path))
	if m.rand.IntN(2) == 0 {
		lines = m.changed(lines)
	}
	m.writeAndRecord(path, lines)
}

// undo goes back to an earlier version of a file, and half of the time edits that.
func (m *model) undo() {
	path := m.anyPath()
	versions := m.versions[path[0]]
	lines := splitLines(versions[m.rand.IntN(len(versions))])
	if m.rand.IntN(2) == 0 {
		lines = m.changed(lines)
	}
	m.writeAndRecord(path, lines)
}

func (m *model) writeAndRecord(path string, lines []string) {
	before := m.accountedFor(path)
	if slices.Equal(before, lines) {
		lines = append(lines, m.lines("new", 1)...)
	}
	m.Write(path, strings.Join(lines, ""))
	m.recordExactly(capture.Request{Files: []capture.FileRequest{{Path: path}}}, before, lines)
}

// editByRanges makes two edits at once and records them apart, the lower first.
func (m *model) editByRanges() {
	path := m.anyPath()
	if len(m.strays(path, "HEAD")) > 0 {
		m.writeAndRecord(path, m.linesOf(path))
	}
	before := m.linesOf(path)
	upper, lower := m.rand.IntN(len(before)/3), len(before)-m.rand.IntN(len(before)/3)
	half := slices.Insert(slices.Clone(before), lower, m.lines("new", 1)...)
	all := slices.Insert(slices.Clone(half), upper, slices.Concat(m.lines("new", 1), m.lines("new", 1))...)
	m.Write(path, strings.Join(all, ""))
	m.recordExactly(capture.Request{Files: []capture.FileRequest{{Path: path, LineStart: lower + 3, LineEnd: lower + 3}}}, before, half)
	m.recordExactly(capture.Request{Files: []capture.FileRequest{{Path: path, LineStart: upper + 1, LineEnd: upper + 2}}}, half, all)
}

func (m *model) rename() {
	path := m.anyPath()
	before, after := m.accountedFor(path), m.linesOf(path)
	m.serial++
	renamed := fmt.Sprintf("%c%d.txt", path[0], m.serial)
	noError(m.t, os.Rename(m.Path(path), m.Path(renamed)))
	e := m.recordExactly(capture.Request{Files: []capture.FileRequest{{Path: renamed}}}, before, after)
	same(m.t, "the former name", e.Files[0].OldPath, path)
}

// typeStray adds a line by hand, which stays unexplained until an entry takes it.
func (m *model) typeStray() {
	path := m.anyPath()
	lines, stray := m.linesOf(path), m.lines("new", 1)[0]
	m.Write(path, strings.Join(slices.Insert(lines, m.rand.IntN(len(lines)+1), stray), ""))
	m.authors.write(stray, byHand)
	m.t.Logf("by hand in %s: %q", path, stray)
}

// dismissStray dismisses a line that was typed by hand, records an edit beside it, and takes the dismissal back.
func (m *model) dismissStray() {
	path := m.anyPath()
	if len(m.strays(path, "HEAD")) > 0 {
		m.writeAndRecord(path, m.linesOf(path))
	}
	lines, stray := m.linesOf(path), m.lines("new", 1)[0]
	at := m.rand.IntN(len(lines) + 1)
	m.Write(path, strings.Join(slices.Insert(lines, at, stray), ""))
	m.t.Logf("by hand in %s, and dismissed: %q", path, stray)
	rows := m.survey().Unexplained
	undo, err := m.w.Dismiss(m.t.Context(), rows[slices.IndexFunc(rows, func(u capture.Unexplained) bool { return u.Path == path })])
	noError(m.t, err)
	m.authors.write(stray, byDismissed)
	m.checkLines()
	m.writeAndRecord(path, slices.Insert(m.linesOf(path), at+m.rand.IntN(2), m.lines("new", 1)...))
	noError(m.t, undo())
	m.authors[stray] = writers{names: []string{byHand}}
}

// endTurn looks at the working tree as the stop hook does.
func (m *model) endTurn() {
	m.t.Log("end of a turn")
	noError(m.t, m.w.Observe(m.t.Context(), weave.Actor{}))
	_, err := advisor.StampWhatIsSure(m.w, m.survey())
	noError(m.t, err)
}

// loseJournal deletes the journal after an entry, as if its writer had been killed or were of an earlier release.
func (m *model) loseJournal() {
	m.edit()
	m.t.Log("the journal is lost")
	noError(m.t, os.RemoveAll(filepath.Join(m.w.Timeline.Dir(), "journal")))
	var err error
	m.w, err = capture.Open(m.w.Store, "", m.Dir)
	noError(m.t, err)
}

// rewriteByHand changes a line that an entry wrote, checks that this is raised, and then settles it.
func (m *model) rewriteByHand() {
	path := m.anyPath()
	before, lines := m.accountedFor(path), m.linesOf(path)
	at := slices.IndexFunc(lines, func(line string) bool {
		w := m.authors[line]
		return m.distinct(line) && len(w.names) == 1 && strings.HasPrefix(w.latest(), "e")
	})
	if at < 0 || len(before) != len(lines) {
		m.edit()
		return
	}
	writer := m.authors[lines[at]].latest()
	lines[at] = m.lines("new", 1)[0]
	m.Write(path, strings.Join(lines, ""))
	m.t.Logf("by hand in %s, over a line of %s: %q", path, writer, lines[at])
	survey := m.survey()
	same(m.t, "drifted entries", driftedTitles(survey), []string{writer})
	same(m.t, "unexplained lines", unexplainedLines(survey.Unexplained, path), []int{at + 1})
	switch row := survey.Unexplained[slices.IndexFunc(survey.Unexplained, func(u capture.Unexplained) bool { return u.Path == path })]; {
	case row.Keepable && m.rand.IntN(2) == 0:
		m.t.Log("keep")
		_, err := m.w.Keep(m.t.Context(), row)
		noError(m.t, err)
		m.authors.write(lines[at], writer)
		kept := m.entries[slices.IndexFunc(m.entries, func(e *modelEntry) bool { return e.title == writer })]
		if kept.before, kept.after = nil, nil; !slices.Contains(m.uncommitted, kept) {
			m.t.Fatalf("an edit was kept with %s, which is committed", writer)
		}
	case m.rand.IntN(2) == 0:
		m.Write(path, strings.Join(before, ""))
	default:
		m.recordExactly(capture.Request{Files: []capture.FileRequest{{Path: path}}}, before, lines)
	}
}

// recordExactly records one file, and checks that the patch turns before into after.
func (m *model) recordExactly(req capture.Request, before, after []string) *store.Entry {
	m.t.Helper()
	req.Title, req.Explanation = m.newTitle(), "The reason."
	if m.rand.IntN(3) == 0 {
		req.Relation = store.Relation{Type: store.RelationJump, Note: "Another topic"}
	}
	recorded, err := m.w.Record(m.t.Context(), req)
	noError(m.t, err)
	e := recorded.Entry
	m.t.Logf("%s %v\n%s", e.Title, req.Files, m.w.Patch(m.t.Context(), e))
	if taken := reversed(m.t, after, e.Files[0].Hunks); !slices.Equal(taken, before) {
		same(m.t, "the file before "+e.Title, strings.Join(taken, ""), strings.Join(before, ""))
	}
	known := m.noteRecorded(e)
	known.before, known.after = slices.Clone(before), slices.Clone(after)
	return e
}

func (m *model) newTitle() string {
	m.titles++
	return fmt.Sprint("e", m.titles)
}

// noteRecorded makes a new entry the writer of the lines that it adds.
func (m *model) noteRecorded(e *store.Entry) *modelEntry {
	known := &modelEntry{id: e.ID, title: e.Title}
	for _, f := range e.Files {
		known.letters += f.Path[:1]
		for _, h := range f.Hunks {
			for _, marked := range h.Lines {
				if line, added := strings.CutPrefix(string(marked), "+"); added {
					if m.authors.write(line, e.Title); len(m.authors[line].names) == 1 && m.distinct(line) {
						known.fresh = append(known.fresh, line)
					}
				}
			}
		}
	}
	m.entries, m.uncommitted = append(m.entries, known), append(m.uncommitted, known)
	return known
}
