package advisor_test

import (
	"slices"
	"strings"
	"testing"

	"code-timeline/advisor"
	"code-timeline/capture"
	"code-timeline/capture/diff"
	"code-timeline/store"
)

// reversed takes a patch back out of the lines after it. Every line must be where the patch says.
func reversed(t testing.TB, after []string, hunks []store.Hunk) []string {
	t.Helper()
	var before []string
	at := 0
	for _, h := range hunks {
		before, at = append(before, after[at:h.NewStart-1]...), h.NewStart-1
		same(t, "where a hunk starts on the old side", h.OldStart-1, len(before))
		for _, marked := range h.Lines {
			if marked[0] != '-' {
				same(t, "a line of the patch", string(marked[1:]), after[at])
				at++
			}
			if marked[0] != '+' {
				before = append(before, string(marked[1:]))
			}
		}
	}
	return append(before, after[at:]...)
}

func (m *model) survey() *capture.Survey {
	survey, err := m.w.Survey(m.t.Context())
	noError(m.t, err)
	same(m.t, "warnings", len(m.w.Store.Warnings()), 0)
	return survey
}

func driftedTitles(s *capture.Survey) (titles []string) {
	for _, d := range s.Drifted {
		titles = append(titles, d.Entry.Title)
	}
	return titles
}

// withStrayCopies adds to strays one copy of each hand-typed line that a merge has kept twice: once where an entry moved
// it, and once where it was. The model knows lines only by their text, so it takes the first copy that got has.
func (m *model) withStrayCopies(strays, got []int, path, base string) []int {
	copies := map[string][]int{}
	for i, line := range m.linesOf(path) {
		if w := m.authors[line]; w.stillByHand && w.latest() != byHand {
			copies[line] = append(copies[line], i+1)
		}
	}
	for line, numbers := range copies {
		if len(numbers) > 1 && !slices.Contains(m.textAt(base), line) {
			strays = append(strays, numbers[max(slices.IndexFunc(numbers, func(n int) bool { return slices.Contains(got, n) }), 0)])
		}
	}
	slices.Sort(strays)
	return strays
}

func unexplainedLines(list []capture.Unexplained, path string) (numbers []int) {
	for _, u := range list {
		for n := u.LineStart; u.Path == path && n <= u.LineEnd; n++ {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

func (m *model) checkEverything() {
	m.t.Helper()
	m.checkLines()
	m.checkGate()
}

func (m *model) checkGate() {
	m.t.Helper()
	gate, err := advisor.CheckBranch(m.t.Context(), m.w, m.start)
	noError(m.t, err)
	m.checkUnexplained("the gate", gate.Unexplained, m.start)
}

func (m *model) checkLines() {
	m.t.Helper()
	m.t.Log("check")
	m.noteVersions()
	survey := m.survey()
	m.checkUnexplained("the survey", survey.Unexplained, "HEAD")
	same(m.t, "drifted entries", driftedTitles(survey), nil)
	m.checkUnexplainedCommits(survey.UnexplainedCommits)
	for _, path := range m.paths() {
		m.checkWhy(path)
	}
}

// checkUnexplainedCommits demands a row for each commit off the base that adds a line typed by hand, and for no other.
func (m *model) checkUnexplainedCommits(rows []capture.Unexplained) {
	m.t.Helper()
	base := m.start
	if m.Git("branch", "--show-current") != "main" && m.Git("branch", "--list", "main") != "" {
		base = "main"
	}
	var got, want []string
	for _, u := range rows {
		got = append(got, u.Commit.Subject)
	}
	subject := ""
	for _, line := range splitLines(m.Git("log", "--cc", "-M", "--format=commit %s", base+"..HEAD") + "\n") {
		if name, ok := strings.CutPrefix(line, "commit "); ok {
			subject = strings.TrimSpace(name)
		} else if added := strings.TrimLeft(line, "+"); added != line && line[1] != ' ' && m.atCommit[subject][added].latest() == byHand && !slices.Contains(want, subject) {
			want = append(want, subject)
		}
	}
	slices.Sort(got)
	slices.Sort(want)
	same(m.t, "commits with no entry", slices.Compact(got), want)
}

func (m *model) checkUnexplained(what string, list []capture.Unexplained, base string) {
	m.t.Helper()
	for _, path := range m.paths() {
		got := unexplainedLines(list, path)
		same(m.t, "unexplained lines of "+path+" in "+what, got, m.withStrayCopies(m.strays(path, base), got, path, base))
	}
	for _, u := range list {
		if !slices.Contains(m.paths(), u.Path) {
			m.t.Fatalf("%s lists %s, which is not there", what, u)
		}
	}
}

func (m *model) checkWhy(path string) {
	m.t.Helper()
	blames, err := m.w.Why(m.t.Context(), path, 0)
	noError(m.t, err)
	for i, line := range m.linesOf(path) {
		got, w := byNobody, m.authors[line]
		if at := slices.IndexFunc(blames, func(b capture.Blame) bool { return b.LineStart <= i+1 && i+1 <= b.LineEnd }); at >= 0 {
			got = blames[at].Entry.Title
		}
		want := []string{w.latest()}
		if !m.distinct(line) || w.anyOf {
			want = slices.Concat(want, w.names)
		}
		if !m.distinct(line) || slices.Contains(want, byHand) || slices.Contains(want, byDismissed) {
			want = append(want, byNobody)
		}
		if !slices.Contains(want, got) && !m.putBackByLaterTopic(got, w.latest(), m.linesOf(path), i) {
			m.t.Fatalf("why %s:%d (%q) is %s, want one of %v", path, i+1, line, got, want)
		}
	}
}

// putBackByLaterTopic reports whether one entry wrote a line between the neighbours that it has now, and an entry
// of a later topic wrote it there again before a commit took the first. That commit is the very one that ct would make
// of the first topic alone, so either entry is a true writer of the line.
func (m *model) putBackByLaterTopic(first, again string, lines []string, at int) bool {
	from := slices.IndexFunc(m.entries, func(e *modelEntry) bool { return e.title == first })
	to := slices.IndexFunc(m.entries, func(e *modelEntry) bool { return e.title == again })
	if from < 0 || to <= from || len(m.entries[from].commits) == 0 || !slices.Contains(m.entries[to].commits, m.entries[from].commits[0]) {
		return false
	}
	if !m.regrouped && !slices.ContainsFunc(m.entries[from+1:to+1], func(e *modelEntry) bool { return m.stored(e).Relation.Type == store.RelationJump }) {
		return false
	}
	around := func(lines []string, at int) []string { return lines[max(at-1, 0):min(at+2, len(lines))] }
	return slices.Contains(m.authors[lines[at]].names, first) && slices.ContainsFunc(m.stored(m.entries[from]).Files[0].Hunks, func(h store.Hunk) bool {
		_, after, _ := diff.Split(h)
		then := slices.Index(after, lines[at])
		return then >= 0 && slices.Equal(around(after, then), around(lines, at))
	})
}

// checkStamps allows no wrong stamp, and demands one of each entry whose lines a commit brought in.
func (m *model) checkStamps() {
	m.t.Helper()
	m.t.Log("stamp")
	m.stamp(false)
	subjects := map[string]string{}
	for row := range strings.Lines(m.Git("log", "--format=%H %s", "HEAD")) {
		id, subject, _ := strings.Cut(strings.TrimSpace(row), " ")
		subjects[id] = subject
	}
	inHead := m.textAt("HEAD")
	for _, e := range m.entries {
		subject, underHead := subjects[m.stampOf(e.id)]
		if underHead && !e.cancelled && !slices.Contains(e.commits, subject) {
			m.t.Fatalf("%s is stamped with %s, want one of %v", e.title, subject, e.commits)
		}
		landed := slices.ContainsFunc(e.fresh, func(line string) bool {
			return slices.Equal(m.authors[line].names, []string{e.title}) && slices.Contains(inHead, line)
		})
		if landed && !underHead && !slices.Contains(m.uncommitted, e) {
			m.t.Fatalf("%s has no stamp under HEAD, want one of %v", e.title, e.commits)
		}
	}
}
