package report_test

import (
	"strings"
	"testing"

	"code-timeline/advisor/report"
	"code-timeline/capture"
	"code-timeline/capture/revert"
)

func TestDocumentsNameTopicsAndReverts(t *testing.T) {
	t.Parallel()
	s := newShop(t, "Shop")
	s.repo.Git("switch", "-qc", "work")
	add := func(title, path string) string {
		s.repo.Write(path, "about "+path+"\n")
		return s.record(capture.Request{Title: title, Explanation: "For " + path + ".", Topic: "Taxes at https://bot:hunter2secret@example.invalid"}, path)
	}
	revert := func(id, note string) {
		plan, err := revert.Prepare(t.Context(), s.Workspace, revert.Request{ID: id})
		s.ok(plan, err)
		s.ok(revert.Apply(t.Context(), s.Workspace, plan, note))
	}
	add("Add the rates", "rates.txt")
	s.repo.Write("rates.txt", "about cached rates\n")
	cache := s.record(capture.Request{Title: "Cache the rates", Explanation: "They are slow."}, "rates.txt")
	s.repo.Commit("Taxes")
	revert(add("Log the rates", "log.txt"), "Too noisy.")
	revert(cache, "They go stale.")

	text, _ := s.export(report.FormatMarkdown, report.Filter{})
	history, rejected, _ := strings.Cut(text, "## Rejected (1)")
	for part, wanted := range map[string][]string{
		history:  {"topic Taxes at https://bot:\\[masked\\]", "**Reverted by ", "**Why it was reverted**\n>\n> They go stale."},
		rejected: {"Log the rates", "**Reverted before it was committed**", "**Why it was reverted**\n>\n> Too noisy.", "+about log.txt"},
	} {
		for _, want := range wanted {
			if !strings.Contains(part, want) {
				t.Errorf("%q is not in\n%s", want, part)
			}
		}
	}

	pr, err := report.PullRequest(t.Context(), s.Workspace, "main")
	s.ok(pr, err)
	if !strings.Contains(pr.Body, "Add the rates") || strings.Contains(pr.Body, "Cache the") || strings.Contains(pr.Body, "Log the") || strings.Contains(pr.Body+pr.Title, "hunter2") {
		t.Errorf("the pull request %q says\n%s", pr.Title, pr.Body)
	}
}
