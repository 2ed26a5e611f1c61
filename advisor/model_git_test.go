package advisor_test

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"code-timeline/advisor"
	"code-timeline/capture"
)

func (m *model) clean() bool { return m.Git("status", "--porcelain") == "" }

func (m *model) subject(commit string) string { return m.Git("log", "-1", "--format=%s", commit) }

func (m *model) newSubject() string {
	m.serial++
	return fmt.Sprint("c", m.serial)
}

// committed notes that a commit on parent holds the uncommitted entries that whole picks.
func (m *model) committed(subject, parent string, whole func(*modelEntry) bool) {
	m.t.Log("commit", subject)
	m.loosen(parent)
	m.atCommit[subject] = maps.Clone(m.authors)
	changed := "\n" + m.Git("diff", "--name-only", parent)
	for _, e := range m.uncommitted {
		shown := strings.ContainsFunc(e.letters, func(letter rune) bool { return strings.Contains(changed, "\n"+string(letter)) })
		e.commits, e.cancelled = append(e.commits, subject), e.cancelled || !shown
	}
	m.uncommitted = slices.DeleteFunc(m.uncommitted, whole)
}

// loosen lets a line that was taken out and put back since a commit have any of its writers.
// No diff from that commit shows the line, so git blame would name the earlier one.
func (m *model) loosen(commit string) {
	before := m.textAt(commit)
	for line, w := range m.authors {
		m.authors[line] = writers{names: w.names, anyOf: w.anyOf || len(w.names) > 1 && slices.Contains(before, line), stillByHand: w.stillByHand}
	}
}

func everyEntry(*modelEntry) bool { return true }

func (m *model) commitWhole() {
	if !m.clean() {
		subject := m.newSubject()
		m.Commit(subject)
		m.committed(subject, "HEAD~", everyEntry)
	}
}

func (m *model) commitOneFile() {
	letter := m.anyPath()[0]
	m.Git("add", "-A", "--", string(letter)+"*")
	if subject := m.newSubject(); m.Git("diff", "--cached", "--name-only") != "" {
		m.Git("commit", "-qm", subject)
		m.committed(subject, "HEAD~", func(e *modelEntry) bool { return strings.Trim(e.letters, string(letter)) == "" })
		m.commitWholeSoon()
	}
}

// commitOneHunk commits the first hunk of a file, as git add -p would.
func (m *model) commitOneHunk() {
	patch, _ := m.Try("", "diff", "--", m.anyPath())
	hunks := strings.Split(patch, "\n@@ ")
	if len(hunks) < 3 {
		return
	}
	if out, err := m.Try(hunks[0]+"\n@@ "+hunks[1]+"\n", "apply", "--cached"); err != nil {
		m.t.Fatal(out)
	}
	subject := m.newSubject()
	m.Git("commit", "-qm", subject)
	m.t.Log("one hunk:\n", m.Git("show"))
	m.committed(subject, "HEAD~", func(*modelEntry) bool { return false })
	m.commitWholeSoon()
}

// commitWholeSoon works on above a partial commit, and then commits the rest.
func (m *model) commitWholeSoon() {
	m.checkEverything()
	if m.rand.IntN(2) == 0 {
		m.edit()
	}
	if subject := m.newSubject(); m.clean() {
		m.committed(m.subject("HEAD"), "HEAD", everyEntry)
	} else {
		m.Commit(subject)
		m.committed(subject, "HEAD~", everyEntry)
	}
}

func (m *model) amend() {
	if subject := m.subject("HEAD"); m.mayRewrite() {
		m.Git("add", "-A")
		m.Git("commit", "-q", "--amend", "--allow-empty", "-m", subject, "-m", m.newSubject())
		m.t.Log("amend")
		m.committed(subject, "HEAD~", everyEntry)
	}
}

// commitWithCt checks that ct's own commits end at the working tree, less what was typed by hand.
func (m *model) commitWithCt() { m.commitChosen(advisor.CommitChoice{All: true}) }

func (m *model) commitChosen(choice advisor.CommitChoice) {
	want := map[string]string{}
	for _, path := range m.paths() {
		want[path] = strings.Join(m.accountedFor(path), "")
	}
	m.t.Log("ct commit --all")
	plan, err := advisor.PlanCommits(m.t.Context(), m.w, nil, choice)
	if err == nil {
		for _, c := range plan.Commits {
			c.Message = m.newSubject()
			m.committed(c.Message, "HEAD", func(*modelEntry) bool { return false })
		}
		_, err = advisor.Commit(m.t.Context(), m.w, plan, nil)
		noError(m.t, err)
		m.uncommitted = nil
	} else {
		mentions(m.t, err, "nothing to commit")
	}
	got := map[string]string{}
	for _, path := range strings.Fields(m.Git("ls-tree", "--name-only", "HEAD")) {
		got[path], _ = m.Try("", "show", "HEAD:"+path)
	}
	same(m.t, "what ct committed", got, want)
}

// reset takes the last commit back and leaves its edits on disk.
func (m *model) reset() {
	subject := m.subject("HEAD")
	if !m.mayRewrite() || len(strings.Fields(m.Git("rev-list", "--parents", "-1", "HEAD"))) != 2 || m.atCommit[m.subject("HEAD~")] == nil {
		return
	}
	how := []string{"--soft", "--mixed"}[m.rand.IntN(2)]
	m.t.Log("reset", how)
	m.Git("reset", "-q", how, "HEAD~")
	m.loosen("HEAD")
	m.checkLines()
	m.Git("reset", "-q")
	for _, e := range m.entries {
		if slices.Contains(e.commits, subject) && !slices.Contains(m.uncommitted, e) {
			m.uncommitted = append(m.uncommitted, e)
		}
	}
}

// mayRewrite reports whether the last commit is one that nothing else stands on.
func (m *model) mayRewrite() bool {
	shared := len(strings.Fields(m.Git("branch", "--contains", "HEAD", "--format=%(refname)"))) > 1
	return m.subject("HEAD") != "Start" && !shared && len(m.stashes) == 0
}

func (m *model) stash() {
	if m.clean() {
		return
	}
	m.t.Log("stash")
	cancelled := ""
	for _, path := range m.paths() {
		if inHead, _ := m.Try("", "show", "HEAD:"+path); inHead == strings.Join(m.accountedFor(path), "") {
			cancelled += path[:1]
		}
	}
	for _, e := range m.uncommitted {
		e.wasStashed = true
	}
	m.Git("stash", "-qu")
	m.stashes = append(m.stashes, modelStash{m.authors, slices.Clone(m.uncommitted)})
	// Entries that cancel out change nothing in their file, so the stash does not take them.
	m.uncommitted = slices.DeleteFunc(m.uncommitted, func(e *modelEntry) bool { return !strings.ContainsAny(e.letters, cancelled) })
	m.returnToHead()
}

func (m *model) unstash() {
	if len(m.stashes) == 0 || !m.clean() {
		return
	}
	// Work that a commit already has needs a new reason if it returns, which another test covers.
	if slices.ContainsFunc(m.stashes[len(m.stashes)-1].uncommitted, func(e *modelEntry) bool { return len(e.commits) > 0 }) {
		m.t.Log("stash drop")
		m.Git("stash", "drop", "-q")
		// If that commit was reset, the work is now lost, and ct is right to raise it.
		for _, d := range m.survey().Drifted {
			lost := slices.ContainsFunc(m.stashes[len(m.stashes)-1].uncommitted, func(e *modelEntry) bool { return e.id == d.Entry.ID })
			same(m.t, "the dropped stash held "+d.Entry.Title, lost, true)
			_, err := m.w.AcknowledgeDrift(m.t.Context(), d)
			noError(m.t, err)
		}
		m.stashes = m.stashes[:len(m.stashes)-1]
		return
	}
	verb := []string{"pop", "apply"}[m.rand.IntN(2)]
	if _, err := m.Try("", "stash", verb, "-q"); err != nil || len(m.paths()) != 2 {
		m.t.Log("a stash that conflicts is taken back")
		m.Git("reset", "-q", "--hard")
		m.Git("clean", "-qf")
		return
	}
	m.t.Log("stash", verb)
	m.loosen("HEAD")
	last := m.stashes[len(m.stashes)-1]
	m.authors, m.uncommitted = m.authors.merged(last.authors), append(m.uncommitted, last.uncommitted...)
	if verb == "pop" {
		m.stashes = m.stashes[:len(m.stashes)-1]
	}
}

func (m *model) otherBranch() string {
	branches := strings.Fields(m.Git("branch", "--format=%(if)%(HEAD)%(then)%(else)%(refname:short)%(end)"))
	if len(branches) == 0 || !m.clean() {
		return ""
	}
	return branches[m.rand.IntN(len(branches))]
}

func (m *model) switchBranch() {
	other := m.otherBranch()
	if other == "" {
		m.serial++
		m.t.Log("new branch", m.serial)
		m.Git("switch", "-qc", fmt.Sprint("topic", m.serial))
		return
	}
	m.t.Log("switch to", other)
	m.Git("switch", "-q", other)
	m.returnToHead()
}

// returnToHead takes HEAD's authorship. Entries that cancel out are still uncommitted, and may have written a line again.
func (m *model) returnToHead() {
	inHead := maps.Clone(m.atCommit[m.subject("HEAD")])
	for line, w := range m.authors {
		if slices.ContainsFunc(m.uncommitted, func(e *modelEntry) bool { return slices.Contains(w.names, e.title) }) {
			inHead[line] = writers{names: slices.Concat(w.names, inHead[line].names), anyOf: true}
		}
	}
	m.authors = inHead
}

// diverged makes sure that another branch has work of its own, and returns its name.
func (m *model) diverged() string {
	m.commitWhole()
	if other := m.otherBranch(); other != "" && m.Git("rev-list", "HEAD.."+other) != "" {
		return other
	}
	m.serial++
	other, here := fmt.Sprint("side", m.serial), maps.Clone(m.authors)
	m.t.Log("work on", other)
	m.Git("switch", "-qc", other)
	m.edit()
	m.edit()
	m.commitWhole()
	m.Git("switch", "-q", "-")
	m.authors = here
	m.edit()
	m.commitWhole()
	return other
}

// integrate runs a git command that brings another branch's work here. If that conflicts in a way that is not resolved, it is taken back.
func (m *model) integrate(other string, abort []string, command ...string) bool {
	_, err := m.Try("", command...)
	conflicts := m.Git("status", "--porcelain")
	resolves := err != nil && slices.Contains(command, "--no-ff") && len(m.paths()) == 2 && strings.Contains(conflicts, "UU ") &&
		!regexp.MustCompile(`(?m)^(AA|DD|[AD]U|U[AD]) `).MatchString(conflicts)
	if err != nil && !resolves {
		m.t.Log("taken back:", command)
		m.Git(abort...)
		return false
	}
	m.t.Log(command)
	if m.authors = m.authors.merged(m.atCommit[m.subject(other)]); resolves {
		m.resolve(command[len(command)-2])
	}
	return true
}

// resolve keeps both sides of each conflict with a new line between them, and records that.
func (m *model) resolve(subject string) {
	for _, path := range strings.Fields(m.Git("diff", "--name-only", "--diff-filter=U")) {
		var before, after, kept []string
		opened := 0
		for _, line := range m.linesOf(path) {
			switch line[:min(len(line), 7)] {
			case "<<<<<<<":
				before, opened = append(before, "<<<<<<< ours\n"), len(after)
			case ">>>>>>>":
				before, kept = append(before, ">>>>>>> theirs\n"), append(kept, after[opened:]...)
			case "=======":
				before, after = append(before, "=======\n"), append(after, m.lines("new", 1)...)
			default:
				before, after = append(before, line), append(after, line)
			}
		}
		m.Write(path, strings.Join(after, ""))
		m.recordExactly(capture.Request{Files: []capture.FileRequest{{Path: path}}}, before, after)
		m.entries[len(m.entries)-1].kept = kept
	}
	m.Commit(subject)
	m.committed(subject, "HEAD~", everyEntry)
}

func (m *model) merge() {
	other, subject := m.diverged(), m.newSubject()
	if m.integrate(other, []string{"merge", "--abort"}, "merge", "-q", "--no-ff", "-m", subject, other) {
		m.atCommit[m.subject("HEAD")] = maps.Clone(m.authors)
	}
}

func (m *model) rebase() {
	other := m.diverged()
	if m.integrate(other, []string{"rebase", "--abort"}, "rebase", "-q", other) {
		for _, subject := range strings.Fields(m.Git("log", "--format=%s", other+"..HEAD")) {
			m.atCommit[subject] = m.atCommit[subject].merged(m.atCommit[m.subject(other)])
		}
		m.atCommit[m.subject("HEAD")] = maps.Clone(m.authors)
	}
}

func (m *model) squash() {
	other, subject := m.diverged(), m.newSubject()
	squashed := strings.Fields(m.Git("log", "--format=%s", "HEAD.."+other))
	if !m.integrate(other, []string{"reset", "-q", "--hard"}, "merge", "-q", "--squash", other) || m.clean() {
		return
	}
	// A squash leaves the merges out, so a line that only a resolution saved from removal is now that entry's.
	for _, e := range m.entries {
		if slices.ContainsFunc(e.commits, func(s string) bool { return slices.Contains(squashed, s) }) {
			for _, line := range e.kept {
				m.authors.write(line, e.title)
				m.authors[line] = writers{names: m.authors[line].names, anyOf: true}
			}
		}
	}
	if m.rand.IntN(2) == 0 {
		m.checkLines()
	}
	m.Commit(subject)
	m.Git("branch", "-D", other)
	m.atCommit[subject] = maps.Clone(m.authors)
	for _, e := range m.entries {
		if slices.ContainsFunc(e.commits, func(s string) bool { return slices.Contains(squashed, s) }) {
			e.commits = append(e.commits, subject)
		}
	}
}
