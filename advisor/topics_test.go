package advisor_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"code-timeline/advisor"
	"code-timeline/capture"
	"code-timeline/mcp/jsonout"
	"code-timeline/store"
)

func TestEachConversationHasItsOwnTopic(t *testing.T) {
	t.Parallel()
	// An edit is a conversation, a line of a.txt and, for a jump, a mark.
	for edits, want := range map[string]string{
		"A1 B9 A2 B5! A3": "A1 A2 A3, B9, B5!",
		"A1 B9 A9":        "B9, A1 A9",
		"A1 B1 B9 A9":     "A1 B1 B9 A9",
	} {
		s, lines := newSite(t), strings.Split(numberedLines("a", 30), "\n")
		for edit := range strings.FieldsSeq(edits) {
			lines[edit[1]-'1'] = edit
			s.Write("a.txt", strings.Join(lines, "\n"))
			req := capture.Request{Title: edit, Explanation: "Why.", Files: []capture.FileRequest{{Path: "a.txt"}}, Agent: store.Agent{Conversation: edit[:1]}}
			if strings.HasSuffix(edit, "!") {
				req.Relation = store.Relation{Type: store.RelationJump, Note: "Another topic"}
			}
			_, err := s.w.Record(t.Context(), req)
			noError(t, err)
		}
		var commits []string
		for _, c := range s.plan(true).Commits {
			var titles []string
			for _, e := range c.Entries {
				titles = append(titles, e.Title)
			}
			commits = append(commits, strings.Join(titles, " "))
		}
		same(t, "the commits of "+edits, strings.Join(commits, ", "), want)
	}
}

// recordIn records a file's edits into a topic.
func (s *site) recordIn(topic, title, path string) string {
	s.t.Helper()
	recorded, err := s.w.Record(s.t.Context(), capture.Request{Title: title, Explanation: "For " + title + ".", Topic: topic, Files: []capture.FileRequest{{Path: path}}})
	noError(s.t, err)
	return recorded.Entry.ID
}

func (s *site) topicOf(id string) string { return jsonout.TopicName(s.w.Timeline, id) }

func plannedTopics(plan *advisor.CommitPlan) string {
	var names []string
	for _, c := range plan.Commits {
		names = append(names, c.Topic)
	}
	return strings.Join(names, " ")
}

func TestATopicComesAfterThoseItBuildsOn(t *testing.T) {
	t.Parallel()
	// In each case Old has an entry, then New does the first thing, and Old the second.
	replace := func(old, text string) func(*site) string {
		return func(s *site) string { s.Replace("a.txt", old, text); return "a.txt" }
	}
	write := func(path, text string) func(*site) string {
		return func(s *site) string { s.Write(path, text); return path }
	}
	for name, c := range map[string]struct {
		first, second func(*site) string
		place         string
	}{
		"rewriting its line":        {replace("a line 5;", "new"), replace("new", "newer"), "a.txt:5"},
		"writing between its lines": {replace("a line 5;", "if x {\n}"), replace("if x {\n", "if x {\n\ty()\n"), "a.txt:6"},
		"putting back its removal":  {replace("a line 5;\n", ""), replace("a line 6;", "a line 5;\na line 6;"), "a.txt:5"},
		"adding to its file":        {write("c.txt", "one\n"), write("c.txt", "one\ntwo\n"), "c.txt:2"},
		"using the name it freed": {func(s *site) string {
			s.Git("mv", "a.txt", "c.txt")
			return "c.txt"
		}, write("a.txt", "another file\n"), "a.txt"},
		"writing next to its lines": {replace("a line 5;", "new"), replace("a line 6;", "other\na line 6;"), ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t)
			s.rewrite("b.txt", 1, "old")
			s.recordIn("Old", "One", "b.txt")
			s.recordIn("New", "Two", c.first(s))
			s.recordIn("Old", "Three", c.second(s))
			_, err := advisor.PlanCommits(t.Context(), s.w, nil, advisor.CommitChoice{Topics: []string{"Old", "New"}})
			want := "New Old"
			if c.place == "" {
				want = "Old New"
				noError(t, err)
			} else {
				mentions(t, err, "“Old” cannot be committed before “New”", "at "+c.place)
			}
			same(t, "the order", plannedTopics(s.plan(true)), want)
			s.commitAll()
			same(t, "what is left", s.Git("status", "--porcelain"), "")
		})
	}
}

// Whatever order is chosen, it is refused or gives each commit its own topics' lines, and the last commit is the working tree.
func TestAnyChosenOrderEndsAtTheWorkingTree(t *testing.T) {
	t.Parallel()
	for seed := range uint64(*topicSeeds) {
		random, s := rand.New(rand.NewPCG(seed, 0)), newSite(t)
		lines, topics := strings.SplitAfter(numberedLines("a", 30), "\n"), []string{"P", "Q", "R"}
		for n := range 7 {
			topic, at := topics[(n+random.IntN(3)*min(1, n/3))%3], random.IntN(12)
			written := []string{fmt.Sprintf("%s %d first\n", topic, n), fmt.Sprintf("%s %d second\n", topic, n)}
			lines = slices.Replace(lines, at, at+random.IntN(2), written[:1+random.IntN(2)]...)
			s.Write("a.txt", strings.Join(lines, ""))
			s.recordIn(topic, fmt.Sprint("Entry ", n), "a.txt")
		}
		random.Shuffle(3, func(i, j int) { topics[i], topics[j] = topics[j], topics[i] })
		choice := advisor.CommitChoice{Topics: topics[:random.IntN(4)], All: true}
		plan, err := advisor.PlanCommits(t.Context(), s.w, nil, choice)
		if _, choice.Join = errors.AsType[*advisor.OrderError](err); choice.Join {
			plan, err = advisor.PlanCommits(t.Context(), s.w, nil, choice)
		}
		noError(t, err)
		done, err := advisor.Commit(t.Context(), s.w, plan, nil)
		noError(t, err)
		for _, c := range done.Commits {
			for _, line := range s.changedLines("show", "--format=", c.Commit) {
				if line[0] == '+' && !slices.ContainsFunc(c.Entries, func(id string) bool { return s.topicOf(id) == line[1:2] }) {
					t.Fatalf("seed %d: the commit %q adds %q", seed, c.Subject, line)
				}
			}
		}
		same(t, fmt.Sprint("what is left with seed ", seed), s.Git("status", "--porcelain"), "")
	}
}

var topicSeeds = flag.Int("topics.seeds", 4, "how many random histories are committed in a chosen order")

func TestAMessageHasOnlyTheReasonsThatSurvive(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.Write("config.go", "func load() {\n\treadJSON()\n}\n")
	s.record("Add a JSON loader", "config.go")
	s.Write("config.go", "func loadTOML() {\n\treadTOML()\n}\n")
	s.record("Read TOML", "config.go")
	s.change("Print the settings", "a.txt", 3)
	s.Replace("a.txt", "Print the settings", "a line 3;")
	s.record("Stop printing", "a.txt")
	s.Replace("b.txt", "b line 7;\n", "")
	s.record("Drop a dead line", "b.txt")
	s.Git("mv", "a.txt", "c.txt")
	s.record("Rename the list", "c.txt")
	same(t, "the message", s.plan(true).Commits[0].Message, "Read TOML\n\nThe reason for it.\n\n- Drop a dead line\n\n- Rename the list\n")
}

func TestAFixOfCommittedWorkHasItsOwnSubject(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.rewrite("a.txt", 1, "rounded")
	id := s.recordIn("Exact totals", "Round once", "a.txt")
	s.commitAll()
	s.Replace("a.txt", "rounded", "rounded down")
	fix, err := s.w.Record(t.Context(), capture.Request{Title: "Round down", Explanation: "Why.", Fixes: id, Files: []capture.FileRequest{{Path: "a.txt"}}})
	noError(t, err)
	same(t, "the topic and the subject", []string{s.topicOf(fix.Entry.ID), s.plan(true).Commits[0].Subject()}, []string{"Exact totals", "Round down"})
}

func TestAFixForACommentOnTodaysLinesJoinsTheirWriter(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.change("Round once", "a.txt", 3)
	s.change("Jump to logging", "a.txt", 20)
	thread, err := s.w.Comment(t.Context(), capture.CommentRequest{Span: capture.Span{Path: "a.txt", LineStart: 2, LineEnd: 4}, Text: "Down, please."})
	noError(t, err)
	s.Replace("a.txt", "Round once", "Round down")
	fix, err := s.w.Record(t.Context(), capture.Request{Title: "Round down", Explanation: "Why.", Fixes: thread.ID, Files: []capture.FileRequest{{Path: "a.txt"}}})
	noError(t, err)
	same(t, "the topic", s.topicOf(fix.Entry.ID), "Round once")
}

func TestTheNextEntryContinuesATopicWhileThatIsUncommitted(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		between func(s *site, last string)
		want    string
	}{
		"a commit by hand":       {func(s *site, _ string) { s.Commit("By hand") }, "Next"},
		"a commit of other work": {func(s *site, _ string) { s.Git("commit", "--allow-empty", "-m", "Other") }, "Totals"},
		"a commit and an undoing": {func(s *site, _ string) {
			s.change("Round the fee", "b.txt", 9)
			s.Git("commit", "-m", "By hand", "a.txt")
			s.Replace("b.txt", "Round the fee", "b line 9;")
		}, "Totals"},
		"a new branch":           {func(s *site, _ string) { s.Git("switch", "-c", "feature") }, "Totals"},
		"a commit that is reset": {func(s *site, _ string) { s.commitAll(); s.Git("reset", "HEAD~") }, "Totals"},
		"a stash and a branch":   {func(s *site, _ string) { s.Git("stash"); s.Git("switch", "-c", "feature") }, "Next"},
		"work on another branch": {func(s *site, _ string) {
			s.Git("stash")
			s.Git("switch", "-c", "hotfix")
			s.change("Jump to a hotfix", "b.txt", 20)
			s.Commit("Hotfix")
			s.Git("switch", "-")
			s.Git("stash", "pop")
		}, "Totals"},
		"moving the last entry": {func(s *site, last string) {
			_, err := s.w.Timeline.MoveToTopic([]string{last}, "Elsewhere")
			noError(s.t, err)
		}, "Totals"},
		"moving the whole topic": {func(s *site, last string) {
			index, err := s.w.Timeline.Index()
			noError(s.t, err)
			_, err = s.w.Timeline.MoveToTopic(index.Topics().Of(last).EntryIDs(), "Elsewhere")
			noError(s.t, err)
		}, "Elsewhere"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t)
			s.rewrite("a.txt", 1, "rounded")
			s.recordIn("Totals", "Round once", "a.txt")
			c.between(s, s.change("Round the tax", "a.txt", 9))
			s.rewrite("b.txt", 1, "next")
			same(t, "the topic", s.topicOf(s.record("Next", "b.txt")), c.want)
		})
	}
}
