package markup

import (
	"html"
	"html/template"
	"strconv"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	htmlrenderer "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Parsing takes time that grows with the square of these two counts, so a text
// past either of them, which no prose is, is shown as a code block.
const (
	maxIndent = 120  // columns of quote marks, list marks and spaces that open a line
	maxMarks  = 2000 // emphasis, code and link marks in one paragraph
)

// dialect parses CommonMark and tables, but not raw HTML or link definitions. Both would make words
// vanish from the output, so here they are ordinary text.
var dialect = sync.OnceValue(func() goldmark.Markdown {
	reader := parser.NewParser(
		parser.WithBlockParsers(
			util.Prioritized(parser.NewSetextHeadingParser(), 1),
			util.Prioritized(parser.NewThematicBreakParser(), 2),
			util.Prioritized(parser.NewListParser(), 3),
			util.Prioritized(parser.NewListItemParser(), 4),
			util.Prioritized(parser.NewCodeBlockParser(), 5),
			util.Prioritized(parser.NewATXHeadingParser(), 6),
			util.Prioritized(parser.NewFencedCodeBlockParser(), 7),
			util.Prioritized(parser.NewBlockquoteParser(), 8),
			util.Prioritized(parser.NewParagraphParser(), 9),
		),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 1),
			util.Prioritized(parser.NewLinkParser(), 2),
			util.Prioritized(parser.NewEmphasisParser(), 3),
		),
	)
	return goldmark.New(
		goldmark.WithParser(reader),
		goldmark.WithExtensions(extension.Table),
		goldmark.WithRendererOptions(htmlrenderer.WithHardWraps()),
	)
})

// Block rewrites untrusted Markdown, such as a reason, with only its harmless formatting: emphasis,
// code, lists, quotes, tables and web links. A heading becomes a bold line, an image a link, and the
// rest text. The result has no final newline.
func Block(markdown string) string {
	markdown = lines(markdown)
	if tooSlowToParse(markdown) {
		return Fence("", markdown)
	}
	src := source(strings.TrimRight(markdown, "\n") + "\n")
	return src.blocks(dialect().Parser().Parse(text.NewReader(src)), "\n\n")
}

// HTML renders untrusted Markdown as HTML, with the formatting that Block keeps.
func HTML(markdown string) template.HTML {
	var out strings.Builder
	if err := dialect().Convert([]byte(Block(markdown)), &out); err != nil {
		return template.HTML("<pre>" + html.EscapeString(lines(markdown)) + "</pre>")
	}
	return template.HTML(out.String())
}

func tooSlowToParse(markdown string) bool {
	marks := 0
	for line := range strings.Lines(markdown) {
		if strings.TrimSpace(line) == "" {
			marks = 0
		}
		for _, mark := range []string{"*", "_", "`", "[", "]", "|"} {
			marks += strings.Count(line, mark)
		}
		if marks > maxMarks || len(line)-len(strings.TrimLeft(line, "> \t-+*.)0123456789")) > maxIndent {
			return true
		}
	}
	return false
}

// source is the text that a syntax tree points into.
type source []byte

func (s source) blocks(parent ast.Node, gap string) string {
	var parts []string
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if part := s.block(node); part != "" {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, gap)
}

func (s source) block(node ast.Node) string {
	switch node := node.(type) {
	case *ast.FencedCodeBlock:
		return Fence(string(node.Language(s)), string(node.Lines().Value(s)))
	case *ast.CodeBlock:
		return Fence("", string(node.Lines().Value(s)))
	case *ast.Blockquote:
		return Quote(s.blocks(node, "\n\n"))
	case *ast.List:
		return s.list(node)
	case *ast.ThematicBreak:
		return "___"
	case *gfm.Table:
		return s.table(node)
	case *ast.Heading:
		if title := s.paragraph(node); title != "" {
			return "**" + title + "**"
		}
		return ""
	}
	return s.paragraph(node)
}

func (s source) paragraph(node ast.Node) string {
	rows := strings.Split(s.inlines(node), "\n")
	for i, row := range rows {
		rows[i] = escapeLineStart(strings.Trim(row, " \t"))
	}
	return strings.Join(rows, "\n")
}

func (s source) list(list *ast.List) string {
	gap := "\n\n"
	if list.IsTight {
		gap = "\n"
	}
	var items []string
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		mark := string(list.Marker) + " "
		if list.IsOrdered() {
			mark = strconv.Itoa(list.Start+len(items)) + mark
		}
		items = append(items, Hang(mark, strings.Repeat(" ", len(mark)), s.blocks(item, gap)))
	}
	return strings.Join(items, gap)
}

func (s source) table(table *gfm.Table) string {
	var rows []string
	for row := table.FirstChild(); row != nil; row = row.NextSibling() {
		var cells []string
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			// Text has its bars escaped already; in a table, code needs that too.
			cells = append(cells, strings.NewReplacer(`\|`, `\|`, `|`, `\|`).Replace(s.inlines(cell)))
		}
		rows = append(rows, "| "+strings.Join(cells, " | ")+" |")
		if len(rows) == 1 {
			rows = append(rows, "|"+strings.Repeat(" --- |", len(cells)))
		}
	}
	return strings.Join(rows, "\n")
}

func (s source) inlines(parent ast.Node) string {
	// The parser cuts text at every mark. The pieces are joined before they are escaped, because whether a
	// character needs escaping depends on its neighbours.
	var out, plain strings.Builder
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if words, ok := node.(*ast.Text); ok {
			plain.Write(util.UnescapePunctuations(words.Value(s)))
			if words.SoftLineBreak() || words.HardLineBreak() {
				plain.WriteByte('\n')
			}
			continue
		}
		before, span := escape(plain.String()), s.span(node)
		plain.Reset()
		if strings.HasPrefix(span, "[") && strings.HasSuffix(before, "!") {
			before = strings.TrimSuffix(before, "!") + `\!`
		}
		out.WriteString(before + span)
	}
	return out.String() + escape(plain.String())
}

func (s source) span(node ast.Node) string {
	switch node := node.(type) {
	case *ast.CodeSpan:
		var code strings.Builder
		for part := node.FirstChild(); part != nil; part = part.NextSibling() {
			if words, ok := part.(*ast.Text); ok {
				code.Write(words.Value(s))
			}
		}
		return Code(strings.ReplaceAll(code.String(), "\n", " "))
	case *ast.Emphasis:
		mark := strings.Repeat("*", node.Level)
		return mark + s.inlines(node) + mark
	case *ast.Link:
		return link(s.inlines(node), node.Destination)
	case *ast.Image:
		return link(s.inlines(node), node.Destination)
	}
	return s.inlines(node)
}

// link writes a web link as a link. Anything else that parses as one, often code such as
// handlers[i](x), is written as it was typed.
func link(label string, destination []byte) string {
	target := string(util.UnescapePunctuations(destination))
	scheme, _, _ := strings.Cut(strings.ToLower(target), ":")
	if scheme != "http" && scheme != "https" && scheme != "mailto" {
		return `\[` + label + `\](` + escape(target) + ")"
	}
	if label == "" {
		label = escape(target)
	}
	target = strings.NewReplacer("(", "%28", ")", "%29").Replace(string(util.URLEscape([]byte(target), false)))
	return "[" + label + "](" + target + ")"
}
