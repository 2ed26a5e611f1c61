package report_test

import (
	"flag"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/renderer/html"

	"code-timeline/advisor/report"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func TestDocuments(t *testing.T) {
	t.Parallel()
	s := storyShop(t)

	t.Run("Markdown", func(t *testing.T) {
		s := &shop{s.Workspace, t, s.repo}
		got, result := s.export(report.FormatMarkdown, report.Filter{})
		got = regexp.MustCompile("`[0-9a-f]{8}`").ReplaceAllString(got, "`ID`")
		got = regexp.MustCompile(`\d+ \w{3} \d{4}, \d\d:\d\d`).ReplaceAllString(got, "DATE")
		const golden = "testdata/shop.md"
		if *update {
			s.ok(nil, os.WriteFile(golden, []byte(got), 0o644))
		}
		want, err := os.ReadFile(golden)
		s.ok(want, err)
		if diff := cmp.Diff(string(want), got); diff != "" || result.Entries != 5 || result.Notice() != "" {
			t.Errorf("%+v; run with -update if this is meant (-want +got):\n%s", result, diff)
		}
	})

	t.Run("the page puts remarks under their lines", func(t *testing.T) {
		s := &shop{s.Workspace, t, s.repo}
		page, _ := s.export(report.FormatHTML, report.Filter{})
		_, page, _ = strings.Cut(page, "<main>")
		rest := regexp.MustCompile(`<[^>]*>`).ReplaceAllString(page, "")
		for _, want := range []string{
			"✗ fail · staging", "make e2e", "README.md:2", "Cache the tax table", "Refuse negative quantities",
			"sum += item.Price * item.Qty", "Keeps the fraction", "return sum", "return round(sum)", "Half up or half even?", "Half even, as",
			"9}", "From pricing to branding.", "binary, 6 bytes", "Use an SVG.", "Use a decimal library", "No new dependency.",
		} {
			var found bool
			if _, rest, found = strings.Cut(rest, want); !found {
				t.Fatalf("%q is missing or out of order", want)
			}
		}
	})

	t.Run("narrowed", func(t *testing.T) {
		s := &shop{s.Workspace, t, s.repo}
		for _, c := range []struct {
			branch, from, to string
			entries          int
			has, lacks       string
		}{
			{"main", "", "", 1, "Round once", "logo"},
			{"", "", "2026-03-01", 1, "Round once", "41 passed"},
			{"", "2026-03-02", "2026-03-02", 1, "41 passed", "Round once"},
			{"nowhere", "", "", 0, "No changes recorded.", "README.md"},
		} {
			filter, err := report.ParseFilter(c.branch, c.from, c.to)
			s.ok(filter, err)
			got, result := s.export(report.FormatMarkdown, filter)
			if result.Entries != c.entries || !strings.Contains(got, c.has) || strings.Contains(got, c.lacks) {
				t.Errorf("%+v gave %d entries:\n%s", c, result.Entries, got)
			}
		}
	})

	t.Run("without its repository", func(t *testing.T) {
		s := &shop{s.Workspace, t, s.repo}
		s.ok(nil, os.RemoveAll(s.repo.Dir))
		s.reopen()
		if got, result := s.export(report.FormatHTML, report.Filter{}); result.Entries != 5 || !strings.Contains(got, "Half up or half even?") {
			t.Errorf("%d entries, or a comment is lost", result.Entries)
		}
	})
}

func TestSecretsAreMaskedInEveryFieldButKeptInTheBackup(t *testing.T) {
	t.Parallel()
	s := newShop(t, "Shop")
	secret := "ghp_" + strings.Repeat("a1B2c3", 6)
	fields := s.fillEveryField(func(field string) string { return field + " " + secret })
	for _, format := range []report.Format{report.FormatMarkdown, report.FormatHTML} {
		got, result := s.export(format, report.Filter{})
		if strings.Contains(got, "a1B2c3a1B2c3") || result.Secrets != len(fields) || !strings.HasPrefix(result.Notice(), "Masked") {
			t.Errorf("%s: want %d secrets masked, got %q:\n%s", format, len(fields), result.Notice(), got)
		}
	}
	got, result := s.export(report.FormatJSON, report.Filter{})
	if !strings.Contains(got, "code "+secret) || !strings.Contains(result.Notice(), "not masked") {
		t.Errorf("the backup is not exact, or does not warn: %q", result.Notice())
	}
}

func TestMarkupInEveryFieldStaysTextInMarkdown(t *testing.T) {
	t.Parallel()
	s := newShop(t, "<u>Shop")
	fields := s.fillEveryField(func(field string) string { return "``` <u>" + field + " `\x1b" })
	markdown, _ := s.export(report.FormatMarkdown, report.Filter{})
	var page strings.Builder
	s.ok(nil, goldmark.New(goldmark.WithRendererOptions(html.WithUnsafe())).Convert([]byte(markdown), &page))
	for _, field := range fields {
		if !strings.Contains(page.String(), "&lt;u&gt;"+field) {
			t.Errorf("the %s is not shown whole", field)
		}
	}
	if got := page.String(); strings.Contains(got, "<u>") || strings.Contains(got, "\x1b") || !strings.Contains(got, "<h2>Rejected") {
		t.Errorf("markup got through:\n%s", got)
	}
}
