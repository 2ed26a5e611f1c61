package report

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"code-timeline/advisor"
	"code-timeline/advisor/markup"
	"code-timeline/advisor/message"
	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/store/exchange"
)

const (
	// The bytes that the titles, the reasons and the tests may take. Together they stay under the 65,536 characters that GitHub accepts.
	prTitlesBytes  = 14 << 10
	prReasonsBytes = 34 << 10
	prTestsBytes   = 6 << 10
	// prNamed is how many things a line names before it counts the rest.
	prNamed = 8
)

// prBody writes the text of a pull request.
type prBody struct {
	branch *advisor.Checked
	// entries are those that survive. Their text, and the names of their topics, are masked.
	entries     []*store.Summary
	topics      []*store.Topic
	unexplained []capture.Unexplained
	uncommitted int
	mask        masker
}

// arrange masks the secrets in the entries and sorts them into their topics. Masking here counts each
// secret once, however often it is shown.
func (b *prBody) arrange(topics *store.Topics, surviving []*store.Summary, hidden exchange.Hidden) {
	clean := func(text string) string {
		text, quotes := hidden.Text(text)
		b.mask.count.Add(int64(quotes))
		return b.mask.text(text)
	}
	for _, e := range surviving {
		shown := *e
		shown.Title, shown.Explanation = markup.Line(clean(e.Title)), clean(e.Explanation)
		shown.Test.Command, shown.Test.Note = clean(e.Test.Command), markup.Line(clean(e.Test.Note))
		b.entries = append(b.entries, &shown)
	}
	b.topics = topics.Among(b.entries)
	// A topic keeps its place when its first entries are left out.
	began := func(t *store.Topic) time.Time { return topics.Of(t.Entries[0].ID).Entries[0].Date }
	slices.SortStableFunc(b.topics, func(a, b *store.Topic) int { return began(a).Compare(began(b)) })
	for _, t := range b.topics {
		if t.Named {
			t.Name = markup.Line(clean(t.Name))
		}
	}
}

func (b *prBody) write() string {
	blocks := []string{b.warnings(), prHeading}
	switch {
	case len(b.branch.Entries) == 0:
		blocks = append(blocks, "No entry is recorded for this branch.")
	case len(b.entries) == 0:
		blocks = append(blocks, "The entries of this branch cancel out.")
	default:
		blocks = append(append(blocks, b.sections()...), "## How it was tested", b.tests())
	}
	blocks = append(blocks, b.footer())
	return strings.Join(slices.DeleteFunc(blocks, func(block string) bool { return block == "" }), "\n\n") + "\n"
}

// budget is the bytes that one kind of text may still take.
type budget struct{ bytes, leftOut int }

// fit returns the text, or "" if there is no room for it.
func (b *budget) fit(text string) string {
	const separator = len("\n\n")
	if text != "" && len(text)+separator > b.bytes {
		b.leftOut++
		return ""
	}
	b.bytes -= len(text) + separator
	return text
}

// sections gives each topic its name, its files, the reason of the entry that it is named after, and an item for each other entry.
func (b *prBody) sections() (blocks []string) {
	titles, reasons := budget{bytes: prTitlesBytes}, budget{bytes: prReasonsBytes}
	for _, t := range b.topics {
		heading := titles.fit(strings.TrimSpace("### " + markup.Inline(t.Name) + "\n" + b.files(t.Entries)))
		if heading == "" {
			titles.leftOut += len(t.Entries) - 1
			continue
		}
		var notes []message.Note
		for _, e := range t.Entries {
			notes = append(notes, message.Note{Title: e.Title, Reason: e.Explanation})
		}
		lead, rest := message.Arrange(t.Name, notes)
		blocks = append(blocks, heading, reasons.fit(markup.Block(lead)))
		var items []string
		for _, n := range rest {
			if title := titles.fit("- **" + markup.Inline(asSentence(n.Title)) + "**"); title != "" {
				items = append(items, title+reasons.fit(afterTitle(markup.Block(n.Reason))))
			}
		}
		blocks = append(blocks, strings.Join(items, "\n"))
	}
	if n := titles.leftOut; n > 0 {
		blocks = append(blocks, markup.Count(n, "more entry is", "more entries are")+" left out here for length; `ct changes` lists them all.")
	}
	if n := reasons.leftOut; n > 0 {
		blocks = append(blocks, markup.Count(n, "reason is", "reasons are")+" left out here for length; `ct entry` shows each.")
	}
	return blocks
}

func asSentence(title string) string {
	if last, _ := utf8.DecodeLastRuneInString(title); strings.ContainsRune(".!?:…。", last) {
		return title
	}
	return title + "."
}

// afterTitle indents Markdown to follow a title in a list item. Ordinary text goes on in the title's
// line; a list, a table or the like starts below it.
func afterTitle(block string) string {
	switch first, _ := utf8.DecodeRuneInString(block); {
	case block == "":
		return ""
	case unicode.IsLetter(first) || first == '`' && !strings.HasPrefix(block, "```"):
		return markup.Hang(" ", "  ", block)
	}
	return "\n\n" + markup.Hang("  ", "  ", block)
}

func (b *prBody) files(entries []*store.Summary) string {
	var paths []string
	listed := map[string]bool{}
	for _, e := range entries {
		for _, f := range e.Files {
			if !listed[f.Path] {
				paths, listed[f.Path] = append(paths, f.Path), true
			}
		}
	}
	return firstFew(paths, func(path string) string { return markup.Code(b.mask.text(path)) })
}

// warnings writes the block that opens the body, where it cannot be missed or cut off.
func (b *prBody) warnings() string {
	var lines []string
	warn := func(n int, one, many, what string) {
		if n > 0 {
			lines = append(lines, "- "+markup.Count(n, one, many)+" "+what)
		}
	}
	failing := slices.DeleteFunc(slices.Clone(b.entries), func(e *store.Summary) bool { return e.Test.Status != store.TestFailing })
	warn(len(failing), "entry has", "entries have", "failing tests: "+firstFew(failing, func(e *store.Summary) string { return markup.Inline(e.Title) }))
	warn(len(slices.DeleteFunc(slices.Clone(b.entries), func(e *store.Summary) bool { return e.Verified })), "entry is", "entries are", "unreviewed")
	warn(len(b.unexplained), "change is", "changes are", "unexplained: "+
		firstFew(b.unexplained, func(u capture.Unexplained) string { return markup.Code(b.mask.text(u.String())) }))
	warn(len(b.branch.Open), "comment thread is", "comment threads are", "still open")
	warn(b.uncommitted, "entry is", "entries are", "not committed yet")
	if len(lines) == 0 {
		return ""
	}
	return markup.Quote("[!WARNING]\n" + strings.Join(lines, "\n"))
}

func (b *prBody) footer() string {
	base := b.branch.Base
	if base.Commit == "" {
		return ""
	}
	since := store.ShortID(base.Commit)
	if !strings.HasPrefix(base.Name, since) {
		since = markup.Code(b.mask.line(base.Name)) + " (" + since + ")"
	}
	if gone := len(b.branch.Entries) - len(b.entries); gone > 0 {
		since += ", without " + markup.Count(gone, "other", "others") + " that later work replaced or undid"
	}
	return "_" + markup.Count(len(b.entries), "entry", "entries") + " since " + since + "._"
}

func firstFew[T any](things []T, name func(T) string) string {
	return markup.List(things, prNamed, ", ", name)
}
