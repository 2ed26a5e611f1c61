package report

import (
	"fmt"
	"slices"
	"strings"

	"code-timeline/advisor/markup"
	"code-timeline/store"
)

// testResult is the entries that share a test state and a command.
type testResult struct {
	status         store.TestStatus
	command        string
	entries, stale int
	notes          []string
}

// testOrder puts what needs attention first.
var testOrder = []store.TestStatus{store.TestFailing, store.TestAuto, store.TestManual, store.TestUntested}

func (b *prBody) testResults() (results []*testResult) {
	stale := map[string]bool{}
	for _, s := range b.branch.Stale {
		stale[s.Entry.ID] = true
	}
	known := map[store.Test]*testResult{}
	for _, e := range b.entries {
		key := store.Test{Status: e.Test.Status, Command: strings.TrimSpace(e.Test.Command)}
		if known[key] == nil {
			known[key] = &testResult{status: key.Status, command: key.Command}
			results = append(results, known[key])
		}
		r := known[key]
		if r.entries++; stale[e.ID] {
			r.stale++
		}
		if note := e.Test.Note; note != "" && !slices.Contains(r.notes, note) {
			r.notes = append(r.notes, note)
		}
	}
	slices.SortStableFunc(results, func(a, b *testResult) int {
		return slices.Index(testOrder, a.status) - slices.Index(testOrder, b.status)
	})
	return results
}

// tests has a line for each result, however many entries share it.
func (b *prBody) tests() string {
	if !slices.ContainsFunc(b.entries, func(e *store.Summary) bool { return e.Test.Status != store.TestUntested }) {
		return "No test is recorded."
	}
	var lines []string
	room := budget{bytes: prTestsBytes}
	for _, r := range b.testResults() {
		if line := room.fit(r.line(len(b.entries))); line != "" {
			lines = append(lines, line)
		}
	}
	if room.leftOut > 0 {
		lines = append(lines, "- "+markup.Count(room.leftOut, "more result is", "more results are")+" left out here for length")
	}
	return strings.Join(lines, "\n")
}

func (r *testResult) line(total int) string {
	line := "- Not tested"
	switch r.status {
	case store.TestAuto:
		line = "- Passing"
	case store.TestManual:
		line = "- By hand"
	case store.TestFailing:
		line = "- **Failing**"
	}
	if command := markup.Code(r.command); command != "" {
		line += ", " + command
	}
	if line += ": "; r.entries == total && total > 1 {
		line += "all "
	}
	switch line += markup.Count(r.entries, "entry", "entries"); r.stale {
	case 0:
	case r.entries:
		line += " (the code has changed since)"
	default:
		line += fmt.Sprintf(" (for %d of them the code has changed since)", r.stale)
	}
	if len(r.notes) > 0 {
		line += ". " + markup.List(r.notes, prNamed, " ", func(note string) string { return markup.Inline(asSentence(note)) })
	}
	return line
}
