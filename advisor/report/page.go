package report

import (
	"bufio"
	"bytes"
	"context"
	"html/template"
	"io"
	"strconv"
	"sync"

	"code-timeline/advisor/markup"
	"code-timeline/assets/paper"
	"code-timeline/store"
)

const (
	// longDocument is the number of entries from which a browser is told to lay out only those on screen.
	longDocument = 200
	// maxLexed is the most entries of a document whose code is lexed in full, which takes milliseconds for each.
	maxLexed = 500
	// longLine is the length in bytes from which a line may be split between two sheets.
	longLine = 400
)

// Controls are the links and the form of a page that is served. A static page has none.
type Controls struct {
	// Home, Whole, JSON, Markdown and PR are addresses. Whole is the page without its filter.
	Home, Whole, JSON, Markdown, PR string
	// Token, Branch, From and To are the form's values, and Branches its choices.
	Token, Branch, From, To string
	Branches                []string
}

var pageTemplate = sync.OnceValue(func() *template.Template {
	return paper.Parse(paper.Document, template.FuncMap{
		"prose":    markup.HTML,
		"moment":   formatTime,
		"short":    func(id string) string { return markup.Line(store.ShortID(id)) },
		"runBadge": runBadge,
		"day":      func(r store.Run) string { return r.At.Local().Format("2 Jan 15:04") },
	})
})

// WriteHTML writes the document as one page that needs no other file. controls may be nil.
func (d *Document) WriteHTML(ctx context.Context, out io.Writer, controls *Controls) error {
	buffer := bufio.NewWriterSize(out, 64<<10)
	page := pageTemplate()
	top := struct {
		*cover
		Title    string
		Long     bool
		Controls *Controls
	}{&d.cover, pageTitle(d.cover.ID), d.cover.Entries >= longDocument, controls}
	if err := page.ExecuteTemplate(buffer, "top", top); err != nil {
		return err
	}
	for _, s := range d.cover.Sections {
		if err := d.writeSection(ctx, buffer, s); err != nil {
			return err
		}
	}
	if err := page.ExecuteTemplate(buffer, "bottom", d.closing()); err != nil {
		return err
	}
	return buffer.Flush()
}

func (d *Document) writeSection(ctx context.Context, out io.Writer, s section) error {
	page := pageTemplate()
	if err := page.ExecuteTemplate(out, "section", s); err != nil {
		return err
	}
	for _, g := range s.Groups {
		if err := page.ExecuteTemplate(out, "group", g); err != nil {
			return err
		}
		err := d.stream(ctx, out, g.Entries, func(b *bytes.Buffer, e *entryView) error {
			for _, f := range e.Files {
				highlight(f, d.cover.Entries > maxLexed)
			}
			return page.ExecuteTemplate(b, "entry", e)
		})
		if err != nil {
			return err
		}
	}
	return page.ExecuteTemplate(out, "section-end", nil)
}

// Wide reports whether the file's line numbers need more than four digits.
func (v *fileView) Wide() bool {
	if len(v.Hunks) == 0 {
		return false
	}
	hunk := v.Hunks[len(v.Hunks)-1]
	return max(hunk[0].Old, hunk[0].New)+len(hunk) > 9999
}

// HTML is the row of the table. Rows are most of a page, and a template would draw them several times slower.
func (r *row) HTML() template.HTML {
	class, sign := "ctx", ""
	switch r.Sign {
	case "+":
		class, sign = "add", "+"
	case "-":
		class, sign = "del", "−"
	}
	if len(r.Text) > longLine {
		class += " long"
	}
	number := func(n int) string {
		if n == 0 {
			return ""
		}
		return strconv.Itoa(n)
	}
	unended := ""
	if r.Unended {
		unended = "<small>no newline</small>"
	}
	return template.HTML(`<tr class="` + class + `"><td>` + number(r.Old) + "<td>" + number(r.New) + "<td>" + sign +
		"<td>" + string(r.Code) + unended + "</tr>\n")
}
