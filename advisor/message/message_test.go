package message

import (
	"os/exec"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"code-timeline/store"
)

func entry(title, reason string, paths ...string) *store.Summary {
	e := &store.Summary{Title: title, Explanation: reason}
	for _, path := range paths {
		e.Files = append(e.Files, store.FileSummary{Path: path})
	}
	return e
}

func TestAMessageIsWrappedAndMasked(t *testing.T) {
	second := entry("Log it", "Uses https://bot:hunter2secret@example.invalid/logs")
	second.Test.Status = store.TestFailing
	code := "```\n" + strings.Repeat("code ", 20) + "end\n```"
	got, secrets := ForTopic("", []*store.Summary{entry("  Round\n once. ", strings.Repeat("word ", 16)+"\r\n\r\n# Note\n---\n"+code), second}, Style{})
	want := "Round once\n\n" + strings.Repeat("word ", 13) + "word\nword word\n\n# Note\n ---\n" + code +
		"\n\n- Log it\n  Uses https://bot:[masked]@example.invalid/logs\n\nTests are failing for \"Log it\".\n"
	if got != want || secrets != 1 {
		t.Errorf("got %d secrets in\n%s\nwant 1 in\n%s", secrets, got, want)
	}
}

func TestTheSubjectIsTheTopicAndEachThingIsSaidOnce(t *testing.T) {
	parse, read := entry("Parse TOML", "Operators asked for comments."), entry("Read the config from TOML.", "JSON has no comments.")
	for _, test := range []struct {
		name    string
		entries []*store.Summary
		want    string
	}{
		{"Config in TOML", []*store.Summary{parse}, "Config in TOML\n\n- Parse TOML\n  Operators asked for comments.\n"},
		{"read the config from TOML", []*store.Summary{parse, read}, "read the config from TOML\n\nJSON has no comments.\n\n- Parse TOML\n  Operators asked for comments.\n"},
		{"", []*store.Summary{parse, parse, entry("Lex TOML", "operators asked\nfor comments"), entry("Sort keys", "Sort keys.")},
			"Parse TOML\n\nOperators asked for comments.\n\n- Lex TOML\n\n- Sort keys\n"},
		{"Use https://bot:hunter2secret@example.invalid\n\x1b[2J", []*store.Summary{entry("A", "B")}, "Use https://bot:[masked]@example.invalid ␛[2J\n\n- A\n  B\n"},
	} {
		if got, _ := ForTopic(test.name, test.entries, Style{}); got != test.want {
			t.Errorf("got\n%s\nwant\n%s", got, test.want)
		}
	}
}

func TestALongSubjectIsCutByCharactersAndKeptInTheBody(t *testing.T) {
	for title, want := range map[string]string{
		strings.Repeat("x", 72):              strings.Repeat("x", 72),
		strings.Repeat("é", 73):              strings.Repeat("é", 71) + "…",
		strings.Repeat("漢", 40):              strings.Repeat("漢", 35) + "…",
		strings.Repeat("👩‍🔬", 40):            strings.Repeat("👩‍🔬", 35) + "…",
		strings.Repeat("a word, ", 10) + "z": strings.Repeat("a word, ", 8) + "a word…",
	} {
		text, _ := ForTopic("", []*store.Summary{entry(title, "Why.")}, Style{})
		if got := Subject(text); got != want || !strings.Contains(strings.Join(strings.Fields(text), " "), title) {
			t.Errorf("for %q got\n%s\nwant the subject %q", title, text, want)
		}
	}
}

func TestConventionalCommits(t *testing.T) {
	log := []string{"feat(cart): add vouchers", "fix!: stop the leak", "Initial commit"}
	for _, test := range []struct {
		log         []string
		title, path string
		want        string
	}{
		{log, "Add a tax table", "cart/tax.go", "feat(cart): add a tax table"},
		{log, "Stop rounding twice", "order/total.go", "fix: stop rounding twice"},
		{log, "HTTP retries no longer crash", "net.go", "fix: HTTP retries no longer crash"},
		{log, "Extract Total", "total.go", "refactor: extract Total"},
		{log, "Explain the flags", "README.md", "docs: explain the flags"},
		{log, "Cover vouchers", "cart/cart_test.go", "test(cart): cover vouchers"},
		{log, "perf: cache rates", "a.go", "perf: cache rates"},
		{[]string{"feat: Add carts"}, "round once", "a.go", "feat: Round once"},
		{[]string{"net/http: fix the parser", "os: add Root"}, "Round once", "a.go", "Round once"},
		{[]string{"fix: one stray", "Add carts", "Start"}, "Round once", "a.go", "Round once"},
		{nil, "Round once", "a.go", "Round once"},
	} {
		text, _ := ForTopic("", []*store.Summary{entry(test.title, "Why.", test.path)}, StyleOf(test.log))
		if got := Subject(text); got != test.want {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}

func TestBranch(t *testing.T) {
	for title, want := range map[string]string{
		"Añadir el IVA: ¡ya!":         "anadir-el-iva-ya",
		"-- ../x.lock @{1} $(rm)":     "x-lock-1-rm",
		"合計を丸める":                      "合計を丸める",
		"!!!":                         "topic",
		strings.Repeat("seven77 ", 9): strings.TrimSuffix(strings.Repeat("seven77-", 6), "-"),
	} {
		got := Branch(title)
		if err := exec.Command("git", "check-ref-format", "refs/heads/"+got).Run(); got != want || err != nil {
			t.Errorf("got %q (%v), want %q", got, err, want)
		}
	}
}

func FuzzWrite(f *testing.F) {
	f.Add("Round once", "Because.\n\n- a\n- b", "feat(cart): add")
	f.Add("\x1b[2J\x00\xff"+strings.Repeat("漢", 50), "```\n\u202e\r", "fix(\x1b): x")
	f.Add(strings.Repeat("e\u0301", 80), "", "")
	f.Fuzz(func(t *testing.T, title, reason, logged string) {
		if strings.TrimSpace(title) == "" {
			t.Skip("an entry always has a title")
		}
		e := entry(title, reason, "cart/a.go", "cart/\x1b/b.go")
		text, _ := ForTopic("", []*store.Summary{e, e}, StyleOf([]string{logged}))
		if !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) {
			t.Errorf("not plain text: %q", text)
		}
		if subject := Subject(text); subject == "" || ansi.StringWidth(subject) > width {
			t.Errorf("bad subject %q", subject)
		}
		if name := Branch(title); name == "" || strings.ContainsAny(name, " .~^:?*[\\@") || name[0] == '-' {
			t.Errorf("bad branch %q", name)
		}
	})
}
