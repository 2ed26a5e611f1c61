package report

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"code-timeline/advisor/markup"
	"code-timeline/store"
)

// WriteMarkdown writes the document for reading, in an editor or on a code host.
func (d *Document) WriteMarkdown(ctx context.Context, out io.Writer) error {
	// The buffer keeps the first write error, for Flush to return.
	buffer := bufio.NewWriter(out)
	md := markdown{buffer}
	md.cover(&d.cover)
	for _, s := range d.cover.Sections {
		md.blockf("## %s (%d)", s.Title, s.Count)
		if len(s.Groups) == 0 {
			md.block(s.Empty)
		}
		for _, g := range s.Groups {
			level := md.group(g)
			err := d.stream(ctx, buffer, g.Entries, func(b *bytes.Buffer, e *entryView) error {
				markdown{b}.entry(level, e)
				return nil
			})
			if err != nil {
				return err
			}
		}
	}
	fmt.Fprintf(buffer, "---\n\n*%s*\n", d.closing())
	return buffer.Flush()
}

// markdown writes blocks with a blank line after each, to a writer that remembers its errors.
type markdown struct{ out io.Writer }

func (m markdown) block(text string) {
	if text != "" {
		fmt.Fprint(m.out, text, "\n\n")
	}
}

func (m markdown) blockf(format string, args ...any) {
	m.block(fmt.Sprintf(format, args...))
}

func (m markdown) cover(c *cover) {
	m.block(markdownMark(c.ID))
	m.blockf("# %s", markup.Inline(c.Name))
	facts := []string{"Code Timeline", formatTime(c.Made), markup.Code(c.Remote)}
	if c.Narrowed != "" {
		facts = append(facts, "narrowed to "+markup.Inline(c.Narrowed))
	}
	m.block(dotted(facts...))
	m.blockf("| Pending | History | Reviewed | Failing | Rejected |\n| ---: | ---: | ---: | ---: | ---: |\n| %d | %d | %d | %d | %d |",
		c.Sections[0].Count, c.Sections[1].Count, c.Reviewed, c.Failing, c.Sections[2].Count)
	var runs []string
	for _, r := range c.Runs {
		runs = append(runs, "- "+dotted(runBadge(r).Text, formatTime(r.At), markup.Inline(r.Environment), markup.Code(r.Command), markup.Inline(r.Detail)))
	}
	if len(runs) > 0 {
		m.block("**QA runs**")
		m.block(strings.Join(runs, "\n"))
	}
}

// group writes a group's heading, pointers and threads. It returns the hashes that start the heading
// of each of its entries.
func (m markdown) group(g group) string {
	if g.Title == "" {
		return "###"
	}
	m.blockf("### %s", g.Title)
	var items []string
	for _, p := range g.Pointers {
		items = append(items, "- "+dotted(markup.Inline(p.Title), markup.Code(cmp.Or(p.Place, store.ShortID(p.ID)))))
	}
	m.block(strings.Join(items, "\n"))
	m.threads(g.Threads)
	return "####"
}

func (m markdown) entry(level string, e *entryView) {
	m.blockf("%s %s", level, markup.Inline(e.Title))
	facts := []string{markup.Code(store.ShortID(e.ID))}
	for _, fact := range e.Facts {
		facts = append(facts, markup.Inline(fact))
	}
	m.block(dotted(facts...))
	var states []string
	for _, b := range e.Badges {
		states = append(states, "**"+b.Text+"**")
	}
	m.block(dotted(append(states, markup.Code(e.Command))...))
	if e.Jump != "" {
		m.block(markup.Quote(labelled("↳ Jump", e.Jump)))
	}
	m.block(markup.Block(e.Reason))
	for _, n := range e.Notes {
		m.block(markup.Quote(labelled(n.Label, n.Text)))
	}
	for _, f := range e.Files {
		m.file(f)
	}
	m.threads(e.Threads)
}

func (m markdown) file(f *fileView) {
	name := markup.Code(f.Path)
	if f.OldPath != "" {
		name = markup.Code(f.OldPath) + " → " + name
	}
	facts := []string{name}
	if f.Added+f.Removed > 0 {
		facts = append(facts, fmt.Sprintf("+%d −%d", f.Added, f.Removed))
	}
	for _, remark := range f.Remarks {
		facts = append(facts, markup.Inline(remark))
	}
	m.block(dotted(facts...))
	for _, summary := range f.Summaries {
		m.block(markup.Block(summary))
	}
	if len(f.Hunks) > 0 {
		m.block(markup.Fence("diff", unified(f.Hunks)))
	}
	for _, hunk := range f.Hunks {
		for i := range hunk {
			m.lineRemarks(&hunk[i])
		}
	}
	for _, n := range f.Strays {
		m.block(markup.Hang("- ", "  ", labelled(n.Place, n.Text)))
	}
}

// lineRemarks writes what was said about a line. A code block cannot hold it, so the line is quoted again.
func (m markdown) lineRemarks(r *row) {
	label := lineLabel(store.SideAfter, r.New)
	if r.New == 0 {
		label = lineLabel(store.SideBefore, r.Old)
	}
	for _, text := range r.Notes {
		heading := strings.TrimSpace("**" + label + "** " + markup.Code(strings.TrimSpace(r.Text)))
		m.block(markup.Hang("- ", "  ", heading+"\n\n"+markup.Block(text)))
	}
	m.threads(r.Threads)
}

func (m markdown) threads(threads []threadView) {
	for _, th := range threads {
		parts := []string{dotted("**Comment**", markup.Code(th.Place), th.State)}
		if th.Quote != "" {
			parts = append(parts, markup.Fence("", th.Quote))
		}
		for _, message := range th.Messages {
			parts = append(parts, dotted("**"+markup.Inline(message.Who)+"**", message.When), markup.Block(message.Text))
		}
		m.block(markup.Quote(strings.Join(parts, "\n\n")))
	}
}

func unified(hunks [][]row) string {
	var out strings.Builder
	for _, hunk := range hunks {
		var oldStart, oldCount, newStart, newCount int
		for _, r := range hunk {
			oldStart, oldCount = cmp.Or(oldStart, r.Old), oldCount+min(r.Old, 1)
			newStart, newCount = cmp.Or(newStart, r.New), newCount+min(r.New, 1)
		}
		fmt.Fprintf(&out, "@@ -%d,%d +%d,%d @@\n", oldStart, oldCount, newStart, newCount)
		for _, r := range hunk {
			out.WriteString(r.Sign + r.Text + "\n")
			if r.Unended {
				out.WriteString("\\ No newline at end of file\n")
			}
		}
	}
	return out.String()
}

// labelled is untrusted Markdown under a bold label of our own.
func labelled(label, text string) string {
	return "**" + label + "**\n\n" + markup.Block(text)
}

// dotted joins the parts that are not empty.
func dotted(parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, " · ")
}

func runBadge(r store.Run) badge {
	if r.Result == store.RunPass {
		return badge{toneGood, "✓ pass"}
	}
	return badge{toneBad, "✗ fail"}
}
