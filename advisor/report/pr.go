package report

import (
	"bytes"
	"context"
	"io"
	"slices"
	"strings"

	"code-timeline/advisor"
	"code-timeline/advisor/report/markup"
	"code-timeline/capture"
	"code-timeline/store"
)

const (
	// The bytes that each list of a body may take. Together they stay under the 65,536 characters that GitHub accepts.
	prListBytes    = 10 << 10
	prReasonsBytes = 34 << 10
	// prNamed is how many things a line names before it counts the rest.
	prNamed = 8
	// prHeading opens the first part, and marks a file as an earlier body.
	prHeading = "## What changes"
)

// PR is the text of a pull request.
type PR struct {
	// Title is the first entry's, and empty if the branch has none.
	Title string `json:"title"`
	// Body is Markdown.
	Body string `json:"body"`
	// Base is the branch compared with, and empty before the first commit.
	Base    string `json:"base"`
	Entries int    `json:"entries"`
	// OpenThreads counts the comments on this branch that are not resolved.
	OpenThreads int `json:"openThreads,omitempty"`
	// Secrets counts what was masked in Body.
	Secrets int `json:"secrets,omitempty"`
}

// Notice is what the user must be told about secrets, or "" if there were none.
func (p *PR) Notice() string { return Exported{Secrets: p.Secrets}.Notice() }

// PullRequest writes what the current branch changes, why, and how that was
// tested, from the entries whose lines it adds to its base. It publishes
// nothing. base is named as for netdiff.FindBase.
func PullRequest(ctx context.Context, w *capture.Workspace, base string) (*PR, error) {
	now, err := w.Survey(ctx)
	if err != nil {
		return nil, err
	}
	branch, err := advisor.CheckBranch(ctx, w, base)
	if err != nil {
		return nil, err
	}
	body := prBody{Checked: branch, uncommitted: now.Live, titles: map[string]string{}}
	if err := branch.Require(ctx, w, advisor.RequireResolved, advisor.RequireTested); err != nil {
		return nil, err
	}
	hidden, err := now.Hidden(ctx, branch.Entries)
	if err != nil {
		return nil, err
	}
	var quotes int
	branch.Entries, quotes = hidden.Summaries(branch.Entries)
	body.mask.count.Add(int64(quotes))
	for _, e := range branch.Entries {
		body.titles[e.ID] = body.mask.line(e.Title)
	}
	pr := &PR{Body: body.write(), Base: branch.Base.Name, Entries: len(branch.Entries), OpenThreads: len(branch.Open), Secrets: body.mask.total()}
	if len(branch.Entries) > 0 {
		pr.Title = body.titles[branch.Entries[0].ID]
	}
	return pr, nil
}

// Save writes the body to a file. Unless overwrite is set, it returns
// ErrExists rather than replace one that is not an earlier body.
func (p *PR) Save(path string, overwrite bool) error {
	to, err := newDestination(path)
	if err == nil && !overwrite {
		err = to.check(isPRBody)
	}
	if err != nil {
		return err
	}
	return to.write(0o644, func(out io.Writer) error {
		_, err := io.WriteString(out, p.Body)
		return err
	})
}

func isPRBody(head []byte) bool {
	return bytes.HasPrefix(head, []byte(prHeading+"\n")) || bytes.HasPrefix(head, []byte("> [!WARNING]\n")) && bytes.Contains(head, []byte("\n"+prHeading+"\n"))
}

type prBody struct {
	*advisor.Checked
	uncommitted []*store.Summary
	mask        masker
	// titles holds each entry's title, masked once however often it is shown.
	titles map[string]string
}

func (b *prBody) write() string {
	blocks := []string{b.warnings(), prHeading}
	if len(b.Entries) == 0 {
		blocks = append(blocks, "No entry is recorded for this branch.")
	} else {
		blocks = append(blocks,
			b.each(b.Entries, prListBytes, "\n", b.change),
			"## Why", b.each(b.Entries, prReasonsBytes, "\n\n", b.reason),
			"## How it was tested", b.tests())
	}
	if b.Base.Commit != "" {
		since := store.ShortID(b.Base.Commit)
		if !strings.HasPrefix(b.Base.Name, since) {
			since = markup.Code(b.mask.line(b.Base.Name)) + " (" + since + ")"
		}
		blocks = append(blocks, "_"+markup.Count(len(b.Entries), "entry", "entries")+" since "+since+"._")
	}
	return strings.Join(slices.DeleteFunc(blocks, func(block string) bool { return block == "" }), "\n\n") + "\n"
}

// each writes a piece for every entry that fits the budget, and counts the others.
func (b *prBody) each(entries []*store.Summary, budget int, separator string, write func(*store.Summary) string) string {
	var pieces []string
	left := 0
	for _, e := range entries {
		if piece := write(e); len(piece)+len(separator) <= budget {
			pieces, budget = append(pieces, piece), budget-len(piece)-len(separator)
		} else {
			left++
		}
	}
	text := strings.Join(pieces, separator)
	if left > 0 {
		text += "\n\n" + markup.Count(left, "more entry is", "more entries are") + " left out here for length; `ct changes` lists them all."
	}
	return strings.TrimSpace(text)
}

func (b *prBody) title(e *store.Summary) string { return markup.Inline(b.titles[e.ID]) }

func (b *prBody) change(e *store.Summary) string {
	return "- " + b.title(e) + " (" + firstFew(e.Files, func(f store.FileSummary) string { return markup.Code(b.mask.text(f.Path)) }) + ")"
}

func (b *prBody) reason(e *store.Summary) string {
	return "**" + b.title(e) + "**\n\n" + markup.Block(b.mask.text(e.Explanation))
}

func (b *prBody) tests() string {
	if !slices.ContainsFunc(b.Entries, func(e *store.Summary) bool { return e.Test.Status != store.TestUntested }) {
		return "No test is recorded."
	}
	return b.each(b.Entries, prListBytes, "\n", func(e *store.Summary) string {
		state := "not tested"
		switch e.Test.Status {
		case store.TestAuto:
			state = "automated"
		case store.TestManual:
			state = "by hand"
		case store.TestFailing:
			state = "**failing**"
		}
		line := "- " + b.title(e) + ": " + state
		if command := markup.Code(b.mask.text(e.Test.Command)); command != "" {
			line += ", " + command
		}
		if slices.ContainsFunc(b.Stale, func(t advisor.StaleTest) bool { return t.Entry.ID == e.ID }) {
			line += " (the code has changed since)"
		}
		if note := b.mask.line(e.Test.Note); note != "" {
			line += ". " + markup.Inline(note)
		}
		return line
	})
}

// warnings comes first in the body, where it cannot be missed or cut off.
func (b *prBody) warnings() string {
	var lines []string
	if n := len(b.Failing); n > 0 {
		lines = append(lines, "- "+markup.Count(n, "entry has", "entries have")+" failing tests: "+firstFew(b.Failing, b.title))
	}
	if unreviewed := slices.DeleteFunc(slices.Clone(b.Entries), func(e *store.Summary) bool { return e.Verified }); len(unreviewed) > 0 {
		lines = append(lines, "- "+markup.Count(len(unreviewed), "entry is", "entries are")+" unreviewed")
	}
	if n := len(b.Unexplained); n > 0 {
		lines = append(lines, "- "+markup.Count(n, "change is", "changes are")+" unexplained: "+
			firstFew(b.Unexplained, func(u capture.Unexplained) string { return markup.Code(b.mask.text(u.String())) }))
	}
	if n := len(b.Open); n > 0 {
		lines = append(lines, "- "+markup.Count(n, "comment thread is", "comment threads are")+" still open")
	}
	if n := len(b.uncommitted); n > 0 {
		lines = append(lines, "- "+markup.Count(n, "entry is", "entries are")+" not committed yet")
	}
	if len(lines) == 0 {
		return ""
	}
	return markup.Quote("[!WARNING]\n" + strings.Join(lines, "\n"))
}

func firstFew[T any](things []T, name func(T) string) string {
	return markup.List(things, prNamed, ", ", name)
}
